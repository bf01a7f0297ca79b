"""Which column of a CoNLL file holds what, judged from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence

from clausefunc.syntax.labels import INVENTORY, PHRASES

PENN_POS = {*INVENTORY, "COMMA", "ADD", "AFX", "GW", "XX", "CODE", "-LSB-", "-RSB-"} - {
    *PHRASES,
    "",
}
_UNIVERSAL_POS = {*"ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ VERB X".split()}
# What a value in each kind of column must look like.
PATTERNS = {
    "chunks": r"O|_|[BIESLU]-[A-Z]+",
    "clauses": r"(\(S)*\*(S\))*",
    "starts": "S|X",
    "ends": "E|X",
}
# At least one value must also look like this, or it could be another column, such as entities.
_TELLING = {"chunks": r".-(NP|VP|PP|ADJP|ADVP|SBAR)", "clauses": ".*", "starts": "S", "ends": "E"}
MARKER = re.compile(
    r"^[ \t\ufeff]*(?:-DOCSTART-|#[ \t]*newdoc\b(?:[ \t]+id[ \t]*=(?P<id>.*))?"
    r"|#begin document).*\n?",
    re.MULTILINE,
)
_FIRST_ROWS, _SAMPLE_ROWS = 100, 2000


def find_layout(head: str) -> list[str]:
    """A role for each column: index, word, pos, chunks, clauses, starts, ends or other."""
    columns = list(zip(*_regular(_rows(head, _SAMPLE_ROWS)), strict=True))
    width = len(columns)
    is_numbered = width > 2 and columns[0][0][0] in "01" and _mostly(columns[0], r"\d+([-.]\d+)?")
    roles = ["index", "word"] if is_numbered and len(columns[0]) > 1 else ["word"]
    for values in columns[len(roles) :]:
        role = _role(values)
        roles.append("other" if role in roles else role)
    return roles


def looks_like_columns(head: str) -> bool:
    rows = _rows(head, _FIRST_ROWS)
    regular = _regular(rows)
    if len(regular) < max(2, 0.6 * len(rows)):
        return False
    roles = find_layout(head)
    return (
        bool({*roles} - {"index", "word", "other"})
        or (roles[0] == "index" and len(roles) == 10 and "_" in regular[0])
        or any(
            _mostly(values, r"O|_|[BI]-[A-Z]+") or _share(values, _UNIVERSAL_POS) > 0.8
            for values in list(zip(*regular, strict=True))[1:]
        )
    )


def _regular(rows: list[list[str]]) -> list[list[str]]:
    """The rows of the commonest width."""
    widths = Counter(map(len, rows))
    width = max(widths, key=widths.__getitem__, default=0)
    return [row for row in rows if len(row) == width]


def _rows(head: str, at_most: int) -> list[list[str]]:
    lines = head.split("\n", at_most)[:at_most]
    stripped = (line.strip(" \t\ufeff") for line in lines)
    return [
        re.split(r" *\t[ \t]*", line) if "\t" in line else list(filter(None, line.split(" ")))
        for line in stripped
        if line and not line.startswith(("#", "-DOCSTART-"))
    ]


def _role(values: Sequence[str]) -> str:
    for role, pattern in PATTERNS.items():
        if _mostly(values, pattern) and any(re.fullmatch(_TELLING[role], v) for v in set(values)):
            return role
    is_penn = _share(values, PENN_POS) >= 0.7 and any(value[0].isalpha() for value in values)
    return "pos" if is_penn else "other"


def _share(values: Sequence[str], allowed: set[str]) -> float:
    return sum(value in allowed for value in values) / len(values)


def _mostly(values: Sequence[str], pattern: str) -> bool:
    return _share(values, {value for value in set(values) if re.fullmatch(pattern, value)}) >= 0.7
