"""Sentence ends and tokens beside the libraries, on the development sets, and their cost.

The peers run in the Python that SPACY_PYTHON names, or in this one. --quick leaves them out.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.alignment import documents
from benchmarks.harness import PEERS, Bench, command, header, row
from clausefunc.reading import formats
from clausefunc.reading.blocks import BLOCK_CHARS, TEXT, Block, ReadOptions
from clausefunc.reading.text.runs import Runs
from clausefunc.reading.text.splitter import splitter_of

_PEERS = {
    "spaCy's parser": "spacy_parser",
    "spaCy's rules": "spacy_rules",
    "Bling Fire": "bling_fire",
    "sentencex": "sentencex",
    "nupunkt": "nupunkt",
}


class Split(NamedTuple):
    starts: Sequence[int]  # of the sentences
    tokens: Sequence[Sequence[int]] = ()


Corpus = list[tuple[str, Split]]


def run(bench: Bench) -> None:
    corpora: dict[str, Corpus] = {}
    for name in ("gum", "ewt"):
        corpora[name] = list(_conllu(bench.data / f"ud/{name}-dev.conllu"))
        corpora[f"{name}, lower case"] = [(text.lower(), gold) for text, gold in corpora[name]]
    treebanks = {name: list(_treebank(bench.data / name)) for name in ("masc", "craft")}
    corpora |= treebanks
    texts = [text for corpus in corpora.values() for text, _ in corpus]
    header("F", *corpora, *(f"{name}, tokens" for name in treebanks))
    for splitter in ["clausefunc", *(() if bench.quick else _PEERS)]:
        splits = map(_ours, texts) if splitter == "clausefunc" else _theirs(splitter, texts)
        found = {name: [next(splits) for _ in corpus] for name, corpus in corpora.items()}
        sentences = (_f(_sentences, corpora[name], found[name]) for name in corpora)
        row(splitter, *sentences, *(_f(_tokens, corpora[name], found[name]) for name in treebanks))
    _cost(bench)


def _conllu(path: Path) -> Iterator[tuple[str, Split]]:
    """A blank line between paragraphs, and a space between sentences."""
    for document in path.read_text("utf-8").split("# newdoc")[1:]:
        parts = []
        for paragraph in re.split(r"(?m)^# newpar\b(?!_).*", document):
            if sentences := re.findall(r"(?m)^# text = (.*)", paragraph):
                parts += [*(sentence + " " for sentence in sentences[:-1]), sentences[-1] + "\n\n"]
        yield "".join(parts), Split([*accumulate(map(len, parts), initial=0)])


def _treebank(folder: Path) -> Iterator[tuple[str, Split]]:
    for document in documents(folder, "dev"):
        offsets = document.gold.offsets
        sentences = filter(None, map(document.span, offsets[:-1], offsets[1:]))
        tokens = np.column_stack([document.starts, document.ends])[document.starts >= 0]
        yield document.text, Split([start for start, _ in sentences], tokens.tolist())


def _ours(text: str) -> Split:
    batch = formats.parse([Block("", TEXT, text)], ReadOptions()).batch
    tokens = np.column_stack([batch.text.char_starts, batch.text.char_ends])
    return Split(tokens[batch.offsets[:-1], 0].tolist(), tokens.tolist())


def _theirs(name: str, texts: list[str]) -> Iterator[Split]:
    python = os.environ.get("SPACY_PYTHON", sys.executable)
    arguments = [python, PEERS / "split_sentences.py", _PEERS[name]]
    output = subprocess.check_output(arguments, input=json.dumps(texts), text=True)
    return (Split(*split) for split in json.loads(output))


def _sentences(text: str, split: Split) -> Iterable[tuple[int, ...]]:
    """Both ends must be right, counting letters and digits only."""
    before = [*accumulate(map(str.isalnum, text), initial=0)]
    return pairwise(sorted({0, before[-1], *(before[start] for start in split.starts)}))


def _tokens(text: str, split: Split) -> Iterable[tuple[int, ...]]:
    return map(tuple, split.tokens)


def _f(items, corpus: Corpus, splits: list[Split]) -> str:
    right = both = 0
    for (text, gold), split in zip(corpus, splits, strict=True):
        wanted, found = set(items(text, gold)), set(items(text, split))
        right, both = right + len(wanted & found), both + len(wanted) + len(found)
    return f"{200 * right / both:.1f}" if right else ""


def _seconds_of_children() -> float:
    return os.times().children_user + os.times().children_system


def _cost(bench: Bench) -> None:
    header("CPU seconds", "to JSON Lines", "reading", "of it, splitting", "its share, %")
    command("tag", bench.text(100))  # compiles
    written = bench.text(330_000)
    lower = bench.file("lower.txt", lambda: written.read_text("utf-8").lower())
    for name, file in (("as written", written), ("lower case", lower)):
        text = file.read_text("utf-8")
        parts = [text[at : at + BLOCK_CHARS] + "\n\n" for at in range(0, len(text), BLOCK_CHARS)]
        start = time.process_time()
        for part in parts:
            formats.parse([Block("", TEXT, part)], ReadOptions())
        middle = time.process_time()
        for part in parts:
            splitter_of(None).sentence_starts(Runs.of(part))
        splitting = time.process_time() - middle
        before = _seconds_of_children()
        command("tag", file, "--to", "jsonl", cores=1)
        whole = _seconds_of_children() - before
        row(name, whole, middle - start, splitting, 100 * splitting / whole)
