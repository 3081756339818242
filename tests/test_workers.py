"""Work in other processes: however they are started, and when a cluster lets us down."""

import json
import multiprocessing
import queue
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import exactpaths as ep
from exactpaths import cluster, workers

distributed = pytest.importorskip("distributed")
CLAIMS = ["residual-variance", "weight-sign"]
LOOPBACK = "127.0.0.1"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_needs_no_main_guard(method, tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, exactpaths as ep\n"
        f"multiprocessing.set_start_method({method!r})\n"
        f"print(*[entry.verdict for entry in ep.verify({CLAIMS}, jobs=2)])\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("proved proved\n", "")


def test_windows_gets_no_more_processes_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with workers.workers(100, None) as pool:
        monkeypatch.undo()
        assert pool._executor._max_workers == 61


@contextmanager
def local_cluster(count):
    with distributed.LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=None,
        worker_dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
    ) as started:
        yield started


def test_a_cluster_without_workers_is_announced_and_awaited():
    with (
        local_cluster(0) as empty,
        pytest.warns(ep.Notice, match="no worker yet"),
        workers.workers(1, empty.scheduler_address) as pool,
    ):
        empty.scale(1)
        assert list(pool.map(abs, [-1, -2])) == [(-1, 1), (-2, 2)]


def test_the_loss_of_the_last_worker_is_announced(monkeypatch):
    notices = queue.Queue()
    monkeypatch.setattr(cluster, "notice", notices.put)
    with local_cluster(1) as one, workers.workers(1, one.scheduler_address) as pool:
        one.scale(0)
        assert "No worker is left" in notices.get(timeout=60)
        one.scale(1)
        assert list(pool.map(abs, [-1])) == [(-1, 1)]


def test_a_worker_with_another_release_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "9.9")
    with (
        local_cluster(1) as other,
        pytest.raises(ep.Error, match=f"it has release {ep.__version__}"),
    ):
        ep.verify(CLAIMS, cluster=other.scheduler_address)


def test_a_result_that_is_lost_on_its_way_is_asked_for_again():
    with local_cluster(1) as flaky, cluster.connected(flaky.scheduler_address) as dask:
        gather, hang_ups = flaky.scheduler.handlers["gather"], [1]

        # The scheduler keeps the handler that it has once used, so this one stays in place.
        async def unreliable(comm, keys):
            if hang_ups:
                hang_ups.pop()
                return comm.abort()
            return await gather(keys=keys)

        flaky.scheduler.handlers["gather"] = unreliable
        assert isinstance(dask.submit(abs, -1).exception(timeout=60), OSError)
        hang_ups.append(1)
        assert list(workers.Workers(lambda: dask, 1).map(abs, [-1, -2])) == [(-1, 1), (-2, 2)]
        assert not hang_ups


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_death_of_the_scheduler_leaves_one_sentence_and_the_journal(tmp_path):
    card, journal = tmp_path / "scheduler.json", tmp_path / "journal.jsonl"
    private = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
    campaign = ["verify", *CLAIMS, "--graphs", "random:5:0.5", "--instances", 1_000_000]
    scheduling = ["dask", "scheduler", *private, "--port", 0, "--scheduler-file", card]
    with running(*scheduling) as scheduler:
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        options = ["--journal", journal, "--cluster", address]
        with (
            running("dask", "worker", address, *private, "--no-nanny", "--nthreads", 1),
            running("exactpaths", *campaign, *options, stderr=subprocess.PIPE, text=True) as ours,
        ):
            wait_until(lambda: journal.exists() and journal.read_text().count("\n") > 2)
            scheduler.kill()
            said = ours.communicate(timeout=120)[1]
    assert ours.returncode == 2
    # Dask's own threads sometimes log as the connection breaks.
    assert said.count("can no longer be reached") == 1 and "exactpaths/" not in said
    assert all(json.loads(line) for line in journal.read_text().splitlines())
