"""Rows of given trees, whose leaves are written word/TAG."""

import re

import numpy as np

from clausefunc.results.rows import sentence_rows
from tests.helpers import trees


def in_penn_style(short):
    return re.sub(r"([^\s()]+)/([^\s()]+)", r"(\2 \1)", short)


def batch_of(short):
    return trees(in_penn_style(short))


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
        if row[name] is True:
            return name
        return "-" if row[name] is False or row[name] in (None, "") else row[name]

    return ["|".join(str(cell(row, name)) for name in columns.split()) for row in rows]
