"""Training in this process, without a JVM."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from logging import getLogger
from typing import Any

from clausefunc.errors import ClausefuncError
from clausefunc.learners.checkpoints import Checkpoints
from clausefunc.reading.blocks import ReadOptions, Reject
from clausefunc.reading.files import read
from clausefunc.reading.limits import MAX_REJECTED_SHARE
from clausefunc.reading.paths import File
from clausefunc.storage import Names, Storage, as_list
from clausefunc.syntax.selection import concat
from clausefunc.taggers import training
from clausefunc.taggers.fitting import MAIN, UNLABELLED, for_learning, in_turn
from clausefunc.taggers.learner import Learner
from clausefunc.taggers.training import Data, Request

Location = str | os.PathLike[str]
_log = getLogger(__name__)


def train(
    layer: str,
    paths: Names,
    *,
    out: Location,
    learner: str | None = None,
    settings: Mapping[str, Any] | None = None,
    supplement: Names = (),
    text: Names = (),
    start_from: Location | None = None,
    overwrite: bool = False,
    encoding: str = "utf-8",
    sentence_per_line: bool = False,
    max_rejects: float = MAX_REJECTED_SHARE,
) -> str:
    """As the command `train`, with one group after another. Returns the model's id."""
    request = Request(
        layer=layer,
        paths=as_list(paths),
        out=os.fspath(out),
        learner=learner,
        settings=settings or {},
        supplement=as_list(supplement),
        start_from=None if start_from is None else os.fspath(start_from),
        text=as_list(text),
        options=ReadOptions(
            encoding=encoding, sentence_per_line=sentence_per_line or layer == "sentences"
        ),
        overwrite=overwrite,
        max_rejects=max_rejects,
    )

    def read_here(files: Mapping[str, Sequence[File]], learner: Learner, _: Checkpoints) -> Data:
        return _read(files, learner, request)

    return training.train(request, Storage(), read_here).id


def _read(files: Mapping[str, Sequence[File]], learner: Learner, request: Request) -> Data:
    splits, digest, rejects = {}, hashlib.sha256(), 0
    for split in files:
        digest.update(split.encode())
        batches = []
        for item in read(files[split], request.options, Storage()):
            if isinstance(item, Reject):
                _log.warning("%s", item)
                rejects += 1
            elif len(item.batch.words):
                digest.update("".join(block.text for block in item.blocks).encode())
                batches.append(item.batch)
        if split != UNLABELLED:
            batches = [for_learning(batch, learner.layer, learner.needs) for batch in batches]
        if batches:
            splits[split] = concat(batches)
    if MAIN not in splits:
        raise ClausefuncError("the input holds no sentence")
    if rejects > request.max_rejects * (rejects + sum(map(len, splits.values()))):
        raise ClausefuncError(f"{rejects:,} rejects are more than max_rejects allows")
    return Data(digest.hexdigest(), in_turn(splits))
