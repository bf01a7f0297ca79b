"""The pretrained encoder under an adapter: where its files are, and what they hold."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from clausefunc.arrays import Floats
from clausefunc.errors import ClausefuncError
from clausefunc.learners.hub import model_file

FOLDER_VARIABLE = "CLAUSEFUNC_BASE_MODEL"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# RoBERTa leaves its first two positions unused.
_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
# Our name for each part of a layer, and the stored parts that it joins.
_LAYER_PARTS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "attention_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "output_norm": ("output.LayerNorm",),
}


class Pin(TypedDict):
    """What a model stores in place of its base."""

    name: str  # on the hub, or a folder
    revision: str | None
    sha256: dict[str, str]  # by file


@dataclass(frozen=True)
class Base:
    name: str
    folder: Path

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Base":
        """In the folder of that name, or else on the hub."""
        if Path(name).is_dir():
            if missing := [file for file in _FILES if not Path(name, file).is_file()]:
                raise ClausefuncError(f"the base model in {name} lacks {', '.join(missing)}")
            return cls(os.path.abspath(name), Path(name))
        try:
            files = [model_file(name, file, revision) for file in _FILES]
        except Exception as error:  # the hub's client has no common base for its failures
            raise ClausefuncError(
                f"cannot get the base model {name}: {error}\nWithout the hub, put its "
                f"{', '.join(_FILES)} in a folder. Name that in {FOLDER_VARIABLE} for tagging, "
                "or in place of the hub's name for training."
            ) from error
        return cls(name, files[0].parent)

    @classmethod
    def pinned(cls, pin: Pin) -> "Base":
        """The very files that an adapter was trained on."""
        folder = os.environ.get(FOLDER_VARIABLE)
        if folder and not Path(folder).is_dir():
            raise ClausefuncError(f"{FOLDER_VARIABLE} must name a folder, and {folder} is none")
        base = cls.find(folder or pin["name"], pin["revision"])
        for file, checksum in base.pin["sha256"].items():
            if checksum != pin["sha256"][file]:
                raise ClausefuncError(
                    f"{base.folder / file} is not the file of {pin['name']} that this model was "
                    f"trained on: its SHA-256 is {checksum}, not {pin['sha256'][file]}"
                )
        return base

    @cached_property
    def pin(self) -> Pin:
        checksums = {}
        for name in _FILES:
            with (self.folder / name).open("rb") as file:
                checksums[name] = hashlib.file_digest(file, "sha256").hexdigest()
        # The hub's client names a folder after its revision.
        revision = None if Path(self.name).is_dir() else self.folder.name
        return Pin(name=self.name, revision=revision, sha256=checksums)

    @cached_property
    def config(self) -> Mapping[str, Any]:
        config = json.loads((self.folder / "config.json").read_bytes())
        if config.get("model_type") not in _FIRST_POSITION or config["hidden_act"] != "gelu":
            kinds = ", ".join(_FIRST_POSITION)
            raise ClausefuncError(f"{self.name} cannot be a base model; its type must be {kinds}")
        return config

    @property
    def tokeniser(self) -> str:
        return (self.folder / "tokenizer.json").read_text("utf-8")

    def weights(self, layers: int) -> dict[str, Floats]:
        """Those of the lowest `layers`, under the names of `Encoder`'s modules."""
        from safetensors import safe_open

        kind = self.config["model_type"]
        with safe_open(self.folder / "model.safetensors", "np") as tensors:
            keys = {_plain_key(key): key for key in list(tensors.keys())}

            def joined(*names: str) -> Floats:
                return np.concatenate([tensors.get_tensor(keys[n]) for n in names], dtype="float32")

            positions = joined("embeddings.position_embeddings.weight")[_FIRST_POSITION[kind] :]
            first_segment = joined("embeddings.token_type_embeddings.weight")[0]
            weights = {
                "subwords": joined("embeddings.word_embeddings.weight"),
                "positions": positions + first_segment,
            }
            for term in ("weight", "bias"):
                weights[f"norm.{term}"] = joined(f"embeddings.LayerNorm.{term}")
                for layer in range(layers):
                    for name, parts in _LAYER_PARTS.items():
                        stored = (f"encoder.layer.{layer}.{part}.{term}" for part in parts)
                        weights[f"layers.{layer}.{name}.{term}"] = joined(*stored)
        return weights


def _plain_key(key: str) -> str:
    """ "bert.embeddings.LayerNorm.gamma" -> "embeddings.LayerNorm.weight" """
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")
