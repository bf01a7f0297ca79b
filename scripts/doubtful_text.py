"""The sentences that the default parser has most to learn from, since a teacher is slow."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from clausefunc.arrays import Floats
from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.reading.files import read
from clausefunc.reading.paths import find_files
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.pipeline import Pipeline

_SHORTEST, _LONGEST = 3, 50  # tokens
_LEAST_SHARE_OF_WORDS = 0.7  # the rest are tables, code and references
_READ_FOR_EACH_CHOSEN = 3


def doubtful_sentences(file: Path, tokens: int, pipeline: Pipeline) -> Iterator[str]:
    """About that many tokens: of batches spread over the file, the most doubtful third."""
    items = read(find_files([str(file)], Storage()), ReadOptions(), Storage())
    batches = [item.batch for item in items if isinstance(item, Parsed)]
    wanted = _READ_FOR_EACH_CHOSEN * tokens / sum(len(batch.words) for batch in batches)
    count = min(round(wanted * len(batches)) + 1, len(batches))
    for number in np.linspace(0, len(batches) - 1, count).astype(int):
        batch = pipeline.tag(batches[number])
        lengths = np.diff(batch.offsets)
        by_doubt = np.argsort(-_doubt(batch), kind="stable")
        chosen = np.sort(by_doubt[lengths[by_doubt].cumsum() <= tokens / count])
        texts = batch.text.between(batch.offsets[chosen], batch.offsets[chosen + 1])
        yield from (" ".join(text.split()) for text in texts.to_pylist())


def _doubt(batch: Batch) -> Floats:
    """Each sentence's expected errors for each token; 0 if it is no prose."""
    forest, lengths = batch.fuller_forest or batch.trees, np.diff(batch.offsets)
    errors = np.minimum(forest.confidence, 1 - forest.confidence)
    in_sentence = np.bincount(batch.sentence_of[forest.start], errors, len(batch))
    words = np.bincount(batch.sentence_of, batch.words.lookup(str.isalpha), len(batch))
    is_prose = (lengths >= _SHORTEST) & (lengths <= _LONGEST)
    is_prose &= words >= _LEAST_SHARE_OF_WORDS * lengths
    return np.where(is_prose, in_sentence / np.maximum(lengths, 1), 0)
