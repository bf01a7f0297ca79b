"""Scores as tables in the papers' layout, for the terminal and for HTML."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from clausefunc.syntax.labels import CATEGORIES
from clausefunc.taggers.papers.memory_clauses import ROWS

Score = Mapping[str, Any]
_TASKS = {"starts": "starts (part 1)", "ends": "ends (part 2)", "clauses": "clauses (part 3)"}
_ORDER = {name: place for place, name in enumerate([*_TASKS, "tree", *CATEGORIES, *ROWS])}
_FIGURES = {
    **{"instances": "{:,}", "errors": "{:,}", "accuracy": "{:.2f}", "kappa": "{:.4f}"},
    **dict.fromkeys(("precision", "recall", "f1"), "{:.2f}"),
}


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int  # how many columns come before the figures


def score_tables(scores: Iterable[Score]) -> Iterator[Table]:
    """A table for each grid, of the pooled scores."""
    grids = defaultdict(list)
    for score in scores:
        if score.get("fold") is None:
            grids[score.get("experiment"), score["grid"]].append(score)
    for (_, title), cells in grids.items():
        cells.sort(key=lambda s: [_rank(s.get(k)) for k in ("split", "setup", "task", "category")])
        yield _list(title, cells) if cells[0]["context"] is None else _by_context(title, cells)


def _rank(name: str | None) -> tuple[int, str]:
    return _ORDER.get(name or "", len(_ORDER)), name or ""


def _by_context(title: str, cells: Sequence[Score]) -> Table:
    contexts = sorted({cell["context"] for cell in cells})
    rows: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for cell in cells:
        rows[cell["split"], cell["setup"]][cell["context"]] = _f1(cell)
    has_splits = len({split for split, _ in rows}) > 1
    body = [
        [split if has_splits else str(ROWS.index(setup) + 1) if setup in ROWS else "", setup]
        + [figures[context] for context in contexts]
        for (split, setup), figures in rows.items()
    ]
    return Table(title, ["", "set-up", *(f"context {n}" for n in contexts)], body, 2)


def _list(title: str, cells: Sequence[Score]) -> Table:
    names = [
        n for n in ("split", "setup", "task", "category", "tag") if any(c.get(n) for c in cells)
    ]
    if len({cell["task"] for cell in cells}) == 1 and "category" in names:
        names.remove("task")
    figures = [name for name in _FIGURES if any(cell[name] is not None for cell in cells)]
    rows = [
        [_TASKS.get(cell.get(name, ""), cell.get(name) or "") for name in names]
        + [_f1(cell) if name == "f1" else _figure(cell, name) for name in figures]
        for cell in cells
    ]
    return Table(title, [*names, *figures[:-1], "F"], rows, len(names))


def _figure(cell: Score, name: str) -> str:
    return "" if cell[name] is None else _FIGURES[name].format(cell[name])


def _f1(cell: Score) -> str:
    """With half the width of the 95% bootstrap interval, where there is one."""
    margin = f" ±{(cell['f1_high'] - cell['f1_low']) / 2:.1f}" if "f1_low" in cell else ""
    return f"{cell['f1']:.2f}{margin}"
