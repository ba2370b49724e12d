"""Typst drafts. Nothing is compiled: that would run the draft's code, and download the packages that it imports."""
