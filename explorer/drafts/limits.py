"""How large a draft may be. Each limit lies well above a thesis, and is stated in docs/related.md."""

from explorer.errors import UnreadableFile

LARGEST_SOURCE = 5_000_000
"""Characters in a draft, with the files that it includes. A long thesis has about one million."""

MOST_INCLUDES = 2000
DEEPEST_INCLUDE = 20

LARGEST_FILE = 200_000_000
"""Bytes in one file. A PDF, a Word file or an archive has the figures in it too."""

MOST_MEMBERS = 10_000
"""Files in an archive. Overleaf allows a project 2,000."""

LARGEST_UNPACKED = 100_000_000
"""Bytes that are unpacked from one archive. Figures do not count, since they are never unpacked."""


def within_limit(text: str) -> str:
    if len(text) > LARGEST_SOURCE:
        raise UnreadableFile(f"The draft is over {LARGEST_SOURCE:,} characters. Give one chapter at a time.")
    return text
