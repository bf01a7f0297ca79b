"""The accurate parser: a span network over a pretrained encoder, of which it stores an adapter."""

import os
import tempfile
from logging import getLogger
from pathlib import Path

import numpy as np

from clausefunc.features.brackets import tree_examples
from clausefunc.learners.neural.settings import AdapterSettings
from clausefunc.learners.neural.span_prediction import Decoding, SpanInput
from clausefunc.learners.pretrained.base import Base
from clausefunc.learners.pretrained.merging import merge
from clausefunc.machine import cache_folder
from clausefunc.models import Model, Parts
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.spans.segments import segment_offsets
from clausefunc.taggers.spans.tagging import Embed, Parser

DECODING = Decoding(temperature=1.2, threshold=0.5, slope=0.7, tag_weight=1.25)
_log = getLogger(__name__)


def merged_file(model: Model) -> Path:
    """The base with this model's adapter in it, made once. Only this step may use the network."""
    file = cache_folder() / f"{model.id}.npz"
    if not file.exists():
        stored = model.json("base")
        _log.info("merging %s with %s; later runs start at once", model.id, stored["pin"]["name"])
        base = Base.pinned(stored["pin"])
        merged = merge(base.weights(stored["layers"]), model.arrays("adapter"))
        tokeniser = np.frombuffer(base.tokeniser.encode(), np.uint8)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            np.savez(
                draft := Path(folder, file.name), tokeniser=tokeniser, allow_pickle=False, **merged
            )
            os.replace(draft, file)
    return file


def embed_in_context(model: Model) -> Embed:
    from clausefunc.learners.pretrained.runtime import ContextualVectors  # imports `tokenizers`

    with np.load(model.shipped_file() if model.shipped_file else merged_file(model)) as merged:
        weights = {name: merged[name] for name in model.json("base")["weights"]}
        tokeniser, size = merged["tokeniser"].tobytes().decode(), len(merged["projection.bias"])
    vectors_of = ContextualVectors(model.files["words.onnx"], weights, tokeniser, size)

    def embed(batch: Batch) -> SpanInput:
        offsets = segment_offsets(batch)
        vectors = vectors_of(batch.words.names, batch.words.codes, offsets)
        return SpanInput([vectors], np.arange(len(batch.words)), offsets)

    return embed


def _fit(group: str, training: Training) -> Parts:
    from clausefunc.taggers.spans.accurate_training import train_accurate  # needs PyTorch

    return train_accurate(training, tree_examples)


LEARNER = Learner(
    "parser",
    "accurate",
    AdapterSettings(),
    _fit,
    lambda model: Parser(model, embed_in_context(model), DECODING),
    needs_torch=True,
    weighs_given_tags=True,
    cached_file=merged_file,
)
