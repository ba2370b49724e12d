"""How large an input may be. Each limit lies well above real exports, and is stated in docs/formats.md."""

MB = 1_000_000

LONGEST_TEXT = 1 * MB
"""Characters in a paper's title and abstract."""

LARGEST_RECORD = 20 * MB
"""Characters in one record, whatever its format. Physics papers list thousands of affiliations."""

LARGEST_FILE = 500 * MB
"""Bytes, after decompression, in a file that has to be read whole."""

GREATEST_EXPANSION = 200
"""How many times its own size a compressed file may unpack to, once past `LARGEST_RECORD`. Text reaches about 10."""

DEEPEST = 100
"""Levels of nesting in JSON, XML and BibTeX's braces."""

MOST_COLUMNS = 5_000
"""Columns in a table."""

MOST_CELLS = 50_000_000
"""Rows times columns in one sheet of a workbook."""

MOST_EMPTY_CELLS = 2_000_000
"""Empty cells between a sheet's filled ones, beyond twenty for each that is filled."""

MOST_LINES = 500_000
"""Lines in a compressed file, or two for each of its bytes if that is more. Real files take ten bytes a line."""
