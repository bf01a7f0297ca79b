"""clausefunc on Spark. This is the only package that imports pyspark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausefunc.spark.functions import add_sentences, register_functions
    from clausefunc.spark.nightly.job import tag_corpus
    from clausefunc.spark.query.views import register_views
    from clausefunc.spark.store.erasing import forget
    from clausefunc.spark.transformer import ClauseTagger

__all__ = [
    "ClauseTagger",
    "add_sentences",
    "forget",
    "register_functions",
    "register_views",
    "tag_corpus",
]
_MODULES = {
    "ClauseTagger": "transformer",
    "add_sentences": "functions",
    "forget": "store.erasing",
    "register_functions": "functions",
    "register_views": "query.views",
    "tag_corpus": "nightly.job",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a worker loads only what its task needs."""
    if name not in _MODULES:
        raise AttributeError(f"module 'clausefunc.spark' has no attribute {name!r}")
    return getattr(import_module(f"clausefunc.spark.{_MODULES[name]}"), name)
