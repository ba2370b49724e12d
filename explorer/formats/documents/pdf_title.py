"""A paper's title and authors, among all else that is printed large on its first page."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice

from explorer.formats.documents.pdf_abstract import heading_of, opens_body
from explorer.formats.documents.pdf_lines import Line
from explorer.formats.records.author_lists import split_authors
from explorer.formats.records.names import family_name
from explorer.text.markup import fold

_BANNER = re.compile(
    r"(?i)arxiv:|https?:|www\.|\w@\w|^doi\b|^(?:the )?(?:\w+ ){0,2}journal(?: of| homepage|$)|^proceedings of"
    r"|^(?:\w+ ){1,2}transactions on|^published (?:as|in)|^under review"
    r"|^preprint(?:[^ s]|$| sub| ver)|public access|^contents lists"
    r"|^(?:(?:original|research|review|regular|full|length|short|brief|rapid|case|invited|technical|working|discussion"
    r"|accepted|author|special|issue|clinical|scientific|data|methods?|conference|journal|uncorrected) ){0,3}"
    r"(?:article|paper|review|letter|research|report|communication|manuscript|proof|draft)s?"
    r"(?: open access)?$|^open access$|\bvol(?:ume|\.) ?\d|\bissn\b|^for (?:peer )?review|^fig(?:ure|\.) ?\d"
    r"|^(?:graphical abstract|highlights|keywords|sciencedirect|article ?info)\W*$"
    r"|^this .*\b(?:version|manuscript|article)\b"
)
_INSTITUTION = re.compile(
    r"(?i)\b(?:universi|univ\b|departm|dept|in?stitut[eo]?\b|school|college|facult|laborato|labs?\b|hospital"
    r"|cent(?:re|er)\b|academy|inc\b|library|repository)|@|大学"
)
_NAME_WORDS = {
    *("and", "et", "y", "und", "by", "member", "senior", "fellow", "ieee"),
    *("van", "von", "der", "den", "de", "del", "da", "di", "la", "le", "bin", "al"),
}
_CAPTION = re.compile(r"(?i)fig(?:ure|\.) ?\d")
_SURE = 1.0  # the score of a candidate that has more for it than against it


@dataclass(frozen=True)
class Title:
    text: str
    score: float
    byline: list[Line]
    """The lines between it and the abstract."""
    has_names: bool


def title_on(page: list[Line], claimed: str, body: float) -> Title | None:
    """The likeliest run of lines above the abstract, if any is likely.

    `claimed` is the file's own title, which is often junk, and `body` the size of the paper's running text.
    """
    end = _end_of_front(page)
    front = sorted((line for line in page if line.top < end), key=lambda line: round(line.top / 3))
    runs = islice(_runs([line for line in page if line.top < end], body), 100)
    titles, byline = [], math.inf
    for run in filter(None, (list(dropwhile(lambda line: _BANNER.search(line.text), run)) for run in runs)):
        text = " ".join(line.text for line in run)
        below = [line for line in front if line.top > run[-1].top + run[-1].size / 2]
        if _may_be_a_title(text) and not heading_of(run[0]):
            confirmed, to_names = _as_claimed(text, below, claimed), _lines_to_names(run[0], below, body)
            score = _score(run, text, below, page, body) + 1.5 * bool(confirmed) - 1.5 * (run[0].top > byline)
            if to_names == 0 and score > 2 * _SURE and _word_count(text) > 3:
                byline = min(byline, below[0].top)
            # A word or two may be any heading, and one with digits the paper's number.
            fewest = 1 if to_names < 3 and not re.search(r"\d{3}", text) else 2 if end < math.inf else 3
            if confirmed or _word_count(text) >= fewest:
                titles.append(Title(confirmed or _with_subtitle(text, below, body), score, below, to_names < 3))
    best = max(titles, key=lambda title: title.score, default=None)
    return best if best and best.score >= _SURE else None


def whole_authors(claimed: str, byline: list[Line]) -> list[str]:
    """The authors that the file's metadata names, if the byline has them and nobody else. It often names only one."""
    authors = split_authors(claimed)
    families = {fold(family_name(name)).rpartition(" ")[2] for name in authors}
    words = {line: fold(re.sub(r"\d", " ", line.text)).split() for line in byline}
    named = [line for line in byline if families.intersection(words[line]) and "@" not in line.text]
    if not named or not all(" " in name for name in authors) or families - {w for line in named for w in words[line]}:
        return []
    known = set(fold(claimed).split()) | _NAME_WORDS
    for line in byline:
        if abs(line.size - named[0].size) < 0.3 and (line in named or line.is_bold == named[0].is_bold):
            names = _before_institution(line.text) if line in named or not _INSTITUTION.search(line.text) else ""
            if not re.search(r"\b\d{4}\b", names) and any(len(w) > 2 and w not in known for w in _letters(names)):
                return []
    return authors


def _letters(text: str) -> list[str]:
    return fold(re.sub(r"\S*@\S*|\d", " ", text)).split()


def _before_institution(text: str) -> str:
    return " ".join(part for part in re.split(r"[,;(]", text) if not _INSTITUTION.search(part.replace("@", "")))


def body_size(pages: list[list[Line]]) -> float:
    sizes: Counter[float] = Counter()
    for line in chain.from_iterable(pages):
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def _end_of_front(page: list[Line]) -> float:
    """How far down the page the abstract or the first section begins."""
    return min((line.top for line in page if heading_of(line) or opens_body(line)), default=math.inf)


def _runs(lines: list[Line], body: float) -> Iterator[list[Line]]:
    """Lines in one type that follow closely on each other. Names under a title may be in its size."""
    run: list[Line] = []
    for line in lines:
        if run:
            last = run[-1]
            is_near = -2 * line.size < line.top - last.bottom < 1.6 * line.size
            is_alike = abs(line.size - last.size) < 0.3 and (line.is_bold == last.is_bold or not _is_names(line.text))
            is_names = _is_list_of_names(line.text) or (_is_names(line.text) and last.is_prose and not line.is_bold)
            is_byline = "@" in line.text or (is_names and line.size < 1.25 * body)
            if not (is_near and is_alike and line.is_hidden == last.is_hidden) or is_byline:
                yield run
                run = []
        run.append(line)
    yield from [run] if run else []


def _may_be_a_title(text: str) -> bool:
    return 4 < len(text) < 400 and 2 * sum(map(str.isalpha, text)) > len(text)


def _score(run: list[Line], text: str, below: list[Line], page: list[Line], body: float) -> float:
    """A title is large, has several words and has names under it. It is in no figure, and does not name the journal."""
    first, letters = run[0], _squeezed(text)
    to_names = _lines_to_names(first, below, body)
    scale = max(first.size, 1) / max(body, 1)
    has_caption = any(_CAPTION.match(line.text) for line in below[:2])
    # A few words over a longer line in large type are a masthead or a label.
    is_masthead = (
        to_names > 0
        and not text.endswith(":")
        and any(line.size > 1.15 * body and _word_count(line.text) > max(3, _word_count(text)) for line in below[:1])
        and _word_count(text) < 5
    )
    is_journal = any(re.match(r"(?i)journal homepage", line.text) for line in below[:1]) or any(
        line.size < first.size
        and _squeezed(line.text).startswith(letters)
        and re.search(r"\d{4}", line.text[len(text) :])
        for line in page
    )
    return (
        2.5 * math.log2(min(scale, 1.6))  # much larger is little likelier
        + 0.5 * math.log2(min(scale, 3))
        + 0.5 * first.is_bold
        + 0.3 * text.isupper()
        + {1: -1.0, 2: -0.5, 3: 0.0}.get(_word_count(text), 0.4)
        + {0: 1.0, 1: 0.7, 2: 0.4}.get(to_names, 0)
        - 1.5 * (is_masthead or _is_list_of_names(text))
        - 2.0 * bool(_INSTITUTION.search(text) and (to_names > 0 or _word_count(text) < 6) and _word_count(text) < 9)
        - 2.0 * bool(re.match(r"\d[\d.)]* ", text) and to_names > 0)  # a section's heading
        - 1.0 * (text.endswith(".") and len(run) > 2)
        - 2.5 * (first.is_hidden and _is_rare(page, "is_hidden"))
        - 2.5 * (first.in_figure and _is_rare(page, "in_figure"))
        - 2.5 * (is_journal or (has_caption and to_names > 0))
        - 3 * max(0, first.top / max(line.bottom for line in page) - 0.5)
    )


def _word_count(text: str) -> int:
    return len(text.split()) if text.isascii() or " " in text else len(text) // 2


def _lines_to_names(title: Line, below: list[Line], body: float) -> int:
    """How many lines come between a title and the names of people, up to three."""
    lines = [line for line in below if title.in_figure or not line.in_figure][:3]
    for place, line in enumerate(lines):
        is_large = line.size > 1.35 * body and not _is_list_of_names(line.text)  # a title in capitals, or a label
        is_other = is_large and (line.size > 0.9 * title.size or _word_count(line.text) > 3)
        if line.size <= title.size and _is_names(line.text) and not is_other:
            return place
    return 3


def _with_subtitle(text: str, below: list[Line], body: float) -> str:
    """A subtitle in other type surely belongs to the title only after a colon. A footnote's mark does not."""
    subtitle = next(_runs(below, body), []) if text.endswith(":") else []
    return re.sub(
        r"(?:[∗*†‡⋆★☆✩]|\?,)[∗*†‡⋆★☆✩?, ]{0,9}$", "", " ".join([text, *(line.text for line in subtitle)])
    ).strip()


def _is_rare(page: list[Line], quality: str) -> bool:
    """All the text of a scan is hidden behind its picture, and a stamped page may be one form."""
    return 2 * sum(len(line.text) for line in page if getattr(line, quality)) < sum(len(line.text) for line in page)


def _is_names(text: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in _NAME_WORDS]
    opening = text.partition(",")[0]
    if _INSTITUTION.search(opening) or re.search(r"(?i)\b(?:of|for|the|with|in|on)\b|:|\b\d{4}\b", opening):
        return False
    if re.fullmatch(r"(?:[\u3400-\u9fff]{2,4}[\d,，、*\s]*+)++", text):
        return True
    lower = sum(word.islower() and len(word) > 1 for word in words)
    return len(words) > 1 and 5 * lower <= len(words) - 1


def _is_list_of_names(text: str) -> bool:
    """Surely names, and no title in capitals: there are initials or marks, or several pairs of words."""
    parts = [part.split() for part in re.split(r",|\band\b|·|&", text) if re.search(r"\w\w", part)]
    if not _is_names(text) or not all(2 <= len(part) <= 4 for part in parts):
        return False
    return len(parts) > 2 or bool(re.search(r"\b[A-Z]\. |[a-z]{2} ?[\d∗*†]", text))


def _as_claimed(text: str, below: list[Line], claimed: str) -> str:
    """The title if the metadata has the same, with any subtitle. Metadata often loses the space at a line's end."""
    wanted = _squeezed(claimed)
    for count in range(4):
        printed = " ".join([text, *(line.text for line in below[:count])])
        if claimed.count(" ") > 1 and _squeezed(printed) == wanted:
            is_joined = len(claimed.split()) < len(printed.split()) and re.search("[a-z][A-Z]", claimed)
            return printed if is_joined and not printed.isupper() else claimed
    return ""


def _squeezed(text: str) -> str:
    return fold(text).replace(" ", "")
