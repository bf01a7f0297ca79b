"""Loops that Numba compiles, for what NumPy and Arrow cannot express."""

from collections.abc import Callable
from functools import cache
from logging import getLogger
from typing import Any, TypeVar, cast

import numba
from numba.core import event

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
    return cast(_Function, numba.njit(cache=True, nogil=True)(function))


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose floating-point sums may be reordered, so that its loops become SIMD."""
    compiler = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz", "nnan"})
    return cast(_Function, compiler(function))
