"""An index on disk: SQLite is the truth, and the FAISS and tantivy files are derived from it."""
