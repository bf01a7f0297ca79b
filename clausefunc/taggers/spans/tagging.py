"""Tagging with a span network: whole trees, or clause brackets alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clausefunc.arrays import Floats, Ints, offsets_of, owners, ranges
from clausefunc.features.brackets import BracketExamples, chain_names, chain_offsets
from clausefunc.features.words import Lexicon
from clausefunc.learners.neural.runtime import Table
from clausefunc.learners.neural.span_prediction import (
    Brackets,
    Decoding,
    SpanInput,
    SpanPredictor,
)
from clausefunc.models import Model
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.labels import CLAUSE_LABELS, bits_of
from clausefunc.syntax.links import enclosing
from clausefunc.taggers.spans.segments import segment_offsets, too_long

Embed = Callable[[Batch], SpanInput]


def members_of(model: Model) -> list[str]:
    """The prefixes of the files of an ensemble's networks: "", "2.", "3." """
    encoders = (name for name in model.files if name.endswith("encoder.onnx"))
    return sorted(name.removesuffix("encoder.onnx") for name in encoders)


def embed_by_table(model: Model) -> Embed:
    lexicon = Lexicon.from_json(model.json("lexicon"))
    tables = [Table(**model.arrays(f"{member}table")) for member in members_of(model)]

    def embed(batch: Batch) -> SpanInput:
        rows = lexicon.rows(batch.words.names)
        vectors = [table.sums(rows) for table in tables]
        return SpanInput(vectors, batch.words.codes, segment_offsets(batch))

    return embed


class SpanTagger:
    def __init__(self, model: Model, embed: Embed, decoding: Decoding) -> None:
        self._classes = classes = model.json("classes")
        self._embed = embed
        tag_bias = np.full((len(classes["chains"]), len(classes["tags"])), -np.inf, np.float32)
        for chain, tags in classes["pairs"]:
            tag_bias[chain, tags] = 0
        is_clause = [bool({*chain.split(" ")} & {*CLAUSE_LABELS}) for chain in classes["chains"]]
        encoders = [model.files[f"{member}encoder.onnx"] for member in members_of(model)]
        self._predictor = SpanPredictor(
            encoders, model.files["labeller.onnx"], tag_bias, np.array(is_clause), decoding
        )

    def teach(self, text: Batch) -> BracketExamples:
        """The text with all brackets that may be there, since the doubts are worth learning too."""
        token_class, found = self._predictor.list_candidates(self._embed(text))
        order = np.lexsort((-found.end, found.start))
        return BracketExamples(
            np.diff(text.offsets),
            text.words,
            Symbols(token_class, self._classes["tokens"]),
            found.start[order],
            found.end[order],
            found.confidence[order],
            Symbols(found.chain[order], self._classes["chains"]),
            Symbols(found.tags[order], self._classes["tags"]),
        )


class ClauseFinder(SpanTagger):
    def __call__(self, batch: Batch) -> Batch:
        found = self._predictor.predict(self._embed(batch))[1].likely()
        clauses = Spans.nest(found.start, found.end, found.confidence)
        return replace(batch, clauses=clauses, cut=too_long(batch))


class Parser(SpanTagger):
    def __init__(self, model: Model, embed: Embed, decoding: Decoding) -> None:
        super().__init__(model, embed, decoding)
        self.tag_weight = decoding.tag_weight
        names, tag_sets = self._classes["chains"], self._classes["tags"]
        self._chain_numbers = {chain: number for number, chain in enumerate(names)}
        chains = [chain.split(" ") for chain in names]
        self._chain_offsets = offsets_of([len(chain) for chain in chains])
        self._chain_labels = Symbols.of([label for chain in chains for label in chain])
        # For each set of tags, the bits of the node at each depth of its chain.
        self._bits = np.zeros((len(tag_sets), max(map(len, chains))), np.int64)
        for number, tags in enumerate(tag_sets):
            for depth, node in enumerate(tags.split(" ")[: self._bits.shape[1]]):
                self._bits[number, depth] = bits_of(node.split("-"))

    def __call__(self, batch: Batch) -> Batch:
        """Adds trees with function tags, and POS tags where there are none."""
        token_class, found = self._predictor.predict(self._embed(batch))
        predicted_pos = Symbols(token_class, self._classes["tokens"])
        return replace(
            batch,
            pos=batch.pos.replace(batch.pos.among([""]), predicted_pos),
            forest=self._forest(found.likely()),
            fuller_forest=self._forest(found),
            tree_source=None,
            cut=too_long(batch),
        )

    def _forest(self, found: Brackets) -> Forest:
        """A node for each label of each bracket's chain."""
        preorder = np.lexsort((-found.end, found.start))
        chain = found.chain[preorder]
        sizes = np.diff(self._chain_offsets)[chain]
        bracket, depth = preorder.repeat(sizes), ranges(np.zeros_like(sizes), sizes)
        start, end = found.start[bracket], found.end[bracket]
        labels = self._chain_labels[self._chain_offsets[found.chain[bracket]] + depth]
        tags = self._bits[found.tags[bracket], depth]
        return Forest(start, end, found.confidence[bracket], labels, enclosing(start, end), tags)

    def weigh_tags(self, batch: Batch, candidates: Ints) -> Floats:
        """For each node of given trees, the chance of each bit set; zeros where it cannot say."""
        forest = batch.trees
        offsets = chain_offsets(forest.start, forest.end)
        tops, span = offsets[:-1], owners(offsets)
        chain = chain_names(forest.label, offsets).encode(self._chain_numbers)
        spans = forest.start[tops], forest.end[tops], chain
        of_spans = self._predictor.weigh_tags(self._embed(batch), *spans)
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
