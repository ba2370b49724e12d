"""The entries of the bibliographies that a draft names, carries or lies beside."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from explorer.drafts.draft import Draft
from explorer.drafts.project import Project
from explorer.errors import UnreadableFile
from explorer.formats.read_papers import read_papers
from explorer.notices import notice
from explorer.paper import Paper, Record

_LISTS = (".bib", ".bibtex", ".biblatex", ".ris", ".nbib", ".enw", ".ciw", ".medline")
_KEYED = (".bib", ".bibtex", ".json", ".yml", ".yaml")
# These hold a study's data as often as its references.
_MAYBE_LISTS = (".json", ".jsonl", ".yml", ".yaml", ".xml", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".txt")
_MOST_TRIED, _LARGEST_TRIED = 20, 20_000_000


def named_entries(draft: Draft) -> dict[Path, list[Paper]]:
    """The entries of each file. One that cannot be read is reported, and the others still count.

    Failing those, a file nearby that has the draft's keys counts: pandoc may be told of it on its command line.
    """
    found: dict[Path, list[Paper]] = {}
    if (project := draft.project) is None:
        return found
    for name in draft.bibliographies:
        try:
            if not (file := project.find([name])):
                raise UnreadableFile(f"There is no file {name}.")
            if project.identity(file) not in map(project.identity, found):
                found[file] = list(entries_in(project.stream(file)))
        except UnreadableFile as error:
            text = f"Going on without a bibliography that the draft names. {error}"
            notice("bibliography_unreadable", text, remedy="Pass another as cited=.", file=str(name))
    return found if found or draft.entries or not draft.keys else _nearby_entries(project, draft.keys)


def is_bibliography(project: Project, file: Path) -> bool:
    """Whether a file that came with a draft is a list of papers, in any format."""
    suffix = Path(file.name.lower().removesuffix(".gz")).suffix
    if suffix in _LISTS or suffix not in _MAYBE_LISTS:
        return suffix in _LISTS
    papers = list(islice(_papers_if_any(project, file), _MOST_TRIED))
    is_named_so = suffix != ".txt" and re.search(r"(?i)ref|bib|librar|cit", file.stem)
    return 2 * sum(bool(each.title and (is_named_so or each.authors or each.doi)) for each in papers) > len(papers)


def entries_in(stream: io.BytesIO) -> Iterator[Paper]:
    for record in read_papers(stream).records():
        if isinstance(record, Record):
            yield record.paper
        else:
            notice("reference_skipped", f"Skipped {record}", source=record.source, position=record.position)


def embedded_entries(data: bytes, name: str) -> tuple[Paper, ...]:
    """The entries in a list that a draft holds itself. `name` says in messages which list is meant."""
    stream = io.BytesIO(data)
    stream.name = name
    try:
        return tuple(entries_in(stream))
    except UnreadableFile as error:
        notice("bibliography_unreadable", f"Going on without some references. {error}", file=name)
        return ()


def csl_entries(items: Iterable[Mapping[str, Any]], name: str) -> tuple[Paper, ...]:
    """Only what identifies a work is taken, so nothing in an item can be nested deeply or repeated without end."""
    rows = [_identifying(item) for item in items]
    return embedded_entries(json.dumps(rows).encode(), name) if rows else ()


def _nearby_entries(project: Project, keys: frozenset[str]) -> dict[Path, list[Paper]]:
    """The file that has the most of the keys, if that is half of them. Only the likeliest is parsed."""

    def mentions(file: Path) -> int:
        try:
            words = re.findall(rb"[^\s,{}\"']+", project.data(file)[:_LARGEST_TRIED])
        except UnreadableFile:
            return 0
        return len({key.encode(errors="replace") for key in keys} & {word.rstrip(b":") for word in words})

    files = [file for suffix in _KEYED for file in project.listing if file.suffix.lower() == suffix]
    counts = {file: mentions(file) for file in files[:_MOST_TRIED]}
    best = max(counts, key=counts.__getitem__, default=None)
    papers = list(_papers_if_any(project, best)) if best and counts[best] else []
    return {best: papers} if best and 2 * len(keys & {each.id for each in papers}) >= len(keys) else {}


def _papers_if_any(project: Project, file: Path) -> Iterator[Paper]:
    try:
        yield from (each.paper for each in read_papers(project.stream(file)).records() if isinstance(each, Record))
    except UnreadableFile:
        return


def _identifying(item: Mapping[str, Any]) -> dict[str, Any]:
    names = ("id", "title", "abstract", "container-title", "volume", "issue", "page", "DOI", "PMID", "URL", "number")
    row: dict[str, Any] = {name: item[name] for name in names if isinstance(item.get(name), str | int)}
    authors = item.get("author")
    people = [_name(each) for each in (authors if isinstance(authors, list) else [authors])[:20]]
    return row | {"author": list(filter(None, people))}


def _name(person: object) -> str:
    """CSL, Paperpile, Citavi and Word each have their own words for the parts of a name."""
    if not isinstance(person, dict):
        return person if isinstance(person, str) else ""
    parts = {name.lower(): part for name, part in person.items() if isinstance(part, str) and part}
    order = ("family", "last", "lastname", "name", "literal", "given", "first", "firstname")
    return ", ".join(parts[name] for name in order if name in parts)
