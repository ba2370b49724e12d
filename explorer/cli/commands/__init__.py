"""The commands. Each parses its options, makes one call and presents the result."""
