"""LaTeX drafts: their syntax, their files and macros, and their prose and citations."""
