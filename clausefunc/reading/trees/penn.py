"""Penn trees, as treebanks and parsers write them.

( (S (NP-SBJ (PRP We)) (VP (VBD left)) (. .)) )
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TextIO

import numpy as np

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of, owners, utf8
from clausefunc.arrow import substrings
from clausefunc.reading.blocks import (
    TREES,
    TREES_IN_REPORT,
    Block,
    Joined,
    Parsed,
    ReadOptions,
    cut,
    read_stretches,
    with_newlines,
)
from clausefunc.reading.limits import MAX_DEPTH
from clausefunc.reading.trees import scanner
from clausefunc.reading.trees.characters import OPEN
from clausefunc.reading.trees.scanner import Column, Damage
from clausefunc.reading.trees.traces import Brackets, resolve_traces
from clausefunc.reading.trees.units import WRAPPERS, find_units
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, TreeSource
from clausefunc.syntax.labels import EMPTY_ELEMENT, PHRASES, split_label
from clausefunc.syntax.links import enclosing

_REASONS = {
    Damage.UNCLOSED: "this tree lacks a closing bracket",
    Damage.EXTRA_CLOSE: "text follows the end of a tree; is there a closing bracket too many?",
    Damage.LOOSE_WORD: "a word stands beside other words or phrases; write each as (TAG word)",
    Damage.EMPTY_NODE: "a bracket holds no word",
    Damage.TOO_DEEP: f"this tree is nested more than {MAX_DEPTH:,} deep",
    Damage.NO_TREE: "this line is not part of a tree",
    Damage.FAILED_PARSE: "the parser gave no tree for this sentence",
}
# Banners, comments, markup, Stanford's note before its marker, and an id or score before a tab.
_NOTE = re.compile(r"[*#%;<]|//|Sentence skipped|[^()]*\t$")
_FAILURE = re.compile(r"SENTENCE_SKIPPED|(null|None)\s*$")
_CORENLP = re.compile(r"^Sentence #\d+ \(\d+ tokens", re.MULTILINE)
_OPENING = re.compile(
    r"^(?:\S+\t)?\s*(?:\(\s*(?:[A-Z][^\s()]*\s*)?){2}(?:\(|(?<=\s)[^\s()]+\s*\))|\A\s*\(\(\)\)",
    re.MULTILINE,
)
_PLACEHOLDERS = ("_", "UNK", "XX", "X", "XXX", "POS", "TAG", "--", "?", *PHRASES)


def recognise(head: str) -> bool:
    """Whether a text begins with a tree, perhaps after a header or a parser's report."""
    if "(ROOT" in head and _CORENLP.search(head):
        return True
    lines = [line.strip() for line in head.split("\n", 60)[:60]]
    lines = [line for line in lines if line and not _NOTE.match(line)]
    # Prose may open with something like "(A (B) ...", but it does not go on that way.
    bracketed = sum(line.rpartition("\t")[2][0] in "()" for line in lines)
    return 2 * bracketed > len(lines) and bool(_OPENING.search(head))


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block]:
    stretches = read_stretches(stream)
    head = next(stretches, "")
    is_report = bool(_CORENLP.search(head))
    parts = cut(chain([head], stretches), partial(_last_tree, is_report=is_report))
    for piece, (text, line) in enumerate(parts):
        yield Block(source, TREES_IN_REPORT if is_report else TREES, text, line, piece=piece)


def _last_tree(text: str, is_report: bool) -> int:
    """Where the line of the last tree begins, or the tree itself if it shares its line."""
    data = utf8(text.replace("\r", "\n"))
    # The very last unit may look as it does only because its label is cut short.
    starts = find_units(data, is_report)[:-1, 0]
    trees = starts[data[starts] == OPEN]
    before = data[: trees[-1] if len(trees) else 0].tobytes().decode()
    return len(before.rstrip(" \t")) if before.rstrip(" \t").endswith("\n") else len(before)


def parse(blocks: Sequence[Block], options: ReadOptions) -> Parsed:
    joined = Joined(blocks, with_newlines)
    is_report = blocks[0].syntax == TREES_IN_REPORT
    units = np.concatenate(
        [
            find_units(joined.data[start:end], is_report) + start
            for start, end in zip(joined.offsets[:-1], joined.offsets[1:], strict=True)
        ]
    )
    line = np.empty(len(joined.data), np.uint8)
    table = np.empty((np.count_nonzero(joined.data == OPEN), len(Column)), np.int64)
    results = np.empty((len(units), 4), np.int64)
    scanner.parse(joined.data, units, line, table, results)
    damage, damage_at, byte_totals, bracket_totals = results.T

    is_note = np.zeros(len(units), np.bool_)
    for unit in np.flatnonzero(damage):
        text = joined.data[slice(*units[unit])].tobytes().decode()
        if _FAILURE.match(text):
            damage[unit] = Damage.FAILED_PARSE
        elif is_report and not text.startswith("(ROOT"):
            is_note[unit] = True
        else:
            is_note[unit] = bool(_NOTE.match(text))
    rejects = [
        joined.reject(damage_at[unit], _REASONS[damage[unit]])
        for unit in np.flatnonzero((damage != Damage.NONE) & ~is_note)
    ]
    has_place = ~is_note & (damage != Damage.NO_TREE)
    kept = (damage == Damage.NONE) | (damage == Damage.FAILED_PARSE)
    bracket_offsets = np.append(0, bracket_totals[kept])
    batch = _batch(
        line,
        np.append(0, byte_totals[kept]),
        table[: bracket_offsets[-1]],
        bracket_offsets,
        options,
    )
    block = joined.block_at(units[has_place, 0])
    return Parsed.of(blocks, batch, block, np.flatnonzero(kept[has_place]), rejects)


def _batch(
    line: Bytes, byte_offsets: Ints, table: Ints, bracket_offsets: Ints, options: ReadOptions
) -> Batch:
    label_starts, label_ends, word_starts, word_ends, parent, after = table.T
    labels = Symbols.of(substrings(line, label_starts, label_ends))
    bases = labels.rename(lambda label: split_label(label)[0])
    is_leaf = word_ends > 0
    is_token = is_leaf if options.keep_traces else is_leaf & ~labels.among([EMPTY_ELEMENT])
    tokens_before = offsets_of(is_token)
    start, end = tokens_before[:-1], tokens_before[after]
    is_node = ~is_leaf & (start < end) & ~labels.among(["", *WRAPPERS])

    offsets = tokens_before[bracket_offsets]
    words = Symbols.of(substrings(line, word_starts[is_token], word_ends[is_token]))
    forest = Forest(
        start[is_node],
        end[is_node],
        np.full(np.count_nonzero(is_node), np.nan),
        bases[is_node],
        enclosing(start[is_node], end[is_node]),
        labels[is_node].lookup(lambda label: split_label(label)[1]),
    )
    node = np.where(is_node, is_node.cumsum() - 1, -1)
    brackets = Brackets(labels, parent, owners(bracket_offsets), start == end, node)
    empty = np.flatnonzero(is_leaf & ~is_token)
    empty_words = Symbols.of(substrings(line, word_starts[empty], word_ends[empty]))
    source = TreeSource(
        line[: byte_offsets[-1]],
        byte_offsets,
        label_starts[is_node],
        label_ends[is_node],
        labels[is_node],
        resolve_traces(brackets, empty, empty_words, len(offsets) - 1),
    )
    pos = without_placeholders(bases[is_token], offsets)
    return replace(Batch.of_tokens(words, offsets), pos=pos, forest=forest, tree_source=source)


def without_placeholders(pos: Symbols, offsets: Ints) -> Symbols:
    """POS tags with placeholders made missing. XX and POS are real tags beside other real tags."""
    real_before = offsets_of(~pos.among(_PLACEHOLDERS))
    none_real: Mask = (real_before[offsets[1:]] == real_before[offsets[:-1]])[owners(offsets)]
    return pos.replace(none_real | pos.among(["_", "UNK"]), Symbols.missing(len(pos)))
