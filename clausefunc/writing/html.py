"""Nested clauses as HTML that needs nothing from the network."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from clausefunc.syntax.labels import MEANINGS
from clausefunc.writing.drawing import Row, marks

if TYPE_CHECKING:
    from jinja2 import Environment

KINDS = {
    "main": "stands by itself",
    "coordinate": "is joined to a main clause",
    "relative": "describes a noun",
    "complement": "completes a verb, a noun, an adjective or a preposition",
    "adverbial": "says when, why, how or on what condition",
}


@cache
def templates(*packages: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    loaders = [PackageLoader(package) for package in (*packages, "clausefunc.writing")]
    environment = Environment(
        loader=ChoiceLoader(loaders), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals.update(marks=marks, meanings=MEANINGS, kinds=KINDS)
    return environment


def page(rows: Iterable[Row]) -> Iterator[str]:
    return templates().get_template("sentences.html").generate(rows=rows)


def fragment(rows: Iterable[Row]) -> str:
    return templates().get_template("notebook.html").render(rows=rows)
