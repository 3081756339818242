"""What surrounds every command that reads or writes files."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from exactpaths.writing import File, check_outputs

_OUTPUTS = ("plot", "save", "output")


@contextmanager
def guarded(arguments: Mapping[str, object]) -> Iterator[None]:
    """Check a command's output files before the work, and show what it reads on standard error."""
    outputs = _files(arguments.get(name) for name in _OUTPUTS)
    inputs = _files(value for name, value in arguments.items() if name not in _OUTPUTS)
    check_outputs(outputs, inputs)
    log, handler = logging.getLogger("exactpaths"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("Note: %(message)s"))
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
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
