"""The model folder: JSON, arrays and ONNX graphs. Loading one never runs code.

Data files carry their checksum in their name and `model.json` is written last, so saving is atomic
on any file system, even over an earlier model.
"""

import hashlib
import io
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clausefunc.errors import ClausefuncError
from clausefunc.storage import Storage, normalise

BUNDLED = Path(__file__).parent / "bundled"
NAMED = ("accurate",)  # bundled models that are used only when asked for by name
FORMAT = 1
MANIFEST = "model.json"
_DATA_FILE = re.compile(r"[0-9a-f]{16}-[\w.+-]+")

# By the name's ending: bytes for .onnx, a mapping of arrays for .npz, plain values for .json.
Parts = dict[str, Any]


@dataclass(frozen=True)
class Model:
    layer: str  # parser, clauses or functions
    learner: str
    settings: Mapping[str, Any]
    files: Mapping[str, bytes]
    # On an executor: where the driver's copy of the learner's `cached_file` has arrived.
    shipped_file: Callable[[], str] | None = field(default=None, compare=False)

    @classmethod
    def of(cls, layer: str, learner: str, settings: Mapping[str, Any], parts: Parts) -> "Model":
        files = {name: _to_bytes(name, parts[name]) for name in sorted(parts)}
        return cls(layer, learner, json.loads(json.dumps(settings)), files)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "layer": self.layer,
            "learner": self.learner,
            "settings": self.settings,
            "files": {name: _checksum(data) for name, data in self.files.items()},
        }

    @cached_property
    def id(self) -> str:
        checksum = _checksum(json.dumps(self.manifest, sort_keys=True).encode())
        return f"{self.layer}-{self.learner}-{checksum[:10]}"

    def json(self, name: str) -> Any:
        return json.loads(self.files[f"{name}.json"])

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return dict(np.load(io.BytesIO(self.files[f"{name}.npz"]), allow_pickle=False))

    def save(self, folder: str, storage: Storage) -> None:
        stored = {f"{checksum}-{name}": name for name, checksum in self.manifest["files"].items()}
        for file, name in stored.items():
            storage.write(f"{folder}/{file}", self.files[name])
        storage.write(f"{folder}/{MANIFEST}", (json.dumps(self.manifest, indent=1) + "\n").encode())
        for child in storage.children(folder):
            if _DATA_FILE.fullmatch(child.base_name) and child.base_name not in stored:
                storage.delete(f"{folder}/{child.base_name}")

    @classmethod
    def load(cls, folder: str, storage: Storage) -> "Model":
        text = storage.read(f"{folder}/{MANIFEST}")
        if text is None:
            raise ClausefuncError(f"{folder} is not a model: it has no {MANIFEST}")
        damaged = f"the model in {folder} is damaged"
        try:
            manifest = json.loads(text)
            if manifest["format"] > FORMAT:
                raise ClausefuncError(
                    f"the model in {folder} has format {manifest['format']}, and this release "
                    f"reads up to {FORMAT}; upgrade clausefunc"
                )
            files = {}
            for name, checksum in manifest["files"].items():
                file = f"{checksum}-{name}"
                data = storage.read(f"{folder}/{file}") if _DATA_FILE.fullmatch(file) else None
                if data is None or _checksum(data) != checksum:
                    raise ClausefuncError(f"{damaged}: {file} is missing or changed")
                files[name] = data
            return cls(manifest["layer"], manifest["learner"], manifest["settings"], files)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ClausefuncError(f"{damaged}: cannot read {MANIFEST} ({error!r})") from error


@cache
def bundled(name: str) -> Model:
    """A layer's default model, or one of `NAMED`."""
    return Model.load(str(BUNDLED / name), Storage())


def find_model(name: str, storage: Storage) -> Model:
    """The model in a folder or, if there is no such folder, the bundled one of that name."""
    folder = normalise(name)
    if name in NAMED and not storage.exists(f"{folder}/{MANIFEST}"):
        return bundled(name)
    return Model.load(folder, storage)


def _to_bytes(name: str, value: Any) -> bytes:
    if name.endswith(".json"):
        return json.dumps(value, separators=(",", ":")).encode()
    if name.endswith(".npz"):
        buffer = io.BytesIO()
        np.savez(buffer, **value)
        return buffer.getvalue()
    return bytes(value)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
