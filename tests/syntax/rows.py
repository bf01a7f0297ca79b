"""Rows of given trees, whose leaves are written word/TAG."""

import re

import numpy as np

from clausefunc.results.rows import sentence_rows
from tests.helpers import trees


def batch_of(short):
    return trees(re.sub(r"([^\s()]+)/([^\s()]+)", r"(\2 \1)", short))


def rows_of(batch):
    columns = ("tokens", "clauses", "predicates")
    return sentence_rows(batch, np.arange(len(batch)), "gold", columns).to_pylist()


def clauses(short):
    return rows_of(batch_of(short))[0]["clauses"]


def predicates(short):
    return rows_of(batch_of(short))[0]["predicates"]


def table(rows, columns):
    """A line for each row, with "-" for null and the name of a column that is true."""

    def cell(row, name):
        return (
            name
            if row[name] is True
            else "-"
            if row[name] in (None, "") or row[name] is False
            else row[name]
        )

    return ["|".join(str(cell(row, name)) for name in columns.split()) for row in rows]
