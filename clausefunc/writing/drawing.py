"""A row as a stream of marks, which the terminal and the HTML page each draw in their own way."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

Row = Mapping[str, Any]


class Mark(NamedTuple):
    step: Literal["text", "open", "close"]
    text: str  # or the kind of clause, which is empty for a tagged phrase
    tags: tuple[str, ...] = ()


def marks(row: Row) -> Iterator[Mark]:
    """Clauses, and the phrases with function tags that are not clauses themselves."""
    spans = [
        (
            c["token_start"],
            -c["token_end"],
            1,
            c["kind"] or "clause",
            (*(c["function_tags"] or ()),),
        )
        for c in row["clauses"]
    ]
    if all(clause["kind"] for clause in row["clauses"]):  # bare brackets may cross the phrases
        shown = {(-end, tag) for _, end, _, _, tags in spans for tag in tags}
        for node in row["constituents"]:
            end = node["token_end"]
            tags = (*(tag for tag in node["tags"].split("-") if tag and (end, tag) not in shown),)
            spans += [(node["token_start"], -end, 2, "", tags)] if tags else []
    spans.sort(reverse=True)
    opened: list[tuple[int, Mark]] = []
    for index, token in enumerate(row["tokens"]):
        if index and row["token_starts"][index] > row["token_ends"][index - 1]:
            yield Mark("text", " ")
        while spans and spans[-1][0] == index:
            _, end, _, kind, tags = spans.pop()
            opened.append((-end, Mark("close", kind, tags)))
            yield Mark("open", kind, tags)
        yield Mark("text", token)
        while opened and opened[-1][0] == index + 1:
            yield opened.pop()[1]
