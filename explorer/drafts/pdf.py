"""A typeset draft, less what the typesetting added: page numbers, running heads and a review copy's line numbers."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explorer.drafts.draft import Draft
from explorer.drafts.limits import within_limit
from explorer.drafts.prose import read_prose
from explorer.errors import UnreadableFile
from explorer.formats.documents.pdf import page_texts
from explorer.formats.read_papers import read_papers

# In the left margin, in the right one, or inside a word that was broken over two lines and has been joined again.
_MARGIN = re.compile(r"^(\d{1,5})(?: |$)|(?<=[a-z])- (\d{1,5})\n| (\d{1,5})$|(?<=[^\W\d])-?(\d{1,5}) ", re.MULTILINE)
_RUN = 4  # numbers that count up, for them to be line numbers
_REACH = 8  # other numbers that may come between two of them


def read_pdf(data: bytes, name: str) -> Draft:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.pdf")
        path.write_bytes(data)
        try:
            return _read_file(path)
        except UnreadableFile as error:
            raise UnreadableFile(str(error).replace(str(path), name)) from None


def _read_file(path: Path) -> Draft:
    pages = page_texts(path)
    unnumbered = without_line_numbers(pages)
    text = within_limit(join_pages(unnumbered))
    paper = next(iter(read_papers(path)), None)  # which tells title and abstract by the size of their type
    if paper is None:
        return read_prose(text, title="")
    if unnumbered != pages:
        return read_prose(text, title=re.sub(r"^\d+ ", "", paper.title))
    draft = read_prose(text, title=paper.title)
    return replace(draft, abstract=paper.abstract or draft.abstract)


def without_line_numbers(pages: list[str]) -> list[str]:
    """Numbers in the margin are told by counting up, on at least a third of all lines."""
    runs = [_counting_up(page) for page in pages]
    if 3 * sum(map(len, runs)) < sum(page.count("\n") for page in pages):
        return pages

    def without(page: str, starts: set[int]) -> str:
        return _MARGIN.sub(lambda number: "" if number.start() in starts else number[0], page)

    return list(map(without, pages, runs))


def join_pages(pages: Sequence[str]) -> str:
    """One text, without page numbers and running heads."""
    lined = [[line for line in map(str.strip, page.splitlines()) if line and not line.isdigit()] for page in pages]
    edges = Counter(line for lines in lined for line in {*lines[:1], *lines[-1:]})
    return "\n".join(line for lines in lined for line in lines if edges[line] < 3)


def _counting_up(page: str) -> set[int]:
    """Where the numbers start that belong to a run."""
    found: set[int] = set()
    runs: dict[int, tuple[int, list[int]]] = {}  # by last number: how many came before it, and the latest places
    for count, match in enumerate(_MARGIN.finditer(page)):
        number = int(match[match.lastindex or 0])
        before, places = runs.get(number - 1, (0, []))
        places = [*places[1 - _RUN :], match.start()] if count - before <= _REACH else [match.start()]
        if len(places) == _RUN:
            found.update(places)
        runs[number] = count, places
    return found
