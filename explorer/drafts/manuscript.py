"""Reading a draft of any kind. Each reader is imported only when it is needed, since some load slow libraries."""

import re
from collections import ChainMap
from collections.abc import Mapping, MutableMapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, cast

from explorer.drafts.archive import Archive, inner_name
from explorer.drafts.draft import Draft
from explorer.drafts.limits import within_limit
from explorer.drafts.main_file import main_file
from explorer.drafts.project import SUPPORTED, BareText, Bundle, Folder, Project, as_text, with_unix_lines
from explorer.drafts.prose import read_prose
from explorer.errors import UnreadableFile

DraftSource: TypeAlias = str | Path | Mapping[str, bytes]
"""The draft's text, its file, or the content of its files by name."""

_KINDS = {
    **dict.fromkeys((".tex", ".ltx"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown"),
    ".typ": "typst",
}
# The first sign that is found decides. Markdown may hold a \cite, and a LaTeX formula a line that starts with "=".
_SIGNS = (
    ("latex", r"^[ \t]*\\(?:documentclass|begin\{document\})"),
    ("typst", r"^#(?:set [a-z.]+\(|show[ :]|import \"|include \"[^\"\n]+\.typ\"|bibliography\()"),
    ("markdown", r"\A\s*---[ \t]*\n[\w-]+:|^#{1,6} +\w|\[-?@\w|^={3,}$|\{\{< include "),
    ("latex", r"\\(?:(?:sub)*section\*?|begin|input|title|[a-z]{0,20}cite[a-z]{0,20})[\[{]"),
    ("typst", r"(?:\A|\n\n)={1,4} +[^\W\da-z][^=\n]*$"),
)
_BIBLIOGRAPHIES = (".bib", ".ris", ".json", ".nbib", ".enw")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")


def read_draft(source: DraftSource) -> Draft:
    """Raises UnreadableFile if there is no prose in it. Only a Path ever causes a file on disk to be read."""
    if isinstance(source, str):
        name, draft = "The draft", replace(_from_text(source, BareText()), bibliographies=())
    elif isinstance(source, Mapping):
        name, draft = "The draft", _from_files(_unpacked(source), "the files given")
    else:
        name, draft = str(source), _from_file(Folder(Path(source)))
    if not draft.passages:
        raise UnreadableFile(f"{name} has no text to compare. Comments, the preamble and references do not count.")
    return draft


def _from_file(project: Project) -> Draft:
    main = project.main
    if main.suffix.lower() in (".bib", ".ris"):
        raise UnreadableFile(f"{main} is a list of papers, not a draft. Give it as the bibliography, beside a draft.")
    data = project.data(main)
    if data.startswith(b"%PDF-"):
        from explorer.drafts.pdf import read_pdf

        return read_pdf(data, str(main))
    if not data.startswith(_ZIP):
        return _from_text(as_text(data, main), project)
    archive = Archive(data, str(main))
    if "[Content_Types].xml" in archive:
        from explorer.drafts.word import read_word

        return read_word(archive, str(main))
    if "mimetype" in archive or isinstance(project, Bundle):  # OpenDocument, or an archive in an archive
        raise UnreadableFile(f"{main} is a kind of document that cannot be read. {SUPPORTED}")
    return _from_files(archive, str(main))


def _from_files(files: Mapping[str, bytes], label: str) -> Draft:
    """If the draft names none of the bibliographies that came with it, they are all its own."""
    project = Bundle(files, main_file(files, label))
    draft = _from_file(project)
    given = [Path(name) for name in files if name.lower().endswith(_BIBLIOGRAPHIES) and "/." not in f"/{name}"]
    if given and not project.find(draft.bibliographies):
        return replace(draft, bibliographies=tuple(given), keys=draft.keys or None, project=project)
    return draft


def _unpacked(files: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """The files, with those in any .zip among them."""
    loose = {inner_name(name) or Path(name).name: data for name, data in files.items()}
    archives = [Archive(loose.pop(name), name) for name in list(loose) if name.lower().endswith(".zip")]
    if len(archives) > 1:
        raise UnreadableFile("Give one .zip at a time.")
    return ChainMap(loose, *cast(list[MutableMapping[str, bytes]], archives))


def _from_text(text: str, project: Project) -> Draft:
    if text.startswith("%PDF-"):
        raise UnreadableFile("A PDF cannot be read as text. Give its path instead.")
    text = with_unix_lines(within_limit(text).removeprefix("\ufeff"))
    signs = (kind for kind, sign in _SIGNS if re.search(sign, text, re.MULTILINE))
    match _KINDS.get(project.main.suffix.lower()) or next(signs, "prose"):
        case "latex":
            from explorer.drafts.latex.document import read_latex as read
        case "markdown":
            from explorer.drafts.markdown import read_markdown as read
        case "typst":
            from explorer.drafts.typst import read_typst as read
        case _:
            return read_prose(text)
    return replace(read(text, project), project=project)
