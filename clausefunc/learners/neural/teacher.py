"""A large, slow span network on a pretrained encoder. It labels text for the small one to learn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from clausefunc.arrays import Ints, Mask, offsets_of, owners, ranges
from clausefunc.errors import ClausefuncError
from clausefunc.features.words import Lexicon
from clausefunc.learners import chart
from clausefunc.learners.journal import Journal
from clausefunc.learners.neural import fitting, span_training
from clausefunc.learners.neural.embedding import Embedding
from clausefunc.learners.neural.settings import SpanSettings
from clausefunc.learners.neural.span_network import Sentences, SpanNetwork
from clausefunc.learners.neural.span_training import SpanData
from clausefunc.syntax.spelling import plain

_MAX_PIECES = 510  # BERT's 512 positions, less the two marks around a sentence
_TEMPERATURE = 1.5  # a trained network is too sure of itself
_WORTH_TEACHING, _WORTH_LABELLING = 0.03, 0.3  # the least certainty of a span


class Teacher(SpanNetwork):
    def __init__(
        self, words: Sequence[str], settings: SpanSettings, classes: Mapping[str, list[str]]
    ) -> None:
        self._settings = settings = replace(
            settings,
            embedding_size=384,
            hidden_size=384,
            layers=1,
            epochs=settings.teacher_epochs,
            learning_rate=0.001,
            dropout=0.2,
        )
        fitting.begin(settings)
        spelling = Lexicon([], [])  # an uncased encoder does not see capitals
        no_pieces = np.zeros((0, 1), np.float32)
        embedding = Embedding(
            no_pieces, len(spelling), settings.embedding_size, settings.word_dropout
        )
        super().__init__(embedding, spelling.rows(words), settings, classes)
        try:
            self._tokeniser = AutoTokenizer.from_pretrained(settings.teacher)
            self.fine_tuned = AutoModel.from_pretrained(settings.teacher, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise ClausefuncError(
                f"cannot load the teacher {settings.teacher}: {error}\n"
                "Name a folder with --set teacher=DIR"
            ) from error
        self.projection = nn.Linear(2 * self.fine_tuned.config.hidden_size, settings.embedding_size)
        split = self._tokeniser([" " + plain(word) for word in words], add_special_tokens=False)
        pieces = [ids or [self._tokeniser.unk_token_id] for ids in split["input_ids"]]
        self._pieces = np.fromiter(chain.from_iterable(pieces), np.int64)
        self._piece_offsets = offsets_of([len(ids) for ids in pieces])

    def embed(self, sentences: Sentences) -> Tensor:
        """Adds the encoder's states at each word's first and last piece."""
        row, first = owners(sentences.offsets), self._piece_offsets[sentences.words]
        sizes = self._piece_offsets[sentences.words + 1] - first
        sizes = np.minimum(sizes, _MAX_PIECES // sentences.lengths[row])
        before = offsets_of(sizes)
        column = 1 + before[:-1] - before[sentences.offsets[row]]
        last_column = 1 + np.diff(before[sentences.offsets])

        ids = np.zeros((len(last_column), last_column.max() + 1), np.int64)
        ids[np.repeat(row, sizes), ranges(column, sizes)] = self._pieces[ranges(first, sizes)]
        ids[:, 0] = self._tokeniser.cls_token_id
        ids[np.arange(len(ids)), last_column] = self._tokeniser.sep_token_id
        filled = np.arange(ids.shape[1]) <= last_column[:, None]
        with torch.autocast("cuda", torch.bfloat16, enabled=self._settings.device == "cuda"):
            states = self.fine_tuned(torch.as_tensor(ids), torch.as_tensor(filled))[0]
        ends = np.stack([column, column + sizes - 1], 1) + (row * ids.shape[1])[:, None]
        at_ends = states.flatten(0, 1).index_select(0, torch.as_tensor(ends.ravel()))
        return super().embed(sentences) + self.projection(at_ends.view(len(row), -1).float())

    def learn(self, treebank: SpanData, alike: Mask, journal: Journal) -> None:
        span_training.train(self, treebank, alike, self._settings, journal)

    def teach(self, text: Sentences, share: float) -> SpanData:
        """The text with all spans that may be there, since the doubts are worth learning too."""
        batches = text.batches(np.arange(len(text.lengths)), 4 * self._settings.batch_size)
        with fitting.on_device(self, self._settings), torch.no_grad():
            return SpanData.concat([self._lesson(text.take(batch), share) for batch in batches])

    def _lesson(self, text: Sentences, share: float) -> SpanData:
        token_logits, scores, gaps = self(text)
        chances = chart.marginals(scores.numpy(force=True) / _TEMPERATURE, text.lengths)
        owner, start, end = np.nonzero(chances > _WORTH_TEACHING)
        certainty = chances[owner, start, end].astype(np.float32)
        chains, tags = (
            np.where(certainty > _WORTH_LABELLING, _best(logits), -1)
            for logits in self.label(gaps, owner, start, end)
        )
        count = len(text.lengths)
        return SpanData(
            text.lengths,
            text.words,
            share=np.full(count, share),
            supplementary=np.zeros(count, np.bool_),
            span_counts=np.bincount(owner, minlength=count),
            token_class=_best(token_logits),
            start=start,
            end=end,
            certainty=certainty,
            chain=chains,
            tags=tags,
        )


def _best(logits: Tensor) -> Ints:
    return logits.argmax(-1).numpy(force=True)
