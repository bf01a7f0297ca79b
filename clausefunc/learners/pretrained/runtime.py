"""Running a merged encoder, with ONNX Runtime alone."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from clausefunc.arrays import Floats, Ints, offsets_of, ranges
from clausefunc.learners.neural.runtime import open_session
from clausefunc.learners.pretrained.merging import Weights
from clausefunc.learners.pretrained.subwords import Subwords

_SUBWORDS_PER_CALL = 160  # their states then stay in the processor's cache


class ContextualVectors:
    def __init__(self, graph: bytes, weights: Weights, tokeniser: str, size: int) -> None:
        self._session = open_session(graph, weights)
        self._tokeniser, self._size = Tokenizer.from_str(tokeniser), size

    def __call__(self, names: Sequence[str], words: Ints, offsets: Ints) -> Floats:
        """A vector for each token, and after them one of zeros, for index -1.

        Only sentences with equally many subwords share a call, as padding would change the sums.
        """
        subwords, lengths = Subwords(self._tokeniser, names), np.diff(offsets)
        widths = np.diff(offsets_of(subwords.sizes(words, lengths))[offsets])
        vectors = np.zeros((len(words) + 1, self._size), np.float32)
        for width in np.unique(widths[widths > 0]).tolist():
            sentences, at_once = np.flatnonzero(widths == width), _SUBWORDS_PER_CALL // width + 1
            for first in range(0, len(sentences), at_once):
                some = sentences[first : first + at_once]
                tokens = ranges(offsets[some], lengths[some])
                inputs = subwords.of(words[tokens], lengths[some])
                vectors[tokens] = self._session.run(None, inputs._asdict())[0]
        return vectors
