"""The entries of the bibliographies that a draft names or carries."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from explorer.drafts.draft import Draft
from explorer.drafts.project import Project
from explorer.errors import UnreadableFile
from explorer.formats.reading import read_papers
from explorer.notices import notice
from explorer.paper import Paper, Record


def named_entries(draft: Draft) -> Iterator[Paper]:
    """A file that cannot be read is reported, and the others still count."""
    for name in draft.bibliographies:
        try:
            if draft.project is None or not (file := draft.project.find([name])):
                raise UnreadableFile(f"There is no file {name}.")
            yield from _hayagriva_entries(draft.project, file) or entries_in(draft.project.stream(file))
        except UnreadableFile as error:
            text = f"Going on without a bibliography that the draft names. {error}"
            notice("bibliography_unreadable", text, remedy="Pass another as cited=.", file=str(name))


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


def load_yaml(text: str) -> Mapping[str, Any] | None:
    """The mapping in `text`, built of nothing but strings, lists and mappings. None if it is not valid YAML."""
    import yaml

    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return fields if isinstance(fields, dict) else {}


def _identifying(item: Mapping[str, Any]) -> dict[str, Any]:
    names = ("id", "title", "abstract", "container-title", "volume", "issue", "page", "DOI", "PMID", "URL", "number")
    row: dict[str, Any] = {name: item[name] for name in names if isinstance(item.get(name), str | int)}
    authors = item.get("author")
    people = [_name(each) for each in (authors if isinstance(authors, list) else [authors])[:20]]
    return row | {"author": list(filter(None, people))}


def _name(person: object) -> str:
    if not isinstance(person, dict):
        return person if isinstance(person, str) else ""
    parts = (person.get(part) for part in ("family", "name", "literal", "given", "given-name"))
    return ", ".join(part for part in parts if isinstance(part, str) and part)


def _hayagriva_entries(project: Project, file: Path) -> tuple[Paper, ...]:
    """Typst's own format: YAML that maps each cite key to its entry. Nothing if the file is something else."""
    if file.suffix.lower() not in (".yml", ".yaml"):
        return ()
    items = []
    for key, entry in (load_yaml(project.text(file)) or {}).items():
        if isinstance(entry, dict) and "title" in entry:
            numbers = found if isinstance(found := entry.get("serial-number"), dict) else {}
            title, url = (
                each.get("value") if isinstance(each := entry.get(name), dict) else each for name in ("title", "url")
            )
            link = f"https://arxiv.org/abs/{arxiv}" if isinstance(arxiv := numbers.get("arxiv"), str) else url
            ids = {"DOI": numbers.get("doi", entry.get("doi")), "PMID": numbers.get("pmid"), "URL": link}
            items.append({"id": key, "title": title, "author": entry.get("author")} | ids)
    return csl_entries(items, str(file))
