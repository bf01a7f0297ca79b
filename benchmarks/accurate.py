"""The accurate model on whole documents and one core, in turns with spaCy's transformer."""

import os
import sys

from benchmarks.harness import PEERS, Bench, command, header, process, row, tokens_in

_DOCUMENT_BYTES = range(4_000, 12_000)


def run(bench: Bench) -> None:
    """That model of spaCy's needs an older PyTorch; SPACY_PYTHON names its environment's Python."""
    files = sorted(bench.data.glob("masc/text/dev/*"))
    documents = [file for file in files if file.stat().st_size in _DOCUMENT_BYTES]
    tiny, tokens = bench.text(20), sum(map(tokens_in, documents))
    peer = os.environ.get("SPACY_PYTHON", sys.executable), PEERS / "spacy_transformer.py"
    systems = {
        "--model accurate": lambda *paths: command("tag", *paths, "--model", "accurate", cores=1),
        "en_core_web_trf": lambda *paths: process(*peer, *paths, cores=1, OMP_NUM_THREADS="1"),
    }
    systems["--model accurate"](tiny)  # merges it, the first time
    header(f"{tokens:,} tokens", "start-up", "seconds beyond it", "tokens/s", "peak MB")
    for _ in range(1 if bench.quick else 3):
        for name, tag in systems.items():
            start_up, whole = tag(tiny).seconds, tag(*documents)
            seconds = whole.seconds - start_up
            row(name, start_up, seconds, tokens / seconds, round(whole.megabytes))
