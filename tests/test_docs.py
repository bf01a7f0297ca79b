"""Runs the manual's examples: sh, console, python, pycon and sql blocks, but not text blocks."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

PAGES = sorted(path for path in ROOT.glob("docs/*.md") if path.stem != "results")
ENVIRONMENT = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [(language, body) for language, body in found if language in languages]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh", "python")], ids=lambda p: p.stem
)
def test_the_examples_run(page, cli, spark, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, body in blocks(page, "sh", "python", "sql"):
        # The shared JVM has another working folder.
        body = re.sub(r'(["`])(examples/posts.jsonl|pipeline)\1', rf"\1{tmp_path}/\2\1", body)
        if language == "python":
            exec(body, {})
        elif language == "sql":
            options = ["--warehouse", "warehouse", "--also", "other=warehouse", "--to", "jsonl"]
            assert cli("sql", body, *options).rows, body
        else:
            for line in body.replace("\\\n", "").splitlines():
                command, _, target = line.partition(" > ")
                result = cli(*shlex.split(command)[1:])
                assert result.code == 0, result.err
                Path(target or "output").write_text(result.out)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "docs/getting-started.md"], ids=lambda p: p.stem
)
def test_shown_output_is_real(page):
    ((_, body),) = blocks(page, "console")
    command, _, shown = body.removeprefix("$ ").partition("\n")
    assert (
        subprocess.check_output(command, shell=True, cwd=ROOT, env=ENVIRONMENT, text=True) == shown
    )


def test_the_python_page_shows_real_results():
    result = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (result.failed, result.attempted > 5) == (0, True)


def test_the_table_of_example_clauses_is_real(tagger):
    table = (ROOT / "docs/tables.md").read_text().partition("| Sentence |")[2].partition("\n\n")[0]
    for line in table.splitlines()[2:]:
        text, *cells = (cell.strip() or None for cell in line.split("|")[1:-1])
        assert cells in [
            [c.own_text, c.kind, c.marker, c.subject, c.verb] for c in tagger.tag(text).clauses
        ]


@pytest.mark.spark
def test_the_readmes_first_command(tmp_path):
    quick = {**ENVIRONMENT, "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
    run = subprocess.run(
        [ROOT / "examples/tour.sh", tmp_path], env=quick, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert re.search(r"main +NULL +The harbour +reopen", run.stdout)
    assert "WARN" not in run.stderr


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("clausefunc/*/*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)(?!`)", page.read_text()):
            target = page.parent / (file or page.name)
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, (page, anchor)
