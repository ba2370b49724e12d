"""Ranking: queries, candidates, fusion and the reason for each hit."""
