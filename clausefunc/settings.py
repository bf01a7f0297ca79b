"""Settings from a conf file or the command line, checked against a dataclass."""

import difflib
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from clausefunc.errors import UsageError

_Settings = TypeVar("_Settings")


def build(kind: type[_Settings], values: Mapping[str, Any], where: str) -> _Settings:
    """All mistakes are reported together."""
    known = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    mistakes = [_unknown(key, known) for key in values if key not in known]
    try:
        settings = TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        mistakes += [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
    except UsageError as error:
        mistakes.append(str(error))
    if mistakes:
        raise UsageError(f"{where}: {'; '.join(mistakes)}")
    return settings


def override(defaults: Any, values: Mapping[str, Any], where: str) -> Any:
    """For a setting that is a list, a string is split at its commas."""
    merged = asdict(defaults)
    for key, value in values.items():
        is_list = isinstance(merged.get(key), tuple) and isinstance(value, str)
        merged[key] = [item for item in value.split(",") if item] if is_list else value
    return build(type(defaults), merged, where)


def _unknown(key: str, known: list[str]) -> str:
    close = difflib.get_close_matches(key, known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
    return f"unknown key {key!r} ({hint})"
