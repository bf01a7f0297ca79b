"""Lu's counts against Stanford's Tregex, and his indices from raw text against gold trees."""

import os
import random
import re
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import CLAUSEFUNC, Bench, batch_of, header, row
from clausefunc.results import tree_text
from clausefunc.results.document_stats import L2SCA
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.complexity import count_structures
from clausefunc.syntax.links import link
from clausefunc.taggers.pipeline import Pipeline

_JAR = "edu.stanford.nlp:stanford-corenlp:4.5.10"
# The patterns of Lu (2010), as the L2 Syntactic Complexity Analyzer has them.
_FINITE = "MD|VBZ|VBP|VBD"
_CLAUSE = (
    f"S|SINV|SQ [> ROOT <, (VP <# VB) | <# {_FINITE} | "
    f"< (VP [<# {_FINITE} | < CC < (VP <# {_FINITE})])]"
)
_JOINED = "[$-- S|SBARQ|SINV|SQ !>> SBAR|VP]"
_T_UNIT = f"S|SBARQ|SINV|SQ > ROOT | {_JOINED}"
PATTERNS = {
    "verb_phrases": ["VP > S|SINV|SQ", f"{_FINITE} > (SQ !< VP)"],
    "clauses": [_CLAUSE, f"FRAG > ROOT !<< ({_CLAUSE})"],
    "t_units": [_T_UNIT, f"FRAG > ROOT !<< ({_T_UNIT})"],
    "dependent_clauses": [f"SBAR < ({_CLAUSE})"],
    "complex_t_units": [f"S|SBARQ|SINV|SQ [> ROOT | {_JOINED}] << (SBAR < ({_CLAUSE}))"],
    "coordinate_phrases": ["ADJP|ADVP|NP|VP < CC"],
    "complex_nominals": [
        "NP !> NP [<< JJ|POS|PP|S|VBG | << (NP $++ NP !$+ CC)]",
        "SBAR [<# WHNP | <# (IN < That|that|For|for) | <, S] & [$+ VP | > VP]",
        "S < (VP <# VBG|TO) $+ VP",
    ],
}


def run(bench: Bench) -> None:
    _against_tregex(bench)
    _against_gold(bench)


def _against_tregex(bench: Bench) -> None:
    gold = batch_of(bench.data / "masc/dev", bench.data / "craft/dev")
    parsed = Pipeline().tag(batch_of(bench.data / "masc/text/dev"))
    scrambled = batch_of(bench.file("scrambled.mrg", _random_trees))
    batches = [gold, parsed, scrambled]
    trees = bench.scratch / "tregex.mrg"
    trees.write_text("".join(f"{tree}\n" for b in batches for tree in _bare_trees(b)), "utf-8")
    counts = [count_structures(batch, link(batch)) for batch in batches]
    has_tokens = np.concatenate([np.diff(batch.offsets) > 0 for batch in batches])
    header(f"in {has_tokens.sum():,} trees", "clausefunc", "Tregex", "trees that differ")
    for name, patterns in PATTERNS.items():
        ours = np.concatenate([count[name] for count in counts])[has_tokens]
        matches = Counter(tree for pattern in patterns for tree in _tregex(bench, pattern, trees))
        theirs = np.array([matches[number + 1] for number in range(len(ours))])
        row(name, f"{ours.sum():,}", f"{theirs.sum():,}", (ours != theirs).sum())


def _bare_trees(batch: Batch) -> list[str]:
    """As Lu's parser writes them: under ROOT, with no function tags and no empty elements."""
    forest = replace(batch.trees, tags=np.zeros_like(batch.trees.tags))
    trees = tree_text.write(replace(batch, forest=forest, tree_source=None)).to_pylist()
    return [tree for tree in trees if tree.startswith("(ROOT")]


def _random_trees() -> str:
    """Shapes that no sentence has, to reach every corner of the patterns and the head rules."""
    dice = random.Random(0)
    phrases = "S S S SQ SINV SBAR SBARQ FRAG VP VP VP NP NP PP ADJP WHNP CONJP".split()
    tags = "VB VBD VBZ VBG VBN MD TO IN DT CC CC JJ NN NNP POS RB , .".split()

    def children(depth: int) -> str:
        return " ".join(node(depth) for _ in range(dice.randint(1, 4)))

    def node(depth: int) -> str:
        if depth == 0 or dice.random() < 0.5:
            return f"({dice.choice(tags)} {dice.choice(['that', 'x', 'y', 'z', 'For', 'S'])})"
        return f"({dice.choice(phrases)} {children(depth - 1)})"

    # Without any other tag in its tree, POS would be read as a placeholder.
    trees = (f"(ROOT {children(4)})\n" for _ in range(3000))
    return "".join(tree for tree in trees if re.search(r"\((?!POS)\S+ \w+\)", tree))


def _tregex(bench: Bench, pattern: str, trees: Path) -> list[int]:
    """The number of the tree, from 1, for each node that matches."""
    jar = Path(os.environ.get("TREGEX_JAR") or bench.scratch / "stanford-corenlp-4.5.10.jar")
    if not jar.exists():
        fetch = ["mvn", "-q", "dependency:copy", f"-Dartifact={_JAR}"]
        subprocess.run([*fetch, f"-DoutputDirectory={bench.scratch}"], check=True)
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", str(jar)]
    command = [*java, "edu.stanford.nlp.trees.tregex.TregexPattern", "-o", "-x", pattern, trees]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [int(tree) for tree in re.findall(r"^(\d+):\d+$", found, re.MULTILINE)]


def _against_gold(bench: Bench) -> None:
    def documents(folder: str) -> pd.DataFrame:
        out = bench.scratch / "documents.parquet"
        paths = [bench.data / folder / split for split in ("dev", "test")]
        subprocess.run([*CLAUSEFUNC, "tag", *paths, "--rows", "documents", "--out", out])
        table = pd.read_parquet(out)
        return table.set_index(table["source"].map(lambda source: Path(source).stem))[[*L2SCA]]

    gold, raw = documents("masc").align(documents("masc/text"), join="inner")
    header(f"in {len(gold)} documents", "Pearson's r", "mean, gold trees", "mean, raw text")
    for name in L2SCA:
        row(name, f"{gold[name].corr(raw[name]):.3f}", gold[name].mean(), raw[name].mean())
