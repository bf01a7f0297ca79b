"""clausefunc on Spark. This is the only package that imports pyspark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausefunc.spark.functions import add_sentences, register_functions
    from clausefunc.spark.query.views import register_views
    from clausefunc.spark.transformer import ClauseTagger

__all__ = ["ClauseTagger", "add_sentences", "register_functions", "register_views"]
_MODULES = {"ClauseTagger": "transformer", "register_views": "query.views"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a worker loads only what its task needs."""
    if name not in __all__:
        raise AttributeError(f"module 'clausefunc.spark' has no attribute {name!r}")
    return getattr(import_module(f"clausefunc.spark.{_MODULES.get(name, 'functions')}"), name)
