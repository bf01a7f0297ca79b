"""Clauses and function tags for English. For Spark, see `clausefunc.spark`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from clausefunc.errors import ClausefuncError, InputError

if TYPE_CHECKING:
    from clausefunc.api.results import Clause, Document, Predicate, Sentence
    from clausefunc.api.tagger import Tagger, load
    from clausefunc.api.training import train

# ONNX Runtime reports to its maker unless this is set before its first import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "Clause",
    "ClausefuncError",
    "Document",
    "InputError",
    "Predicate",
    "Sentence",
    "Tagger",
    "load",
    "train",
]
_MODULES = {"Tagger": "tagger", "load": "tagger", "train": "training"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `clausefunc --help` need not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'clausefunc' has no attribute {name!r}")
    return getattr(import_module(f"clausefunc.api.{_MODULES.get(name, 'results')}"), name)
