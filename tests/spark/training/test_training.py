import pytest
from deltalake import DeltaTable

from clausefunc.models import Model
from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.paths import find_files
from clausefunc.spark.training.corpora import read_corpus
from clausefunc.storage import Storage
from clausefunc.taggers.pipeline import Pipeline
from tests.helpers import TINY_NETWORK, fit, random_treebank, read_batch

pytestmark = pytest.mark.usefixtures("spark")
GRIDS = """
[[corpus]]
train = ["train.mrg"]
[[grid]]
title = "Starts"
kind = "windows"
task = "starts"
folds = 3
setups = ["p", "4+5+6", "wc-"]
contexts = [0, 1]
[[grid]]
title = "Ends"
kind = "ends-after-starts"
folds = 2
"""


def scores(warehouse):
    return DeltaTable(warehouse / "scores").to_pyarrow_table().to_pylist()


@pytest.mark.parametrize(
    ("layer", "learner", "settings"),
    [("clauses", "memory", {}), ("parser", "network", {**TINY_NETWORK, "epochs": 1})],
)
def test_spark_trains_the_model_that_one_process_would(
    cli, treebank, tmp_path, layer, learner, settings
):
    options = [f"--set={key}={value}" for key, value in settings.items()]
    command = ["train", layer, treebank, "--learner", learner, "--out", tmp_path / "m", *options]
    assert cli(*command).code == 0
    alone = fit(layer, learner, Pipeline().supply(read_batch(treebank), ["chunks"]), **settings)
    assert Model.load(str(tmp_path / "m"), Storage()).id == alone.id
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert "--overwrite" in cli(*command).err


def test_spark_gives_the_text_to_the_teacher(cli, treebank, encoder, tmp_path):
    text = tmp_path / "a.txt"
    text.write_text("The zebra slept at noon. " * 50)
    settings = {**TINY_NETWORK, "epochs": 1, "teacher": encoder, "teacher_epochs": 1}
    options = [
        "--text",
        text,
        "--out",
        tmp_path / "m",
        *(f"--set={k}={settings[k]}" for k in settings),
    ]
    assert cli("train", "parser", treebank, *options).code == 0
    assert "zebra" in Model.load(str(tmp_path / "m"), Storage()).json("lexicon")["words"]
    refused = cli("train", "functions", treebank, *options)
    assert (refused.code, "cannot use --text" in refused.err) == (2, True)


def test_training_reports_a_bad_tree_and_records_its_scores(cli, treebank, tmp_path):
    (tmp_path / "a.mrg").write_text("( (S (NP\n" + treebank.read_text())
    options = [
        "--learner",
        "tree",
        "--out",
        tmp_path / "m",
        "--dev",
        treebank,
        "--warehouse",
        tmp_path / "wh",
    ]
    result = cli("train", "functions", tmp_path / "a.mrg", *options)
    assert (result.code, "a.mrg:1: " in result.err) == (0, True)
    (total,) = [score for score in scores(tmp_path / "wh") if score["category"] == "all"]
    assert (total["f1"], total["correct"]) == (
        100,
        treebank.read_text().count("P-") + treebank.read_text().count("R-"),
    )


def test_text_is_nothing_to_learn_from(cli, tmp_path):
    (tmp_path / "a.txt").write_text("We left.")
    result = cli(
        "train", "functions", tmp_path / "a.txt", "--learner", "tree", "--out", tmp_path / "m"
    )
    assert (result.code, "need trees" in result.err) == (1, True)


def test_each_job_is_a_task_of_its_own(spark, treebank):
    def task(job, data):
        from pyspark import TaskContext

        yield bytes([TaskContext.get().partitionId()])

    splits = {"train": find_files([str(treebank)], Storage())}
    corpus = read_corpus(spark, splits, ReadOptions(), "functions", (), 0)
    assert sorted(row.result[0] for row in corpus.run_jobs(range(4), task).collect()) == [
        0,
        1,
        2,
        3,
    ]


def test_an_experiment_resumes_and_follows_its_conf(cli, spark, treebank, tmp_path):
    conf, warehouse = tmp_path / "grids.toml", tmp_path / "wh"
    command = ["experiment", conf, "--data", treebank.parent, "--warehouse", warehouse]
    conf.write_text(GRIDS.replace("contexts", "context"))
    assert "did you mean 'contexts'" in cli(*command).err

    conf.write_text(GRIDS)
    whole = cli(*command)
    assert whole.code == 0
    cell = [s for s in scores(warehouse) if (s["setup"], s["context"]) == ("p", 0)]
    (pooled,) = [s for s in cell if s["fold"] is None]
    assert pooled["instances"] == len(read_batch(treebank).words)
    assert 2 * pooled["correct"] == sum(s["correct"] for s in cell)
    assert pooled["f1_low"] < pooled["f1"] < pooled["f1_high"] < 100

    spark.sql(f"DELETE FROM delta.`{warehouse}/predictions` WHERE grid = 'Starts' AND fold = 2")
    spark.conf.set("spark.sql.shuffle.partitions", 5)
    resumed = cli(*command)
    spark.conf.set("spark.sql.shuffle.partitions", 2)
    assert "jobs 5 to 5 of 5" in resumed.err
    assert resumed.out == whole.out

    conf.write_text(GRIDS.partition('[[grid]]\ntitle = "Ends"')[0])
    assert "jobs" not in cli(*command).err
    assert {score["grid"] for score in scores(warehouse)} == {"Starts"}


def test_an_experiment_runs_again_when_its_splits_are_swapped(cli, tmp_path):
    conf, warehouse = tmp_path / "grids.toml", tmp_path / "wh"
    grid = 'title = "A"\nkind = "windows"\ntask = "starts"\nsetups = ["p"]\ncontexts = [0]'
    for size in (10, 30):
        (tmp_path / f"{size}.mrg").write_text(random_treebank(size, size))
    for train, test in (("10.mrg", "30.mrg"), ("30.mrg", "10.mrg")):
        splits = f'train = ["{train}"]\ntest = ["{test}"]'
        conf.write_text(f'[[corpus]]\n{splits}\n[[grid]]\n{grid}\ntest = ["test"]\n')
        assert cli("experiment", conf, "--data", tmp_path, "--warehouse", warehouse).code == 0
        tokens = len(read_batch(tmp_path / test).words)
        assert {score["instances"] for score in scores(warehouse)} == {tokens}


def test_the_function_tables_use_the_papers_sections_of_a_penn_treebank(cli, tmp_path):
    for section, size in {"00": 7, "01": 30, "21": 30, "22": 7, "23": 20}.items():
        folder = tmp_path / "ptb/parsed/mrg/wsj" / section
        folder.mkdir(parents=True)
        traced = random_treebank(int(section), size).replace("slept)", "slept) (NP (-NONE- *))")
        (folder / f"wsj_{section}01.mrg").write_text(traced)
    warehouse = tmp_path / "wh"
    assert (
        cli(
            "experiment", "function-tables", "--data", tmp_path / "ptb", "--warehouse", warehouse
        ).code
        == 0
    )
    instances = {
        s["grid"]: s["instances"]
        for s in scores(warehouse)
        if (s["category"], s["setup"], s["fold"]) == ("grammatical", "tree", None)
    }
    test, train = (read_batch(*tmp_path.glob(f"ptb/*/*/*/{p}")) for p in ("23", "?1"))
    assert instances["Experiment 2: all nodes, without traces"] == len(test.forest)
    assert instances["Experiment 2: all nodes, with traces"] > len(test.forest)
    assert instances["Experiment 1: tagged nodes, without traces"] == random_treebank(23, 20).count(
        "-SBJ"
    )
    assert instances["Experiment 2, cross-validated, without traces"] == len(train.forest)
    query = "SELECT min(f1) AS f1 FROM tag_scores WHERE tag = 'SBJ' AND setup = 'tree'"
    assert cli("sql", query, "--warehouse", warehouse, "--to", "jsonl").rows == [{"f1": 100}]
    assert cli("report", "--warehouse", warehouse, "--out", tmp_path / "r.html").code == 0
    assert "Confusion matrices" in (tmp_path / "r.html").read_text()
