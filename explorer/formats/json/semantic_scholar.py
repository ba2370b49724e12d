"""Papers from Semantic Scholar's graph API."""

from typing import Any

from explorer.formats.records.values import as_list, as_text, dig
from explorer.formats.source import Row
from explorer.identity.identifiers import parse_identifier

# Best first: more indexes know a paper by its DOI than by any other id.
_PREFIXES = {"DOI": "doi:", "ArXiv": "arxiv:", "PubMed": "pmid:", "CorpusId": "s2:", "paperId": "s2:"}


def is_paper(value: Row) -> bool:
    return isinstance(value.get("externalIds"), dict) or ("paperId" in value and "references" in value)


def paper_to_row(paper: Row) -> Row:
    ids = _external_ids(paper)
    row = {name: ids[name] for name in ("DOI", "ArXiv", "PubMed") if name in ids} | paper
    # OpenAlex took over the numbers of the Microsoft Academic Graph, so its lists name the paper by W and that number.
    own = [("s2:", paper.get("paperId")), ("s2:", ids.get("CorpusId")), ("W", ids.get("MAG"))]
    return row | {
        "aliases": [prefix + as_text(value) for prefix, value in own if value],
        "date": paper.get("publicationDate"),
        "references": [name for entry in as_list(paper.get("references")) or [] if (name := _reference(entry))],
        "citation_count": paper.get("citationCount"),
        "citation_names": (),
        "citation": {"volume": dig(paper, "journal", "volume"), "page": dig(paper, "journal", "pages")},
    }


def _reference(entry: Any) -> str:
    """The best id of a cited paper; empty for a reference that Semantic Scholar did not match to one."""
    if not isinstance(entry, dict):
        return ""
    ids = _external_ids(entry) | {"paperId": entry.get("paperId")}
    found = (parse_identifier(prefix + as_text(ids.get(name))) for name, prefix in _PREFIXES.items())
    return next((str(identifier) for identifier in found if identifier), "")


def _external_ids(paper: Row) -> Row:
    ids = paper.get("externalIds")
    return ids if isinstance(ids, dict) else {}
