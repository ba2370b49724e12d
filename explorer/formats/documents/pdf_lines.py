"""The lines of a PDF's page, with the type and the place of each."""

import ctypes
import math
import re
from dataclasses import dataclass, replace
from typing import Any

import pypdfium2.raw as pdfium

from explorer.formats.documents.pdf_margins import without_line_numbers

_LOOSE_ACCENTS = dict(zip("´`¨ˆ˜ˇ˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u030b", strict=True))
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ˝]|(?<=\w)`(?=[aeiou]))([A-Za-zı])")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi|bx|\.b\b|-b\b")
_LONGEST_LINE = 2000
_NEARLY_WHITE = 245


@dataclass(frozen=True)
class Line:
    """Lengths are in points, from the page's top left corner. A line with a broken word goes on in the next."""

    text: str
    size: float
    top: float
    bottom: float
    left: float
    right: float
    is_bold: bool
    is_hidden: bool
    """Not painted, white or off the page. White may also be print on a dark band."""
    in_figure: bool

    @property
    def is_prose(self) -> bool:
        words = self.text.split()
        if len(words) < len(self.text) / 15:  # Chinese and Japanese have no spaces
            return bool(re.search("[，。、]", self.text))
        return len(words) > 5 and 2 * sum(word.islower() for word in words) > len(words)


def lines_of(page: Any) -> list[Line]:
    """The upright lines, in the file's order. The size is that of most words' first letters."""
    text = page.get_textpage()
    characters = "".join(chr(min(pdfium.FPDFText_GetUnicode(text, i), 0x10FFFF)) for i in range(text.count_chars()))
    characters = without_line_numbers(characters, text)
    # A figure is a form, whose text is not among the page's own objects.
    own = {_address(pdfium.FPDFPage_GetObject(page, i)) for i in range(pdfium.FPDFPage_CountObjects(page))}
    width, height = page.get_size()
    lines: list[Line] = []
    for line in re.finditer(r"[^\r\n]+", characters):
        starts = (line.start() + word.start() for word in re.finditer(r"\w+", line[0]))
        sized = sorted((size, place) for place in starts if (size := _upright_size(page, text, place)))
        if not sized or line[0].strip().isdigit():  # a page's number
            continue
        size, typical = sized[len(sized) * 3 // 4]
        first, last = min(place for _, place in sized), line.start() + len(line[0].rstrip()) - 1
        (left, top), (right, bottom) = _origin(page, text, first), _origin(page, text, last)
        drawn = pdfium.FPDFText_GetTextObject(text, typical)
        is_hidden = not (0 <= left <= width and 0 <= top <= height) or _is_unpainted(text, typical, drawn)
        words = with_accents(" ".join(line[0].split()))
        box = top - size, max(top, bottom), left, right
        is_bold = _is_bold(text, first) and _is_bold(text, max(place for _, place in sized))
        found = Line(words, round(size, 1), *box, is_bold, is_hidden, _address(drawn) not in own)
        lines.append(_joined(lines.pop(), found) if lines and _goes_on(lines[-1], found) else found)
    return lines


def _goes_on(before: Line, line: Line) -> bool:
    """The library ends a line at a raised or lowered character."""
    size = max(before.size, line.size)
    is_level = abs(line.top + line.size - before.bottom) < 0.7 * size
    return is_level and -size / 2 < line.left - before.right < 1.6 * size and len(before.text) < _LONGEST_LINE


def _joined(before: Line, line: Line) -> Line:
    main = max(before, line, key=lambda each: len(each.text))
    gap = " " * (line.text[0] not in ",.;:)")
    return replace(main, text=before.text + gap + line.text, left=before.left, right=line.right, bottom=line.bottom)


def with_accents(text: str) -> str:
    """TeX's older fonts print an accent as a character of its own, before its letter."""
    return _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _LOOSE_ACCENTS[match[1]], text)


def _upright_size(page: Any, text: Any, place: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text, place, ctypes.byref(matrix))
    if abs(matrix.a) <= 4 * abs(matrix.b) and not page.get_rotation():  # a stamp in the margin, or a watermark
        return 0
    size = float(pdfium.FPDFText_GetFontSize(text, place)) * math.hypot(matrix.c, matrix.d)
    return size if math.isfinite(size) and size > 0 else 0


def _origin(page: Any, text: Any, place: int) -> tuple[float, float]:
    """Where a character's baseline starts, on the page as it is shown."""
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(text, place, x, y)
    across, down = ctypes.c_int(), ctypes.c_int()
    width, height = (int(min(length, 10**6)) for length in page.get_size())
    pdfium.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, across, down)
    return across.value, down.value


def _is_unpainted(text: Any, place: int, drawn: Any) -> bool:
    *colour, alpha = (ctypes.c_uint(number) for number in (0, 0, 0, 255))
    pdfium.FPDFText_GetFillColor(text, place, *colour, alpha)
    is_blank = min(each.value for each in colour) > _NEARLY_WHITE or not alpha.value
    return is_blank or bool(pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_bold(text: Any, place: int) -> bool:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(text, place, name, len(name), None)
    return bool(_BOLD.search(name.value.rpartition(b"+")[2]))


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value
