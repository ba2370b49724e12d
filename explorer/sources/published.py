"""What may be told to a service about one of the user's papers: its public ids, and the title of a conference paper.

An index also holds drafts, notes and papers under review. Nothing of those may leave the machine, so a title is sent
only with positive signs that its paper is published.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from explorer.formats.records.columns import column_key
from explorer.formats.records.values import as_text
from explorer.identity.comparing import describes
from explorer.identity.identifiers import Identifier, identifiers_of, parse_identifier
from explorer.paper import Paper

_CONFERENCE = re.compile(
    r"\b(?:ICML|ICLR|NeurIPS|NIPS|AISTATS|UAI|COLT|COLM|CoRL|AAAI|IJCAI|ACL|EMNLP|NAACL|EACL|COLING|CVPR|ICCV|ECCV|KDD"
    r"|SIGIR|MLSys|PMLR|JMLR|TMLR|neural information processing systems|machine learning research"
    r"|conference on (?:machine learning|learning representations|learning theory|robot learning|computer vision"
    r"|artificial intelligence|uncertainty in|empirical methods)|association for computational linguistics)\b",
    re.IGNORECASE,
)
_ANY_MEETING = re.compile(r"\b(?:conference|symposium|workshop)\b", re.IGNORECASE)
# Sites that have a page for a paper only once it is accepted. OpenReview is not one: it holds private submissions too.
_PROCEEDINGS = re.compile(
    r"https?://(?:[\w-]+\.)*(?:proceedings\.mlr\.press|(?:icml|iclr|neurips|nips)\.cc|jmlr\.org|aclanthology\.org"
    r"|openaccess\.thecvf\.com|ojs\.aaai\.org|ijcai\.org|proceedings\.mlsys\.org)/"
)
_NOT_OUT = re.compile(
    r"(?<![a-z])(?:unpublished|manuscript|submi(?:t|tted|ssion)|(?:under|in|for) ?(?:review|revision)|in ?prep\w*"
    r"|in progress|draft|reject(?:ed)?|withdrawn|to appear|forthcoming|target|confidential)(?![a-z])",
    re.IGNORECASE,
)
_STATUS_COLUMNS = {"type", "entrytype", "itemtype", "status", "pubstate", "decision", "note", "howpublished", "venueid"}


@dataclass(frozen=True)
class Published:
    """A paper that a service may be asked about. Only `ids` may be sent, and the paper's title if `by_title`."""

    paper: Paper
    ids: Mapping[str, Identifier]
    """By kind."""
    by_title: bool = False

    @property
    def suits_semantic_scholar(self) -> bool:
        """Whether it is an arXiv or conference paper, or one that came from that service."""
        is_from_meeting = _CONFERENCE.search(self.paper.venue) or _ANY_MEETING.search(self.paper.venue)
        return bool(self.by_title or is_from_meeting or self.ids.keys() & {"arxiv", "s2"})

    def is_described_by(self, work: Paper) -> bool:
        """A paper of which only an id is known is whatever has that id."""
        return not self.paper.text or describes(work, self.paper)

    def first(self, *kinds: str) -> Identifier | None:
        return next((self.ids[kind] for kind in kinds if kind in self.ids), None)


def published(paper: Paper) -> Published | None:
    """None for a paper about which nothing may be sent."""
    ids = ids_of(paper)
    if _is_called_unpublished(paper):
        # A DOI can be reserved for a draft. The other ids are given only to what is public.
        return Published(paper, ids) if ids.keys() - {"doi"} else None
    by_title = bool(paper.title) and _is_in_proceedings(paper)
    return Published(paper, ids, by_title) if ids or by_title else None


def ids_of(paper: Paper) -> dict[str, Identifier]:
    """By kind, the ids that a registry or a citation service gave the paper. Its fields win over its aliases."""
    found = [*map(parse_identifier, (*paper.aliases, paper.id)), *identifiers_of(paper)]
    return {identifier.kind: identifier for identifier in found if identifier and identifier.kind != "openreview"}


def _is_called_unpublished(paper: Paper) -> bool:
    status = [as_text(value) for name, value in paper.extra.items() if column_key(name) in _STATUS_COLUMNS]
    status += [paper.citation.get(name, "") for name in ("type", "genre", "status", "medium")]
    is_blinded = any(author.casefold().startswith("anonymous") for author in paper.authors) and not paper.doi
    return is_blinded or bool(_NOT_OUT.search("; ".join([paper.venue, *status])))


def _is_in_proceedings(paper: Paper) -> bool:
    if _PROCEEDINGS.match(paper.url):
        return True
    # Beside a draft, this year's conference may be only where its authors hope to send it.
    last_year = date.today().year - (0 if paper.openreview_id else 1)
    return bool(_CONFERENCE.search(paper.venue)) and paper.year is not None and paper.year <= last_year
