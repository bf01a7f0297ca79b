"""The small span networks, which look their words up in a table: parser and clause finder."""

from dataclasses import replace

from clausefunc.features.brackets import clause_examples, tree_examples
from clausefunc.learners.neural.settings import EnsembleSettings, SpanSettings
from clausefunc.learners.neural.span_prediction import Decoding
from clausefunc.models import Model, Parts
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.spans.tagging import ClauseFinder, Parser, embed_by_table

_PARSER = Decoding(temperature=1.5, threshold=0.55, slope=0.54)
_CLAUSE_FINDER = Decoding(temperature=2.5, threshold=0.45)
_TAUGHT = Decoding(temperature=1.0, threshold=0.5, slope=0.8)  # it has its teacher's doubts


def _decoding(model: Model, untaught: Decoding) -> Decoding:
    return _TAUGHT if model.json("classes").get("taught") else untaught


def _fit_parser(group: str, training: Training) -> Parts:
    from clausefunc.taggers.spans.small_training import train_small  # needs PyTorch

    return train_small(training, tree_examples)


def _fit_member(member: str, training: Training) -> Parts:
    """Later members add only what scores spans."""
    from clausefunc.taggers.spans.small_training import train_small  # needs PyTorch

    settings = replace(training.settings, seed=training.settings.seed + int(member) - 1)
    parts = train_small(replace(training, settings=settings), clause_examples)
    if member == "1":
        return parts
    return {f"{member}.{name}": parts[name] for name in ("table.npz", "encoder.onnx")}


PARSER = Learner(
    "parser",
    "network",
    SpanSettings(),
    _fit_parser,
    lambda model: Parser(model, embed_by_table(model), _decoding(model, _PARSER)),
    needs_torch=True,
    can_continue=True,
    learns_from_text=True,
)
CLAUSES = Learner(
    "clauses",
    "network",
    EnsembleSettings(epochs=32, batch_size=600, dropout=0.3, careless_share=0),
    _fit_member,
    lambda model: ClauseFinder(model, embed_by_table(model), _decoding(model, _CLAUSE_FINDER)),
    groups=lambda settings: [str(member + 1) for member in range(settings.members)],
    needs_torch=True,
    can_continue=True,
    learns_from_text=True,
)
