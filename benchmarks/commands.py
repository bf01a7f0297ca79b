"""Training, evaluation, queries, the report and spark-submit, as whole processes."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import ROOT, Bench, Measured, command, header, process, row


def run(bench: Bench) -> None:
    data = bench.data

    def report(name: str, result: Measured) -> None:
        row(name, result.seconds, round(result.megabytes), round(result.jvm_megabytes) or "")

    with tempfile.TemporaryDirectory(dir=bench.scratch) as scratch:
        out, warehouse = (
            ["--overwrite", "--out", f"{scratch}/model"],
            ["--warehouse", f"{scratch}/wh"],
        )
        treebanks = [
            data / name
            for name in ("masc/train", "masc/dev", "masc/test", "craft/train", "craft/dev")
        ]
        header("what", "seconds", "Python, peak MB", "JVM, peak MB")
        report(
            "`train clauses`, memory",
            command("train", "clauses", data / "conll2001/train3", "--learner", "memory", *out),
        )
        report(
            "`train functions`, tree, MASC and CRAFT",
            command("train", "functions", *treebanks, "--learner", "tree", *out),
        )
        report(
            "`train parser`, one epoch of masc/dev",
            command("train", "parser", data / "masc/dev", "--set", "epochs=1", *out),
        )
        report("`evaluate` on masc/test", command("evaluate", data / "masc/test"))
        tools = Path(sys.executable).parent
        submit = [tools / "spark-submit", "--properties-file", ROOT / "conf/local.conf"]
        job = [ROOT / "jobs/tag_corpus.py", bench.text(330_000), *warehouse]
        report(
            "spark-submit, tagging 330,000 tokens",
            process(*submit, *job, PATH=f"{tools}:{os.environ['PATH']}"),
        )
        report(
            "`sql` on them",
            command("sql", "SELECT kind, count(*) FROM clauses GROUP BY kind", *warehouse),
        )
        report("`report` on them", command("report", *warehouse, "--out", f"{scratch}/report.html"))
        command("tag-corpus", bench.endless(5), *warehouse)
        report(
            "`sql` on all constituents' text, with an endless sentence",
            command("sql", "SELECT max(text) FROM constituents", *warehouse),
        )
