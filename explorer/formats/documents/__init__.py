"""Text that is laid out for people: PDFs, typed lists and Markdown."""
