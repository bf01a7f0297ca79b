"""Parsing a command line without importing pydantic, which takes a tenth of a short run.

From 0.29 on, Typer hands every value to pydantic. Text, and a default, need no check.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, get_type_hints

from typer.core import TyperCommand, TyperGroup

_TEXT_TYPES = (str, str | None, list[str], list[str] | None)


class LightCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _lighten(self, ctx)
        return super().parse_args(ctx, args)


class LightGroup(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _lighten(self, ctx)
        return super().parse_args(ctx, args)


def _lighten(command: Any, ctx: Any) -> None:
    types = get_type_hints(command.callback)
    for parameter in command.get_params(ctx):
        if hasattr(parameter, "get_runtime_param"):  # which only a Typer with pydantic has
            is_text = types.get(parameter.name) in _TEXT_TYPES
            parameter.process_value = partial(_process, parameter, is_text, parameter.process_value)


def _process(parameter: Any, is_text: bool, check: Callable[..., Any], ctx: Any, value: Any) -> Any:
    is_left_out = value in (None, (), parameter.default)
    if is_left_out and not parameter.required:
        value = parameter.default
    elif is_text and not is_left_out:
        value = value if isinstance(value, str) else list(value)
    else:
        return check(ctx, value)
    return parameter.callback(ctx, parameter, value) if parameter.callback else value
