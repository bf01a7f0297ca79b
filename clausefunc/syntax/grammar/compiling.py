"""How rules become machine code. A rule may call others, and is a plain function to Python."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from numba.core import event
from numba.extending import register_jitable

from clausefunc.kernels import kernel

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
_unknown_to_numba: list[Callable[..., Any]] = []


def rule(function: _Rule) -> _Rule:
    """A function that is compiled as part of whichever kernel calls it."""
    _unknown_to_numba.append(function)
    return function


class _Registration(event.Listener):  # type: ignore[misc]
    """Telling Numba of all rules takes time, which a run from its cache need not spend."""

    def on_start(self, compilation: event.Event) -> None:
        while _unknown_to_numba:
            register_jitable(_unknown_to_numba.pop())

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Registration())


def kernel_of(first_rule: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's cache notices a change to a kernel's own file or closure, but not to what it calls.

    So this one closes over a checksum of the grammar's files.
    """
    checksum = _checksum()

    def run(*arguments: Any) -> Any:
        _ = checksum
        return first_rule(*arguments)

    run.__qualname__ = first_rule.__name__  # the name of its file in the cache
    return kernel(run)


@cache
def _checksum() -> int:
    return crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
