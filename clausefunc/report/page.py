"""The report on a warehouse: one page that needs nothing from the network."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC
from typing import Any

from clausefunc.report import charts
from clausefunc.report.layout import score_tables
from clausefunc.writing.drawing import Row
from clausefunc.writing.html import templates

_DEEPEST_CHARTED = 6


def render(location: str, overview: Mapping[str, Sequence[Row]]) -> str:
    kinds, depths = Counter[str](), Counter[str]()
    for row in sorted(overview["clauses"], key=lambda row: row["depth"]):
        kinds[row["kind"]] += row["n"]
        if row["kind"] == "fragment":
            continue
        is_deep = row["depth"] >= _DEEPEST_CHARTED
        depths[f"{_DEEPEST_CHARTED} or more" if is_deep else str(row["depth"])] += row["n"]
    statistics = {
        "Clauses by kind": dict(kinds.most_common()),
        "Clauses by depth": depths,
        "Function tags": {row["tag"]: row["n"] for row in overview["tags"]},
    }
    matrices: dict[str, dict[str, Counter[tuple[str, str]]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for row in overview["confusions"]:
        title = f"{row['grid']} ({row['split']}, {row['setup']})"
        matrices[title][row["category"]][row["gold"], row["predicted"]] = row["count"]
    context = {
        **overview,
        "location": location,
        "utc": UTC,
        "charts": {name: charts.bars(counts) for name, counts in statistics.items() if counts},
        "tables": list(score_tables(overview["scores"])),
        "matrices": {
            title: {name: charts.confusion_matrix(counts) for name, counts in sorted(parts.items())}
            for title, parts in sorted(matrices.items())
        },
        "errors": [
            (row, _side(row, "gold"), _side(row, "predicted")) for row in overview["errors"]
        ],
    }
    return templates("clausefunc.report").get_template("report.html").render(context)


def _side(row: Row, column: str) -> dict[str, Any]:
    """One side of a row of `predictions`, in the shape of a sentence that can be drawn."""
    items = zip(row["token_starts"], row["token_ends"], row[column], strict=True)
    spans = [
        {"token_start": start, "token_end": end, "tags": label, "kind": None, "function_tags": None}
        for start, end, label in items
        if label
    ]
    places = range(len(row["tokens"]))
    return {
        "tokens": row["tokens"],
        "token_starts": places,
        "token_ends": places,
        "clauses": spans if row["task"] == "clauses" else [],
        "constituents": spans if row["task"] == "functions" else [],
    }
