"""Formats in which a tag opens each line: RIS, MEDLINE, Web of Science and their relatives."""
