"""The main uses from end to end. .ci/pairs runs this file on each pair of Spark and Delta."""

import json
import os
import subprocess
import sys
from pathlib import Path

from clausefunc.models import Model
from clausefunc.spark import register_functions, register_views, tag_corpus
from clausefunc.spark.query.views import VIEWS
from clausefunc.storage import Storage
from tests.helpers import ROOT, fit, read_batch


def settings_of(spark):
    """Without the one in which Delta notes each commit."""
    return [row for row in spark.sql("SET").collect() if "lastCommitVersion" not in row.key]


def test_spark_submit_trains_a_model_and_records_its_scores(spark, treebank, tmp_path):
    tools, model, warehouse = Path(sys.executable).parent, tmp_path / "model", tmp_path / "wh"
    submit = [tools / "spark-submit", "--properties-file", ROOT / "conf/local.conf"]
    submit += ["--driver-java-options", "-XX:TieredStopAtLevel=1"]
    job = [ROOT / "jobs/train.py", "functions", treebank, "--learner", "tree", "--out", model]
    job += ["--dev", treebank, "--warehouse", warehouse]
    environment = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"}
    environment.pop("SPARK_DIST_CLASSPATH", None)  # the job must find Delta by itself
    subprocess.run([*submit, *job], check=True, cwd=tmp_path, env=environment)

    alone = fit("functions", "tree", read_batch(treebank))
    assert Model.load(str(model), Storage()).id == alone.id
    register_views(spark, str(warehouse), "trained_")
    assert spark.sql("SELECT min(f1) FROM trained_tag_scores WHERE tag = 'SBJ'").first()[0] == 100


def test_a_warehouse_goes_on_in_the_callers_session_which_stays_as_it_was(spark, tagger, tmp_path):
    """Given HANDED_ON, each pair takes up the warehouse that the one before has left there."""
    folder = Path(os.environ.get("HANDED_ON", tmp_path))
    posts, warehouse = folder / "posts.jsonl", folder / "warehouse"
    settings = settings_of(spark)

    def night(texts):
        posts.write_text("".join(json.dumps({"id": i, "text": texts[i]}) + "\n" for i in texts))
        return tag_corpus(spark, [str(posts)], warehouse, prune=True)

    if not warehouse.exists():
        night({"same": "We stayed.", "edited": "It rained. It poured.", "gone": "She left."})
    texts = {
        "same": "We stayed.",
        "edited": f"The firm said that it runs Spark {spark.version}.",
        f"new-{spark.version}": "They will not move.",
    }
    counts = night(texts)
    assert (counts["documents"], counts["unchanged"], counts["removed"]) == (2, 1, 1)
    assert settings_of(spark) == settings

    register_views(spark, str(warehouse))
    found = spark.sql("SELECT record_id, tree FROM sentences").collect()
    assert sorted(found) == sorted((i, s.tree) for i in texts for s in tagger.tag(texts[i]))
    for view in (name for name in VIEWS if VIEWS[name] == "sentences"):
        assert {row.record_id for row in spark.table(view).collect()} == texts.keys(), view

    register_functions(spark)
    stored = "SELECT record_id, lemma, subject FROM predicates"
    anew = stored.replace("predicates", "sentences LATERAL VIEW inline(tag_predicates(text)) found")
    assert sorted(spark.sql(anew).collect()) == sorted(spark.sql(stored).collect())


def test_onnx_runtime_does_not_call_home_from_an_executor(spark):
    def switch_when_imported(_):
        import os
        import subprocess
        import sys

        # A worker of a cluster does not inherit the driver's environment, as a local one does.
        script = """
import os, sys
def report(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(report)
import clausefunc.spark.functions, clausefunc.learners.neural.runtime
"""
        bare = {key: os.environ[key] for key in os.environ if key != "ORT_DISABLE_TELEMETRY"}
        return subprocess.check_output([sys.executable, "-c", script], env=bare, text=True)

    assert spark.sparkContext.parallelize([0], 1).map(switch_when_imported).collect() == ["1\n"]
