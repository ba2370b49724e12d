"""A paper's PDF: its title, abstract and identifiers, from the first pages. What is doubtful is left empty."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pypdfium2

from explorer.errors import UnreadableFile
from explorer.formats.documents.pdf_abstract import abstract_in, heading_of, opens_body
from explorer.formats.documents.pdf_doi import own_doi
from explorer.formats.documents.pdf_lines import Line, lines_of, with_accents
from explorer.formats.documents.pdf_title import Title, body_size, title_on, whole_authors
from explorer.formats.source import Item, Source
from explorer.text.markup import fold

_FIRST_PAGES = 3
_SCAN = "it has no text, so it is probably a scan. Run OCR on it first, for example with ocrmypdf."
_COVER = re.compile(
    r"(?i)(?:accepted|author['’]?s?|peer[- ]reviewed|published) (?:manuscript|version)|post-?print|repository"
    r"|to cite this|(?:recommended|suggested) citation|citation for|downloaded from|take-?down|terms (?:of|and) [uc]"
    r"|researchgate|jstor|hal id|journal pre-proof|manuscript (?:id|number|draft)|general rights"
)
_FULL_PAGE = 25  # lines of prose, which no cover sheet has
_ARXIV_STAMP = re.compile(r"arXiv:(\S+v\d+) +\[[\w.-]+\] +\d+ \w+ \d{4}")
_BROKEN_WORD = re.compile(r"(\b\w*)[\ufffe\x02]\s*(\w*)")


def page_texts(path: str | PathLike[str]) -> list[str]:
    """The text of each page, with the words that line ends broke put together again."""
    try:
        with Path(path).open("rb") as file, _opened(file) as document:
            pages = [_page_text(page) for page in document]
        if not any(map(fold, pages)):
            raise UnreadableFile(_SCAN)
    except (UnreadableFile, OSError) as error:
        raise UnreadableFile(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    words = _vocabulary(pages)
    return [_mended(page, words) for page in pages]


def read(source: Source) -> Iterator[Item]:
    with _opened(source.seekable()) as document:
        metadata = document.get_metadata_dict()
        texts = [_page_text(document[number]) for number in range(min(len(document), 4 * _FIRST_PAGES))]
        pages = [lines_of(document[number]) for number in range(min(len(document), _FIRST_PAGES))]
    if sum(len(line.text) for page in pages for line in page) < 40:
        raise UnreadableFile(_SCAN)
    words = _vocabulary(texts)
    front = _front_page(pages)
    title = _title(pages[: front + 1], metadata.get("Title", ""), body_size(pages))
    abstract = abstract_in([line for page in pages[front : front + 2] for line in _shown(page)])
    opening = re.split(r"(?im)^references\s*$", "\n".join(texts[: front + 1]))[0]
    stamp = _ARXIV_STAMP.search(opening)
    yield {
        "title": _mended(title.text if title else "" if abstract else _first_words(pages[front:] + pages), words),
        "abstract": _mended(abstract, words),
        "authors": whole_authors(metadata.get("Author", ""), title.byline) if title else [],
        "year": f"20{stamp[1][:2]}-{stamp[1][2:4]}" if stamp and stamp[1][0].isdigit() else None,
        "arxiv_id": stamp and stamp[1],
        "doi": own_doi(opening),
        "file": source.name,
        "extra.read_from": "pdf",  # so that any other record of the paper takes precedence
    }


def _title(pages: list[list[Line]], claimed: str, body: float) -> Title | None:
    """A thesis has it on a page before the abstract. A cover sheet may repeat it, or have a larger one of its own."""
    first, *later = (title_on(page, claimed, body) for page in pages)
    is_cover = bool(later) and _is_cover(pages[0])
    for title in filter(None, later):
        is_likelier = not (first and first.has_names) or (title is later[-1] and any(map(heading_of, pages[-1])))
        if is_cover or (is_likelier and title.has_names and len(title.text.split()) > 2):
            return title
    return first if first and (first.has_names or not is_cover) else None


def _front_page(pages: list[list[Line]]) -> int:
    """The page with the abstract's heading or, if running text begins before any, that page."""
    headed = [any(map(heading_of, page)) for page in pages]
    start = int(len(pages) > 1 and _is_cover(pages[0]) and (headed[1] or not headed[0]))
    for number, page in enumerate(pages[start:], start):
        most = _FULL_PAGE if any(headed[number + 1 : number + 2]) else _FULL_PAGE / 4  # a title page has its notes
        if headed[number] or any(map(opens_body, page)) or sum(line.is_prose for line in page) > most:
            return number
    return start


def _is_cover(page: list[Line]) -> bool:
    """A repository or a publisher puts one before the paper."""
    signs = {sign.lower() for line in page for sign in _COVER.findall(line.text)}
    prose = sum(line.is_prose for line in page)
    return not any(map(opens_body, page)) and (len(signs) > 2 or (bool(signs) and prose < _FULL_PAGE))


def _shown(page: list[Line]) -> list[Line]:
    """Without the text that is hidden or in figures, unless that is most of the page, as in a scan."""
    shown = [line for line in page if not (line.is_hidden or line.in_figure)]
    return shown if 2 * sum(len(line.text) for line in shown) > sum(len(line.text) for line in page) else page


def _first_words(pages: list[list[Line]]) -> str:
    """Something to know a paper by, marked as cut, where neither a title nor an abstract can be told."""
    return next(line.text for page in pages for line in _shown(page)).rstrip(".") + "…"


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[Any]:
    try:
        with pypdfium2.PdfDocument(file) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFile("the PDF needs a password. Save a copy without one.") from None
        raise UnreadableFile("the PDF is damaged or cut short. Download it again.") from None


def _page_text(page: Any) -> str:
    return str(page.get_textpage().get_text_range()).replace("\r\n", "\n")


def _vocabulary(pages: list[str]) -> set[str]:
    """The words that stand whole somewhere. In a review copy, a line number may stand inside a broken word."""
    text = re.sub(r"- ?\d{1,4}\n", "\ufffe", " ".join(pages))
    return set(re.findall(r"\w+(?:-\w+)?", _BROKEN_WORD.sub(" ", text).lower()))


def _mended(text: str, words: set[str]) -> str:
    """Join broken words, keeping a hyphen that the rest of the text shows to belong, and put accents on letters."""

    def join(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        are_words = min(len(left), len(right)) > 3 and left in words and right in words
        is_compound = f"{left}-{right}" in words or are_words or (match[2][:1].isupper() and not match[0].isupper())
        return f"{match[1]}{'-' if is_compound and left + right not in words else ''}{match[2]}"

    return _BROKEN_WORD.sub(join, with_accents(text))
