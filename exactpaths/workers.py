"""Work on any `concurrent.futures.Executor`: in order, in flat memory, and past a dead worker."""

import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from types import ModuleType
from typing import TypeVar

from exactpaths.cluster import connected
from exactpaths.errors import Error
from exactpaths.version import __version__

Task = TypeVar("Task")
Result = TypeVar("Result")
_TRIES = 3
_MOST_ON_WINDOWS = 61
_BROKEN = "The workers can no longer be reached; a run with a journal goes on where it stopped."


@dataclass(frozen=True)
class Lost:
    """In place of the result of a task that failed each time it was tried."""

    reason: str


class Workers:
    def __init__(self, start: Callable[[], Executor] | None, count: int) -> None:
        """`start` is called again whenever the executor breaks; without it, work is done here."""
        self._start, self._ahead = start, 16 * count
        self._executor = start and start()

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | Lost]]:
        if self._executor is None:
            yield from ((task, work(task)) for task in tasks)
            return
        waiting = iter(tasks)
        pending: deque[tuple[Task, Future[Result]]] = deque()
        try:
            while True:
                more = islice(waiting, self._ahead - len(pending))
                pending.extend((task, self._submit(work, task)) for task in more)
                if not pending:
                    return
                task, future = pending.popleft()
                yield task, self._result(work, task, future)
        finally:
            for _, future in pending:
                future.cancel()

    def _submit(self, work: Callable[[Task], Result], task: Task) -> Future[Result]:
        assert self._start and self._executor
        try:
            return self._executor.submit(work, task)
        except BrokenExecutor:
            self._executor = self._start()
        try:
            return self._executor.submit(work, task)
        except BrokenExecutor:
            raise Error(_BROKEN) from None

    def _result(
        self, work: Callable[[Task], Result], task: Task, future: Future[Result]
    ) -> Result | Lost:
        # A death fails every task of a pool, so only repeated failures are this task's own.
        for tries in range(1, _TRIES + 1):
            try:
                failure = future.exception()
            except CancelledError:  # As when the caller's executor is shut down.
                raise Error(_BROKEN) from None
            if isinstance(failure, ImportError):
                raise Error(
                    f"A worker cannot run exactpaths {__version__} ({failure}); "
                    "install the same release on every worker."
                )
            if failure is None or isinstance(failure, Error):
                return future.result()
            if tries < _TRIES:
                future = self._submit(work, task)
        return Lost(f"{type(failure).__name__}: {str(failure).partition('.')[0]}")


@contextmanager
def workers(jobs: int, cluster: str | Executor | None) -> Iterator[Workers]:
    """Processes of this machine, a Dask cluster by its address, or the caller's executor."""
    with ExitStack() as stack:
        if isinstance(cluster, Executor):
            yield Workers(lambda: cluster, jobs)
        elif cluster is not None:
            dask = stack.enter_context(connected(cluster))
            yield Workers(lambda: dask, max(jobs, dask.threads))
        else:

            def pool() -> Executor:
                stack.close()
                return stack.enter_context(_Processes(jobs))

            yield Workers(pool if jobs > 1 else None, jobs)


class _Processes(ProcessPoolExecutor):
    """Processes that end with their parent and do not run the user's script again."""

    def __init__(self, jobs: int) -> None:
        count = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        super().__init__(count, initializer=_follow_parent)

    def submit(
        self, work: Callable[..., Result], /, *args: object, **kwargs: object
    ) -> Future[Result]:
        # Workers start here, and unless they are forked they import `__main__`. No task needs it,
        # and a script without a `__main__` guard would start its own workers in each of them.
        script = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            return super().submit(work, *args, **kwargs)
        finally:
            sys.modules["__main__"] = script


def _follow_parent() -> None:
    """End this worker when its parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
