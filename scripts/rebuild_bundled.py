"""Trains one of the bundled networks anew. See clausefunc/bundled/README.md.

    python -m scripts.rebuild_bundled accurate DATA       DATA holds masc/, craft/ and text/

An interrupted run goes on from its last epoch.
"""

import argparse
import io
import logging
import subprocess
import tarfile
from pathlib import Path
from typing import Any

import clausefunc
from clausefunc.models import BUNDLED
from clausefunc.storage import Storage
from clausefunc.taggers.pipeline import Pipeline
from scripts.doubtful_text import doubtful_sentences

ROOT = Path(__file__).parent.parent
BUILD = ROOT / "build"
FIRST_RELEASE = "f712d77"
TEXT_TOKENS = {
    "fiction": 230_000,
    "government": 170_000,
    "travel-and-essays": 150_000,
    "meetings": 70_000,
    "speeches": 80_000,
    "history": 60_000,
    "software": 50_000,
    "science": 40_000,
}
STUDENT = {
    "epochs": 5,
    "batch_size": 2000,
    "learning_rate": 0.001,
    "dropout": 0.1,
    "word_dropout": 0.1,
    "supplement_share": 0.5,
    "text_ratio": 0.9,
}


def train(name: str, layer: str, data: Path, **request: Any) -> None:
    treebank, supplement = data / "masc/train", data / "craft/train"
    clausefunc.train(
        layer, treebank, supplement=supplement, out=BUNDLED / name, overwrite=True, **request
    )


def accurate(data: Path, device: str) -> None:
    train("accurate", "parser", data, learner="accurate", settings={"device": device})


def parser(data: Path, device: str) -> None:
    """Goes on from the first release's parser, with the accurate model as its teacher."""
    start, text = BUILD / "clausefunc/bundled/parser", BUILD / "doubtful.txt"
    if not text.exists():  # kept, so that an interrupted run goes on with the same text
        archive = ["git", "archive", FIRST_RELEASE, "clausefunc/bundled/parser"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive, cwd=ROOT))) as files:
            files.extractall(BUILD, filter="data")
        student = Pipeline.load([str(start)], Storage())
        sentences = (
            f"{sentence}\n"
            for genre, tokens in TEXT_TOKENS.items()
            for sentence in doubtful_sentences(data / f"text/{genre}.txt.gz", tokens, student)
        )
        text.write_text("".join(sentences), "utf-8")
    settings = {**STUDENT, "teacher": "accurate", "device": device}
    request = {"start_from": start, "text": text, "sentence_per_line": True, "settings": settings}
    train("parser", "parser", data, **request)


def functions(data: Path, device: str) -> None:
    train("functions", "functions", data, settings={"device": device})


if __name__ == "__main__":
    recipes = {recipe.__name__: recipe for recipe in (accurate, parser, functions)}
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("model", choices=recipes)
    command.add_argument("data", type=Path)
    command.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    arguments = command.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("clausefunc").setLevel(logging.INFO)
    recipes[arguments.model](arguments.data, arguments.device)
