"""From the paragraphs of an HTML, Markdown, Word or PDF file to the blocks of one document."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from clausefunc.errors import InputError
from clausefunc.reading import confined
from clausefunc.reading.blocks import EXTRACTED_TEXT, UNDECODABLE, Block, ReadOptions, text_encoding
from clausefunc.reading.documents.pdf_layout import LINE_END_HYPHEN
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.streams import read_whole
from clausefunc.reading.text import broken_words, plain

Extractor = Callable[[bytes, str], Iterator[str]]  # given a file's bytes and --encoding


def scan_document(
    extract: Extractor, stream: BinaryIO, source: str, options: ReadOptions
) -> Iterator[Block]:
    try:
        text = _joined(confined.run(extract, read_whole(stream), text_encoding(options)))
    except UnicodeDecodeError as error:
        raise InputError(UNDECODABLE, error.object.count(b"\n", 0, error.start) + 1) from None
    if LINE_END_HYPHEN in text:
        text = broken_words.mend(text.replace(LINE_END_HYPHEN, "-\n"), options)
    yield from plain.split_block(Block(source, EXTRACTED_TEXT, text), options)


def _joined(paragraphs: Iterator[str]) -> str:
    filled, size = [], 0
    for paragraph in paragraphs:
        size += len(paragraph)
        if size > MAX_RECORD_CHARS:
            raise InputError(f"this document's text is past {MAX_RECORD_CHARS:,} characters")
        if stripped := paragraph.strip():
            filled.append(stripped)
    text = re.sub("  +", " ", "\n\n".join(filled).replace("\t", " "))
    return text.replace(" \n", "\n").replace("\n ", "\n")
