import json
import os
import pty
import re
import signal
import subprocess
import sys
from functools import partial

import pytest

from clausefunc.experiments.conf import load_experiment
from clausefunc.storage import Storage
from tests.helpers import CASES, ROOT, fit, random_treebank, read_batch

COMMAND = [sys.executable, "-m", "clausefunc"]
ARTICLES = ROOT / "examples/articles"


@pytest.mark.parametrize(
    "arguments",
    [
        ["tag", ARTICLES, "--to", "pdf"],
        ["tag", ARTICLES, "--encoding", "klingon"],
        ["tag", ARTICLES, "--format", "wordstar"],
        ["tag", ARTICLES, "--jobs", "many"],
        ["tag", ARTICLES, "--jobs", "-1"],
        ["evaluate"],
        ["tag-corpus", ARTICLES],
        ["train", "clauses", "x", "--out", "y", "--learner", "tree"],
        ["train", "clauses", "x", "--out", "y", "--learner", "memory", "--set", "starts=xyz"],
        ["train", "parser", "x", "--out", "y", "--set", "epochs=0"],
    ],
)
def test_wrong_usage_exits_with_2(cli, arguments):
    result = cli(*arguments)
    assert (result.code, result.out) == (2, "")


def test_a_mistyped_setting_gets_a_suggestion(cli):
    result = cli("train", "parser", "x", "--out", "y", "--set", "epoks=3", "--set", "layers=many")
    assert "did you mean 'epochs'" in result.err
    assert "layers:" in result.err


def test_without_pytorch_the_message_names_the_other_learner(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "--learner memory" in cli("train", "clauses", "x", "--out", "y").err


def test_html_keeps_markup_as_text(cli, tmp_path):
    (tmp_path / "<i>.txt").write_text("We wrote <script>alert(1)</script> & left.")
    page = cli("tag", tmp_path, "--to", "html").out
    assert "<script" not in page
    assert "&lt;i&gt;.txt" in page


@pytest.mark.parametrize("to", ["trees", "conll"])
def test_output_reads_back_with_the_same_scores(cli, tmp_path, to):
    (tmp_path / "out.txt").write_text(cli("tag", ARTICLES, "--to", to).out)
    scores = json.loads(cli("evaluate", tmp_path / "out.txt", "--json").out)
    assert [s["f1"] for s in scores if s["task"] == "clauses"] == [100]


def test_evaluate_scores_predictions_by_tag(cli, treebank, tmp_path):
    (tmp_path / "p.mrg").write_text(treebank.read_text().replace("-LOC", "-TMP"))
    result = cli("evaluate", treebank, "--predicted", tmp_path / "p.mrg", "--json", "--per-tag")
    by_tag = {score["tag"]: score for score in json.loads(result.out) if "tag" in score}
    assert (by_tag["SBJ"]["f1"], by_tag["LOC"]["recall"], by_tag["TMP"]["recall"]) == (100, 0, 100)


def test_evaluate_refuses_other_tokens(cli, treebank, tmp_path):
    (tmp_path / "p.mrg").write_text(random_treebank(2, 300))
    result = cli("evaluate", treebank, "--predicted", tmp_path / "p.mrg")
    assert (result.code, result.out) == (1, "")
    assert "tokens differ in sentence" in result.err


def test_a_model_of_brackets_gives_a_row_for_each_on_raw_text(cli, tmp_path):
    fit("clauses", "memory", read_batch(CASES / "clause-column.conll")).save(
        str(tmp_path / "m"), Storage()
    )
    (tmp_path / "a.txt").write_text("We think that rain fell.")
    (row,) = cli("tag", tmp_path / "a.txt", "--model", tmp_path / "m").rows
    assert [(c["own_text"], c["depth"], c["kind"]) for c in row["clauses"]] == [
        ("We think.", 0, None),
        ("that", 1, None),
        ("rain fell", 2, None),
    ]


def test_starter_writes_files_that_load_and_overwrites_none(cli, tmp_path):
    cli("starter", tmp_path)
    (tmp_path / "jobs/train.py").write_text("mine")
    cli("starter", tmp_path)
    assert (tmp_path / "jobs/train.py").read_text() == "mine"
    for name in ("train3", "testa3", "testb3", "train", "test"):
        (tmp_path / name).write_text("x")
    files = sorted(tmp_path.glob("conf/*.toml"))
    assert [len(load_experiment(str(f), str(tmp_path), Storage()).grids) for f in files] == [
        5,
        2,
        6,
        1,
    ]


def test_help_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "-h"], capture_output=True, text=True
    )
    assert "tag-corpus" in run.stdout
    assert "numpy" not in run.stderr


def test_tagging_text_imports_nothing_that_it_does_not_use():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "tag", ARTICLES, "--to", "jsonl"]
    subprocess.run(command, capture_output=True, check=True)  # compiling needs more
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    packages = set(re.findall(r"\| +(\w+)\.", imported))
    assert "numba" in packages
    assert not packages & {"pandas", "scipy", "yaml", "jinja2", "pyspark", "torch"}
    assert "numba.np.arraymath" not in imported  # a part of Numba's compiler


def test_a_terminal_gets_colour_and_a_pipe_gets_json():
    leader, follower = pty.openpty()
    environment = {**os.environ, "NO_COLOR": ""}
    subprocess.run(
        [*COMMAND, "tag"], input=b"We left.", stdout=follower, env=environment, check=True
    )
    assert b"\x1b[34m[main " in os.read(leader, 1000)
    piped = subprocess.run([*COMMAND, "tag", "-"], input=b"We left.", capture_output=True)
    assert json.loads(piped.stdout)["doc_id"] == "stdin"


@pytest.mark.parametrize("stop", ["close", "interrupt"])
def test_a_closed_pipe_or_ctrl_c_ends_quietly(tmp_path, stop):
    (tmp_path / "a.txt").write_text("We left when it rained. " * 60_000)
    # A shell that runs the tests in the background would pass on an ignored SIGINT.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "tag", tmp_path], preexec_fn=listen, **pipes) as run:
        run.stdout.readline()
        if stop == "close":
            run.stdout.close()
        else:
            run.send_signal(signal.SIGINT)
            run.stdout.read()
        assert b"Traceback" not in run.stderr.read()
    assert run.returncode != 0


@pytest.mark.parametrize(
    ("variable", "message"), [("JAVA_HOME", "needs Java"), ("CLAUSEFUNC_JARS", "has no jar")]
)
def test_what_spark_lacks_is_named(tmp_path, variable, message):
    environment = {**os.environ, variable: str(tmp_path)}
    run = subprocess.run(
        [*COMMAND, "sql", "SELECT 1"], env=environment, capture_output=True, text=True
    )
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert message in run.stderr


@pytest.mark.spark
def test_jars_that_cannot_be_fetched_get_advice(tmp_path):
    empty = {"XDG_CACHE_HOME": str(tmp_path), "DEFAULT_ARTIFACT_REPOSITORY": tmp_path.as_uri()}
    command = [*COMMAND, "sql", "SELECT 1", "--conf", f"spark.jars.ivy={tmp_path}"]
    command += ["--conf", f"spark.driver.extraJavaOptions=-Duser.home={tmp_path}"]
    environment = {**os.environ, **empty, "CLAUSEFUNC_JARS": ""}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "")
    assert "DEFAULT_ARTIFACT_REPOSITORY" in run.stderr.splitlines()[-1]
