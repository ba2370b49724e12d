"""When two records are one paper. Pure functions: the clues that find candidates, and the rules that judge them."""

import hashlib
import re
from enum import IntEnum
from functools import lru_cache

from explorer.identifiers import identifiers_of, parse_identifier
from explorer.markup import fold
from explorer.paper import Paper
from explorer.storage.terms import terms_of

_REAL_ABSTRACT = 70  # letters: anything shorter may be a placeholder that no list knows
_GENERIC_TITLE = 3  # words: "Editorial", "Book reviews", "Letter from the editor"
_NUMBERING = re.compile(r"\b(?:\d+|[ivx]+|one|two|three|[a-d]$)\b")
_PREPRINT = re.compile(r"rxiv|\bcorr\b|preprint|ssrn", re.IGNORECASE)


class Evidence(IntEnum):
    """Why two records are one paper, weakest first."""

    NONE = 0
    OWN_ID = 1
    TITLE = 2
    ABSTRACT = 3
    IDENTIFIER = 4


def evidence(known: Paper, new: Paper) -> Evidence:
    if _differ(known.doi, new.doi):
        return Evidence.NONE
    if public_ids(known) & public_ids(new):
        return Evidence.IDENTIFIER
    abstract = _letters(new.abstract)
    if len(abstract) >= _REAL_ABSTRACT and abstract == _letters(known.abstract):
        # A publisher's notice, such as that of a withdrawal, is the same on papers that have nothing else in common.
        boilerplate = _titles_agree(known, new) is False and _authors_differ(known, new)
        return Evidence.NONE if boilerplate else Evidence.ABSTRACT
    if _differ(known.arxiv_id, new.arxiv_id) or _differ(known.pmid, new.pmid):
        return Evidence.NONE
    if _name(new) and _name(known) == _name(new) and not _contradicted(known, new):
        return Evidence.TITLE
    if {new.id, *new.aliases, distinct_id(new)} & {known.id, *known.aliases} and _id_holds(known, new):
        return Evidence.OWN_ID
    return Evidence.NONE


def clues_of(paper: Paper) -> set[int]:
    """Hashes of which two records that are one paper share at least one."""
    clues = {id_clue(name) for name in (paper.id, *paper.aliases, *public_ids(paper)) if name}
    if name := _name(paper):
        clues.add(title_clue(name))
    if len(abstract := _letters(paper.abstract)) >= _REAL_ABSTRACT:
        clues.add(_hash(f"abstract {abstract}"))
    return clues


def id_clue(name: str) -> int:
    return _hash(f"id {name.casefold()}")


def title_clue(title: str) -> int:
    return _hash(f"title {_letters(title)}")


def same_title(first: str, second: str) -> bool:
    return _letters(first) == _letters(second)


def public_ids(paper: Paper) -> set[str]:
    """Every DOI, arXiv id, PMID and OpenReview id that the paper has had."""
    return {
        str(identifier) for identifier in (*identifiers_of(paper), *map(parse_identifier, paper.aliases)) if identifier
    }


def natural_id(paper: Paper) -> str:
    """The id that the paper's file gave it, else one made from its DOI, arXiv id or title."""
    made = next((str(identifier) for identifier in identifiers_of(paper)), "")
    return paper.id or paper.doi or made or "-".join(fold(paper.label).split()[:5])[:48] or "paper"


def distinct_id(paper: Paper) -> str:
    """The id for a paper whose natural one is taken. It is always the same, so adding the record again finds it."""
    content = repr((paper.title, paper.abstract, paper.authors, paper.year, paper.doi))
    return f"{natural_id(paper)}-{_hash(content) % 16**6:06x}"


def is_preprint(paper: Paper) -> bool:
    return bool(_PREPRINT.search(paper.venue) or (paper.arxiv_id and not paper.venue))


def family_names(paper: Paper) -> list[str]:
    return [words[-1] for words in map(_name_words, paper.authors) if words]


def _contradicted(known: Paper, new: Paper) -> bool:
    """Whether two records with one title are different works."""
    overlap = _overlap(known.abstract, new.abstract)
    if _authors_differ(known, new) or (overlap is not None and overlap < 0.2):
        return True
    if not known.year or not new.year:
        return False
    if len(terms_of(new.title)) < _GENERIC_TITLE:
        years_apart = 0 if overlap is None or overlap < 0.5 else 3
    else:
        years_apart = 4 if is_preprint(known) or is_preprint(new) or (overlap or 0) >= 0.5 else 2
    return abs(known.year - new.year) > years_apart


def _id_holds(known: Paper, new: Paper) -> bool:
    """A file's own id joins two records unless all the text that both have disagrees."""
    titles, overlap = _titles_agree(known, new), _overlap(known.abstract, new.abstract)
    if titles is None and overlap is None:
        return True
    # Two papers of one field share up to half of their words, and a revision keeps more.
    return bool(titles) or (overlap or 0) >= (0.5 if titles is None else 0.7)


def _titles_agree(known: Paper, new: Paper) -> bool | None:
    """None if either has no title. A corrected word or an added subtitle agrees; "Part I" and "Part II" do not."""
    if not known.title or not new.title:
        return None
    shorter, longer = sorted((fold(known.title), fold(new.title)), key=len)
    if _NUMBERING.findall(shorter) != _NUMBERING.findall(longer):
        return False
    first, second = set(terms_of(shorter)), set(terms_of(longer))
    return longer.startswith(shorter) or len(first & second) > 0.7 * len(first | second)


def _overlap(first: str, second: str) -> float | None:
    """The share of the shorter text's terms that the longer has too; None if either is missing."""
    if not first or not second:
        return None
    ours, theirs = set(terms_of(first)), set(terms_of(second))
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else float(first == second)


def _authors_differ(known: Paper, new: Paper) -> bool:
    # Files disagree on which part of a name comes last, so one side's family name may be any word on the other.
    def appear(family: Paper, anywhere: Paper) -> bool:
        return not {word for author in anywhere.authors for word in _name_words(author)}.isdisjoint(
            family_names(family)
        )

    return bool(family_names(known) and family_names(new)) and not appear(known, new) and not appear(new, known)


def _name_words(author: str) -> list[str]:
    return [word for word in fold(author).split() if word not in ("jr", "et", "al", "others", "anonymous", "authors")]


def _differ(first: str, second: str) -> bool:
    return bool(first and second and first != second)


def _name(paper: Paper) -> str:
    """The title, or the whole text of a paper that has none."""
    return _letters(paper.title or paper.abstract)


@lru_cache(maxsize=64)
def _letters(text: str) -> str:
    return fold(text).replace(" ", "") or text


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
