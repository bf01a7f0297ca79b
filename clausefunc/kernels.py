"""Loops that Numba compiles, for what NumPy and Arrow cannot express."""

import os
from collections.abc import Callable
from functools import cache, cached_property
from logging import getLogger
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

from clausefunc.machine import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"].__module__.startswith("clausefunc."):
            _say_compiling()

    def on_end(self, compilation: event.Event) -> None:
        pass


@cache
def _say_compiling() -> None:
    getLogger(__name__).info("compiling for this machine; later runs start at once")


event.register("numba:compile", _CompilationNotice())


def kernel(function: _Function) -> _Function:
    """Compile a function on first use and cache it on disk. It runs without the GIL."""
    return _compiled(function)


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose floating-point sums may be reordered, so that its loops become SIMD."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "nnan"})


def _compiled(function: _Function, **options: Any) -> _Function:
    dispatcher = numba.njit(nogil=True, **options)(function)
    dispatcher._cache = _QuickCache(function)  # where `cache=True` would put Numba's own
    return cast(_Function, dispatcher)


class _QuickCache(NullCache):  # type: ignore[misc]
    """Numba's cache on disk, without two costs that are a quarter of a short run.

    Numba opens the cache of every kernel on import, although most are only called by others. And
    before it loads one, it imports all that it would need to compile it.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # the allocator, which compiled code is linked against
        with self._on_disk._guard_against_spurious_io_errors():
            return self._on_disk._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._on_disk.save_overload(signature, compiled)

    @cached_property
    def _on_disk(self) -> FunctionCache:
        """Numba caches beside the source. In a read-only installation, it gets our cache."""
        source, chosen = Path(self._function.__code__.co_filename), numba.config.CACHE_DIR
        beside = source.with_name("__pycache__")
        if not os.access(beside if beside.exists() else source.parent, os.W_OK):
            numba.config.CACHE_DIR = chosen or str(cache_folder() / "kernels")
        try:
            return FunctionCache(self._function)
        finally:
            numba.config.CACHE_DIR = chosen  # the program's own functions are not our affair
