"""Runs a document's reader in a child process, under a cap on memory and processor time.

The libraries for PDF, HTML and Excel are native code that allocates what a file tells it to. In a
child, a file that expands without end or crashes its reader costs only itself.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from clausefunc.errors import InputError
from clausefunc.reading.limits import MAX_READER_BYTES, MAX_READER_SECONDS_PER_MB

Item = TypeVar("Item")
_TOO_LARGE = f"reading this file takes more than {MAX_READER_BYTES >> 20:,} MB of memory"
_idle: list["subprocess.Popen[bytes]"] = []  # starting a child costs more than most documents


def run(reader: Callable[..., Iterator[Item]], data: bytes, *arguments: Any) -> Iterator[Item]:
    """What `reader(data, *arguments)` yields, or the error that it raises for bad input."""
    seconds = MAX_READER_SECONDS_PER_MB * (1 + (len(data) >> 20))
    child = _take_child()
    requests, answers = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    is_reusable = False
    try:
        pickle.dump((reader, (data, *arguments), seconds), requests)
        requests.flush()
        while (answer := pickle.load(answers)) is not None:
            if isinstance(answer, Exception):
                is_reusable = answer.args != (_TOO_LARGE,)
                raise answer
            yield answer
        is_reusable = True
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise _cause_of_death(child.wait(), seconds) from None
    finally:
        if is_reusable:
            _idle.append(child)
        else:
            _end(child)


def _take_child() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (child := _idle.pop()).poll() is not None:
            _end(child)
        return child
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _end(child: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


def _cause_of_death(exit_code: int, seconds: int) -> Exception:
    """An OSError says that another try may succeed."""
    if exit_code > 0 or -exit_code in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        return OSError(f"its reader was stopped, with the exit code {exit_code}")
    if -exit_code == signal.SIGPROF:
        return InputError(f"reading this file takes more than {seconds} seconds")
    return InputError(f"{_TOO_LARGE}, or the file is damaged")


@atexit.register
def _end_idle_children() -> None:
    while _idle:
        _end(_idle.pop())


os.register_at_fork(after_in_child=_idle.clear)


def _serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Answer each request with its items, and then None or an exception."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the user's text
    with suppress(ValueError):  # the cap is lower already, or the system is macOS
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_READER_BYTES, MAX_READER_BYTES))
    while True:
        reader, arguments, seconds = pickle.load(requests)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        outcome: Exception | None = None
        try:
            for item in reader(*arguments):
                pickle.dump(item, answers)
        except (InputError, UnicodeDecodeError) as error:
            outcome = error
        except MemoryError:
            outcome = InputError(_TOO_LARGE)
        except ImportError as error:
            outcome = OSError(f"{error}; install clausefunc with its dependencies")
        except Exception as error:  # each library has its own, for each kind of damage
            outcome = InputError(f"this file is damaged: {str(error) or type(error).__name__}")
        del arguments
        pickle.dump(outcome, answers)
        answers.flush()


if __name__ == "__main__":
    private_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    with suppress(EOFError):
        _serve(sys.stdin.buffer, private_output)
