"""From a PDF's lines to paragraphs. A PDF marks none, so they follow from sizes and distances."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

LINE_END_HYPHEN = "\ufffe"  # stays in the paragraphs, since only a word list can resolve it
_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢►✓\ue000-\uf8ff]\s*")
_LIST_MARK = re.compile(r"(?:[-–*o]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)])\s")
_FINAL_STOP = re.compile(r"[.!?:…][\"'”’)\]]*\d{0,3}$")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_MARGIN = 0.12  # the share of a page's height, at either end, where running lines stand
_INTERRUPTIONS = 12  # how many notes and captions may stand inside one paragraph


class Line(NamedTuple):
    """In points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool


class Page(NamedTuple):
    lines: list[Line]
    bottom: float
    top: float


@dataclass
class _Paragraph:
    lines: list[Line]
    page: int
    is_closed: bool = False  # its last line ends well before its column does


def paragraphs_of(pages: list[Page]) -> list[str]:
    pages = [page._replace(lines=_rejoined(page.lines)) for page in pages]
    running = _running_lines(pages)
    spacing = _line_spacing(pages)
    paragraphs: list[_Paragraph] = []
    for number, page in enumerate(pages):
        lines = [line for line in page.lines if (number, line) not in running]
        for place, line in enumerate(lines):
            paragraph = _continued_by(line, number, paragraphs, spacing)
            if paragraph is None:
                paragraphs.append(paragraph := _Paragraph([], number))
            paragraph.lines.append(line)
            paragraph.page = number
            paragraph.is_closed = _is_short(line, lines[max(place - 8, 0) : place + 9])
    return [_joined(paragraph.lines) for paragraph in paragraphs]


def _rejoined(lines: list[Line]) -> list[Line]:
    """A raised or lowered character can break a line in parts."""
    whole: list[Line] = []
    for line in lines:
        last = whole[-1] if whole else line
        size, gap = max(last.size, line.size), line.left - last.right
        if whole and abs(line.baseline - last.baseline) < 0.6 * size and -size < gap < size:
            text = f"{last.text}{' ' * (gap > 0.2 * size)}{line.text}"
            longer = max(last, line, key=lambda part: len(part.text))
            whole[-1] = longer._replace(text=text, left=last.left, right=line.right)
        else:
            whole.append(line)
    return whole


def _running_lines(pages: list[Page]) -> set[tuple[int, Line]]:
    """Page numbers, and lines in the margin that come again on other pages but for their digits."""
    characters = Counter[int]()
    for page in pages:
        for line in page.lines:
            characters[round(line.size)] += len(line.text)
    body_size = max(characters, key=characters.__getitem__, default=0)
    places = defaultdict(list)
    for number, page in enumerate(pages):
        for line in _margin_lines(page):
            is_sentence = round(line.size) == body_size and line.text.endswith(".")
            if round(line.size) <= 1.2 * body_size and not is_sentence:
                places[re.sub(r"[\d\s]+", "", line.text)].append((number, line))
    return {
        (number, line)
        for found in places.values()
        for number, line in found
        if found[0][0] != found[-1][0] or _PAGE_NUMBER.fullmatch(line.text)
    }


def _margin_lines(page: Page) -> Iterator[Line]:
    """The lines near the top or the bottom that a wide gap sets apart from the rest."""
    downwards = sorted(page.lines, key=lambda line: -line.baseline)
    for lines, edge in ((downwards, page.top), (downwards[::-1], page.bottom)):
        for count, (outer, inner) in enumerate(pairwise(lines[:5]), 1):
            reach = 2 * _MARGIN if _PAGE_NUMBER.fullmatch(outer.text) else _MARGIN
            if abs(outer.baseline - edge) > reach * (page.top - page.bottom):
                break
            if abs(outer.baseline - inner.baseline) > 1.8 * outer.size:
                yield from lines[:count]


def _line_spacing(pages: list[Page]) -> dict[int, float]:
    """For each size of type, the usual distance between two lines inside a sentence."""
    distances = defaultdict(list)
    for page in pages:
        for above, below in pairwise(page.lines):
            if _runs_on(above, below) and above.baseline > below.baseline:
                distances[round(above.size)].append(above.baseline - below.baseline)
    return {size: sorted(found)[(len(found) - 1) // 2] for size, found in distances.items()}


def _continued_by(
    line: Line, page: int, paragraphs: list[_Paragraph], spacing: dict[int, float]
) -> _Paragraph | None:
    if not paragraphs or _opens_item(line, paragraphs[-1]):
        return None
    latest = paragraphs[-1]
    above = latest.lines[-1]
    drop = above.baseline - line.baseline
    is_below = latest.page == page and drop > 0 and line.left < above.right
    if is_below and _same_size(above, line, tolerance=0.15):  # code is often a little smaller
        usual = spacing.get(round(max(line.size, above.size)), 1.3 * line.size)
        if _runs_on(above, line) and drop < 2.2 * usual:
            return latest
        is_set_apart = drop > 1.25 * usual or above.is_bold != line.is_bold
        return None if is_set_apart or latest.is_closed else latest
    return _interrupted_paragraph(line, page, paragraphs)


def _opens_item(line: Line, latest: _Paragraph) -> bool:
    """A "2." or a dash at the start of a line may also be where a sentence was wrapped."""
    if not _LIST_MARK.match(line.text):
        return bool(_BULLET.match(line.text))
    follows_item = _LIST_MARK.match(latest.lines[0].text)
    return bool(latest.is_closed or follows_item or _FINAL_STOP.search(latest.lines[-1].text))


def _interrupted_paragraph(
    line: Line, page: int, paragraphs: list[_Paragraph]
) -> _Paragraph | None:
    """The one that goes on in a new column or page, or after notes and captions in other type."""
    for paragraph in reversed(paragraphs[-_INTERRUPTIONS:]):
        last = paragraph.lines[-1]
        if _same_size(last, line):
            has_moved = paragraph.page != page or last.baseline < line.baseline
            is_open = not paragraph.is_closed and not _FINAL_STOP.search(last.text)
            goes_on = is_open and has_moved and last.is_bold == line.is_bold
            return paragraph if goes_on or _runs_on(last, line) else None
        if last.size > line.size and paragraph.page == page:  # a heading
            break
    return None


def _same_size(one: Line, other: Line, tolerance: float = 0.07) -> bool:
    return abs(one.size - other.size) < tolerance * one.size


def _runs_on(above: Line, below: Line) -> bool:
    """Whether the words alone show that a sentence goes on."""
    if above.text.endswith(LINE_END_HYPHEN):
        return True
    starts_small = below.text[0].islower() and not _LIST_MARK.match(below.text)
    return starts_small and not _FINAL_STOP.search(above.text)


def _is_short(line: Line, neighbours: list[Line]) -> bool:
    """Whether it leaves more room than a wrapped line of its column would."""
    column = [other for other in neighbours if other.left < line.right and line.left < other.right]
    if line.text.endswith(",") or not column:
        return False
    same_type = [other for other in column if _same_size(other, line)]
    room = max(other.right for other in same_type) - line.right
    width = line.right - line.left
    return room > 0.3 * (room + width) or width < 12 * line.size


def _joined(lines: list[Line]) -> str:
    text = " ".join(line.text for line in lines).replace(f"{LINE_END_HYPHEN} ", LINE_END_HYPHEN)
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text
