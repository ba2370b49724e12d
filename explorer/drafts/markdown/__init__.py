"""Markdown, Quarto and R Markdown drafts: their settings, their files and code, and their prose and citations."""
