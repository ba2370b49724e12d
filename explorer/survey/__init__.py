"""Surveying a subject, and finding the people who work on it."""
