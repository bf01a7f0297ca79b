"""Raw text on one core, in turns with spaCy, so that a busy machine slows both alike."""

import os
import sys

from benchmarks.harness import PEERS, Bench, command, header, process, row, tokens_in

_ROUNDS = 3


def run(bench: Bench) -> None:
    text = bench.text(330_000)
    spacy = os.environ.get("SPACY_PYTHON", sys.executable), PEERS / "spacy_parse.py", text
    command("tag", bench.text(100))
    header(f"{tokens_in(text):,} tokens", "clausefunc, seconds", "spaCy, seconds", "ratio")
    for number in range(1 if bench.quick else _ROUNDS):
        before, theirs = command("tag", text, cores=1).seconds, process(*spacy, cores=1).seconds
        ours = (before + command("tag", text, cores=1).seconds) / 2
        row(f"round {number + 1}", ours, theirs, theirs / ours)
