"""From a PDF's lines to paragraphs. A PDF marks none, so they follow from sizes and distances."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

LINE_END_HYPHEN = "\ufffe"  # stays in the paragraphs, since only a word list can resolve it
_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢►✓\ue000-\uf8ff]\s*")
_LIST_MARK = re.compile(r"(?:[-–*o]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)])\s")
_FINAL_STOP = re.compile(r"[.!?:…][\"'”’)\]]*\d{0,3}$")
_UNFINISHED = re.compile(
    rf"({LINE_END_HYPHEN}|\w[-–]|\b(the|an|of|and|or|that|by|with|from|than))$"
)
_BREAK_AFTER_DASH = re.compile(rf"\n(?<=\S[-–—{LINE_END_HYPHEN}]\n)")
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
    neighbours: Sequence[Line] = ()  # the lines around its last one


class _Style(NamedTuple):
    """What is usual in a document. Sizes are rounded."""

    body_size: int
    spacing: dict[int, float]  # for each size, between two lines of one sentence


def paragraphs_of(pages: list[Page]) -> list[str]:
    pages = [page._replace(lines=_rejoined(page.lines)) for page in pages]
    style = _find_style(pages)
    running = _running_lines(pages, style.body_size)
    paragraphs: list[_Paragraph] = []
    for number, page in enumerate(pages):
        lines = [line for line in page.lines if (number, line) not in running]
        for place, line in enumerate(lines):
            paragraph = _continued_by(line, number, paragraphs, style)
            if paragraph is None:
                paragraphs.append(paragraph := _Paragraph([], number))
            paragraph.lines.append(line)
            paragraph.page = number
            paragraph.neighbours = lines[max(place - 8, 0) : place + 9]
    return [_joined(paragraph.lines) for paragraph in paragraphs]


def _find_style(pages: list[Page]) -> _Style:
    characters, distances = Counter[int](), defaultdict(list)
    for page in pages:
        for line in page.lines:
            characters[round(line.size)] += len(line.text)
        for above, below in pairwise(page.lines):
            if _runs_on(above, below) and above.baseline > below.baseline:
                distances[round(above.size)].append(above.baseline - below.baseline)
    body_size = max(characters, key=characters.__getitem__, default=0)
    return _Style(body_size, {size: median_low(found) for size, found in distances.items()})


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


def _running_lines(pages: list[Page], body_size: int) -> set[tuple[int, Line]]:
    """Page numbers, and lines in the margin that come again on other pages but for their digits."""
    places = defaultdict(list)
    for number, page in enumerate(pages):
        for line in _margin_lines(page):
            is_sentence = round(line.size) == body_size and line.text.endswith(".")
            if not is_sentence:
                places[re.sub(r"[\d\s]+", "", line.text)].append((number, line))
    running = set()
    for found in places.values():
        page_count = len({number for number, _ in found})
        for number, line in found:
            may_be_heading = line.size > 1.2 * body_size  # such as "Chapter 2"
            needed = max(3, len(pages) / 2) if may_be_heading else 2
            if page_count >= needed or _PAGE_NUMBER.fullmatch(line.text):
                running.add((number, line))
    return running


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


def _continued_by(
    line: Line, page: int, paragraphs: list[_Paragraph], style: _Style
) -> _Paragraph | None:
    if not paragraphs or _opens_item(line, paragraphs[-1]):
        return None
    latest = paragraphs[-1]
    above = latest.lines[-1]
    drop = above.baseline - line.baseline
    is_below = latest.page == page and drop > 0 and line.left < above.right
    if is_below and _same_size(above, line, tolerance=0.15):  # code is often a little smaller
        usual = style.spacing.get(round(max(line.size, above.size)), 1.3 * line.size)
        if _runs_on(above, line) and drop < 2.2 * usual:
            return latest
        is_set_apart = drop > 1.25 * usual or above.is_bold != line.is_bold
        return None if is_set_apart or _stops_short(latest, line) else latest
    reach = _INTERRUPTIONS if round(line.size) == style.body_size else 1
    return _interrupted_paragraph(line, page, paragraphs[-reach:])


def _opens_item(line: Line, latest: _Paragraph) -> bool:
    """A "2." or a dash at the start of a line may also be where a sentence was wrapped."""
    if not _LIST_MARK.match(line.text):
        return bool(_BULLET.match(line.text))
    follows_item = _LIST_MARK.match(latest.lines[0].text)
    return bool(follows_item or _has_ended(latest, line))


def _interrupted_paragraph(
    line: Line, page: int, paragraphs: list[_Paragraph]
) -> _Paragraph | None:
    """The one that goes on in a new column or page, or after notes and captions in other type."""
    for paragraph in reversed(paragraphs):
        last = paragraph.lines[-1]
        if _same_size(last, line):
            has_moved = paragraph.page != page or last.baseline < line.baseline
            goes_on = has_moved and last.is_bold == line.is_bold and not _has_ended(paragraph, line)
            return paragraph if goes_on or _runs_on(last, line) else None
        if last.size > line.size and paragraph.page == page:  # a heading
            break
    return None


def _same_size(one: Line, other: Line, tolerance: float = 0.07) -> bool:
    return abs(one.size - other.size) < tolerance * one.size


def _runs_on(above: Line, below: Line) -> bool:
    """Whether the words alone show that a sentence goes on."""
    if _ends_in(_UNFINISHED, above):
        return True
    starts_small = below.text[0].islower() and not _LIST_MARK.match(below.text)
    return starts_small and not _ends_in(_FINAL_STOP, above)


def _ends_in(ending: re.Pattern[str], line: Line) -> bool:
    return bool(ending.search(line.text, len(line.text) - 8))


def _column_right(line: Line, neighbours: Sequence[Line]) -> float:
    column = (other for other in neighbours if other.left < line.right and line.left < other.right)
    return max((other.right for other in column if _same_size(other, line)), default=line.right)


def _stops_short(paragraph: _Paragraph, following: Line) -> bool:
    """Whether its last line leaves ample room for the next word, so that it was not wrapped."""
    last = paragraph.lines[-1]
    next_word = len(following.text.split()[0]) * following.size / 2
    column_right = _column_right(last, paragraph.neighbours)
    spare, column = column_right - last.right - next_word, column_right - last.left
    return spare > 0.15 * column or column < 10 * last.size


def _has_ended(paragraph: _Paragraph, following: Line) -> bool:
    return _ends_in(_FINAL_STOP, paragraph.lines[-1]) or _stops_short(paragraph, following)


def _joined(lines: list[Line]) -> str:
    text = _BREAK_AFTER_DASH.sub("", "\n".join(line.text for line in lines)).replace("\n", " ")
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text
