"""OpenAlex works."""

from typing import Any

from explorer.formats.records.fields import to_paper
from explorer.formats.records.values import as_list, as_text, dig
from explorer.formats.source import Row
from explorer.paper import Paper

_MOST_LISTED = 100  # in a list of works, a longer list of authors is cut without a word


def is_work(value: Row) -> bool:
    return "abstract_inverted_index" in value or isinstance(value.get("authorships"), list)


def work_to_paper(work: Row) -> Paper:
    """The paper in one of OpenAlex's work objects. Its id is the work's, such as W2741809807."""
    return to_paper(work_to_row(work))


def work_to_row(work: Row) -> Row:
    people = as_list(work.get("authorships")) or []
    pages = [as_text(dig(place, "landing_page_url")) for place in as_list(work.get("locations")) or []]
    return {
        "id": as_text(work.get("id")).rpartition("/")[2],
        "title": work.get("title") or work.get("display_name"),
        "abstract": work.get("abstract") or _uninverted(work.get("abstract_inverted_index")),
        "authors": [dig(person, "author", "display_name") or dig(person, "raw_author_name") for person in people]
        + ["others"] * (bool(work.get("is_authors_truncated")) or len(people) == _MOST_LISTED),
        "year": work.get("publication_year") or work.get("publication_date"),
        "date": work.get("publication_date"),
        "venue": dig(work, "primary_location", "source", "display_name")
        or dig(work, "primary_location", "raw_source_name")
        or dig(work, "host_venue", "display_name"),
        "url": dig(work, "primary_location", "landing_page_url") or work.get("doi") or work.get("id"),
        "doi": work.get("doi"),
        "arxiv_id": next((page for page in pages if "arxiv.org/abs/" in page), ""),
        "pmid": dig(work, "ids", "pmid"),
        "keywords": work.get("keywords"),
        "volume": dig(work, "biblio", "volume"),
        "issue": dig(work, "biblio", "issue"),
        "pages": "-".join(
            dict.fromkeys(filter(None, (as_text(dig(work, "biblio", end)) for end in ("first_page", "last_page"))))
        ),
        "references": [as_text(cited).rpartition("/")[2] for cited in as_list(work.get("referenced_works")) or []],
        "citation_count": work.get("cited_by_count"),
        "citation_names": (),
        "is_retracted": work.get("is_retracted") or None,
        **{name: work.get(name) for name in ("type", "language")},
    }


def _uninverted(index: Any) -> str:
    """OpenAlex gives an abstract as a map from each word to its positions."""
    if not isinstance(index, dict):
        return ""
    placed = ((as_text(place).zfill(9), word) for word, places in index.items() for place in as_list(places) or [])
    return " ".join(word for _, word in sorted(placed))
