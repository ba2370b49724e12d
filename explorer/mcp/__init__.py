"""The Model Context Protocol server, through which an AI assistant reads the user's indexes."""
