"""The input formats, and how a file's name and first lines choose among them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from clausefunc.reading.blocks import Block, Parsed, ReadOptions, Reject
from clausefunc.reading.columns import conll, layout
from clausefunc.reading.records import delimited, json_lines, parquet
from clausefunc.reading.text import plain
from clausefunc.reading.trees import penn

Parser = Callable[[Sequence[Block], ReadOptions], Parsed]


@dataclass(frozen=True)
class Format:
    scan: Callable[[Any, str, ReadOptions], Iterator[Block | Reject]]
    suffixes: tuple[str, ...] = ()
    recognise: Callable[[str], bool] = lambda head: False
    parsers: Mapping[str, Parser] = field(default_factory=dict)  # for each syntax that it brings


# Content is tried in this order.
FORMATS = {
    "jsonl": Format(json_lines.scan, (".jsonl", ".ndjson", ".json"), json_lines.recognise),
    "trees": Format(
        penn.scan,
        (".mrg", ".tree", ".trees", ".ptb", ".prd"),
        penn.recognise,
        {"trees": penn.parse},
    ),
    "conll": Format(
        conll.scan,
        (".conll", ".conllu"),
        layout.looks_like_columns,
        {"columns": conll.parse},
    ),
    "csv": Format(delimited.scan, (".csv",), delimited.recognise),
    "tsv": Format(delimited.scan, (".tsv", ".tab")),
    "parquet": Format(parquet.scan),
    "text": Format(plain.scan, parsers={"text": plain.parse}),
}
_PARSERS = {name: parser for known in FORMATS.values() for name, parser in known.parsers.items()}
# A file with such a name is often something else: CoNLL columns are tab-separated too.
_LOOSE = ("tsv", "conll")


def choose_format(suffix: str, head: str) -> str:
    by_name = next((name for name, known in FORMATS.items() if suffix in known.suffixes), None)
    if by_name and by_name not in _LOOSE:
        return by_name
    by_content = next((name for name, known in FORMATS.items() if known.recognise(head)), None)
    return by_content or by_name or "text"


def parse(blocks: Sequence[Block], options: ReadOptions) -> Parsed:
    """The sentences of blocks that share one syntax."""
    return _PARSERS[blocks[0].syntax.parser](blocks, options)
