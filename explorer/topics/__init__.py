"""Grouping an index into named topics."""
