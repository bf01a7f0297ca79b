"""Sentence splitting and tokenising beside the libraries, on the development sets."""

import time
from collections.abc import Callable, Iterable

import blingfire
import nupunkt
import sentencex
import spacy

from benchmarks.alignment import Aligned, documents
from benchmarks.harness import Bench, header, row
from clausefunc.reading import formats
from clausefunc.reading.blocks import Block, ReadOptions

Spans = Iterable[tuple[int, int]]
Splitter = Callable[[str], tuple[Iterable[int], Spans | None]]  # sentence starts, and tokens


def _ours(text: str) -> tuple[Iterable[int], Spans]:
    batch = formats.parse([Block("", "text", text)], ReadOptions()).batch
    starts = batch.text.char_starts
    return starts[batch.offsets[:-1]], zip(starts, batch.text.char_ends, strict=True)


def _blingfire(text: str) -> tuple[Iterable[int], Spans]:
    sentences = blingfire.text_to_sentences_and_offsets(text)[1]
    return (start for start, _ in sentences), blingfire.text_to_words_with_offsets(text)[1]


def run(bench: Bench) -> None:
    english = spacy.blank("en")
    english.add_pipe("sentencizer")

    def by_spacy(text: str) -> tuple[Iterable[int], Spans]:
        document = english(text)
        tokens = ((t.idx, t.idx + len(t)) for t in document if not t.is_space)
        return (sentence.start_char for sentence in document.sents), tokens

    splitters: dict[str, Splitter] = {
        "clausefunc": _ours,
        "spaCy's rules": by_spacy,
        "Bling Fire": _blingfire,
        "sentencex": lambda text: (
            [s["start_index"] for s in sentencex.get_sentence_boundaries("en", text)],
            None,
        ),
        "nupunkt": lambda text: ([start for start, _ in nupunkt.sent_spans(text)], None),
    }
    corpora = [list(documents(bench.data / name, "dev")) for name in ("masc", "craft")]
    tokens = sum(len(document.gold.words) for corpus in corpora for document in corpus)
    header("F", "MASC sentences", "MASC tokens", "CRAFT sentences", "CRAFT tokens", "tokens/s")
    for name, split in splitters.items():
        split("Warm up.")
        start = time.perf_counter()
        results = [[split(document.text) for document in corpus] for corpus in corpora]
        rate = tokens / (time.perf_counter() - start)
        row(name, *(f for pair in zip(corpora, results, strict=True) for f in _scores(*pair)), rate)


def _scores(corpus: list[Aligned], results: list[tuple[Iterable[int], Spans | None]]) -> list[str]:
    wanted, found = [set(), set()], [set(), set()]
    for document, (starts, tokens) in zip(corpus, results, strict=True):
        name, text, offsets = document.name, document.text, document.gold.offsets
        sentences = filter(None, map(document.span, offsets[:-1], offsets[1:]))
        wanted[0] |= {(name, start) for start, _ in sentences}
        wanted[1] |= {
            (name, s, e) for s, e in zip(document.starts, document.ends, strict=True) if s >= 0
        }
        found[0] |= {
            (name, len(text) - len(text[at:].lstrip())) for at in starts if text[at:].strip()
        }
        found[1] |= {(name, *span) for span in tokens or ()}
    return [
        f"{200 * len(w & f) / (len(w) + len(f)):.1f}" if f else ""
        for w, f in zip(wanted, found, strict=True)
    ]
