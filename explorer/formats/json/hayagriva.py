"""Hayagriva, the YAML in which Typst keeps bibliographies. A work's journal, book or proceedings is its `parent`."""

from typing import Any

from explorer.formats.records.columns import EXACT, column_key
from explorer.formats.records.values import as_text, dig
from explorer.formats.source import Row

_SIGNS = {"type", "author", "parent", "editor", "date", "serial-number"}
_TYPES = {
    **dict.fromkeys(("book", "anthology", "proceedings", "reference"), "book"),
    **dict.fromkeys(("chapter", "anthos"), "chapter"),
    **{name: name for name in ("thesis", "report", "patent", "manuscript")},
    "web": "webpage",
    "blog": "post-weblog",
    "entry": "entry-encyclopedia",
    "video": "motion_picture",
}
_ARTICLE_IN = {
    **dict.fromkeys(("proceedings", "conference"), "paper-conference"),
    **dict.fromkeys(("book", "anthology"), "chapter"),
    "periodical": "article-journal",
    "newspaper": "article-newspaper",
    "blog": "post-weblog",
    "web": "webpage",
}
_INHERITED = {"volume": "volume", "issue": "issue", "edition": "edition", "publisher": "publisher"}
_INHERITED |= {"location": "publisher-place", "organization": "authority"}
_OWN = {"page-range": "page", "page-total": "number-of-pages", "chapter": "chapter-number", "genre": "genre"}


def is_bibliography(entries: Any) -> bool:
    """Whether most of a mapping's values are entries, and any has a title."""
    values = list(entries.values()) if isinstance(entries, dict) else []
    works = [value for value in values if isinstance(value, dict) and value.keys() & _SIGNS]
    return 2 * len(works) > len(values) and any(work.get("title") or work.get("parent") for work in works)


def entry_to_row(key: str, entry: Row) -> Row:
    rest = dict(entry)
    parent = _first_mapping(rest.pop("parent", None))

    def inherited(name: str) -> Any:
        return rest.pop(name, None) or parent.get(name)

    kind, own_numbers = column_key(as_text(rest.pop("type", ""))), _as_mapping(rest.pop("serial-number", None))
    numbers = _as_mapping(parent.get("serial-number")) | own_numbers
    citation = {field: inherited(name) for name, field in _INHERITED.items()}
    citation |= {field: rest.pop(name, None) for name, field in _OWN.items()}
    citation |= {
        "type": _TYPES.get(kind) or _ARTICLE_IN.get(column_key(as_text(parent.get("type")))),
        "editor": _people(inherited("editor")),
        "container-author": _people(parent.get("author") if "title" in entry else None),
        "collection-title": dig(parent, "parent", "title"),
        "publisher-place": citation["publisher-place"] or dig(citation["publisher"], "location"),
        "number": own_numbers.get("serial"),
        "accessed": dig(entry, "url", "date"),
    }
    row = {name: own_numbers.get(name) or rest.pop(name, None) for name in ("doi", "arxiv", "pmid")} | {
        **EXACT,
        "id": key,
        # A chapter that has only a number is cited by its book's title.
        "title": rest.pop("title", None) or parent.get("title"),
        "abstract": rest.pop("abstract", None),
        "authors": _people(rest.pop("author", None) or (None if "title" in entry else parent.get("author"))),
        "year": (date := inherited("date")),
        "date": date,
        "venue": parent.get("title") if "title" in entry else None,
        "url": inherited("url"),
        "citation": citation,
    }
    extras = {name: numbers.get(name) for name in ("isbn", "issn", "pmcid")} | rest
    return row | {f"extra.{name}": value for name, value in extras.items()}


def _first_mapping(parents: Any) -> Row:
    parent = parents[0] if isinstance(parents, list) and parents else parents
    return parent if isinstance(parent, dict) else {}


def _as_mapping(numbers: Any) -> Row:
    return numbers if isinstance(numbers, dict) else {"serial": numbers} if numbers else {}


def _people(value: Any) -> list[Any]:
    """Each is "Family, Given", a whole name such as an organisation's, or a name in parts."""
    people = value if isinstance(value, list) else [value] if value else []
    return [
        {"family": person.get("name"), "given": person.get("given-name"), "suffix": person.get("suffix")}
        | {"non-dropping-particle": person.get("prefix")}
        if isinstance(person, dict)
        else person
        for person in people
    ]
