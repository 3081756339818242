import json
import os
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import networkx as nx
import pytest

import exactpaths as ep
from exactpaths.campaigns import sampling
from exactpaths.workers import Lost, workers

IDS = ["weight-factorisation", "weight-over-bound", "unique-path-needed", "neumann-series"]
COMMAND = [sys.executable, "-m", "exactpaths", "verify", "--json"]


def campaign(**options):
    return ep.verify(IDS, **{"graphs": "random:6:0.5", "instances": 130, **options}).to_json()


@pytest.fixture(scope="module")
def expected():
    return campaign()


def test_verdicts(expected):
    assert [c["verdict"] for c in expected["claims"]] == ["tested", "refuted", "proved", "tested"]
    assert expected["passed"] and expected["graphs"] == expected["claims"][3]["instances"] == 130
    assert campaign(seed=1) != expected


def test_any_executor_gives_the_same(expected):
    assert campaign(jobs=2) == expected
    with ThreadPoolExecutor(3) as threads:
        assert campaign(cluster=threads) == expected


def test_a_dask_cluster_gives_the_same(expected):
    distributed = pytest.importorskip("distributed")
    anywhere = "127.0.0.1:0"
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=anywhere,
        scheduler_kwargs={"dashboard": False, "dashboard_address": anywhere},
    ) as cluster:
        assert campaign(cluster=cluster.scheduler_address) == expected


@pytest.mark.parametrize(
    ("source", "graphs"), [("atlas", 1252), ("tree:9", 3), ("chordal:9", 3), ("regular:8:3", 3)]
)
def test_sources(source, graphs):
    report = ep.verify("residual-variance", graphs=source, instances=1 if source == "atlas" else 3)
    assert report.graphs == report[0].instances == graphs


def test_graph6_from_a_file_and_from_standard_input(tmp_path):
    stream = b"".join(nx.to_graph6_bytes(g, header=False) for g in nx.nonisomorphic_trees(9))
    (file := tmp_path / "trees.g6").write_bytes(stream)
    piped = subprocess.run([*COMMAND, *IDS, "--graphs", "-"], input=stream, capture_output=True)
    assert json.loads(piped.stdout) == campaign(graphs=file, instances=None)
    assert json.loads(piped.stdout)["graphs"] == 47


@pytest.mark.parametrize(
    "options",
    [
        {"graphs": "random:5"},
        {"graphs": "random:5:1.5"},
        {"graphs": "regular:5:3"},
        {"graphs": "none.g6"},
        {"graphs": "tree:41"},
        {"graphs": []},
        {"graphs": None},
        {"instances": 0},
        {"jobs": 0},
        {"jobs": 257},
        {"cluster": ""},
        {"write": "proofs"},
    ],
)
def test_bad_options(options):
    with pytest.raises(ep.Error):
        campaign(**options)


def test_the_largest_graph():
    assert ep.verify("residual-variance", graphs="tree:40", instances=1)[0].instances == 1


def test_a_journal_cut_anywhere_resumes(expected, tmp_path):
    journal = tmp_path / "journal"
    campaign(journal=journal)
    whole = journal.read_bytes()
    ends = [i + 1 for i, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (0, ends[0], ends[2] - 1, ends[4] + 20, ends[-1]):
        journal.write_bytes(whole[:cut])
        assert campaign(journal=journal) == expected
        assert journal.read_bytes() == whole
    journal.write_bytes(whole + whole[ends[0] :])
    assert campaign(journal=journal) == expected


def test_resuming_after_kill_9(tmp_path):
    journal = tmp_path / "journal"
    command = [*COMMAND, IDS[0], "--graphs", "random:7:0.5", "--instances", "1500", "--jobs", "2"]
    with subprocess.Popen([*command, "--journal", journal], stdout=subprocess.PIPE) as child:
        while child.poll() is None and not (
            journal.exists() and journal.read_text().count("\n") > 3
        ):
            time.sleep(0.01)
        child.kill()
        # The pipe closes only once the workers have gone too.
        assert child.communicate(timeout=60)[0] == b""
    resumed = subprocess.run([*command, "--journal", journal], capture_output=True)
    assert resumed.stdout == subprocess.run(command, capture_output=True).stdout != b""
    assert journal.read_text().count("\n") == 1 + 60


@pytest.mark.parametrize(
    ("options", "damage", "message"),
    [
        ({"seed": 1}, b"", r"other settings \(seed\)"),
        ({"instances": 2}, b"", "other settings"),
        ({"graphs": ["cycle:5"] * 30}, b"", "other graphs"),
        ({"graphs": ["cycle:4"] * 10}, b"", "other graphs"),
        ({}, b"rubbish\n", "damaged"),
        ({}, b'{"batch": 7}\n', "damaged"),
    ],
)
def test_another_journal_is_refused_and_left_untouched(tmp_path, options, damage, message):
    settings = {"graphs": ["cycle:4"] * 30, "instances": 1, "journal": tmp_path / "journal"}
    campaign(**settings)
    settings["journal"].write_bytes(before := settings["journal"].read_bytes() + damage + b"{torn")
    with pytest.raises(ep.Error, match=message):
        campaign(**{**settings, **options})
    assert settings["journal"].read_bytes() == before


def test_a_file_that_is_no_journal_is_left_untouched(tmp_path):
    (file := tmp_path / "notes").write_text("my notes")
    with pytest.raises(ep.Error, match="not a journal"):
        campaign(journal=file)
    assert file.read_text() == "my notes"


def test_a_worker_that_dies_costs_only_its_task(tmp_path):
    # Each task is a shell command, so that a worker of any start method can run it.
    once = f"test -e {tmp_path}/died || (touch {tmp_path}/died; kill -9 $PPID)"
    tasks = ["true", "kill -9 $PPID", "true", once, "true", "true"]
    with workers(2, None) as pool:
        results = [result for _, result in pool.map(os.system, tasks)]
    assert [isinstance(result, Lost) for result in results] == [task == tasks[1] for task in tasks]


def test_a_lost_batch_is_reported_and_done_on_resuming(expected, tmp_path, monkeypatch):
    def failing(*arguments, tried=sampling._tried):
        if arguments[-1].number == 1:
            raise MemoryError("no room")
        return tried(*arguments)

    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as threads:
        patch.setattr(sampling, "_tried", failing)
        report = campaign(cluster=threads, journal=tmp_path / "journal")
    assert not report["passed"] and report["graphs"] == 105
    assert report["lost"][0].startswith("Graphs 26 to 50 were not tried")
    assert campaign(journal=tmp_path / "journal") == expected


def test_memory_is_flat():
    def peak(graphs):
        tracemalloc.start()
        with ThreadPoolExecutor(1) as thread:
            ep.verify("diet-nipc", graphs=repeat(ep.read_graph("cycle:8"), graphs), cluster=thread)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(600)
    assert peak(6000) < 2 * peak(600)


def test_claims_about_dags_are_tried_on_given_dags_and_on_oriented_skeletons(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        '[zero]\nstatement = "K[x, y] == 0"\nwhere = "not adjacent(x, y)"\non = "dag"\n'
        '[any]\nstatement = "IF(A) >= 1"'
    )

    def verdicts(graph):
        return [str(entry.verdict) for entry in ep.verify(file, graphs=[graph], instances=30)]

    assert verdicts("a->b, b->c") == ["tested", "untested"]
    assert verdicts("a->b, c->b") == ["refuted", "untested"]
    assert verdicts("a->b, b--c") == ["untested", "untested"]
    assert verdicts("a--b, b--c") == ["refuted", "tested"]


def test_a_claim_that_was_too_costly_to_try_does_not_pass(tmp_path):
    claims = tmp_path / "own.toml"
    claims.write_text(
        '[[claim]]\nstatement = "sum(weight(pi) for pi in paths(x, y)) == Sigma[x, y]"'
    )
    report = ep.verify(claims, graphs=["complete:14"])
    assert not report.passed and "too costly to evaluate on 1 graph" in report[0].evidence
    report = ep.verify(claims, graphs=["complete:14", "cycle:4"])
    assert report.passed and "instances; too costly to evaluate on 1 graph" in report[0].evidence
