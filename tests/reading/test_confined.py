import os
import signal
import sys

import pytest

from clausefunc.errors import InputError
from clausefunc.reading import confined, limits


def process_ids(data):
    print("noise")
    yield from [os.getpid()] * len(data)


def spin(data):
    while True:
        yield from ()


def hoard(data):
    yield bytes(2**31)


def die(data, number):
    yield os.kill(os.getpid(), number)


def test_one_child_serves_many_files():
    first, second = (list(confined.run(process_ids, b"ab")) for _ in range(2))
    assert first == second != [os.getpid()] * 2


def test_answers_that_were_left_unread_do_not_reach_the_next_file():
    next(confined.run(process_ids, b"abc"))
    assert len(list(confined.run(process_ids, b"a"))) == 1


def test_a_reader_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "READER_SECONDS", 0.05)
    with pytest.raises(InputError, match=r"more than 0\.05 seconds"):
        list(confined.run(spin, b""))


@pytest.mark.skipif(sys.platform != "linux", reason="macOS does not cap memory")
def test_a_reader_that_takes_too_much_memory_is_stopped():
    with pytest.raises(InputError, match="512 MB of memory"):
        list(confined.run(hoard, b""))


@pytest.mark.parametrize(
    ("number", "error"), [(signal.SIGSEGV, InputError), (signal.SIGKILL, OSError)]
)
def test_a_crash_is_the_files_fault_and_a_kill_is_not(number, error):
    with pytest.raises(error):
        list(confined.run(die, b"", number))
