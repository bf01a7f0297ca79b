"""Plain text, labelled by an accurate model for a small network to learn from. Needs PyTorch."""

import io
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any

import numpy as np

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.features.brackets import BracketExamples, tree_examples
from clausefunc.learners.chart import MAX_TOKENS
from clausefunc.learners.neural.settings import AdapterSettings
from clausefunc.models import MANIFEST, NAMED, Model, find_model
from clausefunc.storage import Storage, normalise
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.selection import select
from clausefunc.taggers.learner import Training
from clausefunc.taggers.spans import accurate
from clausefunc.taggers.spans.accurate_training import train_accurate
from clausefunc.taggers.spans.curriculum import ExamplesOf, learnable
from clausefunc.taggers.spans.tagging import SpanTagger

_LESSON_TOKENS = 50_000  # each lesson is saved, so an interruption loses about a minute
_SHARED_SETTINGS = ("supplement_lacks", "careless_share", "device", "threads", "seed")


def lessons(text: Batch, training: Training, examples_of: ExamplesOf) -> list[BracketExamples]:
    text, _ = learnable(text, training.settings)
    if not len(text):
        raise ClausefuncError(f"--text holds no sentence of at most {MAX_TOKENS} tokens")
    teacher = cache(partial(_teacher, training, examples_of))  # needless if all lessons are saved
    lesson_of = text.offsets[:-1] // _LESSON_TOKENS
    count, taught = lesson_of[-1] + 1, []
    for number in range(count):
        journal = training.journal.part(f"lesson{number}")
        if (saved := journal.load()) is None:
            sentences = select(text, lesson_of == number)
            saved = _to_bytes(teacher().teach(replace(sentences, words=sentences.words.in_use())))
            journal.save(saved, f"the teacher has labelled {number + 1} of {count} parts")
        taught.append(_from_bytes(saved))
    return taught


def _teacher(training: Training, examples_of: ExamplesOf) -> SpanTagger:
    """The accurate model that `teacher` names or, if it names a base, a new one on that."""
    name, storage = training.settings.teacher, Storage()
    if name in NAMED or storage.exists(f"{normalise(name)}/{MANIFEST}"):
        model = find_model(name, storage)
        if model.learner != accurate.LEARNER.name or examples_of is not tree_examples:
            raise UsageError("only an accurate parser can teach as it is, and only a parser")
        return SpanTagger(model, accurate.embed_in_context(model), accurate.DECODING)
    shared = {key: getattr(training.settings, key) for key in _SHARED_SETTINGS}
    settings = AdapterSettings(base=name, epochs=training.settings.teacher_epochs, **shared)
    its_own = replace(training, settings=settings, journal=training.journal.part("teacher"))
    parts = train_accurate(its_own, examples_of)
    model = Model.of("teacher", accurate.LEARNER.name, asdict(settings), parts)
    embed = accurate.embed_in_context(model)
    accurate.merged_file(model).unlink()  # no later run has this model
    return SpanTagger(model, embed, accurate.DECODING)


def _to_bytes(lesson: BracketExamples) -> bytes:
    arrays: dict[str, Any] = {}
    buffer = io.BytesIO()
    for name, column in vars(lesson).items():
        if isinstance(column, Symbols):
            arrays[f"{name}.names"] = np.frombuffer("\0".join(column.names).encode(), np.uint8)
        arrays[name] = column.codes if isinstance(column, Symbols) else column
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def _from_bytes(saved: bytes) -> BracketExamples:
    columns = dict(np.load(io.BytesIO(saved)))
    for name in [key.removesuffix(".names") for key in columns if key.endswith(".names")]:
        names = columns.pop(f"{name}.names").tobytes().decode().split("\0")
        columns[name] = Symbols(columns[name], names)
    return BracketExamples(**columns)
