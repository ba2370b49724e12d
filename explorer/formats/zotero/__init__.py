"""Zotero's own database: where it is, a private copy of it, and the papers in it."""
