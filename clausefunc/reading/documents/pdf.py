"""The lines of a PDF, with where they stand. `pdf_layout` makes paragraphs of them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from clausefunc.errors import InputError
from clausefunc.reading.documents.pdf_layout import Line, Page, paragraphs_of

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfTextPage

SIGNATURE = rb"(?:\xef\xbb\xbf)?\s*%PDF-\d"
# PDFium gives a hyphen at a line end as U+FFFE, and no line break after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|CMBX|SFBX", re.IGNORECASE)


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
        # PDFium counts in UTF-16, where an emoji takes two places.
        first = offset + _utf16_length(text[end : match.start()])
        offset, end = first + _utf16_length(match[0]), match.end()
        lines.append(_measure(characters, match[0], first, offset - 1))
    _, bottom, _, top = page.get_bbox()
    page.close()
    return Page(lines, bottom, top)


def _utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _measure(characters: "PdfTextPage", text: str, first: int, last: int) -> Line:
    """Three letters stand for a line, so that a bullet or a footnote mark cannot set its size."""
    import ctypes

    from pypdfium2 import raw

    def index_of(place: int) -> int:
        return max(raw.FPDFText_GetCharIndexFromTextIndex(characters, place), 0)

    letters = [match.start() for match in re.finditer(r"[^\W\d]\w*", text)] or [0]
    samples = [index_of(first + letters[place]) for place in (0, len(letters) // 2, -1)]
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    sizes, baselines, is_bold = [], [], True
    for index in samples:
        raw.FPDFText_GetMatrix(characters, index, matrix)
        scale = (matrix.c**2 + matrix.d**2) ** 0.5
        sizes.append(raw.FPDFText_GetFontSize(characters, index) * scale)
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(characters, index, x, y)
        baselines.append(y.value)
        raw.FPDFText_GetFontInfo(characters, index, font, len(font), None)
        is_bold = is_bold and bool(_BOLD.search(font.value))
    left = characters.get_charbox(index_of(first))[0]
    right = characters.get_charbox(index_of(last))[2]
    return Line(text, left, right, sorted(baselines)[1], abs(sorted(sizes)[1]) or 1.0, is_bold)
