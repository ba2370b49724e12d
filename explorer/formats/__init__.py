"""Reading and writing files of papers. Each reader gives rows, and `records/` turns a row into a paper."""
