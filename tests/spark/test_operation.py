import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from deltalake import DeltaTable

from clausefunc.errors import BusyError
from clausefunc.storage import Storage
from clausefunc.warehouse.lock import lease
from tests.helpers import ROOT

SUBMIT = [
    Path(sys.executable).with_name("spark-submit"),
    "--properties-file",
    ROOT / "conf/local.conf",
]


def test_a_second_run_is_refused_and_a_killed_backfill_resumes_at_once(cli, spark, tmp_path):
    posts, warehouse = tmp_path / "posts.jsonl", tmp_path / "wh"
    posts.write_text((json.dumps({"text": "We left. They stayed."}) + "\n") * 90)
    arguments = [posts, "--warehouse", warehouse, "--slice-mb", "0.0007"]
    environment = {**os.environ, "PATH": f"{SUBMIT[0].parent}:{os.environ['PATH']}"}
    quick = ["--driver-java-options", "-XX:TieredStopAtLevel=1"]
    command = [*SUBMIT, *quick, ROOT / "jobs/tag_corpus.py", *arguments]
    with subprocess.Popen(command, env=environment, start_new_session=True) as job:
        try:
            while not list(warehouse.glob("documents/_delta_log/*.json")):
                assert job.poll() is None
                time.sleep(0.05)
            second = cli("tag-corpus", *arguments)
        finally:
            os.killpg(job.pid, signal.SIGKILL)
    assert (second.code, "another run" in second.err) == (75, True)

    assert cli("tag-corpus", posts, "--warehouse", warehouse).code == 0
    rows = DeltaTable(warehouse / "sentences").to_pyarrow_table().to_pylist()
    assert sorted((int(r["record_id"]), r["sentence"]) for r in rows) == [
        (record, sentence) for record in range(1, 91) for sentence in (1, 2)
    ]
    killed, resumed = (
        DeltaTable(warehouse / "runs").to_pyarrow_table().sort_by("started").to_pylist()
    )
    assert (killed["status"], resumed["status"]) == ("killed", "succeeded")
    assert 0 < resumed["unchanged"] < 90

    assert cli("compact", "--warehouse", warehouse, "--retain-days", "0").code == 2
    assert cli("compact", "--warehouse", warehouse).code == 0
    compacted = DeltaTable(warehouse / "sentences")
    assert (len(compacted.file_uris()), compacted.to_pyarrow_table().num_rows) == (1, 180)


def test_a_lease_excludes_others_until_it_expires(tmp_path):
    with lease(str(tmp_path), Storage()), pytest.raises(BusyError), lease(str(tmp_path), Storage()):
        pass
    dead = tmp_path / "_leases" / "dead"
    dead.touch()
    with pytest.raises(BusyError, match="lease ends"), lease(str(tmp_path), Storage()):
        pass
    os.utime(dead, (0, 0))
    with lease(str(tmp_path), Storage()):
        assert not dead.exists()


def test_users_text_stays_text_in_csv_and_in_the_report(cli, spark, tmp_path):
    folder, warehouse = tmp_path / "in", tmp_path / "it's"
    folder.mkdir()
    (folder / "a'; DROP--.txt").write_text('=SUM(A1) said <script>"hi"</script> when it left.')
    (folder / "<img src=x>.txt").write_bytes(b"\0")
    cli("tag-corpus", folder, "--warehouse", warehouse, "--max-rejects", "0.5")
    out = cli(
        "sql", "SELECT text, -1 AS n FROM sentences", "--warehouse", warehouse, "--to", "csv"
    ).out
    assert list(csv.reader(io.StringIO(out)))[1] == [
        "'" + (folder / "a'; DROP--.txt").read_text(),
        "-1",
    ]
    assert cli("report", "--warehouse", warehouse, "--out", tmp_path / "r.html").code == 0
    page = (tmp_path / "r.html").read_text()
    assert "&lt;img src=x&gt;.txt" in page
    assert "<script" not in page

    assert cli("register", "--warehouse", warehouse, "--schema", "a; DROP").code == 2
    assert cli("register", "--warehouse", warehouse, "--schema", "news").code == 0
    assert spark.sql("SELECT sentences FROM news.document_stats").collect()[0][0] == 1


@pytest.mark.parametrize(
    ("state", "message"),
    [(None, "not a warehouse"), ("{", "damaged"), ('{"format": 9}', "upgrade")],
)
def test_a_bad_warehouse_gets_a_plain_message(cli, spark, tmp_path, state, message):
    if state:
        (tmp_path / "clausefunc.json").write_text(state)
    result = cli("sql", "SELECT 1", "--warehouse", tmp_path)
    assert (result.code, message in result.err) == (1, True)


def test_a_bad_query_gets_sparks_message_without_its_stack(cli, spark):
    result = cli("sql", "SELECT nothing")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "`nothing`" in result.err
