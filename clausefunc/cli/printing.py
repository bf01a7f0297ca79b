"""Tables on standard output."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

Rows = Iterable[Sequence[Any]]
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_FORMULA = re.compile(r"\s*[=+\-@\t\r]")


def print_table(
    header: Sequence[str], rows: Rows, title: str = "", labels: int | None = None
) -> None:
    """Columns from `labels` on are figures. Without it, those that hold numbers are."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for at, name in enumerate(header):
        has_numbers = any(isinstance(row[at], int | float) for row in rows)
        is_figure = has_numbers if labels is None else at >= labels
        table.add_column(Text(name), justify="right" if is_figure else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_CONTROL.sub(" ", _readable(value))) for value in row))
    if title:
        print(f"\n{title}")
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)


def _readable(value: Any) -> str:
    if value is None:
        return "NULL"
    return f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else str(_cell(value))


def _print_csv(header: Sequence[str], rows: Rows) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    writer = csv.writer(sys.stdout)
    for row in chain([header], rows):
        cells = map(_cell, row)
        writer.writerow("'" + c if isinstance(c, str) and _FORMULA.match(c) else c for c in cells)


def _print_jsonl(header: Sequence[str], rows: Rows) -> None:
    for row in rows:
        print(_as_json(dict(zip(_distinct(header), row, strict=True))))


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]


def _cell(value: Any) -> Any:
    return _as_json(value) if isinstance(value, list | tuple | dict) else value


def _as_json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, default=str)


def _plain(value: Any) -> Any:
    if hasattr(value, "asDict"):  # Spark's Row is a tuple, and JSON would drop its names
        value = value.asDict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


PRINTERS: Mapping[str, Callable[[Sequence[str], Rows], None]] = {
    "table": print_table,
    "csv": _print_csv,
    "jsonl": _print_jsonl,
}


def print_scores(scores: Iterable[Mapping[str, Any]]) -> None:
    from clausefunc.report.layout import score_tables

    for table in score_tables(scores):
        print_table(table.header, table.rows, table.title, table.labels)
