"""Predicates against Universal Dependencies and MASC's traces, and their confidence.

Needs ud/ in the data folder, and tools/score_predicates.py beside that.
"""

import runpy
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Bench, header, row
from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.reading.files import read
from clausefunc.reading.paths import find_files
from clausefunc.results.rows import sentence_rows
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar.analysis import analyse, find_predicates
from clausefunc.syntax.grammar.layout import look_up_tokens
from clausefunc.syntax.links import link
from clausefunc.taggers.pipeline import Pipeline

Row = dict[str, Any]
_MEASURES = ("predicates", "subject", "object", "passive", "negated", "lemma")


def run(bench: Bench) -> None:
    pipeline = Pipeline.load(bench.models, Storage())
    against_dependencies(bench.data, pipeline)
    parts = read(find_files([str(bench.data / "masc/dev")], Storage()), ReadOptions(), Storage())
    gold = [part.batch for part in parts if isinstance(part, Parsed)]
    pairs = [(batch, pipeline.tag(Batch.of_tokens(batch.words, batch.offsets))) for batch in gold]
    against_traces(pairs)
    calibration(pairs)


def rows_of(batch: Batch) -> list[Row]:
    return sentence_rows(batch, np.arange(len(batch)), "", ("clauses", "predicates")).to_pylist()


def against_dependencies(data: Path, pipeline: Pipeline) -> None:
    scorer = runpy.run_path(str(data.parent / "tools/score_predicates.py"))
    header("F", *_MEASURES, "subject, without those that UD does not annotate")
    for name in ("gum-dev", "ewt-dev"):
        gold = scorer["read_conllu"]((data / f"ud/{name}.conllu").read_text("utf-8"))
        parsed = pipeline.tag(Batch.of_lists([[line[1] for line in lines] for lines in gold]))
        found = [sentence["predicates"] for sentence in rows_of(parsed)]
        scores = scorer["score"](gold, found)
        for lines, predicates in zip(gold, found, strict=True):
            for predicate in predicates:
                if _has_no_subject_by_convention(lines, predicate["token"]):
                    predicate["arguments"] = [
                        argument
                        for argument in predicate["arguments"]
                        if not (argument["role"] == "subject" and argument["understood"])
                    ]
        row(name, *map(str, [*map(scores.get, _MEASURES), scorer["score"](gold, found)["subject"]]))


def _has_no_subject_by_convention(lines: list[list[str]], verb: int) -> bool:
    """UD gives none to an adverbial or a reduced relative that does not spell it out."""
    head = int(lines[verb][6]) - 1 if lines[verb][7] == "cop" else verb
    own_edge = f"|{lines[head][0]}:nsubj"
    while lines[head][7] in ("conj", "xcomp"):
        head = int(lines[head][6]) - 1
    has_subject = any(own_edge in f"|{line[8]}" for line in lines)
    return lines[head][7] in ("acl", "advcl") and not has_subject


def _by_verb(batch: Batch) -> dict[int, Row]:
    """Each predicate by its token in the batch, with its clause's kind and its roles."""
    found = {}
    for start, sentence in zip(batch.offsets.tolist(), rows_of(batch), strict=False):
        kinds = {clause["clause"]: clause["kind"] for clause in sentence["clauses"]}
        for predicate in sentence["predicates"]:
            predicate["kind"] = kinds.get(predicate["clause"])
            predicate["roles"] = {argument["role"]: argument for argument in predicate["arguments"]}
            found[start + predicate["token"]] = predicate
    return found


def _traced(gold: Batch) -> Iterator[tuple[int, str]]:
    """The verb and role of each argument that a trace supplies."""
    analysis = analyse(gold, link(gold), look_up_tokens(gold)[0])
    tree = analysis.tree
    for predicate in find_predicates(analysis)[0]:
        verb = tree[predicate.verb]
        if tree[predicate.clause].traced_subject:
            yield verb.start, "subject"
        if tree[verb.parent].traced_object and not predicate.is_passive:
            yield verb.start, "object"


def _start(predicate: Row | None, role: str) -> int | None:
    return predicate["roles"].get(role, {}).get("token_start") if predicate else None


def against_traces(documents: list[tuple[Batch, Batch]]) -> None:
    """An argument is right if it starts where the trace's antecedent does.

    Precision counts against it those that are filled in where the treebank gives no index.
    The subjects of reduced relatives are left out, since they have no trace.
    """
    counts = Counter[tuple[str, str, str]]()
    for gold, parsed in documents:
        wanted, traced = _by_verb(gold), set(_traced(gold))
        for setup, batch in (("gold trees", replace(gold, tree_source=None)), ("parser", parsed)):
            found = _by_verb(batch)
            for (verb, reference), role in product(wanted.items(), ("subject", "object")):
                group, right = _group(reference, role), reference["roles"].get(role)
                ours = found.get(verb, {"roles": {}})["roles"].get(role)
                if (verb, role) in traced and right:
                    counts[group, setup, "traced"] += 1
                    if ours:
                        is_right = ours["token_start"] == right["token_start"]
                        counts[group, setup, "right" if is_right else "wrong"] += 1
                elif ours and ours["understood"] and (not right or right["understood"]):
                    counts[group, setup, "without index"] += 1
    outcomes = ("right", "wrong", "without index")
    header("understood, on masc/dev", "read from", "traces", *outcomes, "precision", "recall")
    for group, setup in sorted({key[:2] for key in counts if key[0]}):
        traces, right, *others = (counts[group, setup, name] for name in ("traced", *outcomes))
        shares = right / (right + sum(others)), right / traces
        row(group, setup, traces, right, *others, *(f"{100 * share:.1f}" for share in shares))


def _group(predicate: Row, role: str) -> str:
    if role == "object":
        return "objects"
    if predicate["finite"]:
        return "subjects of finite verbs"
    return {"relative": "", "adverbial": "subjects of non-finite adverbials"}.get(
        predicate["kind"], "subjects of non-finite complements"
    )


def calibration(documents: list[tuple[Batch, Batch]]) -> None:
    """A row is right if the gold tree has its verb, with the same subject and object."""
    outcomes = []
    for gold, parsed in documents:
        wanted = _by_verb(gold)
        for verb, ours in _by_verb(parsed).items():
            same = (_start(ours, r) == _start(wanted.get(verb), r) for r in ("subject", "object"))
            outcomes.append((ours["confidence"], verb in wanted and all(same)))
    confidence, right = np.array(outcomes, float).T
    header("confidence", "rows", "mean confidence", "share right")
    error = 0.0
    for low, high in pairwise([0, 0.5, 0.7, 0.8, 0.9, 1.001]):
        band = (confidence >= low) & (confidence < high)
        if band.any():
            stated, share = confidence[band].mean(), right[band].mean()
            row(f"{low} to {min(high, 1)}", int(band.sum()), stated, share)
            error += band.mean() * abs(stated - share)
    print(f"\nExpected calibration error: {error:.3f}")
