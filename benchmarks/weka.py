"""The decision trees beside Weka's J48, on the same instances: masc/train against masc/test."""

import subprocess
import time
from collections import Counter

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, batch_of, header, row
from clausefunc.features.coding import Coding
from clausefunc.features.nodes import paper_features
from clausefunc.scoring.measures import measure
from clausefunc.syntax.labels import CATEGORIES, tag_of
from clausefunc.taggers.papers.tree_functions import CategoryTree, TreeSettings, category_bits

_J48 = ["java", "-Xmx12g", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.trees.J48"]


def run(bench: Bench) -> None:
    train, test = (batch_of(bench.data / "masc" / split) for split in ("train", "test"))
    features = paper_features(train)
    coding = Coding.of(features)
    rows, queries = coding.encode(features), coding.encode(paper_features(test))
    few = {name: column[:99] for name, column in features.items()}
    CategoryTree.fit(few, train.trees.tags[:99], TreeSettings()).predict(queries)  # loads kernels
    header("category", "J48, F", "ours, F", "J48, s", "ours, s")
    for category in CATEGORIES:
        gold = tag_of(test.trees.tags, category)
        start = time.perf_counter()
        tree = CategoryTree.fit(
            features, train.trees.tags & category_bits(category), TreeSettings()
        )
        ours = tag_of(tree.predict(queries), category).to_list()
        seconds = time.perf_counter() - start

        sizes = [len(values) for values in coding.values.values()] + [len(gold.names)]
        learned = _arff(
            bench, "train", np.column_stack([rows, tag_of(train.trees.tags, category).codes]), sizes
        )
        asked = _arff(bench, "test", np.column_stack([queries, gold.codes]), sizes)
        start = time.perf_counter()
        weka = subprocess.run(
            [*_J48, "-t", learned, "-T", asked, "-p", "0"], capture_output=True, text=True
        )
        their_seconds = time.perf_counter() - start
        lines = [line.split() for line in weka.stdout.splitlines() if ":v" in line]
        theirs = [gold.names[int(line[2].partition(":v")[2])] for line in lines]
        scores = [
            measure(Counter(zip(gold.to_list(), found, strict=True))).f1
            if found
            else weka.stderr[:70].strip()
            for found in (theirs, ours)
        ]
        row(category, *scores, their_seconds, seconds)


def _arff(bench: Bench, name: str, table: np.ndarray, sizes: list[int]) -> str:
    """A value that training lacks is a value of its own, as it is for our trees."""
    lines = ["@relation nodes"]
    for column, size in enumerate(sizes):
        values = range(0 if column == len(sizes) - 1 else -1, size)
        lines.append(f"@attribute a{column} {{{','.join(f'v{value}' for value in values)}}}")
    body = ("v" + pd.DataFrame(table).astype(str)).to_csv(header=False, index=False)
    path = bench.scratch / f"{name}.arff"
    path.write_text("\n".join([*lines, "@data", body]))
    return str(path)
