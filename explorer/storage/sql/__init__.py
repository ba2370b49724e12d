"""The SQLite database, which holds everything that cannot be worked out again."""
