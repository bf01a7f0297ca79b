"""SQL statements from standard input: typed at a prompt with history, or piped in."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from clausefunc.machine import cache_folder
from clausefunc.spark.query.script import split_statements

_PROMPT, _FURTHER_PROMPT = "sql> ", "...> "
_WAYS_OUT = ("exit", "quit", "\\q")
_HISTORY_LINES = 1000


def piped_statements(lines: Iterator[str]) -> Iterator[str]:
    """Each as soon as it is complete. The last needs no semicolon."""
    unfinished = ""
    for line in lines:
        statements, unfinished = split_statements(unfinished + line)
        yield from statements
    if unfinished:
        yield unfinished.strip()


def prompt_for_statements(run: Callable[[str], object]) -> None:
    """Ctrl-C drops what is being typed, or stops the running query."""
    print("End a statement with ; and leave with Ctrl-D. Try: SHOW VIEWS;", file=sys.stderr)
    unfinished = ""
    with _history(), suppress(EOFError):
        while True:
            try:
                line = input(_FURTHER_PROMPT if unfinished else _PROMPT)
                if not unfinished and line.strip("; ").lower() in _WAYS_OUT:
                    return
                statements, unfinished = split_statements(f"{unfinished}{line}\n")
                for statement in statements:
                    run(statement)
            except KeyboardInterrupt:
                unfinished = ""
                print(file=sys.stderr)
    print(file=sys.stderr)


@contextmanager
def _history() -> Iterator[None]:
    import readline  # importing it gives `input` line editing

    file = cache_folder() / "sql-history"
    file.touch(mode=0o600)
    readline.set_history_length(_HISTORY_LINES)
    with suppress(OSError):  # libedit refuses an empty file
        readline.read_history_file(file)
    try:
        yield
    finally:
        readline.write_history_file(file)
