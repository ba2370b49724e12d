"""A draft, and how sections of prose become passages that fit a model's window."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from explorer.drafts.project import Project
from explorer.paper import Paper
from explorer.text.markup import clean
from explorer.text.sentences import sentences

PASSAGE = 700  # characters: about one paragraph, and well inside a model's 256 tokens
_FRAGMENT = 60  # a paragraph shorter than this, such as an item of a list, joins its neighbour

_WORD = re.compile(r"[^\W\d_]{3,}|[\u0590-\u109f\uac00-\ud7a3]")  # scripts with short words or with vowel marks
_NUMBER = r"(?:(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*\.?\s+)?"
REFERENCES = re.compile(
    rf"{_NUMBER}(?i:r[eé]f[eéê]r[eéê]n(?:ces?|cias)(?: list| cited| and notes| bibliogr\w+)?|list of references"
    r"|bibliogra(?:phy|phie|f[ií][ae])|(?:works|literature) cited|cited (?:works|literature)"
    r"|literatur(?:verzeichnis)?|список литературы|参考文献|참고 ?문헌):?"
)
ABSTRACT = re.compile(r"abstract:?|摘要", re.IGNORECASE)
_FORMALITY = re.compile(
    rf"{_NUMBER}(?i:acknowledge?ments?\b.*|funding|author contributions?|(?:competing|conflicts? of) interests?"
    r"|(?:impact|ethics|reproducibility|(?:data|code) availability) statement"
    r"|(?:table of )?contents|(?:\w+ )?(?:paper )?checklist)"
)


@dataclass(frozen=True)
class Passage:
    """Plain prose, and the heading above it (empty if there is none)."""

    section: str
    text: str


@dataclass(frozen=True)
class Draft:
    """`keys` is None for a draft that does not pick its references by key: prose, or LaTeX with `\\nocite{*}`.

    A draft with no marked abstract has its first paragraph for one.
    `references` is the text of a reference list that the draft carries itself, and `links` its DOIs and addresses.
    `entries` are the records that it carries, as in Word's citation fields. `bibliographies` are files of `project`.
    """

    title: str = ""
    abstract: str = ""
    passages: tuple[Passage, ...] = ()
    keys: frozenset[str] | None = None
    bibliographies: tuple[Path, ...] = ()
    references: str = ""
    links: tuple[str, ...] = ()
    entries: tuple[Paper, ...] = ()
    project: Project | None = field(default=None, compare=False, repr=False)


def outline(title: str, paragraphs: Iterable[tuple[str, str]]) -> Draft:
    """A draft from its paragraphs, each with its heading, in order. Markup that is left in them is removed."""
    kept: list[Passage] = []
    references = []
    for heading, raw in paragraphs:
        section, text = clean(heading), clean(raw)
        if REFERENCES.fullmatch(section):
            references.append(text)
        elif text and not _FORMALITY.fullmatch(section):
            kept.append(Passage("Abstract" if ABSTRACT.fullmatch(section) else section, text))
    title = clean(title)
    if (first := next((each for each in kept if each.section), None)) and first.section == "Abstract":
        kept = kept[kept.index(first) :]  # what comes before it is names and addresses
    abstract = " ".join(each.text for each in [each for each in kept if each.section == "Abstract"] or kept[:1])
    passages = [passage for passage in _sized(kept) if _is_prose(passage.text)]
    if not passages and _is_prose(title):
        passages = [Passage("Title", title)]
    return Draft(title, abstract, tuple(passages), references="\n".join(references))


def links_in(text: str) -> tuple[str, ...]:
    """Whatever may be a DOI, an arXiv id, a PMID or a link to a paper."""
    found = re.findall(r"(?i)\b(?:https?://|(?:arxiv|pmid): ?|abs/|10\.\d{4,9}/)[^\s{}<>\[\]\"]{1,300}", text)
    return tuple(dict.fromkeys(link.replace("\\", "").rstrip(".,;:)") for link in found))


def _sized(paragraphs: list[Passage]) -> Iterator[Passage]:
    held = Passage("", "")
    for paragraph in paragraphs:
        for piece in _pieces(paragraph.text):
            lengths = len(held.text), len(piece)
            if held.section == paragraph.section and min(lengths) < _FRAGMENT and sum(lengths) < PASSAGE + _FRAGMENT:
                held = Passage(held.section, f"{held.text} {piece}".strip())
            else:
                yield held
                held = Passage(paragraph.section, piece)
    yield held


def _pieces(text: str) -> Iterator[str]:
    """Runs of whole sentences, of about even length."""
    aim = len(text) / -(-len(text) // PASSAGE)
    piece = ""
    for sentence in sentences(text):
        for part in textwrap.wrap(sentence, PASSAGE) if len(sentence) > PASSAGE else [sentence]:
            if piece and len(piece) + len(part) / 2 > aim:
                yield piece
                piece = ""
            piece = f"{piece} {part}".strip()
    yield piece


def _is_prose(text: str) -> bool:
    """Tables and formulas are close to every paper that has numbers in its abstract."""
    return 2 * sum(map(len, _WORD.findall(text))) > len(text) - text.count(" ") > 0
