"""Keeping the start of the commands without Spark short."""

import atexit
import gc
import sys
from importlib import import_module

_ONLY_LOOKED_FOR = ("pandas", "scipy", "yaml")


class _Hiding:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in _ONLY_LOOKED_FOR:
            raise ModuleNotFoundError(f"{name} is hidden for a moment", name=name)


def skip_slow_imports() -> None:
    """Arrow imports pandas, and Numba SciPy and YAML, just to see if they exist. That is slow.

    So they are hidden while those two look. Whoever needs them later still finds them.
    """
    if any(name in sys.modules for name in _ONLY_LOOKED_FOR):
        return  # this process is not ours alone
    # Imports make many lasting objects and tagging makes few, so collecting finds nothing.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    sys.meta_path.insert(0, hiding := _Hiding())
    try:
        import_module("numba")
        import_module("pyarrow").array([])  # it looks once, for its first array
    finally:
        sys.meta_path.remove(hiding)
