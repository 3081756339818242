"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return steps
    from rich import console, progress

    stderr = console.Console(stderr=True)
    return progress.track(steps, description, total, console=stderr, transient=True)
