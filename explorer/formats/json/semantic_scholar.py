"""Papers from Semantic Scholar's graph API."""

from typing import Any

from explorer.formats.records.values import as_list, as_text
from explorer.formats.source import Row
from explorer.identity.identifiers import parse_identifier

# Best first: more indexes know a paper by its DOI than by any other id.
_PREFIXES = {"DOI": "doi:", "ArXiv": "arxiv:", "PubMed": "pmid:", "CorpusId": "s2:"}


def is_paper(value: Row) -> bool:
    return isinstance(value.get("externalIds"), dict) or ("paperId" in value and "references" in value)


def paper_to_row(paper: Row) -> Row:
    ids = _external_ids(paper)
    row = {name: ids[name] for name in ("DOI", "ArXiv", "PubMed") if name in ids} | paper
    # OpenAlex took over the numbers of the Microsoft Academic Graph, so its reference lists name the paper by this one.
    aliases = [f"{prefix}{ids[name]}" for name, prefix in (("CorpusId", "s2:"), ("MAG", "W")) if ids.get(name)]
    return row | {
        "aliases": aliases,
        "date": paper.get("publicationDate"),
        "references": [name for entry in as_list(paper.get("references")) or [] if (name := _reference(entry))],
        "citation_count": paper.get("citationCount"),
        "citation_names": (),
    }


def _reference(entry: Any) -> str:
    """The best id of a cited paper; empty for a reference that Semantic Scholar did not match to one."""
    if not isinstance(entry, dict):
        return ""
    ids = _external_ids(entry)
    found = (parse_identifier(prefix + as_text(ids.get(name))) for name, prefix in _PREFIXES.items())
    return next((str(identifier) for identifier in found if identifier), as_text(entry.get("paperId")))


def _external_ids(paper: Row) -> Row:
    ids = paper.get("externalIds")
    return ids if isinstance(ids, dict) else {}
