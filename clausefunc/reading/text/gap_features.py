"""What the splitter knows of a gap between runs. Stored splitters depend on every number here.

Nothing looks past a blank line, or further than REACH runs and three wrapped lines.
"""

from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.reading.text.run_features import CAPITALISED, LOWER, UPPER, RunFeatures
from clausefunc.reading.text.runs import LINE, PARAGRAPH, SPACE, Runs

REACH = 40
LONGEST_WRAPPED = 160  # characters; a longer line was ended on purpose
WINDOW = np.arange(-4, 4)  # the runs that are read, from the one after the gap
FEATURES, VALUES = 16, 64  # each feature of a gap is a number below VALUES
_DISTANCES = np.digitize(np.arange(REACH + 1), [1, 2, 3, 4, 5, 7, 10, 14, 20, 28, REACH])
_LINE_LENGTHS = (12, 20, 28, 36, 45, 55, 65, 82, 110, LONGEST_WRAPPED)
_SPARE_ROOM = (-8, -3, 1, 4, 8, 14, 22, 35)


class Gaps(NamedTuple):
    """The gaps that need a judgement."""

    run: Ints  # the one after the gap
    window: Ints  # the distinct runs around it; -1 beyond its paragraph
    features: Ints  # rows, below FEATURES * VALUES


def describe_gaps(runs: Runs, distinct: RunFeatures, codes: Ints) -> Gaps:
    case, has_stop = distinct.case[codes], distinct.has_stop[codes]
    around = _Paragraphs(runs.gaps == PARAGRAPH)
    to_stop = around.until(has_stop)
    has_capitals = around.is_near(case >= CAPITALISED)
    # Most gaps lie between lower-case words, in text that does use capitals and stops.
    goes_on = (runs.gaps == SPACE) & np.roll(distinct.is_bare[codes], 1) & (case == LOWER)
    goes_on &= has_capitals & (to_stop < REACH)
    run = np.flatnonzero(~goes_on & (runs.gaps != PARAGRAPH))
    last, gap = run - 1, runs.gaps[run]
    before, after = around.before[run], around.after[run]

    after_stop, opens_line = np.roll(has_stop, 1), runs.gaps >= LINE
    since_stop = around.since(after_stop | (runs.gaps == PARAGRAPH))[last] + 1
    since_stop, to_stop = np.minimum(since_stop, REACH), to_stop[run]
    is_first = (since_stop == before) & (before < REACH)
    casing = has_capitals[run] + 2 * around.is_near(case == LOWER)[run]
    capitalised = np.minimum(around.since(case == LOWER)[last], before)
    upper = np.minimum(around.since((case == LOWER) | (case == CAPITALISED))[last], before)
    brackets, quote = distinct.brackets[codes], distinct.quote[codes]
    in_brackets = around.since(brackets > 0)[last] < around.since(brackets < 0)[last]
    to_bracket = around.until(brackets < 0)[run]
    in_quote = around.since(quote > 0)[last] < around.since(quote < 0)[last]
    next_gap = np.append(runs.gaps, PARAGRAPH)[run + 1]

    values = np.zeros((len(run), FEATURES), np.int64)
    values[:, :9] = np.column_stack(
        [
            gap + 4 * casing + 16 * in_quote,
            gap + 4 * runs.gaps[last] + 16 * next_gap,
            _DISTANCES[since_stop] + 12 * is_first,
            _DISTANCES[to_stop],
            _DISTANCES[after] + 12 * (to_stop == REACH),
            _DISTANCES[capitalised] + 12 * (capitalised >= since_stop),
            _DISTANCES[upper] + 12 * (upper >= since_stop),
            _DISTANCES[to_bracket] + 12 * in_brackets,
            np.minimum(around.since(opens_line)[last], 3) + 4 * (before == since_stop),
        ]
    )
    values[gap == LINE, 9:] = 1 + _describe_line_breaks(runs, case, has_stop)
    is_inside = (-before[:, None] <= WINDOW) & (after[:, None] > WINDOW)
    window = np.where(is_inside, codes.take(run[:, None] + WINDOW, mode="clip"), -1)
    return Gaps(run, window, values + VALUES * np.arange(FEATURES))


class _Paragraphs:
    """Distances in runs. One that would leave the paragraph or pass REACH is REACH."""

    def __init__(self, opens: Mask) -> None:
        self._index = np.arange(len(opens))
        self.before = self._back_to(opens)  # how many runs precede each in its paragraph
        self.after = np.minimum(self._back_to(np.roll(opens, -1)[::-1])[::-1] + 1, REACH)

    def _back_to(self, marked: Mask) -> Ints:
        latest = np.maximum.accumulate(np.where(marked, self._index, -REACH))
        return np.minimum(self._index - latest, REACH)

    def since(self, marked: Mask) -> Ints:
        """Back to the nearest marked run; 0 for one that is marked itself."""
        distance = self._back_to(marked)
        return np.where(distance <= self.before, distance, REACH)

    def until(self, marked: Mask) -> Ints:
        distance = self._back_to(marked[::-1])[::-1]
        return np.where(distance < self.after, distance, REACH)

    def is_near(self, marked: Mask) -> Mask:
        return (self.since(marked) < REACH) | (self.until(marked) < REACH)


def _describe_line_breaks(runs: Runs, case: Ints, has_stop: Mask) -> Ints:
    """For each break within a paragraph: whether the line that it ends looks wrapped."""
    first = np.flatnonzero(runs.gaps >= LINE)
    last = np.append(first, len(case))[1:] - 1
    length = np.minimum(runs.ends[last] - runs.starts[first], LONGEST_WRAPPED)
    is_long = length == LONGEST_WRAPPED
    follows = np.append(runs.gaps[first] == LINE, False)  # another line, in its paragraph
    below = np.flatnonzero(follows)
    line = below - 1
    has_above = follows[line] & ~is_long[line]
    has_further = follows[below + 1] & ~is_long[below]
    above, further = np.where(has_above, line - 1, line), np.where(has_further, below + 1, below)

    width = np.maximum.reduce([length[above] * has_above, length[below], length[further]])
    next_word = (runs.ends - runs.starts)[first[below]]
    spare_room = np.digitize(width - length[line] - 1 - next_word, _SPARE_ROOM)
    own_length = np.digitize(length[line], _LINE_LENGTHS)

    def count(marked: Mask) -> Ints:
        return np.add.reduceat(marked, first, dtype=np.int64)[line] if len(first) else line

    lower, size = count(case == LOWER), (last - first + 1)[line]
    casing = np.select([count(case == UPPER) * 2 > size, lower == 0, lower * 2 < size], [1, 2, 3])
    indent = np.sign(runs.indents[first[below]] - runs.indents[first[line]]) + 1
    opens_lower, ends_in_stop = case[first] == LOWER, has_stop[last]
    opening = case[first[line]] + 4 * casing + 16 * (count(has_stop) > ends_in_stop[line])
    return np.column_stack(
        [
            own_length + 11 * has_above + 22 * has_further,
            np.where(is_long[line], 27, spare_room + 9 * np.digitize(width, [45, LONGEST_WRAPPED])),
            np.digitize(length[below], _LINE_LENGTHS) + 11 * has_further,
            has_above * (1 + np.digitize(length[above], _LINE_LENGTHS) + 11 * ends_in_stop[above]),
            np.where(is_long[line], 6, indent + 3 * has_above),
            np.where(is_long[line], 32, opening),
            has_further * (1 + opens_lower[further] + 2 * ends_in_stop[below]),
        ]
    )
