"""Ranking an index against a researcher's library."""
