"""The input formats, and how a file's name and first bytes choose among them.

To add one, write a module with its reader, and enter it in FORMATS.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from clausefunc.reading.blocks import Block, Parsed, ReadOptions, Reject
from clausefunc.reading.columns import conll, layout
from clausefunc.reading.documents import html, markdown, pdf, web_archive, word
from clausefunc.reading.extraction import Extractor, scan_document
from clausefunc.reading.records import delimited, excel, json_lines, json_values, parquet
from clausefunc.reading.text import parsing, plain
from clausefunc.reading.trees import penn
from clausefunc.reading.unreadable import OLD_OFFICE_SIGNATURE

Parser = Callable[[Sequence[Block], ReadOptions], Parsed]


@dataclass(frozen=True)
class Format:
    scan: Callable[[Any, str, ReadOptions], Iterator[Block | Reject]]
    suffixes: tuple[str, ...] = ()
    recognise: Callable[[str], bool] = lambda head: False  # by the start of a file's text
    parsers: Mapping[str, Parser] = field(default_factory=dict)  # for each syntax that it brings
    reads_bytes: bool = False  # `scan` takes a stream of bytes, not of text
    signature: bytes | None = None  # a pattern for how a binary file starts
    main_part: str | None = None  # a pattern for the member that marks a zip as such a file
    content_comes_first: bool = False  # a file with its suffix is often something else

    @property
    def is_binary(self) -> bool:
        return bool(self.signature or self.main_part)


def _document(extract: Extractor, **signs: Any) -> Format:
    return Format(partial(scan_document, extract), reads_bytes=True, **signs)


# Content is tried in this order.
FORMATS = {
    "json": Format(json_values.scan, (".json",), json_values.recognise, content_comes_first=True),
    "jsonl": Format(
        json_lines.scan, (".jsonl", ".ndjson"), json_lines.recognise, content_comes_first=True
    ),
    "html": _document(
        html.paragraphs, suffixes=(".html", ".htm", ".xhtml"), recognise=html.recognise
    ),
    "mhtml": _document(
        web_archive.paragraphs, suffixes=(".mhtml", ".mht"), recognise=web_archive.recognise
    ),
    "markdown": _document(markdown.paragraphs, suffixes=(".md", ".markdown")),
    "docx": _document(word.paragraphs, suffixes=(".docx",), main_part=word.MAIN_PART),
    "pdf": _document(pdf.paragraphs, suffixes=(".pdf",), signature=pdf.SIGNATURE),
    "xlsx": Format(excel.scan, (".xlsx",), reads_bytes=True, main_part=excel.MAIN_PART),
    "parquet": Format(parquet.scan, (".parquet",), reads_bytes=True, signature=parquet.SIGNATURE),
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
        content_comes_first=True,
    ),
    "csv": Format(delimited.scan, (".csv",), delimited.recognise),
    "tsv": Format(delimited.scan, (".tsv", ".tab"), content_comes_first=True),
    "text": Format(plain.scan, parsers={"text": parsing.parse}),
}
_PARSERS = {name: parser for known in FORMATS.values() for name, parser in known.parsers.items()}


def by_signature(head: bytes, suffix: str) -> Format | None:
    if suffix == ".xls" and re.match(OLD_OFFICE_SIGNATURE, head):
        return FORMATS["xlsx"]
    return _first(lambda known: known.signature and re.match(known.signature, head, re.DOTALL))


def by_main_part(names: Sequence[str]) -> Format | None:
    return _first(
        lambda known: known.main_part and any(re.fullmatch(known.main_part, n) for n in names)
    )


def by_name_and_content(suffix: str, head: str) -> Format:
    """For a file without a signature. If it is named as a binary one, it is misnamed or damaged."""
    by_name = _first(lambda known: suffix in known.suffixes)
    if by_name and not by_name.content_comes_first and not by_name.is_binary:
        return by_name
    return _first(lambda known: known.recognise(head)) or by_name or FORMATS["text"]


def _first(matches: Callable[[Format], object]) -> Format | None:
    return next(filter(matches, FORMATS.values()), None)


def parse(blocks: Sequence[Block], options: ReadOptions) -> Parsed:
    """The sentences of blocks that share one syntax."""
    return _PARSERS[blocks[0].syntax.parser](blocks, options)
