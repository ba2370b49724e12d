"""Reading a draft of any kind. Each reader is imported only when it is needed, since some load slow libraries."""

import re
from collections import ChainMap
from collections.abc import Mapping, MutableMapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, cast

from explorer.drafts.archive import Archive, inner_name
from explorer.drafts.bibliography import is_bibliography
from explorer.drafts.draft import Draft
from explorer.drafts.limits import within_limit
from explorer.drafts.main_file import main_file
from explorer.drafts.project import SUPPORTED, BareText, Bundle, Folder, Project, as_text, some_of, with_plain_spacing
from explorer.drafts.prose import read_prose
from explorer.drafts.sources import kind_of
from explorer.drafts.unreached import unreached_files
from explorer.errors import UnreadableFile
from explorer.notices import notice

DraftSource: TypeAlias = str | Path | Mapping[str, bytes]
"""The draft's text, its file, or the content of its files by name."""

# The first sign that is found decides. Markdown may hold a \cite, and a LaTeX formula a line that starts with "=".
_SIGNS = (
    ("latex", r"^[ \t]*\\(?:documentclass|begin\{document\})"),
    ("typst", r"^#(?:set [a-z.]+\(|show[ :]|import \"|include \"[^\"\n]+\.typ\"|bibliography\()"),
    ("markdown", r"\A\s*+---[ \t]*\n[\"']?[\w-]+[\"']? *:|^#{1,6} +\w|\[-?@\w|^```+ ?\{|^={3,}$|\{\{< include "),
    ("latex", r"\\(?:(?:sub)*section\*?|begin|input|title|[a-z]{0,20}cite[a-z]{0,20})[\[{]"),
    ("typst", r"(?:\A|\n\n)={1,4} +[^\W\da-z][^=\n]*$"),
)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")


def read_draft(source: DraftSource) -> Draft:
    """Raises UnreadableFile if there is no prose in it. Only a Path ever causes a file on disk to be read."""
    if isinstance(source, str):
        name, draft = "The draft", replace(_from_text(source, BareText()), bibliographies=(), files=())
    elif isinstance(source, Mapping):
        name, draft = "The draft", _from_files(_unpacked(source), "the files given")
    else:
        name, draft = str(source), _from_file(Folder(Path(source)))
    if not draft.passages:
        raise UnreadableFile(f"{name} has no text to compare. Comments, the preamble and references do not count.")
    if (project := draft.project) and (unreached := list(map(project.name_of, unreached_files(draft, project)))):
        text = f"Not read, but may be part of the draft: {some_of(unreached)}. Works cited only there may be suggested."
        notice("draft_files_unreached", text, files=unreached)
    return draft


def _from_file(project: Project) -> Draft:
    main = project.main
    if main.suffix.lower() in (".bib", ".ris"):
        raise UnreadableFile(f"{main} is a list of papers, not a draft. Give it as the bibliography, beside a draft.")
    data = project.data(main)
    if data.startswith(b"%PDF-"):
        from explorer.drafts.pdf import read_pdf

        return replace(read_pdf(data, str(main)), files=(main,), project=project)
    if not data.startswith(_ZIP):
        return _from_text(as_text(data, main), project)
    archive = Archive(data, str(main))
    if "[Content_Types].xml" in archive:
        from explorer.drafts.word.document import read_word

        return replace(read_word(archive, str(main)), files=(main,), project=project)
    if "mimetype" in archive or isinstance(project, Bundle):  # OpenDocument, or an archive in an archive
        raise UnreadableFile(f"{main} is a kind of document that cannot be read. {SUPPORTED}")
    return _from_files(archive, str(main))


def _from_files(files: Mapping[str, bytes], label: str) -> Draft:
    """If the draft names none of the bibliographies that came with it, they are all its own."""
    project = Bundle(files, main_file(files, label))
    draft = _from_file(project)
    if project.find(draft.bibliographies):
        return draft
    given = tuple(file for file in project.listing if file not in draft.files and is_bibliography(project, file))
    return replace(draft, bibliographies=given, keys=draft.keys or None) if given else draft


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
    text = with_plain_spacing(within_limit(text).removeprefix("\ufeff"))
    if project.main.suffix == ".ipynb":
        from explorer.drafts.markdown.document import read_markdown
        from explorer.drafts.markdown.parts import notebook_text

        return _with_files(read_markdown(notebook_text(text, project.main), project), project)
    signs = (kind for kind, sign in _SIGNS if re.search(sign, text, re.MULTILINE))
    match kind_of(project.main) or next(signs, "prose"):
        case "latex":
            from explorer.drafts.latex.document import read_latex as read
        case "markdown":
            from explorer.drafts.markdown.document import read_markdown as read
        case "typst":
            from explorer.drafts.typst.document import read_typst as read
        case _:
            return replace(read_prose(text), files=(project.main,), project=project)
    return _with_files(read(text, project), project)


def _with_files(draft: Draft, project: Project) -> Draft:
    files = {project.identity(file): file for file in (project.main, *draft.files)}
    return replace(draft, files=tuple(files.values()), project=project)
