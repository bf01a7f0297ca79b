"""Predicates against Universal Dependencies and MASC's traces, their confidence, and their cost.

python -m benchmarks.predicates --shared DIR [--model NAME]

DIR holds data/ud/, data/masc/ and tools/score_predicates.py.
"""

import argparse
import runpy
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import batch_of, header, row
from clausefunc.results.rows import sentence_rows
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar.analysis import analyse, find_predicates
from clausefunc.syntax.grammar.layout import look_up_tokens
from clausefunc.syntax.links import link
from clausefunc.taggers.pipeline import Pipeline

Row = dict[str, Any]
_MEASURES = ("predicates", "subject", "object", "passive", "negated", "lemma")


def rows_of(batch: Batch) -> list[Row]:
    return sentence_rows(batch, np.arange(len(batch)), "", ("clauses", "predicates")).to_pylist()


def against_dependencies(shared: Path, pipeline: Pipeline) -> None:
    scorer = runpy.run_path(str(shared / "tools/score_predicates.py"))
    header("F", *_MEASURES, "subject, without those that UD does not annotate")
    for name in ("gum-dev", "ewt-dev"):
        gold = scorer["read_conllu"]((shared / f"data/ud/{name}.conllu").read_text("utf-8"))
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
    """Each predicate by its token in the batch, with its clause's kind and its arguments by role."""
    return {
        start + predicate["token"]: predicate
        | {
            "kind": None
            if predicate["clause"] is None
            else sentence["clauses"][predicate["clause"]]["kind"]
        }
        | {"roles": {argument["role"]: argument for argument in predicate["arguments"]}}
        for start, sentence in zip(batch.offsets.tolist(), rows_of(batch), strict=False)
        for predicate in sentence["predicates"]
    }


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

    One that is filled in where the treebank gives no index counts as wrong. Reduced relatives are
    left out, since they have no trace.
    """
    counts = Counter[tuple[str, str, str]]()
    for gold, parsed in documents:
        wanted, traced = _by_verb(gold), set(_traced(gold))
        for setup, batch in (("gold trees", replace(gold, tree_source=None)), ("parser", parsed)):
            found = _by_verb(batch)
            for verb, reference in wanted.items():
                for role in ("subject", "object"):
                    is_reduced = reference["kind"] == "relative" and not reference["finite"]
                    if role == "subject" and is_reduced:
                        continue
                    group = "objects" if role == "object" else _subject_group(reference)
                    ours = found.get(verb, {"roles": {}})["roles"].get(role, {})
                    if (verb, role) in traced:
                        counts[group, setup, "traced"] += 1
                        is_right = ours.get("token_start", -1) == _start(reference, role)
                        counts[group, setup, "right"] += is_right
                    is_spelled_out = not reference["roles"].get(role, {}).get("understood", True)
                    is_candidate = (verb, role) in traced or not is_spelled_out
                    counts[group, setup, "filled"] += (
                        bool(ours)
                        and is_candidate
                        and (ours["understood"] or (verb, role) in traced)
                    )
    header("understood, on masc/dev", "read from", "traces", "precision", "recall")
    for group, setup in sorted({key[:2] for key in counts}):
        traces, right, filled = (counts[group, setup, n] for n in ("traced", "right", "filled"))
        row(group, setup, traces, f"{100 * right / filled:.1f}", f"{100 * right / traces:.1f}")


def _subject_group(predicate: Row) -> str:
    if predicate["finite"]:
        return "subjects of finite verbs"
    return f"subjects of non-finite {'adverbial' if predicate['kind'] == 'adverbial' else 'complement'}s"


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


def cost(gold: list[Batch], pipeline: Pipeline) -> None:
    seconds = Counter[str]()
    for batch in gold:
        started = time.process_time()
        parsed = pipeline.tag(Batch.of_tokens(batch.words, batch.offsets))
        seconds["parsing"] += time.process_time() - started
        for column in ("clauses", "predicates"):
            started = time.process_time()
            sentence_rows(parsed, np.arange(len(parsed)), "", [column])
            seconds[column] += time.process_time() - started
    header("step", "microseconds a token")
    for step, total in seconds.items():
        row(step, 1e6 * total / sum(len(batch.words) for batch in gold))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--model", action="append", default=[])
    arguments = parser.parse_args()
    pipeline = Pipeline.load(arguments.model, Storage())
    against_dependencies(arguments.shared, pipeline)
    gold = [batch_of(file) for file in sorted(arguments.shared.glob("data/masc/dev/*"))]
    documents = [(b, pipeline.tag(Batch.of_tokens(b.words, b.offsets))) for b in gold]
    against_traces(documents)
    calibration(documents)


if __name__ == "__main__":
    main()
