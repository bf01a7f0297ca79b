import os
import signal
import subprocess
import sys
from pathlib import Path

START = "from clausefunc.warehouse.scratch import scratch_folder; print(scratch_folder()); input()"


def test_a_start_deletes_the_scratch_files_of_a_killed_run_but_not_of_a_live_one(tmp_path):
    def start():
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", START],
            env={**os.environ, "TMPDIR": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        return process, Path(process.stdout.readline().strip())

    (killed, left_behind), (live, in_use) = start(), start()
    killed.send_signal(signal.SIGKILL)
    killed.communicate()
    assert left_behind.exists()
    later, _ = start()
    assert (left_behind.exists(), in_use.exists()) == (False, True)
    for process in (live, later):
        process.communicate("\n")
    assert not list(tmp_path.iterdir())
