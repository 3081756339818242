"""Groups of options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

from exactpaths.cli.guards import guarded


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass, whose fields Typer then sees as the command's own options."""
    own = inspect.signature(command, eval_str=True).parameters.values()
    groups: dict[str, Any] = {
        parameter.name: parameter.annotation
        for parameter in own
        if dataclasses.is_dataclass(parameter.annotation)
    }
    fields = {
        name: inspect.signature(group, eval_str=True).parameters for name, group in groups.items()
    }
    flat = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in own
        for each in (fields[parameter.name].values() if parameter.name in groups else [parameter])
    ]

    @functools.wraps(command)
    def gather(**given: object) -> None:
        with guarded(given):
            made = {
                name: group(**{field: given.pop(field) for field in fields[name]})
                for name, group in groups.items()
            }
            command(**given, **made)

    gather.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gather
