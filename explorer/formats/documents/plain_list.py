"""Abstracts typed or pasted into a text file: one a line or one a paragraph, wrapped or not, numbered or not."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from explorer.formats.records.columns import plan_columns
from explorer.formats.source import Item, Row, Source
from explorer.identity.identifiers import parse_identifier
from explorer.notices import notice

Block = list[str]
"""Lines with no blank line between them."""

_HEADING = re.compile(
    r"[\W_]*(?:(?:[^\W\d]+ ){0,4}?(?P<acronym>[A-Z][a-z]*[A-Z][A-Za-z]*)|(?P<word>[A-Za-z]{2,}))"
    r"[ _-]*(?:(?P<year>(?:19|20)\d\d)|['’](?P<short>\d\d))(?!\d)"
    r"(?:\W*[^\W\d]+\b){0,4}(?: ?[(（]?\d+ ?\w*[)）])?[^\w.]*"
)
_NO_VENUE = re.compile(
    r"(?i)papers?|abstracts?|readings?|list|notes|in|since|from|spring|summer|autumn|fall|winter"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_RULE = re.compile(r"[-=_*~#—─\s]*")
_MARKER = re.compile(r"(?:[\[(（]?(\d{1,5})(?:[\])）、]|[.:](?!\d)|\t| [-–] )|[-*•·–](?=\s))\s*")
_LABEL = re.compile(r"\W{0,3}([^\W\d][\w ()]{0,20}?)\**\s?[:：]\**\s*")
_SENTENCE_END = re.compile(r"[.!?。！？][\"”')\]}*]*$|https?://\S+$")
_TITLE_LENGTH = 250
_BARE_TITLE = re.compile(rf"(?:[^.。]|\.\S){{1,{_TITLE_LENGTH}}}")


def read(source: Source) -> Iterator[Item]:
    numbers: Counter[str] = Counter()
    for heading, lines in _sections(source.text()):
        for block in _entries(_without_caption(_blocks(lines), source.name)):
            row = _to_row(block)
            if heading:
                prefix = f"{heading['venue'].lower()}{heading['year']}"
                numbers[prefix] += 1
                row = heading | {"id": f"{prefix}-{numbers[prefix]:02}"} | row
            yield row


def _sections(text: str) -> Iterator[tuple[Row, list[str]]]:
    """The lines under each heading such as "ICML 2025 论文列表", with its venue and year."""
    heading: Row = {}
    lines: list[str] = []
    for line in map(str.strip, text.split("\n")):
        stands_apart = not lines or not lines[-1] or (len(lines[-1]) > _TITLE_LENGTH)
        match = _HEADING.fullmatch(" ".join(line.split())) if stands_apart and 0 < len(line) < 80 else None
        if match and not _NO_VENUE.fullmatch(venue := match["acronym"] or match["word"]):
            yield heading, lines
            year = int(match["year"] or f"20{match['short']}")
            heading, lines = {"venue": venue.upper() if venue.islower() else venue, "year": year}, []
        else:
            lines.append("" if _RULE.fullmatch(line) else line)
    yield heading, lines


def _blocks(lines: list[str]) -> list[Block]:
    return [block.strip("\n").split("\n") for block in re.split(r"\n\n+", "\n".join(lines)) if block.strip()]


def _without_caption(blocks: list[Block], name: str) -> list[Block]:
    """Drop opening lines such as "My reading list", which stand above abstracts and are far shorter."""
    sizes = [sum(map(len, block)) for block in blocks] if len(blocks) > 2 else [len(line) for b in blocks for line in b]
    short = [size < 100 for size in sizes]
    count = short.index(False) if False in short else 0
    # If short lines keep coming, they are the papers' titles rather than a caption.
    if not 0 < count <= 3 or 3 * sum(short[count:]) >= len(short) - count or median(sizes[count:]) < 150:
        return blocks
    if len(blocks) > 2:
        dropped, blocks = [line for block in blocks[:count] for line in block], blocks[count:]
    elif len(sizes) > count + 1 and len(blocks[0]) >= count:
        dropped, blocks = blocks[0][:count], [block for block in (blocks[0][count:], *blocks[1:]) if block]
    else:
        return blocks
    notice("caption", f"{name}: took {' '.join(dropped)!r} for a heading.", file=name)
    return blocks


def _entries(blocks: list[Block]) -> list[Block]:
    """One block for each paper."""
    lines = [line for block in blocks for line in block]
    if not lines:
        return []
    if marked := _split_at_markers(
        blocks if sum(bool(_MARKER.match(b[0])) for b in blocks) > 1 else [[x] for x in lines]
    ):
        return marked
    if (label := _label(lines[0])) and any(_label(line) not in ("", label) for line in lines[1:20]):
        return _split(lines, [_label(line) == label for line in lines])
    if _is_wrapped(blocks):
        return blocks if len(blocks) > 1 else _split_at_short_lines(lines)
    if len(lines) % 2 == 0 and all(_is_title(*pair) for pair in zip(lines[::2], lines[1::2], strict=True)):
        return _split(lines, [place % 2 == 0 for place in range(len(lines))])
    # Blank lines separate the papers, unless each line is already a whole abstract or title.
    together = [line for block in blocks if len(block) > 1 for line in block]
    are_whole = 2 * len(together) > len(lines) and (
        median(map(len, together)) > 600
        or 4 * sum(bool(_SENTENCE_END.search(line)) for line in together) < len(together)
    )
    return [[line] for line in lines] if len(blocks) == 1 or are_whole else blocks


def _split(lines: list[str], starts: list[bool]) -> list[Block]:
    edges = [place for place, is_start in enumerate(starts) if is_start or place == 0]
    return [lines[start:end] for start, end in pairwise([*edges, len(lines)])]


def _split_at_markers(blocks: list[Block]) -> list[Block]:
    """The items of a numbered or bulleted list, without their markers; nothing if it is not one."""
    markers = [_MARKER.match(block[0]) for block in blocks]
    if not (first := markers[0]):
        return []
    every = all(markers)
    entries: list[Block] = []
    last = 0
    for block, marker in zip(blocks, markers, strict=True):
        number = int(marker[1] or 0) if marker else 0
        # A wrapped line may begin with "(2)" too, so an item's marker has the first one's shape and counts on.
        alike = marker and re.sub(r"[\d\s]", "", marker[0]) == re.sub(r"[\d\s]", "", first[0])
        if marker and (every or not entries or (alike and (not marker[1] or last < number <= last + 3))):
            entries.append([line for line in (block[0][marker.end() :], *block[1:]) if line])
            last = number
        else:
            entries[-1] += block
    return entries if len(entries) > 1 or len(blocks) == 1 else []


def _is_wrapped(blocks: list[Block]) -> bool:
    """Whether lines break in mid-sentence."""
    breaks = [pair for block in blocks for pair in pairwise(block)]
    mid_sentence = sum(
        30 < len(line) < _TITLE_LENGTH and not _SENTENCE_END.search(line) and not following[0].isupper() and " " in line
        for line, following in breaks
    )
    is_prose = sum(line.count(". ") + line.count("。") + line.endswith(".") for block in blocks for line in block)
    return 3 * mid_sentence > len(breaks) and is_prose > 0


def _split_at_short_lines(lines: list[str]) -> list[Block]:
    """Wrapped paragraphs with no blank lines: one ends where the next word would have fitted."""
    width = max(map(len, lines))
    ends = (bool(_SENTENCE_END.search(a)) and len(a) + len(b.partition(" ")[0]) < width - 1 for a, b in pairwise(lines))
    return _split(lines, [True, *ends])


def _is_title(line: str, following: str) -> bool:
    return (
        len(line) < min(_TITLE_LENGTH, 0.6 * len(following)) and line[-1] not in ".。,:" and not following[0].islower()
    )


def _label(line: str) -> str:
    """The field that a line such as "Title: …" names."""
    match = _LABEL.match(line)
    return next(iter(plan_columns((match[1],))), "") if match else ""


def _to_row(block: Block) -> Row:
    if len(block) == 1 and (identifier := parse_identifier(block[0])):
        return {"abstract": "", "doi": str(identifier)}
    if len(block) == 1 and _BARE_TITLE.fullmatch(block[0]) and not _label(block[0]):
        return {"title": block[0]}
    row: dict[str, list[str]] = {}
    field = "abstract"
    if (
        len(block) > 1
        and not _label(block[0])
        and (_is_title(*block[:2]) or _label(block[1]) in ("abstract", "authors"))
    ):
        row["title"], block = [block[0].lstrip("# ")], block[1:]
    is_labelled = bool(row) or bool(block and _label(block[0]))
    for line in block:
        if is_labelled and (label := _label(line)) and label not in row:
            field, line = label, _LABEL.sub("", line, count=1)
        elif field not in ("title", "abstract") or len(line) > _TITLE_LENGTH:
            field = "abstract"
        row.setdefault(field, []).append(line)
    return {"abstract": ""} | {name: " ".join(lines) for name, lines in row.items()}
