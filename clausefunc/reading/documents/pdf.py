"""The lines of a PDF, with where they stand. `pdf_layout` makes paragraphs of them."""

import ctypes
import math
import re
from collections.abc import Iterator
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from clausefunc.errors import InputError
from clausefunc.reading.documents.pdf_layout import Line, Page, paragraphs_of

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfTextPage

SIGNATURE = rb"(?:\xef\xbb\xbf)?\s*%PDF-\d"
# PDFium gives a hyphen at a line end as U+FFFE, and no line break after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|CMBX|SFBX", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d]")
_NOTE_MARK = re.compile(r"\d(?:(?<=[a-z]{3}.)|(?<=\D[.,;:)”’].))\d*(?:[,–-]\d+)*")  # not m2, CO2


class _Glyph(NamedTuple):
    x: float
    y: float
    size: float
    index_on_page: int


def paragraphs(data: bytes, encoding: str) -> Iterator[str]:
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("this PDF is encrypted; save a copy without its password") from None
        raise InputError("this PDF is damaged or incomplete") from None
    with document:
        pages = [_read_page(page) for page in document]
    text = "".join(line.text for page in pages for line in page.lines)
    if 3 * len(_NO_LETTER.findall(text)) > len(text):
        raise InputError("this PDF's fonts do not say which letters they show; it needs OCR")
    found = paragraphs_of(pages)
    if not any(map(str.isalpha, "".join(found))):
        raise InputError("this PDF has no text, as a scan has none; it needs OCR")
    return (_NO_LETTER.sub("", paragraph) for paragraph in found)


def _read_page(page: "PdfPage") -> Page:
    characters = page.get_textpage()
    text = characters.get_text_range(errors="replace")
    lines, offset, end = [], 0, 0
    for match in _LINE.finditer(text):
        first = offset + _utf16_length(text[end : match.start()])
        offset, end = first + _utf16_length(match[0]), match.end()
        lines.append(_measure(characters, match[0], first))
    _, bottom, _, top = page.get_bbox()
    page.close()
    return Page(lines, bottom, top)


def _measure(characters: "PdfTextPage", text: str, first: int) -> Line:
    """Three letters stand for a line, so that a bullet or a footnote mark cannot set its size."""

    def glyph_at(place: int) -> _Glyph:
        return _read_glyph(characters, first + _utf16_length(text[:place]))

    letters = (_LETTER.search(text, len(text) * fifths // 5) for fifths in (0, 2, 4))
    places = [letter.start() for letter in letters if letter] or [0]
    samples = [glyph_at(place) for place in places]
    size = median(glyph.size for glyph in samples) or 1.0
    baseline = median(glyph.y for glyph in samples)

    def without_if_raised(mark: re.Match[str]) -> str:
        glyph = glyph_at(mark.start())
        return "" if glyph.size < 0.85 * size and glyph.y > baseline else mark[0]

    left = samples[0].x if places[0] == 0 else glyph_at(0).x
    right = max(glyph_at(len(text) - 1).x, left) + size / 2
    is_bold = all(_is_bold(characters, glyph) for glyph in samples)
    return Line(_NOTE_MARK.sub(without_if_raised, text), left, right, baseline, size, is_bold)


def _read_glyph(characters: "PdfTextPage", place: int) -> _Glyph:
    from pypdfium2 import raw

    index = raw.FPDFText_GetCharIndexFromTextIndex(characters, place)
    matrix = raw.FS_MATRIX(1, 0, 0, 1, 0, 0)
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(characters, index, matrix)
    raw.FPDFText_GetCharOrigin(characters, index, x, y)
    size = abs(raw.FPDFText_GetFontSize(characters, index)) * math.hypot(matrix.c, matrix.d)
    # Turned by whole quarters, so that the text of a landscape page runs from left to right too.
    quarter_turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
    origin = complex(x.value, y.value) / 1j**quarter_turns
    return _Glyph(origin.real, origin.imag, size, index)


def _is_bold(characters: "PdfTextPage", glyph: _Glyph) -> bool:
    from pypdfium2 import raw

    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(characters, glyph.index_on_page, font, len(font), None)
    return bool(_BOLD.search(font.value))


def _utf16_length(text: str) -> int:
    """PDFium counts in UTF-16, where an emoji takes two places."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
