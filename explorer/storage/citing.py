"""Adding citations to the user's own bibliography, whose content stays as it is."""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from explorer.errors import InvalidArgument, UnreadableFile
from explorer.formats.cite_keys import CiteKeys
from explorer.formats.decoding import choose_encoding
from explorer.formats.read_papers import read_papers
from explorer.formats.write_papers import CITATION_FORMATS, format_of_suffix, write_citations
from explorer.identity.blocking import blocking_keys_of
from explorer.identity.comparing import compare, same_work
from explorer.identity.description import is_preprint
from explorer.notices import notice
from explorer.paper import Paper, Record
from explorer.storage.files import finish, one_writer_in, unfinished
from explorer.storage.saving import writable

# What opens an entry, and its key. An entry that cannot be read still has one, and so does one that is commented out.
_ENTRY = {
    "bibtex": re.compile(
        r"^[ \t%]*@(?!string|comment|preamble)[a-z]+\s*[{(]\s*([^,\s{}]*)", re.MULTILINE | re.IGNORECASE
    ),
    "ris": re.compile(r"^(?:TY  ?-|ID  ?- *(.*?)\s*$)", re.MULTILINE),
}
_WITH_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Cited:
    """`keys` has each paper's cite key, by its id. `text` has the new entries, and `added` the ids of their papers."""

    keys: dict[str, str]
    added: list[str]
    text: str

    def __str__(self) -> str:
        return self.text


def cite(papers: Sequence[Paper], path: Path | None, format: str | None) -> Cited:
    """Citations for the papers. With a `path`, those that the file lacks are added to its end."""
    format = _format(path, format)
    if path is None:
        return _citations(papers, [], [], format)
    with writable(path) as target, one_writer_in(target.parent):
        old = target.read_bytes() if target.exists() else b""
        encoding = next((name for mark, name in _WITH_MARKS.items() if old.startswith(mark)), None)
        encoding = encoding or (choose_encoding(old) if old else "utf-8")
        text = old.decode(encoding, errors="replace").lstrip("\ufeff")
        cited = _citations(papers, _entries(target, text, format), _ENTRY[format].findall(text), format)
        if cited.added:
            _replace(target, old, old + _encoded(cited.text, text, encoding, path))
        return cited


def _format(path: Path | None, given: str | None) -> str:
    if given not in (None, *CITATION_FORMATS):
        raise InvalidArgument(f"Citations are written as bibtex or ris, not {given!r}.")
    if path is None:
        return given or "bibtex"
    named = format_of_suffix(path) if path.suffix.lower() != ".gz" else "gz"
    if named in CITATION_FORMATS and given not in (None, named):
        raise InvalidArgument(f"Cannot add {given} to {path}, whose name says that it holds {named}.")
    if named not in CITATION_FORMATS and not (given and named in ("", "txt")):
        raise InvalidArgument(f"Cannot add citations to {path}. Give a file whose name ends in .bib or .ris.")
    return given or named


def _entries(path: Path, text: str, format: str) -> list[Paper]:
    """The papers in the file. Without any, it must be a bibliography that is still empty."""
    live = re.sub(r"(?m)^[ \t]*%.*", "", text)
    if not _ENTRY[format].search(live):
        if live.strip() and not (format == "bibtex" and re.search(r"(?im)^\s*@(?:string|comment|preamble)", live)):
            raise InvalidArgument(f"{path.name} is not in the {format} format, so nothing was added to it.")
        return []
    try:
        records = list(read_papers(path).records())
    except UnreadableFile as error:
        raise UnreadableFile(f"{error}\nNothing was added to it.") from None
    if broken := [each for each in records if not isinstance(each, Record) and "no title" not in each.reason]:
        text = f"{len(broken):,} of the entries in {path.name} cannot be read, so a paper may now be in it twice."
        notice("skipped_records", f"{text} The first: {broken[0].reason}", skipped=len(broken), read=len(records))
    return [record.paper for record in records if isinstance(record, Record)]


def _citations(papers: Sequence[Paper], entries: Sequence[Paper], taken: Sequence[str], format: str) -> Cited:
    blocks: dict[int, list[Paper]] = defaultdict(list)
    for entry in entries:
        for blocking_key in blocking_keys_of(entry):
            blocks[blocking_key].append(entry)
    new_keys = CiteKeys([*taken, *(name for entry in entries for name in (entry.id, *entry.aliases))])
    keys: dict[str, str] = {}
    new: list[Paper] = []
    for paper in papers:
        candidates = [entry for blocking_key in sorted(blocking_keys_of(paper)) for entry in blocks[blocking_key]]
        if known := _entry_for(paper, candidates):
            keys[paper.id] = known.id
        else:
            keys[paper.id] = new_keys.new(paper)
            new.append(paper)
    out = io.StringIO()
    write_citations(((keys[paper.id], paper) for paper in new), out, format)
    return Cited(keys, [paper.id for paper in new], out.getvalue())


def _entry_for(paper: Paper, candidates: Sequence[Paper]) -> Paper | None:
    """The entry that is this paper. Another version of the work, such as its talk, is cited on its own."""
    same = [entry for entry in candidates if compare(paper, entry).kind == "same"]
    if not same and (version := next((entry for entry in candidates if same_work(paper, entry)), None)):
        text = f"{paper.id} may be another version of your entry {version.id}. Both are now in the file."
        notice("other_version_cited", text, id=paper.id, key=version.id)
    entry = min(same, key=is_preprint, default=None)
    if entry and is_preprint(entry) and paper.venue and not is_preprint(paper):
        text = f"Your entry {entry.id} cites a preprint. The index has it as published: {paper.published}."
        notice("preprint_cited", text, id=paper.id, key=entry.id)
    return entry


def _encoded(addition: str, old_text: str, encoding: str, path: Path) -> bytes:
    """The addition after an empty line, in the file's own encoding and line ends."""
    ending = old_text[-4:].replace("\r", "")
    gap = "" if not ending or ending.endswith("\n\n") else "\n" if ending.endswith("\n") else "\n\n"
    try:
        return (gap + addition).replace("\n", "\r\n" if "\r\n" in old_text else "\n").encode(encoding)
    except UnicodeEncodeError as error:
        problem = f"{path} is in {encoding}, which has no {error.object[error.start]!r}"
        raise InvalidArgument(f"{problem}, so nothing was added. Save it as UTF-8, and try again.") from None


def _replace(target: Path, old: bytes, new: bytes) -> None:
    """By renaming, since a process that is killed while it appends would leave half an entry."""
    with unfinished(target) as (partial, file):
        file.write(new)
        finish(file)
        if target.exists():
            if target.read_bytes() != old:
                raise InvalidArgument(f"Another program has just changed {target}, so nothing was added. Try again.")
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
