"""JSON, and the services' layouts of it."""
