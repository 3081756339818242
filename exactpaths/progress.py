"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

# Two bars would write over each other, so the outer one has the line.
_LINE = Lock()


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    return _shown(steps, description, total) if sys.stderr.isatty() else steps


def _shown(steps: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    from multiprocessing import parent_process

    from rich.console import Console
    from rich.progress import Progress

    if parent_process() or not _LINE.acquire(blocking=False):
        yield from steps
        return
    try:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            # Ctrl-C ends a command at once, with no chance to bring a hidden cursor back.
            bar.console.show_cursor()
            yield from bar.track(steps, total, description=description)
    finally:
        _LINE.release()
