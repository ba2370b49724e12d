"""A draft without markup, typed or extracted from a PDF, whose headings have to be told by their look."""

import re
from dataclasses import replace
from itertools import dropwhile

from explorer.drafts.citations import links_in
from explorer.drafts.draft import Draft
from explorer.drafts.outline import Block, outline
from explorer.drafts.text_kinds import (
    APPENDIX,
    CHECKLIST,
    REFERENCES,
    RUN_IN_ABSTRACT,
    is_byline,
    is_heading,
    looks_like,
    opens_usual_section,
)
from explorer.text.markup import fold

_LETTERED = re.compile(r"[A-H]\.? +[A-Z][^\W\d][^.,;=]{3,60}")
_ENTRY_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?(?:\.|; ?\d)|\((?:19|20)\d\d[a-z]?\)[.:]")


def read_prose(source: str, *, title: str | None = None) -> Draft:
    """Without a `title`, a short first line that stands alone and is no sentence is taken for one."""
    spaced = "\n".join(" ".join(line.split()) for line in source.strip().splitlines())
    lines = RUN_IN_ABSTRACT.sub("Abstract\n", spaced).splitlines()
    if title is None:
        title = lines.pop(0) if _opens_with_title(lines) else ""
    if title:
        lines = _without_byline(lines, title)

    blocks: list[Block] = []
    section, paragraph = "", list[str]()
    references_start = len(lines)
    for number, line in enumerate([*lines, ""]):
        is_start = _opens_section(line, section) or (number >= references_start and _opens_appendix(lines, number))
        if line and not is_start:
            paragraph.append(line)
            continue
        blocks.append(Block(" ".join(paragraph)))
        paragraph = []
        if line:
            blocks.append(Block(section := line.rstrip(":"), "heading"))
            if REFERENCES.fullmatch(line):
                references_start = min(references_start, number + 1)
    draft = outline(title, blocks)
    # The list's end is a guess, and a reference that was missed would be suggested, so everything after it is kept.
    references = "\n".join(lines[references_start:]) or draft.references
    return replace(draft, references=references, reference_count=0, links=links_in(source))


def _opens_with_title(lines: list[str]) -> bool:
    if len(lines) < 2 or len(lines[0]) >= 200 or lines[0].endswith((".", "--")) or is_heading(lines[0]):
        return False
    return not lines[1] or is_heading(lines[1]) or len(lines[1]) > 2 * len(lines[0]) or is_byline(lines[1])


def _without_byline(lines: list[str], title: str) -> list[str]:
    """No blank line need set the names apart from the first paragraph. In a PDF the title comes before them."""
    words = fold(title)

    def is_front(line: str) -> bool:
        return not is_heading(line) and (fold(line) in words or is_byline(line))

    return list(dropwhile(is_front, lines)) or lines


def _opens_section(line: str, current: str) -> bool:
    """References and a checklist's questions can be numbered just as headings are."""
    if REFERENCES.fullmatch(current):
        return opens_usual_section(line)
    if CHECKLIST.fullmatch(current):
        return looks_like(line, APPENDIX, REFERENCES)
    return is_heading(line)


def _opens_appendix(lines: list[str], number: int) -> bool:
    """A cited title can start with "A" too, but more entries follow it."""
    if number == len(lines) or not looks_like(lines[number], _LETTERED) or lines[number - 1][-1:] not in ("", "."):
        return False
    return len(_ENTRY_YEAR.findall(" ".join(lines[number : number + 12]))) < 2
