import json
import random
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from clausefunc.reading import formats
from clausefunc.reading.blocks import Block, Parsed, ReadOptions, Reject, Syntax
from clausefunc.reading.files import read
from clausefunc.reading.paths import find_files
from clausefunc.scoring.evaluation import confusions, evaluate
from clausefunc.scoring.measures import measure
from clausefunc.storage import Storage
from clausefunc.syntax.selection import concat
from clausefunc.taggers import fitting
from clausefunc.taggers.fitting import MAIN, UNLABELLED, in_turn
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.registry import find_learner

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "data" / "input-cases"
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()]
TINY_NETWORK = {"vectors": "", "embedding_size": 24, "hidden_size": 24, "batch_size": 100}
QUICK_NETWORK = {**TINY_NETWORK, "epochs": 12, "learning_rate": 0.02, "dropout": 0.0}
QUICK_ADAPTER = {**QUICK_NETWORK, "epochs": 6, "rank": 4, "unadapted_layers": 1}


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


def read_all(*paths, **options):
    files = find_files([str(path) for path in paths], Storage())
    items = list(read(files, ReadOptions(**options), Storage()))
    return [i for i in items if isinstance(i, Parsed)], [i for i in items if isinstance(i, Reject)]


def read_batch(*paths, **options):
    return concat([parsed.batch for parsed in read_all(*paths, **options)[0]])


def parse(syntax, text, **options):
    return formats.parse([Block("test", Syntax.decode(syntax), text)], ReadOptions(**options))


def trees(text, **options):
    parsed = parse("trees", text, **options)
    assert not parsed.rejects
    return parsed.batch


def sentences(*parts):
    return [
        parsed.batch.words[start:end].to_list()
        for parsed in parts
        for start, end in zip(parsed.batch.offsets, parsed.batch.offsets[1:], strict=False)
    ]


def pairs(spans):
    return list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))


class NoJournal:
    def load(self):
        return None

    def save(self, state, progress):
        pass

    def part(self, name):
        return self


def fit(layer, name, batch, journal=None, start_from=None, text=None, **changes):
    learner = find_learner(layer, name)
    settings = replace(learner.defaults, **changes)
    splits = {MAIN: batch} if text is None else {MAIN: batch, UNLABELLED: text}
    return fitting.fit(learner, settings, in_turn(splits), journal or NoJournal(), start_from)


def scores(model, gold):
    counts = confusions(evaluate(Pipeline({model.layer: model} if model else {}), gold))
    return {
        (cell.task, cell.setup): measure(confusion).f1
        for cell, confusion in counts.items()
        if cell.category in (None, "all")
    }


def check_case(case, tokens_by_number, reject_lines):
    """One of the files in input-cases against its line of expected.jsonl."""
    if "error_line" in case:
        assert case["error_line"] in reject_lines
        return
    if case.get("error_allowed") and reject_lines:
        assert min(reject_lines) <= 3
        return
    assert bool(reject_lines) == ([] in case["tokens"].values())
    assert len(tokens_by_number) == case.get("sentences", len(tokens_by_number))
    for number, tokens in case["tokens"].items():
        assert tokens_by_number[int(number) - 1] == tokens
    if "token_total" in case:
        assert sum(map(len, tokens_by_number)) == case["token_total"]


def random_treebank(seed, sentences):
    """Trees from a small grammar, in which the function tags follow from the words."""
    pick = random.Random(seed).choice

    def noun(tag=""):
        return f"(NP{tag} (DT the) (NN {pick(['cook', 'pilot', 'child', 'nurse', 'farmer'])}))"

    def clause(depth):
        adverbial = pick(
            [
                "",
                f" (PP-TMP (IN at) (NP (NN {pick(['noon', 'dawn'])})))",
                f" (PP-LOC (IN at) (NP (NN {pick(['home', 'school'])})))",
            ]
        )
        predicates = [
            f"(VBD {pick(['saw', 'met'])}) {noun()}{adverbial}",
            f"(VBD slept){adverbial}",
        ]
        if depth < 2:
            predicates.append(f"(VBD said) (SBAR (IN that) (S {clause(depth + 1)}))")
            predicates.append(f"(VBD left) (SBAR-PRP (IN because) (S {clause(depth + 1)}))")
        return f"{noun('-SBJ')} (VP {pick(predicates)})"

    return "".join(f"( (S {clause(0)} (. .)) )\n" for _ in range(sentences))
