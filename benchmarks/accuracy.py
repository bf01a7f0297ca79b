"""A model: by genre, from raw text, its clause columns, and its confidence."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise, starmap

import numpy as np

from benchmarks.alignment import Aligned, documents
from benchmarks.harness import Bench, batch_of, header, row
from clausefunc.reading import formats
from clausefunc.reading.blocks import TEXT, Block, ReadOptions
from clausefunc.results.rows import sentence_rows
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import CLAUSE_LABELS, tags_in
from clausefunc.taggers.pipeline import Pipeline

_MEASURES = ("clauses", "brackets", "tags")
_SETUPS = ("gold tokens", "raw text")


def run(bench: Bench) -> None:
    with open(bench.data / "masc/genres.tsv") as table:
        genres = {
            line["file"]: line["genre"].split("/")[:2]
            for line in csv.DictReader(table, delimiter="\t")
        }
    pipeline = Pipeline.load(bench.models, Storage())
    groups: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for corpus, split in (("masc", "test"), ("masc", "dev"), ("craft", "dev")):
        for document in documents(bench.data / corpus, split):
            counts = _count(pipeline, document, ignored="CLR" if corpus == "craft" else "")
            groups[f"{corpus}/{split}"].update(counts)
            if split == "test":
                mode, genre = genres[document.name]
                groups[f"masc/test: {mode if mode == 'spoken' else genre}"].update(counts)
                if mode != "spoken" and genre != "movie-script":
                    groups["masc/test without speech and scripts"].update(counts)
    columns = [f"{measure}, {setup}" for setup in _SETUPS for measure in _MEASURES]
    columns += ["clauses, gold cuts", "tags, given trees"]
    header("F", *columns)
    for name, counts in sorted(groups.items()):
        row(name, *(f"{200 * counts[c, 'right'] / counts[c, 'all']:.1f}" for c in columns))
    _clause_columns(pipeline, batch_of(bench.data / "masc/test"))


def _count(pipeline: Pipeline, document: Aligned, ignored: str) -> Counter[tuple[str, str]]:
    gold, counts = document.gold, Counter[tuple[str, str]]()

    def add(setup: str, wanted: dict[str, Counter], found: dict[str, Counter]) -> None:
        for name in _MEASURES:
            counts[f"{name}, {setup}", "right"] += (wanted[name] & found[name]).total()
            counts[f"{name}, {setup}", "all"] += wanted[name].total() + found[name].total()

    def spans(batch: Batch) -> list[tuple[int, int]]:
        return list(zip(batch.trees.start.tolist(), batch.trees.end.tolist(), strict=True))

    parsed, retagged = pipeline.tag(Batch.of_tokens(gold.words, gold.offsets)), pipeline.tag(gold)
    add("gold tokens", _items(gold, spans(gold), ignored), _items(parsed, spans(parsed), ignored))
    nodes = range(len(gold.trees))
    add("given trees", _items(gold, nodes, ignored), _items(retagged, nodes, ignored))

    # The treebank leaves out some text, such as mail headers. What lies wholly there is not scored.
    annotated = np.zeros(len(document.text) + 1, bool)
    for start, end in zip(document.starts, document.ends, strict=True):
        annotated[start:end] = True
    wanted = _items(gold, [document.span(*span) for span in spans(gold)], ignored)
    for setup, text, options in (
        ("raw text", document.text, ReadOptions()),
        ("gold cuts", _one_sentence_a_line(document), ReadOptions(sentence_per_line=True)),
    ):
        raw = pipeline.tag(formats.parse([Block("", TEXT, text)], options).batch)
        starts, ends = raw.text.char_starts.tolist(), raw.text.char_ends.tolist()
        found = [(starts[start], ends[end - 1]) for start, end in spans(raw)]
        scored = [span if annotated[slice(*span)].any() else None for span in found]
        add(setup, wanted, _items(raw, scored, ignored))
    return counts


def _one_sentence_a_line(document: Aligned) -> str:
    """The text with line ends only in the spaces around gold sentences. No character moves."""
    chars = [" " if char.isspace() else char for char in document.text + " "]
    for start, end in filter(None, starmap(document.span, pairwise(document.gold.offsets))):
        for at in (start - 1, end):
            chars[at] = chars[at].replace(" ", "\n")
    return "".join(chars)


def _items(batch: Batch, places: Iterable[object], ignored: str) -> dict[str, Counter]:
    forest = batch.trees
    nodes = [
        node
        for node in zip(places, forest.label.to_list(), forest.tags.tolist(), strict=True)
        if node[0] is not None
    ]
    return {
        "clauses": Counter({place for place, label, _ in nodes if label in CLAUSE_LABELS}),
        "brackets": Counter((place, label) for place, label, _ in nodes),
        "tags": Counter(
            (place, tag) for place, _, bits in nodes for tag in tags_in(bits) if tag != ignored
        ),
    }


def _clause_columns(pipeline: Pipeline, gold: Batch) -> None:
    def clauses(batch: Batch) -> dict[tuple[int, int, int], dict]:
        rows = sentence_rows(batch, np.arange(len(batch)), "").to_pylist()
        return {
            (r["sentence"], c["token_start"], c["token_end"]): c
            for r in rows
            for c in r["clauses"]
            if c["kind"] != "fragment"
        }

    wanted, found = (
        clauses(gold),
        clauses(pipeline.tag(Batch.of_tokens(gold.words, gold.offsets))),
    )
    both = wanted.keys() & found.keys()
    header("rows of `clauses` on masc/test", "%")
    row("F of their spans", 200 * len(both) / (len(wanted) + len(found)))
    for column in ("kind", "subject", "verb", "marker", "finite"):
        row(
            f"same {column}, where the span is right",
            100 * np.mean([wanted[k][column] == found[k][column] for k in both]),
        )
    confidence, right = np.array(
        [(clause["confidence"], key in wanted) for key, clause in found.items()]
    ).T
    header("confidence", "rows", "mean confidence", "share right")
    edges, error = [0, 0.6, 0.8, 0.9, 0.97, 1.001], 0.0
    for low, high in pairwise(edges):
        band = (confidence >= low) & (confidence < high)
        row(
            f"{low} to {min(high, 1)}", int(band.sum()), confidence[band].mean(), right[band].mean()
        )
        error += band.mean() * abs(confidence[band].mean() - right[band].mean())
    print(f"\nExpected calibration error: {error:.3f}")
