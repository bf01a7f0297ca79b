"""Trains one of the bundled networks anew. See clausefunc/bundled/README.md.

    python scripts/rebuild_bundled.py accurate DATA       DATA holds masc/, craft/ and text/

An interrupted run goes on from its last epoch.
"""

import argparse
import logging
from pathlib import Path
from typing import Any

import clausefunc
from clausefunc.models import BUNDLED


def train(name: str, layer: str, data: Path, **request: Any) -> None:
    treebank, supplement = data / "masc/train", data / "craft/train"
    clausefunc.train(
        layer, treebank, supplement=supplement, out=BUNDLED / name, overwrite=True, **request
    )


def accurate(data: Path, device: str) -> None:
    train("accurate", "parser", data, learner="accurate", settings={"device": device})


def functions(data: Path, device: str) -> None:
    train("functions", "functions", data, settings={"device": device})


if __name__ == "__main__":
    recipes = {recipe.__name__: recipe for recipe in (accurate, functions)}
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("model", choices=recipes)
    command.add_argument("data", type=Path)
    command.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    arguments = command.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    recipes[arguments.model](arguments.data, arguments.device)
