"""When two records are one paper. Pure functions: the clues that find candidates, and the rules that judge them."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache

from explorer.identity.identifiers import identifiers_of, parse_identifier
from explorer.paper import Paper
from explorer.text.markup import fold
from explorer.text.terms import terms_of

_REAL_ABSTRACT = 70  # letters: anything shorter may be a placeholder that no list knows
_SHORT_ABSTRACT = 300  # letters: anything shorter may be a publisher's notice
_SHORT_TITLE = 3  # terms: a title with fewer is given to many works
_NUMBERING = re.compile(r"\b(?:\d+|[ivx]+|one|two|three|[a-d]$)\b")
_NOT_ASCII = re.compile("[^\0-\x7f]+")
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SECTION = re.compile(
    r"(?:(?:a|an|the|guest|editor s|editors|author s|authors|authors s) )*"
    r"(?:editorial(?: board| note| comment)?|preface|foreword|introduction|conclusions?|errat(?:um|a)|corrections?"
    r"|corrigendum|retraction|(?:book )?reviews?|comment(?:ary|s)?|reply|response|discussion|correspondence|news"
    r"|letters?(?: (?:to|from) the editors?)?|(?:front|back) ?matter|(?:table of )?contents|index|obituary"
    r"|in this issue|announcements?|abstracts?|untitled|no title)"
)
_PREPRINT = re.compile(r"rxiv|\bcorr\b|preprint|ssrn", re.IGNORECASE)


class Evidence(IntEnum):
    """Why two records are one paper, weakest first."""

    NONE = 0
    OWN_ID = 1
    TITLE = 2
    ABSTRACT = 3
    IDENTIFIER = 4


def weigh(candidates: Mapping[int, Paper], new: Paper) -> dict[int, Evidence]:
    """The evidence for each candidate. An abstract that several of them have already tells none of them apart."""
    common = sum(paper.abstract == new.abstract for paper in candidates.values()) > 1
    return {key: evidence(known, new, common_abstract=common) for key, known in candidates.items()}


def evidence(known: Paper, new: Paper, *, common_abstract: bool = False) -> Evidence:
    """The strongest reason to take a record for a known paper."""
    if _differ(known.doi, new.doi):
        return Evidence.NONE
    if public_ids(known) & public_ids(new):
        return Evidence.IDENTIFIER
    abstract = _letters(new.abstract)
    if len(abstract) >= _REAL_ABSTRACT and abstract == _letters(known.abstract):
        if _titles_agree(known, new) is not False or not (common_abstract or _only_shared_text(known, new)):
            return Evidence.ABSTRACT
        known, new = replace(known, abstract=""), replace(new, abstract="")
    if _name(new) and _name(known) == _name(new) and not _contradicted(known, new):
        return Evidence.TITLE
    if {new.id, *new.aliases, distinct_id(new)} & {known.id, *known.aliases} and _id_holds(known, new):
        return Evidence.OWN_ID
    return Evidence.NONE


def same_work(known: Paper, reference: Paper) -> bool:
    """To cite a preprint is to cite the work, whatever DOI, year and abstract it was later published with."""
    return any(evidence(known, form) for form in (reference, Paper(title=reference.title, authors=reference.authors)))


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
    return _hash(f"title {_title_letters(title)}")


def same_title(first: str, second: str) -> bool:
    return _title_letters(first) == _title_letters(second)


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
    content = repr((paper.text, paper.authors, paper.published, paper.url, sorted(map(str, identifiers_of(paper)))))
    return f"{natural_id(paper)}-{_hash(content) % 16**6:06x}"


def is_preprint(paper: Paper) -> bool:
    return bool(_PREPRINT.search(paper.venue) or (paper.arxiv_id and not paper.venue))


def family_names(paper: Paper) -> list[str]:
    return [words[-1] for words in map(_name_words, paper.authors) if words]


def _only_shared_text(known: Paper, new: Paper) -> bool:
    """Whether one abstract under two titles stands on two works: by mistake, in a series, or as a notice or blurb."""
    if _authors_differ(known, new, leading=1) or _parts_of_a_series(known.title, new.title):
        return True
    if new.id and new.id in (known.id, *known.aliases):
        return False
    ours, theirs = set(family_names(known)), set(family_names(new))
    if ours and theirs:  # the chapters of a book often carry its blurb
        return ours != theirs and (_overlap(known.title, new.title) or 0) < 0.5
    if not ours and not theirs and len(_letters(new.abstract)) >= _SHORT_ABSTRACT:
        return False
    witnesses = [paper for paper in (known, new) if family_names(paper)] or [known, new]
    return not any((_overlap(paper.title, paper.abstract) or 0) >= 0.5 for paper in witnesses)


def _parts_of_a_series(first: str, second: str) -> bool:
    stems = {"".join(_NUMBERING.sub("", fold(title)).split()) for title in (first, second)}
    return len(stems) == 1 and all(_NUMBERING.search(fold(title)) for title in (first, second))


def _contradicted(known: Paper, new: Paper) -> bool:
    """Whether two records with one title are different works."""
    if _differ(known.arxiv_id, new.arxiv_id) or _differ(known.pmid, new.pmid):
        return True
    overlap = _overlap(known.abstract, new.abstract)
    if _authors_differ(known, new) or (overlap is not None and overlap < 0.2):
        return True
    if overlap is None and _SECTION.fullmatch(fold(new.title)):
        # "Editorial" names a part of a journal and not a work, so any difference tells.
        return any(_differ(getattr(known, name), getattr(new, name)) for name in ("year", "venue", "url"))
    if not known.year or not new.year:
        return False
    if len(terms_of(new.title)) < _SHORT_TITLE and not (known.authors and new.authors):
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


def _authors_differ(known: Paper, new: Paper, *, leading: int | None = None) -> bool:
    """Whether neither record names any of the other's authors, or any of its `leading` ones."""

    # Files disagree on which part of a name comes last, so one side's family name may be any word on the other.
    def appear(family: Paper, anywhere: Paper) -> bool:
        return not {word for author in anywhere.authors for word in _name_words(author)}.isdisjoint(
            family_names(family)[:leading]
        )

    return bool(family_names(known) and family_names(new)) and not appear(known, new) and not appear(new, known)


def _name_words(author: str) -> list[str]:
    return [word for word in fold(author).split() if word not in ("jr", "et", "al", "others", "anonymous", "authors")]


def _differ(first: object, second: object) -> bool:
    return bool(first and second and first != second)


def _name(paper: Paper) -> str:
    """The title, or the whole text of a paper that has none."""
    return _title_letters(paper.title or paper.abstract)


def _title_letters(title: str) -> str:
    return _letters(title.replace("++", "plusplus"))  # a sequel, not punctuation


@lru_cache(maxsize=64)
def _letters(text: str) -> str:
    """`fold` without the spaces, in a fraction of its time."""
    plain = text if text.isascii() else _NOT_ASCII.sub(lambda run: fold(run[0]), text)
    return plain.encode().translate(None, _SIGNS).lower().decode() or text


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
