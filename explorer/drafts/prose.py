"""A draft without markup, typed or extracted from a PDF, whose headings have to be told by their look."""

import re
from dataclasses import replace

from explorer.drafts.draft import REFERENCES, Draft, links_in, outline

_USUAL = re.compile(
    r"(?:(?:\d+|[IVX]+)\.? +)?(?=[A-Z摘])(?i:abstract|摘要|introduction|background"
    r"|(?:related|previous|prior|future) works?"
    r"|(?:materials and )?methods?|methodology|experiments?|results(?: and discussion)?|discussion|conclusions?"
    r"|limitations|acknowledge?ments?|(?:\w+ paper )?checklist|(?:table of )?contents):?"
)
_APPENDIX = re.compile(r"(?i:appendi(?:x|ces)|supplementary materials?|chapter \d+)\b(?: [A-Z\d]\.?)?[^.,]{0,70}")
_NUMBERED = re.compile(
    r"(?:[1-9]\d?(?:\.\d\d?){0,2}\.?|[IVX]+\.|[A-H](?:\.\d\d?){1,2}\.?) +[A-Z][^\W\d][^.,;=\d]{1,60}"
)
_LETTERED = re.compile(r"[A-H]\.? +[A-Z][^\W\d][^.,;=]{3,60}")
_ENTRY_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?(?:\.|; ?\d)|\((?:19|20)\d\d[a-z]?\)[.:]")
_RUN_IN_ABSTRACT = re.compile(r"(?im)^abstract ?[.:—–] ?(?=\S)")


def read_prose(source: str, *, title: str | None = None) -> Draft:
    """Without a `title`, a short first line that stands alone and is no sentence is taken for one."""
    spaced = "\n".join(" ".join(line.split()) for line in source.strip().splitlines())
    lines = _RUN_IN_ABSTRACT.sub("Abstract\n", spaced).splitlines()
    if title is None:
        stands_alone = len(lines) > 1 and (not lines[1] or is_heading(lines[1]) or len(lines[1]) > 2 * len(lines[0]))
        is_title = stands_alone and len(lines[0]) < 200 and not lines[0].endswith(".") and not is_heading(lines[0])
        title = lines.pop(0) if is_title else ""

    blocks: list[tuple[str, list[str]]] = [("", [])]
    references_start = len(lines)
    for number, line in enumerate(lines):
        section = blocks[-1][0]
        if REFERENCES.fullmatch(section):  # entries can be numbered just as headings are
            opens_section = _looks_like(line, _USUAL, _APPENDIX)
        elif section.lower().endswith("checklist"):  # so can a checklist's questions
            opens_section = _looks_like(line, _APPENDIX, REFERENCES)
        else:
            opens_section = is_heading(line)
        if opens_section or (number >= references_start and _opens_appendix(lines, number)):
            blocks.append((line.rstrip(":"), []))
            if REFERENCES.fullmatch(line):
                references_start = min(references_start, number + 1)
        elif line:
            blocks[-1][1].append(line)
        else:
            blocks.append((section, []))
    sections = [section.lower() for section, _ in blocks]
    if "abstract" in sections[:20]:  # what comes before it is names and addresses
        blocks = blocks[sections.index("abstract") :]
    draft = outline(title, ((section, " ".join(text)) for section, text in blocks))
    # The list's end is a guess, and a reference that was missed would be suggested, so everything after it is kept.
    return replace(draft, references="\n".join(lines[references_start:]), links=links_in(source))


def is_heading(line: str) -> bool:
    return _looks_like(line, _USUAL, _NUMBERED, _APPENDIX, REFERENCES)


def _looks_like(line: str, *looks: re.Pattern[str]) -> bool:
    return len(line) < 100 and any(look.fullmatch(line) for look in looks)


def _opens_appendix(lines: list[str], number: int) -> bool:
    """A cited title can start with "A" too, but more entries follow it."""
    if not _looks_like(lines[number], _LETTERED) or lines[number - 1][-1:] not in ("", "."):
        return False
    return len(_ENTRY_YEAR.findall(" ".join(lines[number : number + 12]))) < 2
