"""A Dask cluster as an executor."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from exactpaths.errors import Error, notice
from exactpaths.version import __version__

if TYPE_CHECKING:
    import distributed


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_WATCH_MILLISECONDS = 1000
_NOISY = ("client", "batched", "core", "comm.tcp", "utils")


class Cluster(Executor):
    """Runs each task only on a worker that has this release, whenever that worker joined."""

    def __init__(self, client: "distributed.Client") -> None:
        self._client = client
        self.threads: int = sum(client.nthreads().values())

    def submit(
        self,
        work: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        if self._client.status != "running":
            raise BrokenExecutor
        call, release = pickle.dumps(partial(work, *args, **kwargs)), __version__

        # Dask sends a local function as code, so it runs even where another release is installed.
        def checked() -> Result:
            theirs = getattr(import_module("exactpaths"), "__version__", "0.1.0")
            if theirs != release:
                raise ImportError(f"it has release {theirs}")
            sent: Callable[[], Result] = pickle.loads(call)
            return sent()

        # Without pure=False a retry would be given the result of the failed call.
        task = self._client.submit(checked, pure=False)
        outcome: Future[Result] = Future()
        outcome.add_done_callback(lambda _: task.release())
        self._client.loop.add_callback(self._fetch, task, outcome)
        return outcome

    async def _fetch(self, task: "distributed.Future[Result]", outcome: Future[Result]) -> None:
        """Pass on a result or any failure. Dask's executor drops a broken connection, and hangs."""
        with suppress(InvalidStateError):  # The outcome was cancelled meanwhile.
            try:
                result = await self._client.gather(task, asynchronous=True)
            except BaseException as failure:
                outcome.set_exception(failure)
            else:
                outcome.set_result(result)


@contextmanager
def _without_log() -> Iterator[None]:
    """Dask's client logs tracebacks when it loses the scheduler, which we report in a sentence."""
    logs = [logging.getLogger(f"distributed.{part}") for part in _NOISY]
    were_disabled = [log.disabled for log in logs]
    try:
        for log in logs:
            log.disabled = True
        yield
    finally:
        for log, disabled in zip(logs, were_disabled, strict=True):
            log.disabled = disabled


@contextmanager
def _watched(client: "distributed.Client", address: str, had_workers: bool) -> Iterator[None]:
    """Say so if the last worker leaves, since the scheduler then waits in silence."""
    from tornado.ioloop import PeriodicCallback

    async def look() -> None:
        nonlocal had_workers
        # A scheduler that is gone is reported by the tasks that fail.
        with suppress(Exception):
            has_workers = bool(await client.nthreads(asynchronous=True))
            if had_workers and not has_workers:
                notice(f"No worker is left at {address}; the work goes on when one joins.")
            had_workers = has_workers

    timer = PeriodicCallback(look, _WATCH_MILLISECONDS)
    client.loop.add_callback(timer.start)
    try:
        yield
    finally:
        client.loop.add_callback(timer.stop)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise Error(
            'A cluster needs Dask; install the extra, as in pip install ".[cluster]".'
        ) from None
    silent = Error(f"No Dask scheduler answers at {address!r}.")
    # An empty address would start a cluster, with a dashboard open to the network.
    if not isinstance(address, str) or not address.strip():
        raise silent
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise silent from None
    with _without_log(), client:
        cluster = Cluster(client)
        if not cluster.threads:
            notice(f"The scheduler at {address} has no worker yet; the work starts when one joins.")
        with _watched(client, address, had_workers=cluster.threads > 0):
            yield cluster
