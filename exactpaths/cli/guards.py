"""What surrounds every command that reads or writes files."""

import logging
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from typer.core import TyperCommand

from exactpaths.errors import Error
from exactpaths.log import LOG
from exactpaths.writing import File, check_outputs

_NEGATED = {"directed": "undirected"}
_OUTPUTS = ("plot", "save", "output")
# Options that the library's refusals advise, and that only some commands have.
_ADVISED = ("kind", "graph", "zero_below", "select", "top", "max_edges", "jobs")
# Those that choose how a model is made, which a saved one refuses.
_MAKING = {"kind", "graph", "zero_below", "select"}


class CheckedCommand(TyperCommand):
    """Refuses a second file, graph or name for one option, of which only the last would count.

    Nobody expects two numbers or switches to add up, so there the last one wins, as is usual.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)
        for option, count in Counter(given).items():
            holds_text = option.type.name not in ("boolean", "int", "float")
            if count > 1 and holds_text and not (option.multiple or ctx.resilient_parsing):
                raise Error(f"{option.opts[0]} is given {count} times; give it once.")
        return rest


@contextmanager
def guarded(arguments: Mapping[str, object]) -> Iterator[None]:
    """Check a command's output files before the work, and show what it reads on standard error."""
    outputs = _files(arguments.get(name) for name in _OUTPUTS)
    inputs = _files(value for name, value in arguments.items() if name not in _OUTPUTS)
    check_outputs(outputs, inputs)
    options = set(arguments) - (_MAKING if is_saved(arguments.get("source")) else set())
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("Note: %(message)s"))
    level = LOG.level
    LOG.addHandler(handler)
    LOG.setLevel(logging.INFO)
    try:
        yield
    except Error as error:
        error.args = (_advised(str(error), options),)
        raise
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)


def is_saved(source: object) -> bool:
    """Whether an argument names a saved model or network."""
    return str(source).lower().endswith(".json")


def is_example(source: str) -> bool:
    return source.startswith("diet-") and not os.path.exists(source)


def refuse_unused(reason: str, **options: object) -> None:
    """Refuse the first of these options that was given, as it would change nothing."""
    for name, value in options.items():
        if value is not None:
            flag = _NEGATED.get(name, f"no-{name}") if value is False else name
            raise Error(f"--{flag.replace('_', '-')} {reason}.")


def _advised(message: str, options: Set[str]) -> str:
    """A refusal without the cures that need an option which the command lacks."""
    lacking = [f"--{name.replace('_', '-')}" for name in _ADVISED if name not in options]
    cause, _, cure = message.partition("; ")
    if not any(option in cure for option in lacking):
        return message
    cures = re.split(",? or ", cure.rstrip("."))
    kept = list(takewhile(lambda each: not any(option in each for option in lacking), cures))
    return f"{cause}; {', or '.join(kept)}." if kept else f"{cause}."


def _files(values: Iterable[object]) -> Iterator[File]:
    """The arguments that may name files."""
    for value in values:
        if isinstance(value, list):
            yield from _files(value)
        elif isinstance(value, str | os.PathLike):
            yield value
