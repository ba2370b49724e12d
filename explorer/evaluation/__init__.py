"""Scoring the ranking on a labelled set."""
