"""What the terminal and the HTML page show of a sentence, each in its own way."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

import pyarrow as pa

Row = Mapping[str, Any]
COLUMNS = ("tokens", "token_starts", "token_ends", "tree", "clauses", "predicates", "constituents")
ROLES = ("subject", "object", "recipient", "complement", "agent")


class Mark(NamedTuple):
    step: Literal["text", "open", "close"]
    text: str  # or the kind of clause, which is empty for a tagged phrase
    tags: tuple[str, ...] = ()


class _Bracket(NamedTuple):
    start: int
    end: int
    kind: str  # empty for a tagged phrase
    tags: tuple[str, ...]


class Summary(NamedTuple):
    """Of a predicate."""

    verb: str  # "must not call off"
    roles: dict[str, str]
    notes: list[str]  # what a reader must know before taking it as a fact


def each_row(batches: Iterable[pa.RecordBatch]) -> Iterator[Row]:
    """A few at a time, since a row in Python takes many times its size in Arrow."""
    for batch in batches:
        for start in range(0, len(batch), 256):
            yield from batch.slice(start, 256).to_pylist()


def marks(row: Row) -> Iterator[Mark]:
    """The tokens, in the brackets of clauses and of other phrases that have function tags."""
    waiting = sorted(_brackets(row), key=lambda b: (b.start, -b.end, not b.kind))[::-1]
    opened: list[_Bracket] = []
    for index, token in enumerate(row["tokens"]):
        if index and row["token_starts"][index] > row["token_ends"][index - 1]:
            yield Mark("text", " ")
        while waiting and waiting[-1].start == index:
            opened.append(waiting.pop())
            yield Mark("open", opened[-1].kind, opened[-1].tags)
        yield Mark("text", token)
        while opened and opened[-1].end <= index + 1:
            closed = opened.pop()
            yield Mark("close", closed.kind, closed.tags)


def _brackets(row: Row) -> Iterator[_Bracket]:
    on_clauses = set()
    for clause in row["clauses"]:
        tags = tuple(clause["function_tags"] or ())
        on_clauses |= {(clause["token_end"], tag) for tag in tags}
        yield _Bracket(clause["token_start"], clause["token_end"], clause["kind"] or "clause", tags)
    if not all(clause["kind"] for clause in row["clauses"]):
        return  # bare brackets may cross the phrases
    for node in row["constituents"]:
        end = node["token_end"]
        tags = tuple(tag for tag in node["tags"].split("-") if tag and (end, tag) not in on_clauses)
        if tags:
            yield _Bracket(node["token_start"], end, "", tags)


def summarise(predicate: Row) -> Summary:
    negation = "not" if predicate["negated"] else None
    verb = [predicate["modal"], negation, predicate["lemma"], predicate["particle"]]
    notes = [
        predicate["voice"] == "passive" and "passive",
        predicate["mood"] != "declarative" and predicate["mood"],
        predicate["relation"],
        not predicate["asserted"] and "not asserted",
        predicate["speaker"] and f"speaker: {predicate['speaker']}",
    ]
    roles = {role: predicate[role] for role in ROLES if predicate[role]}
    return Summary(" ".join(filter(None, verb)), roles, [note for note in notes if note])
