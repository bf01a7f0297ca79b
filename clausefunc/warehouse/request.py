"""What a user asks of a night."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any

from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.limits import MAX_REJECTED_SHARE


@dataclass(frozen=True)
class Reading:
    """The options that shape a source's rows. None is "left out", and "" is "the default"."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    keep_columns: tuple[str, ...] | None = None
    sentence_per_line: bool | None = None

    @cached_property
    def given(self) -> dict[str, Any]:
        values = {option.name: getattr(self, option.name) for option in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def over(self, recorded: "Reading") -> "Reading":
        """These options, with the recorded ones for those that were left out."""
        return _merged(self, recorded)

    @cached_property
    def options(self) -> ReadOptions:
        return ReadOptions(**{name: value for name, value in self.given.items() if value})

    @cached_property
    def json(self) -> str:
        return json.dumps({name: value for name, value in self.given.items() if value})

    @staticmethod
    @cache
    def from_json(text: str) -> "Reading":
        values = json.loads(text)
        if values.get("keep_columns") is not None:
            values["keep_columns"] = tuple(values["keep_columns"])
        return Reading(**values)


@cache
def _merged(asked: Reading, recorded: Reading) -> Reading:
    return Reading.from_json(replace(recorded, **asked.given).json)


def as_option(name: str, value: Any) -> str:
    """As a user would type it: ("keep_columns", ("a", "b")) -> "--keep-columns a,b" """
    option = "--" + name.replace("_", "-")
    if not value:
        return f"no {option}"
    if value is True:
        return option
    return f"{option} {','.join(value) if isinstance(value, tuple) else value}"


@dataclass(frozen=True)
class Request:
    paths: Sequence[str] = ()
    tables: Sequence[str] = ()
    models: Sequence[str] = ()
    options: Reading = field(default_factory=Reading)
    source: str | None = None
    moved: bool = False
    keep_tags: bool = False
    retag: bool = False
    prune: bool = False
    dry_run: bool = False
    max_rejects: float = MAX_REJECTED_SHARE
    slice_bytes: int | None = None
