"""What a reader accepts. Each limit is far above real input and keeps memory bounded."""

from clausefunc.errors import InputError

MAX_RECORD_CHARS = 16_000_000  # a line, a record, a tree, a document, or text without an end
MAX_TOKEN_CHARS = 100_000
MAX_DEPTH = 5_000
MAX_REJECTED_SHARE = 0.25  # of the input, before a job counts as failed

MAX_EXPANSION = 200  # times the compressed size; text expands about 3 times, and XML 10 to 50
FREE_EXPANSION_BYTES = 32 << 20  # up to here, any ratio is accepted
MAX_PACKING_DEPTH = 3  # archives and compressions inside one another
MAX_WHOLE_FILE_BYTES = 256 << 20  # of a file that must be in memory to be read

# What a document's reader may use: a start, and more for each megabyte of the file.
READER_MB, READER_MB_PER_MB = 512, 20
READER_SECONDS, READER_SECONDS_PER_MB = 10, 10  # of processor time


def expands_too_far(expanded: int, stored: int) -> bool:
    return expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * stored)


def check_expansion(expanded: int, stored: int) -> None:
    if expands_too_far(expanded, stored):
        raise InputError(
            f"this file expands past the limit of {MAX_EXPANSION} times its size, which real text"
            " does not reach; if you trust it, give its content unpacked"
        )
