"""Work on any `concurrent.futures.Executor`: in order, in flat memory, and past a dead worker."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from exactpaths.errors import Error

Task = TypeVar("Task")
Result = TypeVar("Result")
_TRIES = 3


@dataclass(frozen=True)
class Lost:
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
            raise Error("The executor is broken; run again with the same journal.") from None

    def _result(
        self, work: Callable[[Task], Result], task: Task, future: Future[Result]
    ) -> Result | Lost:
        # A death fails every task of a pool, so only repeated failures are this task's own.
        for tries in range(1, _TRIES + 1):
            failure = future.exception()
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
            client = stack.enter_context(_dask(cluster))
            # Without pure=False a retry would be given the result of the failed call.
            threads = max(jobs, sum(client.nthreads().values()))
            yield Workers(lambda: client.get_executor(pure=False), threads)
        else:

            def pool() -> Executor:
                stack.close()
                return stack.enter_context(ProcessPoolExecutor(jobs, initializer=_follow_parent))

            yield Workers(pool if jobs > 1 else None, jobs)


def _dask(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise Error(
            'A cluster needs Dask; install the extra, as in pip install ".[cluster]".'
        ) from None
    try:
        # An empty address would start a cluster, with a dashboard open to the network.
        if not isinstance(address, str) or not address.strip():
            raise ValueError
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise Error(f"No Dask scheduler answers at {address!r}.") from None


def _follow_parent() -> None:
    """End this worker when its parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
