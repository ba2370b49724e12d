"""One file a format, all feeding one table of field names."""
