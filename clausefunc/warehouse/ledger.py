"""The `sources` table: how each source is read, and which ones a night need not open."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A row of `sources`. Every source that has documents has one."""

    source: str
    place: str  # its path as the user gave it; "" if that is not known
    path: str | None  # the PATH that first led to it; None if format 1 did not say
    name: str | None  # from --source
    root: str  # the folder that `name` stands for
    reading: str  # the options, as JSON
    run_id: str = ""
    version: str = ""  # of the release that last read it
    stamp: str | None = None  # of its files and options when it was finished; None if it is not
    is_replaced: bool = False  # by a source of another name, so its documents have to go
    pruned: bool = False  # no document is left over that has vanished from it
    bytes: int = 0
    documents: int = 0
    rejected: float = 0.0  # in documents; a partly bad one counts by its share of bad sentences
    stored: int = 0  # how many documents it has in the warehouse
    text_column: str | None = None  # None if it has no records, and "" if format 1 guessed it
    id_column: str | None = None
