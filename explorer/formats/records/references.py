"""The works that a paper cites, as ids."""

import re
from collections.abc import Collection
from typing import Any

from explorer.formats.records.values import as_list, as_text, dig
from explorer.identity.identifiers import parse_identifier

# A DOI from the 1990s may end in ";2-X".
_BETWEEN_IDS = re.compile(r"\s*(?:;(?!2-[\dX#])|[\n|]|,(?=\s|10\.|[A-Za-z])|(?<=\d),(?=\d{4}))\s*|\s+(?=10\.\d{4})")
_IN_PROSE = re.compile(
    r"\b10\.\d{4,9}/(?:[^\s|;\"]|;2-[\dX#])++|arXiv(?:\.org/abs/|: ?)[\w./-]+|PMID: ?\d+", re.IGNORECASE
)
_OTHER_DOIS = re.compile(r"(DOI \[[^\s\]]+), [^\]\n]{1,500}\]")  # Web of Science may give one work several
_OPENALEX = re.compile(r"^https?://(?:api\.)?openalex\.org/(?:works/)?(?=W\d+$)")
_LONGEST_ID = 100


def as_references(value: Any) -> tuple[str, ...]:
    """Ids from a list of them, which stay as they are written, or from the text of a reference list."""
    items = as_list(value)
    if items is None:
        text = as_text(value).strip()
        items = _BETWEEN_IDS.split(text)
        if any((" " in item or item.startswith("[")) and not parse_identifier(item) for item in items):
            return tuple(identifiers_in(text))
    return tuple(dict.fromkeys(reference for item in items for reference in _references(item) if reference))


def is_list_of(value: Any, references: Collection[str]) -> bool:
    """Whether the value is only a list of ids, all among `references`, rather than the text of a reference list."""
    items = as_list(value) or _BETWEEN_IDS.split(as_text(value).strip())
    known = {"", *references}
    return all(isinstance(item, str) and _OPENALEX.sub("", item) in known for item in items)


def identifiers_in(text: str) -> list[str]:
    """The DOIs, arXiv ids and PMIDs in a reference list. A reference that has none cannot be followed."""
    text = _OTHER_DOIS.sub(r"\1", re.sub(r"[\\{}]", "", text))
    found = (parse_identifier(_without_punctuation(match)) for match in _IN_PROSE.findall(text))
    return list(dict.fromkeys(each.value if each.kind == "doi" else str(each) for each in found if each))


def times_cited(note: str) -> str:
    """The count in a note such as Scopus's "Cited by: 52"; empty if it has none."""
    return (
        count[1]
        if (count := re.search(r"(?i)\b(?:cited by|times cited)\s*(?::\s*|(?=\d+\s*(?:;|$)))(\d+)", note))
        else ""
    )


def _references(item: Any) -> list[str]:
    if isinstance(item, dict):
        known = (item.get("DOI"), item.get("doi"), dig(item, "externalIds", "DOI"), item.get("id"), item.get("paperId"))
        item = next(filter(None, known), None) or identifiers_in(as_text(item.get("unstructured")))[:1]
    text = " ".join(as_text(item).split())
    if not text.isprintable():
        return []
    if " " not in text or parse_identifier(text):
        return [_OPENALEX.sub("", text)]
    is_prose = len(text) > _LONGEST_ID or ", " in text or ". " in text
    return identifiers_in(text) or ([] if is_prose else [text])


def _without_punctuation(doi: str) -> str:
    """Drop the end of the sentence or bracket that a DOI stands in. Its own brackets come in pairs."""
    doi = doi.rstrip(".,")
    closes_other = doi.count(")") > doi.count("(") or doi.count("]") > doi.count("[")
    return doi.rstrip(")].,") if closes_other else doi
