"""The errors that users see. Each message names the cause and, where there is one, the way out."""


class ClausefuncError(Exception):
    """Something the user can put right, so the command line shows it without a traceback."""


class UsageError(ClausefuncError):
    """Options or settings that cannot work. The command line exits with 2."""


class InputError(ClausefuncError):
    """Input that cannot be read, from the given line on."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.line = line


class BusyError(ClausefuncError):
    """Another run holds the warehouse. The command line exits with 75, for "try again"."""
