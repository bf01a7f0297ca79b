"""Charts as images inside the page."""

import base64
import io
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from clausefunc.syntax.labels import NO_TAG


def bars(counts: Mapping[str, int]) -> str:
    figure = Figure(figsize=(4.2, 0.5 + 0.26 * len(counts)), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(list(counts), list(counts.values()), color="#2563eb")
    axes.bar_label(drawn, fmt="{:,.0f}", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.2, y=0.02)
    axes.set_xticks([])
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    return _as_uri(figure)


def confusion_matrix(counts: Mapping[tuple[str, str], int]) -> str:
    """Shaded by the share of each gold label."""
    labels = sorted({label for pair in counts for label in pair})
    matrix = np.array([[counts.get((gold, guess), 0) for guess in labels] for gold in labels])
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    side = 1.3 + 0.42 * len(labels)
    figure = Figure(figsize=(side, side), layout="constrained")
    axes = figure.subplots()
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(matrix):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(
            column + 0.5,
            row + 0.5,
            str(count or ""),
            ha="center",
            va="center",
            color=colour,
            size=7,
        )
    names, middles = [label or NO_TAG for label in labels], np.arange(len(labels)) + 0.5
    axes.set_xticks(middles, names, rotation=90)
    axes.set_yticks(middles, names)
    axes.set(xlabel="predicted", ylabel="gold", ylim=(len(labels), 0))
    return _as_uri(figure)


def _as_uri(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
