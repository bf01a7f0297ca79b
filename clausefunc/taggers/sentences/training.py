"""Teaching a splitter from passages whose sentences are known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from clausefunc.arrays import Floats, Ints, offsets_of
from clausefunc.errors import UsageError
from clausefunc.models import Parts
from clausefunc.reading.text.gap_features import FEATURES, VALUES, WINDOW, describe_gaps
from clausefunc.reading.text.run_features import describe_runs, word_hashes
from clausefunc.reading.text.runs import Runs
from clausefunc.reading.text.splitter import UNKNOWN_WORD, Splitter, Weights, splitter_of
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.sentences.corpus import as_written
from clausefunc.taggers.sentences.descent import Examples, descend
from clausefunc.taggers.sentences.variants import Passage, Sentence, vary

_PASSAGE_SENTENCES = 8


@dataclass(frozen=True)
class SplitterSettings:
    """The defaults suit going on from a trained splitter."""

    epochs: int = 8  # each sees the sentences laid out and spelled in another way
    learning_rate: float = 0.002
    word_dropout: float = 0.04
    seed: int = 1

    def __post_init__(self) -> None:
        if self.epochs < 1 or not 0 < self.learning_rate <= 0.05 or not 0 <= self.word_dropout < 1:
            raise UsageError(
                "epochs must be 1 or more, learning_rate above 0 and at most 0.05, and "
                "word_dropout at least 0 and below 1"
            )


def untrained(words: Sequence[str], vectors: Floats, hidden_size: int, seed: int) -> Splitter:
    """A splitter whose words start from the given vectors."""
    hashes, first = np.unique(word_hashes(words), return_index=True)
    size, dice = vectors.shape[1], np.random.default_rng(seed)
    weights = (
        np.concatenate([np.zeros((UNKNOWN_WORD + 1, size)), vectors[first]]),
        dice.normal(0, (len(WINDOW) * size) ** -0.5, (hidden_size, len(WINDOW) * size)),
        dice.normal(0, 0.02, (FEATURES * VALUES, hidden_size)),
        dice.choice([-0.25, 0.25], hidden_size),
    )
    return Splitter(hashes, Weights(*(array.astype(np.float32) for array in weights)))


def learn(
    start: Splitter, draw: Callable[[Random], Iterable[Passage]], settings: SplitterSettings
) -> Splitter:
    """`draw` gives the passages of one epoch."""
    splitter = Splitter(start.words, Weights(*(array.copy() for array in start.weights)))
    squared_gradients = np.ones(len(splitter.weights.vectors), np.float32)
    dice, rates = Random(settings.seed), np.linspace(settings.learning_rate, 0, settings.epochs + 1)
    for epoch in range(settings.epochs):
        examples = _examples(splitter, [vary(passage, dice) for passage in draw(dice)])
        descend(
            splitter.weights,
            squared_gradients,
            examples,
            (rates[epoch], rates[epoch + 1]),
            settings.word_dropout,
            dice.getrandbits(32),
        )
    return splitter


def _examples(splitter: Splitter, passages: list[Passage]) -> Examples:
    sentences = [
        text + (gap if number < len(passage) else "\n\n")
        for passage in passages
        for number, (text, gap) in enumerate(passage, 1)
    ]
    runs = Runs.of("".join(sentences))
    distinct, codes = describe_runs(runs)
    gaps = describe_gaps(runs, distinct, codes)
    is_end = np.isin(runs.starts[gaps.run], offsets_of([len(sentence) for sentence in sentences]))
    return Examples(splitter.rows(distinct), gaps.window, gaps.features, is_end)


def _with_words(splitter: Splitter, hashes: Ints) -> Splitter:
    """A new word starts with the vector of the unknown ones."""
    words = np.union1d(splitter.words, hashes)
    rows = np.append(np.arange(UNKNOWN_WORD + 1), splitter.word_rows(words))
    return Splitter(words, splitter.weights._replace(vectors=splitter.weights.vectors[rows]))


def _fit(_: str, training: Training) -> Parts:
    sentences = [Sentence(text) for text in as_written(training.corpus)]

    def draw(dice: Random) -> Iterable[Passage]:
        starts = range(-dice.randrange(_PASSAGE_SENTENCES), len(sentences), _PASSAGE_SENTENCES)
        return (sentences[max(start, 0) : start + _PASSAGE_SENTENCES] for start in starts)

    distinct, codes = describe_runs(Runs.of(" ".join(text for text, _ in sentences) + "\n\n"))
    hashes, counts = np.unique(distinct.word[codes], return_counts=True)
    start = _with_words(splitter_of(training.start_from), hashes[counts > 1])
    return learn(start, draw, training.settings).parts()


LEARNER = Learner(
    "sentences",
    "window",
    SplitterSettings(),
    _fit,
    lambda model: lambda batch: batch,  # its work is done by the time that there is a batch
    can_continue=True,
)
