"""Real servers on loopback. Opt in with: pytest -m cluster"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pyspark
import pytest
from deltalake import DeltaTable
from pyarrow import fs

from clausefunc.storage import Storage
from tests.helpers import ROOT, fit, read_batch
from tests.spark.training.test_training import GRIDS

pytestmark = pytest.mark.cluster
TOOLS = Path(sys.executable).parent
HOST = "127.0.0.1"
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{TOOLS}:{os.environ['PATH']}",
    "SPARK_LOCAL_IP": HOST,
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


def free_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_open(port):
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0


@pytest.fixture
def start(tmp_path):
    """Starts a process in a folder of its own, and ends it with the test."""
    with ExitStack() as cleanup:

        def launch(*command, **variables):
            folder = tempfile.mkdtemp(dir=tmp_path)
            environment = ENVIRONMENT | variables
            process = subprocess.Popen(
                list(map(str, command)), cwd=folder, env=environment, start_new_session=True
            )
            cleanup.callback(end, process)
            return process

        yield launch


def end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def rows(warehouse, name):
    table = DeltaTable(warehouse / name).to_pyarrow_table().drop_columns("run_id")
    return sorted(map(json.dumps, table.to_pylist()))


def test_a_standalone_cluster_gives_the_local_results_although_an_executor_dies(
    cli, spark, start, treebank, tmp_path
):
    port = free_port()
    master, deploy = f"spark://{HOST}:{port}", "org.apache.spark.deploy"
    start(
        "spark-class", f"{deploy}.master.Master", "--host", HOST, "--port", port, "--webui-port", 0
    )
    wait_for(lambda: is_open(port))
    options = [
        "--host",
        HOST,
        "--cores",
        1,
        "--memory",
        "1g",
        "--webui-port",
        0,
        "--work-dir",
        "work",
    ]
    workers = [start("spark-class", f"{deploy}.worker.Worker", master, *options) for _ in range(2)]
    settings = ["executor.cores=1", "executor.memory=1g", f"driver.host={HOST}", "ui.enabled=false"]
    settings += ["sql.shuffle.partitions=3", "databricks.delta.snapshotPartitions=1"]
    submit = ["spark-submit", "--master", master, "--properties-file", ROOT / "conf/cluster.conf"]
    submit += [f"--conf=spark.{setting}" for setting in settings]

    def kill_a_busy_executor():
        with suppress(psutil.Error):  # processes come and go while we look
            for executor in (
                e for worker in workers for e in psutil.Process(worker.pid).children()
            ):
                if any("pyspark.daemon" in child.cmdline() for child in executor.children()):
                    executor.kill()
                    return True
        return False

    def on_both(job, *arguments, output, midway):
        running = start(
            *submit, ROOT / f"jobs/{job}.py", *arguments, output, tmp_path / f"{job}-cluster"
        )
        wait_for(lambda: midway() and kill_a_busy_executor())
        assert running.poll() is None
        assert running.wait() == 0
        assert cli(job.replace("_", "-"), *arguments, output, tmp_path / f"{job}-local").code == 0
        return tmp_path / f"{job}-cluster", tmp_path / f"{job}-local"

    far, near = on_both(
        "train", "clauses", treebank, "--learner", "memory", output="--out", midway=lambda: True
    )
    assert (far / "model.json").read_text() == (near / "model.json").read_text()

    (tmp_path / "grids.toml").write_text(GRIDS)
    far, near = on_both(
        "experiment",
        *(tmp_path / "grids.toml", "--data", treebank.parent),
        output="--warehouse",
        midway=(tmp_path / "experiment-cluster/predictions").exists,
    )
    assert rows(far, "scores") == rows(near, "scores")

    (tmp_path / "long.txt").write_text((ROOT / "examples/articles/harbour.txt").read_text() * 2000)
    far, near = on_both(
        "tag_corpus",
        *(
            tmp_path / "long.txt",
            ROOT / "examples/posts.jsonl",
            "--model",
            tmp_path / "train-cluster",
        ),
        output="--warehouse",
        midway=(tmp_path / "tag_corpus-cluster/sentences").exists,
    )
    assert rows(far, "sentences") == rows(near, "sentences")


def test_input_model_and_warehouse_on_s3(start, treebank, tmp_path):
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS, whose program is weed")
    keys = {"accessKey": "test-key", "secretKey": "test-secret"}
    identity = {
        "name": "test",
        "credentials": [keys],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    start(
        *(
            "weed",
            "server",
            "-s3",
            "-dir=.",
            f"-ip={HOST}",
            f"-ip.bind={HOST}",
            f"-s3.config={tmp_path}/s3.json",
        ),
        *("-master.volumeSizeLimitMB=64", "-master.telemetry=false", "-s3.port.iceberg=0"),
        *(f"-{name}={port}" for name, port in ports.items()),
    )
    wait_for(lambda: is_open(ports["s3.port"]))
    endpoint = f"http://{HOST}:{ports['s3.port']}"
    s3 = {"endpoint": endpoint, "endpoint.region": "us-east-1", "path.style.access": "true"}
    s3 |= {"access.key": keys["accessKey"], "secret.key": keys["secretKey"]}
    s3 |= {"aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"}
    settings = {f"spark.hadoop.fs.s3a.{name}": value for name, value in s3.items()}
    fs.S3FileSystem(
        access_key=keys["accessKey"],
        secret_key=keys["secretKey"],
        endpoint_override=endpoint,
        region="us-east-1",
        allow_bucket_creation=True,
    ).create_dir("corpus")
    storage, model = Storage.for_spark(settings), fit("functions", "tree", read_batch(treebank))
    model.save("s3a://corpus/model", storage)
    storage.write("s3a://corpus/in/a b.txt", b"The cook left at noon.")

    (hadoop,) = Path(pyspark.__file__).parent.glob("jars/hadoop-client-api-*.jar")
    settings["spark.jars.packages"] = (
        f"org.apache.hadoop:hadoop-aws:{hadoop.stem.rpartition('-')[2]}"
    )
    shared = ["--warehouse", "s3a://corpus/wh", *(f"--conf={k}={v}" for k, v in settings.items())]

    def run(*arguments):
        done = subprocess.run(
            [TOOLS / "clausefunc", *arguments, *shared],
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            check=True,
        )
        return done.stdout

    run("tag-corpus", "s3a://corpus/in", "--model", "s3a://corpus/model")
    found = json.loads(run("sql", "SELECT doc_id, subject, model_id FROM clauses", "--to", "jsonl"))
    assert (found["doc_id"], found["subject"]) == ("s3a://corpus/in/a b.txt", "The cook")
    assert found["model_id"].endswith(model.id)
    assert not storage.children("s3a://corpus/wh/_leases")


def test_spark_connect_without_delta(start, accurate_model):
    script = f"""
from pyspark.ml import Pipeline
from pyspark.sql import SparkSession
from clausefunc.spark import ClauseTagger
from clausefunc.spark import add_sentences
from clausefunc.spark import register_functions

builder = SparkSession.builder.remote("local[1]")
spark = builder.config("spark.connect.grpc.binding.address", "{HOST}").getOrCreate()
rows = spark.createDataFrame([("We left.",)], "text string")
assert "connect" in type(rows).__module__
assert add_sentences(rows).first().sentences[0].clauses[0].lemma == "leave"
pipeline = Pipeline(stages=[ClauseTagger()]).fit(rows)
assert pipeline.transform(rows).first().sentences[0].tokens[0] == "We"
accurate = add_sentences(rows, models=[{accurate_model!r}])
assert "accurate" in accurate.first().sentences[0].model_id
register_functions(spark)
assert spark.sql("SELECT tag_clauses('We left.')[0].subject").first()[0] == "We"
"""
    assert start(sys.executable, "-c", script).wait() == 0
