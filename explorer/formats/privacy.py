"""What of a paper may be passed on to others.

It is built from a list of the fields that are public, so that a field which nobody thought of stays private.
"""

import re
from functools import lru_cache

from explorer.formats.records.citation import CITATION_FIELDS
from explorer.formats.records.columns import column_key
from explorer.paper import Paper

# Keywords are not listed, since reference managers export the user's own tags as keywords.
_PUBLIC = (
    *("title", "abstract", "original", "authors", "citation_names", "year", "date", "venue"),
    *("doi", "arxiv_id", "pmid", "openreview_id", "references", "citation_count"),
)
_LOCAL_PATH = re.compile(
    r"(?i)^[~.]{0,2}/\S|^\\\\|(?<![\w/.-])(?:file:[/\\]|[a-z]:[\\/](?!/)|~/|/(?:home|users|mnt|media|volumes|root|tmp)/)"
)
_IMPORTED_NOTES = re.compile(r"(?:my|personal|research|user)?(?:notes?|comment|annote|annotation)")


def public_part(paper: Paper) -> Paper:
    """The paper without the user's note, mark, collections and tags, without `extra`, and with no local path."""
    citation = {name: paper.citation[name] for name in CITATION_FIELDS if name in paper.citation}
    return Paper(
        id="" if _is_file(paper.id) else paper.id,
        aliases=tuple(alias for alias in paper.aliases if not _is_file(alias)),
        url=_public_url(paper),
        citation={name: value for name, value in citation.items() if not _LOCAL_PATH.search(value)},
        **{name: getattr(paper, name) for name in _PUBLIC},
    )


def has_notes(paper: Paper) -> bool:
    """Whether it has a note, or a comment that came with it. This only words a notice: it decides nothing."""
    is_ris_note = "RN" in paper.extra and "OWN" not in paper.extra  # in MEDLINE, RN lists substances
    return bool(paper.note) or is_ris_note or any(map(_is_note, paper.extra))


def _public_url(paper: Paper) -> str:
    """A link through a library's proxy opens only for its own readers, so the DOI takes its place."""
    host = re.match(r"(?i)(?:(?:https?|ftp)://|(?=www\.))([^/]*)", paper.url)
    return paper.url if host and not (paper.doi and re.search(r"proxy|\.idm\.oclc\.|openathens", host[1])) else ""


def _is_file(name: str) -> bool:
    return bool(_LOCAL_PATH.search(name)) or (name.lower().endswith(".pdf") and not name.startswith(("10.", "doi:")))


@lru_cache(maxsize=1024)
def _is_note(column: str) -> bool:
    return column in ("Comments", "%Z") or bool(_IMPORTED_NOTES.fullmatch(column_key(column)))
