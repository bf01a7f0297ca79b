"""What a span network is to learn, as numbers, and the files of its head. Needs PyTorch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners
from clausefunc.features.brackets import BracketExamples
from clausefunc.features.careless import careless_spelling, without_some_stops
from clausefunc.learners.journal import Journal
from clausefunc.learners.neural import export, fitting, span_training
from clausefunc.learners.neural.settings import BracketingSettings
from clausefunc.learners.neural.span_network import SpanNetwork
from clausefunc.learners.neural.span_training import SpanData
from clausefunc.models import Parts
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.selection import select
from clausefunc.taggers.learner import Training
from clausefunc.taggers.spans.segments import too_long
from clausefunc.taggers.vocabulary import classes_in, same_in_supplement

ExamplesOf = Callable[[Batch], BracketExamples]
_WORTH_LABELLING = 0.3  # the least certainty of a teacher's bracket whose label is learned


def learnable(batch: Batch, settings: BracketingSettings) -> tuple[Batch, Mask]:
    """The sentences that the chart can hold, some without their stop, and which those are."""
    kept = (np.diff(batch.offsets) > 0) & ~too_long(batch)
    return without_some_stops(select(batch, kept), settings.careless_share), kept


@dataclass(frozen=True)
class Curriculum:
    settings: BracketingSettings
    classes: Mapping[str, Any]  # the names of the tokens, chains and tags, and their pairs
    words: Symbols
    data: SpanData

    @classmethod
    def of_treebank(
        cls, training: Training, examples_of: ExamplesOf, earlier: Mapping[str, Any]
    ) -> "Curriculum":
        """The `earlier` classes, of a model that training goes on from, keep their numbers."""
        batch, kept = learnable(training.corpus, training.settings)
        examples, supplementary = examples_of(batch), training.supplementary[kept]
        labels = {"tokens": examples.token_labels, "chains": examples.chain, "tags": examples.tags}
        classes: dict[str, Any] = {
            name: classes_in(labels[name], earlier.get(name, [])) for name in labels
        }
        share = fitting.shares(supplementary, training.settings)
        data = _as_numbers(examples, examples.words.codes, share, supplementary, classes)
        pairs = {*zip(data.chain.tolist(), data.tags.tolist(), strict=True)}
        pairs |= {(chain, tags) for chain, tags in earlier.get("pairs", [])}
        classes["pairs"] = sorted(pair for pair in pairs if min(pair) >= 0)
        return cls(training.settings, classes, examples.words, data)

    def with_lessons(self, lessons: list[BracketExamples], ratio: float) -> "Curriculum":
        """An epoch draws `ratio` tokens of the lessons for each token of the treebank."""
        words = Symbols.concat([self.words, *(lesson.words for lesson in lessons)]).distinct()
        sizes = [len(self.words), *(len(lesson.words) for lesson in lessons)]
        own_codes, *codes = np.split(words.codes, offsets_of(sizes)[1:-1])
        share = ratio * sizes[0] / sum(sizes[1:])
        parts = [replace(self.data, words=own_codes)]
        for lesson, its_codes in zip(lessons, codes, strict=True):
            count = len(lesson.lengths)
            shares, supplementary = np.full(count, share), np.zeros(count, np.bool_)
            parts.append(_as_numbers(lesson, its_codes, shares, supplementary, self.classes))
        return replace(self, words=words, data=SpanData.concat(parts))

    @property
    def spellings(self) -> list[str]:
        """The names of the word codes, and after them each in its careless spelling."""
        return [*self.words.names, *map(careless_spelling, self.words.names)]

    def train(self, network: SpanNetwork, journal: Journal) -> Parts:
        """Returns the files of all that follows the embedding, but for the classes."""
        settings, count = self.settings, len(self.words.names)
        same_tags = same_in_supplement(self.classes["tags"], settings)
        careless_codes = count + np.arange(count)
        span_training.train(network, self.data, same_tags, careless_codes, settings, journal)
        vectors = torch.zeros(5, 2, settings.embedding_size)
        ends = torch.zeros(3, 4 * settings.hidden_size)
        return {
            "encoder.onnx": export.to_onnx(network.encoder, {"vectors": vectors}, free_axes=2),
            "labeller.onnx": export.to_onnx(network.labeller, {"ends": ends}, free_axes=1),
        }


def _as_numbers(
    examples: BracketExamples,
    words: Ints,
    share: Floats,
    supplementary: Mask,
    classes: Mapping[str, Any],
) -> SpanData:
    def numbers(labels: Symbols, name: str, where: Mask) -> Ints:
        index = {label: number for number, label in enumerate(classes[name])}
        return np.where(where, labels.encode(index), -1)

    offsets = offsets_of(examples.lengths)
    owner = owners(offsets)[examples.start]
    is_labelled = examples.certainty > _WORTH_LABELLING
    return SpanData(
        examples.lengths,
        words,
        share=share,
        supplementary=supplementary,
        span_counts=np.bincount(owner, minlength=len(examples.lengths)),
        token_class=numbers(examples.token_labels, "tokens", ~examples.token_labels.among([""])),
        start=examples.start - offsets[owner],
        end=examples.end - offsets[owner],
        certainty=examples.certainty.astype(np.float32),
        chain=numbers(examples.chain, "chains", is_labelled),
        tags=numbers(examples.tags, "tags", is_labelled),
    )
