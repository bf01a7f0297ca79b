"""Clauses, predicates and trees as HTML that needs nothing from the network."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, BinaryIO

import pyarrow as pa

from clausefunc.syntax.labels import MEANINGS
from clausefunc.writing.drawing import Row, each_row, marks, summarise

if TYPE_CHECKING:
    from jinja2 import Environment

KINDS = {
    "main": "stands by itself",
    "coordinate": "is joined to a main clause",
    "relative": "describes a noun",
    "complement": "completes a verb, a noun, an adjective or a preposition",
    "adverbial": "says when, why, how or on what condition",
    "fragment": "is a sentence without a clause",
}


@cache
def templates(*packages: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    loaders = [PackageLoader(package) for package in (*packages, "clausefunc.writing")]
    environment = Environment(
        loader=ChoiceLoader(loaders), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals.update(marks=marks, summarise=summarise, meanings=MEANINGS, kinds=KINDS)
    environment.filters["as_boxes"] = _as_boxes
    return environment


def write(batches: Iterable[pa.RecordBatch], _: pa.Schema, stream: BinaryIO) -> None:
    page = templates().get_template("sentences.html").stream(rows=each_row(batches))
    page.enable_buffering(100)
    page.dump(stream, "utf-8")


def for_notebook(rows: Iterable[Row]) -> str:
    return templates().get_template("notebook.html").render(rows=rows)


def tree_for_notebook(tree: str) -> str:
    return templates().get_template("tree.html").render(tree=tree)


def _as_boxes(tree: str) -> str:
    """A box for each bracket, with its label above its children. The style sheet draws the lines.

    (NN cat) -> <span><small>NN</small><span><bdi>cat</bdi></span></span>
    """
    from markupsafe import Markup, escape

    boxes = re.sub(r"\( *([^ ()]*) *", r"<span><small>\1</small><span>", str(escape(tree)))
    boxes = re.sub(r"<span>([^<)]+)\)", r"<span><bdi>\1</bdi>)", boxes)
    boxes = boxes.replace(")", "</span></span>")
    return Markup(boxes.replace("<bdi>-LRB-<", "<bdi>(<").replace("<bdi>-RRB-<", "<bdi>)<"))
