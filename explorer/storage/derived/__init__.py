"""Files that are worked out from the database, and can always be made again."""
