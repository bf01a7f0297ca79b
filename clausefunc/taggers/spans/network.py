"""Tagging with the span network: whole trees, or clause brackets alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners, ranges
from clausefunc.errors import ClausefuncError
from clausefunc.features.brackets import (
    BracketExamples,
    chain_names,
    chain_offsets,
    clause_examples,
    tree_examples,
)
from clausefunc.features.words import Lexicon
from clausefunc.learners.chart import MAX_TOKENS
from clausefunc.learners.neural.runtime import Brackets, Decoding, SpanPredictor, Table
from clausefunc.learners.neural.settings import EnsembleSettings, SpanSettings
from clausefunc.models import Model, Parts
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.syntax.labels import CLAUSE_LABELS, bits_of
from clausefunc.syntax.links import enclosing
from clausefunc.syntax.selection import select
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.spans.long_sentences import piece_offsets, too_long

_TAUGHT = Decoding(temperature=1.0, threshold=0.5, slope=0.8)  # it has its teacher's doubts


class _SpanTagger:
    _decoding: Decoding

    def __init__(self, model: Model) -> None:
        classes = model.json("classes")
        self._lexicon = Lexicon(**model.json("lexicon"))
        members = [
            name.removesuffix("encoder.onnx")
            for name in model.files
            if name.endswith("encoder.onnx")
        ]
        members.sort()
        self._tables = [Table(**model.arrays(f"{member}table")) for member in members]
        self._token_labels: list[str] = classes["tokens"]
        self._chain_numbers = {chain: number for number, chain in enumerate(classes["chains"])}
        chains = [chain.split(" ") for chain in classes["chains"]]
        self._chain_offsets = offsets_of([len(chain) for chain in chains])
        self._chain_labels = Symbols.of([label for chain in chains for label in chain])
        self._bits = np.zeros((len(classes["tags"]), max(map(len, chains))), np.int64)
        for number, tags in enumerate(classes["tags"]):
            for depth, node in enumerate(tags.split(" ")[: self._bits.shape[1]]):
                self._bits[number, depth] = bits_of(node.split("-"))
        fits = np.full((len(chains), len(self._bits)), -np.inf, np.float32)
        for chain, tags in classes["pairs"]:
            fits[chain, tags] = 0
        is_clause = np.array([bool({*chain} & {*CLAUSE_LABELS}) for chain in chains])
        encoders = [model.files[f"{member}encoder.onnx"] for member in members]
        decoding = _TAUGHT if classes.get("taught") else self._decoding
        self._predictor = SpanPredictor(
            encoders, model.files["labeller.onnx"], fits, is_clause, decoding
        )

    def _inputs(self, batch: Batch) -> tuple[list[Floats], Ints, Ints]:
        rows = self._lexicon.rows(batch.words.names)
        return [table.sums(rows) for table in self._tables], batch.words.codes, piece_offsets(batch)


class ClauseFinder(_SpanTagger):
    _decoding = Decoding(temperature=2.5, threshold=0.45)

    def __call__(self, batch: Batch) -> Batch:
        found = self._predictor.predict(*self._inputs(batch))[1].likely()
        clauses = Spans.nest(found.start, found.end, found.confidence)
        return replace(batch, clauses=clauses, cut=too_long(batch))


class Parser(_SpanTagger):
    _decoding = Decoding(temperature=1.5, threshold=0.55, slope=0.54)

    def __call__(self, batch: Batch) -> Batch:
        """Adds trees with function tags, and POS tags where there are none."""
        token_class, found = self._predictor.predict(*self._inputs(batch))
        pos = batch.pos.replace(batch.pos.among([""]), Symbols(token_class, self._token_labels))
        return replace(
            batch,
            pos=pos,
            forest=self._forest(found.likely()),
            fuller_forest=self._forest(found),
            tree_source=None,
            cut=too_long(batch),
        )

    def _forest(self, found: Brackets) -> Forest:
        order = np.lexsort((-found.end, found.start))
        chain = found.chain[order]
        sizes = np.diff(self._chain_offsets)[chain]
        span, slot = np.repeat(order, sizes), ranges(self._chain_offsets[chain], sizes)
        start, end = found.start[span], found.end[span]
        tags = self._bits[found.tags[span], slot - self._chain_offsets[found.chain[span]]]
        labels, parent = self._chain_labels[slot], enclosing(start, end)
        return Forest(start, end, found.confidence[span], labels, parent, tags)

    def weigh_tags(self, batch: Batch, candidates: Ints) -> Floats:
        """For each node of given trees, the chance of each bit set; zeros where it cannot say."""
        forest = batch.trees
        offsets = chain_offsets(forest.start, forest.end)
        tops, span = offsets[:-1], owners(offsets)
        chain = chain_names(forest.label, offsets).encode(self._chain_numbers)
        spans = forest.start[tops], forest.end[tops], chain
        of_spans = self._predictor.weigh_tags(*self._inputs(batch), *spans)
        chances = np.zeros((len(forest), len(candidates)), np.float32)
        for depth, bits in enumerate(self._bits.T):
            nodes = np.flatnonzero(np.arange(len(forest)) - tops[span] == depth)
            tags, candidate = np.nonzero(bits[:, None] == candidates)
            # Summed in a fixed order, which a matrix product would not promise.
            by_tags, by_candidate = of_spans[span[nodes]].T, np.zeros((len(candidates), len(nodes)))
            for source, target in zip(tags, candidate, strict=True):
                by_candidate[target] += by_tags[source]
            chances[nodes] = by_candidate.T
        return chances


def _fit(training: Training, examples_of: Callable[[Batch], BracketExamples]) -> Parts:
    from clausefunc.taggers.spans.training import train_spans  # needs PyTorch

    usable = _fits_chart(training.corpus)
    examples = examples_of(select(training.corpus, usable))
    text = training.text and select(training.text, _fits_chart(training.text))
    if training.text and not text:
        raise ClausefuncError(f"--text holds no sentence of at most {MAX_TOKENS} tokens")
    supplementary = training.supplementary[usable]
    return train_spans(examples, replace(training, supplementary=supplementary, text=text))


def _fits_chart(batch: Batch) -> Mask:
    return (np.diff(batch.offsets) > 0) & ~too_long(batch)


def _fit_member(member: str, training: Training) -> Parts:
    """Later members add only what scores spans."""
    settings = replace(training.settings, seed=training.settings.seed + int(member) - 1)
    parts = _fit(
        replace(training, settings=settings), lambda b: clause_examples(b, clause_spans(b))
    )
    if member == "1":
        return parts
    return {f"{member}.{name}": parts[name] for name in ("table.npz", "encoder.onnx")}


PARSER = Learner(
    "parser",
    "network",
    SpanSettings(),
    lambda _, training: _fit(training, tree_examples),
    Parser,
    needs_torch=True,
    can_continue=True,
    learns_from_text=True,
)
CLAUSES = Learner(
    "clauses",
    "network",
    EnsembleSettings(epochs=32, batch_size=600, dropout=0.3),
    _fit_member,
    ClauseFinder,
    groups=lambda settings: [str(member + 1) for member in range(settings.members)],
    needs_torch=True,
    can_continue=True,
    learns_from_text=True,
)
