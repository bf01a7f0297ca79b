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
from typing import IO, Any, NamedTuple, TypeVar, cast

from clausefunc.errors import InputError
from clausefunc.reading import limits

Item = TypeVar("Item")
_idle: list["subprocess.Popen[bytes]"] = []  # starting a child costs more than most documents


class _Allowance(NamedTuple):
    megabytes: int
    seconds: int

    @classmethod
    def for_file(cls, data: bytes) -> "_Allowance":
        size = len(data) >> 20
        return cls(
            limits.READER_MB + limits.READER_MB_PER_MB * size,
            limits.READER_SECONDS + limits.READER_SECONDS_PER_MB * size,
        )


def run(reader: Callable[..., Iterator[Item]], data: bytes, *arguments: Any) -> Iterator[Item]:
    """What `reader(data, *arguments)` yields, or the error that it raises for bad input."""
    allowance = _Allowance.for_file(data)
    child = _take_child()
    requests, answers = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    is_reusable = False
    try:
        pickle.dump((reader, (data, *arguments), *allowance), requests)
        requests.flush()
        while (answer := pickle.load(answers)) is not None:
            if isinstance(answer, Exception):
                is_reusable = True
                raise answer
            yield answer
        is_reusable = True
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise _cause_of_death(child.wait(), allowance) from None
    finally:
        if is_reusable:
            _idle.append(child)
        else:
            _end(child)


def _take_child() -> "subprocess.Popen[bytes]":
    """An idle one that is still alive, or a new one. Two threads never get the same."""
    with suppress(IndexError):
        while (child := _idle.pop()).poll() is not None:
            _end(child)
        return child
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],  # -P: import nothing from the working folder
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _end(child: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


def _cause_of_death(exit_code: int, allowance: _Allowance) -> Exception:
    """An OSError says that another try may succeed."""
    if exit_code > 0 or -exit_code in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        return OSError(f"its reader was stopped, with the exit code {exit_code}")
    if -exit_code == signal.SIGPROF:
        return InputError(f"reading this file takes more than {allowance.seconds} seconds")
    memory = f"{allowance.megabytes:,} MB of memory"
    return InputError(f"this file is damaged, or reading it takes more than {memory}")


@atexit.register
def _end_idle_children() -> None:
    while _idle:
        _end(_idle.pop())


os.register_at_fork(after_in_child=_idle.clear)


def _serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Answer each request with its items, and then None or an exception."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the user's text
    uncapped = resource.getrlimit(resource.RLIMIT_DATA)
    while True:
        reader, arguments, megabytes, seconds = pickle.load(requests)
        with suppress(ValueError):  # the cap is lower already, or the system is macOS
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, uncapped[1]))
        signal.setitimer(signal.ITIMER_PROF, seconds)
        outcome: Exception | None = None
        try:
            for item in reader(*arguments):
                pickle.dump(item, answers)
        except (InputError, UnicodeDecodeError) as error:
            outcome = error
        except MemoryError:
            os.abort()  # as the native libraries do
        except ImportError as error:
            outcome = OSError(f"{error}; install clausefunc with its dependencies")
        except Exception as error:  # each library has its own, for each kind of damage
            outcome = InputError(f"this file is damaged: {str(error) or type(error).__name__}")
        del arguments
        resource.setrlimit(resource.RLIMIT_DATA, uncapped)
        pickle.dump(outcome, answers)
        answers.flush()


if __name__ == "__main__":
    private_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    with suppress(EOFError):
        _serve(sys.stdin.buffer, private_output)
