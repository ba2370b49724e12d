"""Reading a draft of any kind."""

import re
from pathlib import Path

from explorer.drafts.draft import LARGEST_SOURCE, Draft, within_limit
from explorer.drafts.prose import read_prose
from explorer.drafts.tex import read_latex
from explorer.errors import UnreadableFile
from explorer.formats.decoding import decode

_KINDS = dict.fromkeys((".tex", ".ltx"), "latex") | dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown")
# In order: Markdown may hold a \cite, and LaTeX never a Markdown heading.
_SIGNS = (
    ("latex", r"^[ \t]*\\(?:documentclass|begin\{document\})"),
    ("markdown", r"\A\s*---[ \t]*\n[\w-]+:|^#{1,6} +\w|\[-?@\w|^={3,}$"),
    ("latex", r"\\(?:(?:sub)*section\*?|begin|input|title|[a-z]{0,20}cite[a-z]{0,20})[\[{]"),
)
_SUPPORTED = "Give the draft as LaTeX, Markdown, plain text or PDF."


def read_draft(source: str | Path) -> Draft:
    """Read the file at a Path, or take a str as the draft itself. Raises UnreadableFile if there is no prose in it."""
    path = source if isinstance(source, Path) else None
    if isinstance(source, str):
        draft = _from_text(source, None)
    elif (data := _read_bytes(source)).startswith(b"%PDF-"):
        from explorer.drafts.pdf import read_pdf

        draft = read_pdf(source)
    else:
        draft = _from_text(_as_text(data, source), source)
    if not draft.passages:
        raise UnreadableFile(
            f"{path or 'The draft'} has no text to compare. Comments, the preamble and references do not count."
        )
    return draft


def _from_text(text: str, path: Path | None) -> Draft:
    if text.startswith("%PDF-"):
        raise UnreadableFile("A PDF cannot be read as text. Give its path instead.")
    text = re.sub(r"\r\n?", "\n", within_limit(text).removeprefix("\ufeff"))
    kind = _KINDS.get(path.suffix.lower()) if path else None
    kind = kind or next((name for name, sign in _SIGNS if re.search(sign, text, re.MULTILINE)), "prose")
    if kind == "latex":
        return read_latex(text, path, lambda file: re.sub(r"\r\n?", "\n", _as_text(_read_bytes(file), file)))
    if kind == "markdown":
        from explorer.drafts.markdown import read_markdown  # its two libraries are slow to import

        return read_markdown(text, path)
    return read_prose(text)


def _read_bytes(path: Path) -> bytes:
    if path.suffix.lower() in (".bib", ".ris"):
        raise UnreadableFile(f"{path} is a list of papers, not a draft. Give it to --cited, or to recommend --like.")
    try:
        if path.is_dir():
            raise UnreadableFile(f"{path} is a folder. Give the draft's main file.")
        with path.open("rb") as file:
            return file.read(4 * LARGEST_SOURCE + 4)  # a character takes at most four bytes
    except (OSError, ValueError) as error:
        raise UnreadableFile(f"Cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from None


def _as_text(data: bytes, path: Path) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"{\\rtf")):
        raise UnreadableFile(f"{path} is an archive or a word processor's file. {_SUPPORTED}")
    try:
        return decode(data)
    except UnreadableFile:
        raise UnreadableFile(f"{path} is not text. {_SUPPORTED}") from None
