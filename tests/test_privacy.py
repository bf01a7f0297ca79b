"""Tagging leaves no trace, and tries no connection."""

import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT

WITHOUT_NETWORK = ["unshare", "--net", "--map-root-user"]
TAG = "import clausefunc; clausefunc.load().tag('We left at noon.')"
EXPORT = """
from clausefunc.learners.neural.export import to_onnx
import torch
to_onnx(torch.nn.Linear(2, 2), {"rows": torch.ones(1, 2)}, free_axes=1)
"""


@pytest.fixture(scope="module")
def isolation():
    try:
        subprocess.run([*WITHOUT_NETWORK, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs `unshare --net`, so that a failure could not reach the network")
    return WITHOUT_NETWORK


@pytest.mark.parametrize("code", [TAG, EXPORT], ids=["tagging", "export"])
def test_onnx_runtime_keeps_no_device_id(code, isolation, tmp_path):
    """It writes the id as its telemetry starts, seconds before the first connection."""
    # It also stays quiet when it sees the variables of a build server.
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment = {**kept, "HOME": str(tmp_path)}
    subprocess.run([*isolation, sys.executable, "-c", code], env=environment, cwd=ROOT, check=True)
    written = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert [file for file in written if tmp_path / ".cache/clausefunc" not in file.parents] == []
