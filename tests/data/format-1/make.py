"""Wrote frozen.tar.gz, with the code of release 0.1.0. It is here as a record: never run it again.

cd CHECKOUT_OF_f712d77 && PYTHONPATH=. python .../make.py /tmp/frozen
cd /tmp/frozen && tar -czf frozen.tar.gz input models warehouse results.json
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from clausefunc.corpus.blocks import ReadOptions

from clausefunc.spark.nightly import Request, tag_corpus
from clausefunc.spark.session import open_session
from clausefunc.storage import Storage
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.taggers import pipeline
from clausefunc.taggers.pipeline import Pipeline
from tests.helpers import QUICK_NETWORK, TINY_NETWORK, fit, parse, random_treebank, trees

LEARNERS = {
    ("parser", "network"): QUICK_NETWORK,
    ("clauses", "network"): {**QUICK_NETWORK, "members": 1},
    ("clauses", "memory"): {},
    ("functions", "network"): {**TINY_NETWORK, "epochs": 8, "learning_rate": 0.02},
    ("functions", "tree"): {},
}
TEXTS = [
    "the cook said that the pilot slept at home.",
    "the nurse left because the child saw the farmer at dawn.",
    "the farmer met the cook at school.",
]


def records(*ids):
    rows = (
        {"id": key, "text": text, "voice": f"voice {key}", "predicates": "kept"}
        for key, text in zip(ids, TEXTS, strict=False)
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


INPUT = {
    "story.txt": "\n\n".join(TEXTS),
    "secret.txt": "the zqxsecret slept at noon.",
    "café 😀.txt": "the 😀 cook met the café child.",
    "empty.txt": "",
    "posts.jsonl": records(1, 2, 3.0) + "not JSON\n",
    "notes.csv": "text,voice,predicates\n" + "".join(f"{text},low,kept\n" for text in TEXTS),
    "export/part-00000-first.json": records("a", "b"),
    "page.html": f"<html><body><p>{TEXTS[2]}</p></body></html>",
    "given.mrg": "( (S (NP-SBJ-1 (DT the) (NN cook)) (VP (VBD wanted) (S (NP-SBJ (-NONE- *-1)) "
    "(VP (TO to) (VP (VB leave))))) (. .)) )\n(())\n" + random_treebank(seed=2, sentences=2),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    os.chdir(folder)
    for name, content in INPUT.items():
        Path("input", name).parent.mkdir(exist_ok=True, parents=True)
        Path("input", name).write_text(content)

    treebank = Pipeline().supply(trees(random_treebank(seed=1, sentences=300)), ["chunks"])
    treebank = replace(treebank, clauses=clause_spans(treebank))
    trained = {key: fit(*key, treebank, **settings) for key, settings in LEARNERS.items()}
    for (layer, learner), model in trained.items():
        model.save(f"{folder}/models/{layer}-{learner}", Storage())

    # A warehouse keeps a copy of the bundled models, so tiny ones stand in for them.
    for layer in ("parser", "functions"):
        trained[layer, "network"].save(f"{folder}/bundled/{layer}", Storage())
    pipeline.BUNDLED = folder / "bundled"
    pipeline.bundled.cache_clear()

    results, parser = {}, trained["parser", "network"]
    for (layer, learner), model in trained.items():
        rows = Pipeline({"parser": parser, layer: model}).rows(parse("text", "\n\n".join(TEXTS)))
        results[f"{layer}-{learner}"] = rows.select(["tree", "clause_spans"]).to_pylist()
    Path("results.json").write_text(json.dumps(results))

    with open_session({"spark.master": "local[1]"}) as spark:
        options = ReadOptions(keep_columns=("voice", "predicates"))
        tag_corpus(spark, "warehouse", Request(["input"], options=options, source="corpus"))
