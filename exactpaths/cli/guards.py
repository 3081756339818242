"""What surrounds every command that reads or writes files."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from exactpaths.errors import TooLarge
from exactpaths.writing import File, check_outputs

_OUTPUTS = ("plot", "save", "output")


@contextmanager
def guarded(arguments: Mapping[str, object]) -> Iterator[None]:
    """Check a command's output files before the work, and show what it reads on standard error."""
    outputs = _files(arguments.get(name) for name in _OUTPUTS)
    inputs = _files(value for name, value in arguments.items() if name not in _OUTPUTS)
    check_outputs(outputs, inputs)
    # As `report` and `compare` do, which can choose a graph but cannot limit its paths.
    takes_any_length = "select" in arguments and "max_edges" not in arguments
    log, handler = logging.getLogger("exactpaths"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("Note: %(message)s"))
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    except TooLarge as error:
        cause, _, cure = str(error).partition("; ")
        if "--max-edges" in cure and takes_any_length:
            raise TooLarge(f"{cause}; choose a sparser graph with --select or --graph.") from None
        raise
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _files(values: Iterable[object]) -> Iterator[File]:
    """The arguments that may name files."""
    for value in values:
        if isinstance(value, list):
            yield from _files(value)
        elif isinstance(value, str | os.PathLike):
            yield value
