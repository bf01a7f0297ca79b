import os
import stat
import subprocess
import sys
import tempfile

import pytest

from clausefunc.machine import cache_folder, cpu_quotas
from tests.helpers import ROOT

VERSION_1 = {"cpu/cpu.cfs_period_us": "100000"}
NO_CACHES = {"XDG_CACHE_HOME": "", "NUMBA_CACHE_DIR": ""}


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/pod/job", {"pod/job/cpu.max": "max 100000", "pod/cpu.max": "50000 100000"}, [1]),
        ("3:cpu,cpuacct:/docker/a1", {**VERSION_1, "cpu/cpu.cfs_quota_us": "400000"}, [4]),
        ("4:cpuset:/\n3:cpu:/\n0::/", {**VERSION_1, "cpu/cpu.cfs_quota_us": "-1"}, []),
    ],
)
def test_cpu_quotas(tmp_path, groups, files, cores):
    tree = {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{name}": files[name] for name in files}}
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(cpu_quotas(tmp_path)) == cores


def test_without_a_home_the_cache_is_a_private_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", "/dev/null")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first = cache_folder.__wrapped__()
    assert (first.parent, stat.S_IMODE(first.stat().st_mode)) == (tmp_path, 0o700)
    assert cache_folder.__wrapped__() == first
    first.chmod(0o777)
    assert cache_folder.__wrapped__() != first


def test_a_kernel_of_a_read_only_installation_is_cached_elsewhere(tmp_path):
    installation = tmp_path / "installation"
    installation.mkdir()
    (installation / "loop.py").write_text(
        "from clausefunc.kernels import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"
    )
    installation.chmod(0o555)
    # Root may write anywhere, unless it gives up that capability.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    variables = {"HOME": "/dev/null", "TMPDIR": str(tmp_path), "PYTHONPATH": str(ROOT)}
    script = "import loop; assert loop.double(2) == 4"
    command = [*as_a_user, sys.executable, "-c", script]
    subprocess.run(command, cwd=installation, env=os.environ | variables | NO_CACHES, check=True)
    assert list(tmp_path.glob("clausefunc-*/kernels/*/loop.double*.nbi"))
