"""Keeping the start of the commands without Spark short."""

import atexit
import gc
import sys
from importlib.abc import MetaPathFinder


class _Absent(MetaPathFinder):
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in ("pandas", "scipy"):
            raise ModuleNotFoundError(f"{name} is skipped in this process", name=name)


def skip_slow_imports() -> None:
    """Arrow imports pandas, and Numba SciPy, just to see if they exist. That is slow."""
    if "pandas" not in sys.modules:
        sys.meta_path.insert(0, _Absent())
        # Imports make many lasting objects and tagging makes few, so collecting finds nothing.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
