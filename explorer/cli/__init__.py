"""The command line. A command parses, makes one call and presents."""
