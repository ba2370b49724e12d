"""Which of a project's files is the draft, when nobody says."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from explorer.drafts.project import SUPPORTED
from explorer.errors import UnreadableFile
from explorer.notices import notice

# Sources come before what is made from them: a project often holds its own PDF, and its figures are PDFs too.
_KINDS = ((".tex", ".ltx"), (".typ",), (".qmd", ".rmd"), (".docx",), (".md", ".markdown"), (".pdf",), (".txt", ""))
_NO_DRAFT = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|_extensions/|(?:readme|licen[cs]e|changelog|makefile)\b)", re.I)
_DOCUMENT_CLASS = re.compile(rb"^[^%\n]*\\documentclass\b(?![^\n]*\{(?:standalone|subfiles)\})", re.MULTILINE)
_MENTION = re.compile(rb"(?:input|include|subfile|import)\b[ {\"]*(?:[^{}\s]*\}\{)?([^{}\s\">]{1,200})")


def main_file(files: Mapping[str, bytes], label: str) -> str:
    """The whole document called "main", or else the longest. Tells the user if there was a choice."""
    names = sorted(name for name in files if not _NO_DRAFT.search(name))
    by_kind = ([name for name in names if PurePosixPath(name).suffix.lower() in kind] for kind in _KINDS)
    kinds = [found for found in by_kind if found]
    if not kinds:
        raise UnreadableFile(f"There is no draft in {label}. {SUPPORTED}")
    candidates = kinds[0]
    if len(candidates) == 1:
        return candidates[0]
    sizes = {PurePosixPath(name).stem: len(files[name]) for name in candidates}
    parts = {name: _mentioned(files[name]) - {PurePosixPath(name).stem} for name in candidates}
    included = {stem for stems in parts.values() for stem in stems}
    documents = (
        [name for name in candidates if _DOCUMENT_CLASS.search(files[name][:100_000])]
        or [name for name in candidates if PurePosixPath(name).stem not in included]
        or candidates
    )

    def standing(name: str) -> tuple[bool, int]:
        return PurePosixPath(name).stem.lower() == "main", len(files[name]) + sum(
            sizes.get(each, 0) for each in parts[name]
        )

    main = max(documents, key=standing)
    if others := [name for name in documents if name != main][:10]:
        text = f"Read {main} as the draft, and not {', '.join(others)}. For another, give that file."
        notice("draft_main_file", text, file=main, others=others)
    return main


def _mentioned(data: bytes) -> set[str]:
    """The names, without folder or suffix, of the files that a source seems to include."""
    return {PurePosixPath(name.decode(errors="replace")).stem for name in _MENTION.findall(data)}
