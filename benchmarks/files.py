"""From a file to an answer: a whole command with its picture, and reading a large matrix."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np

import exactpaths as ep
from benchmarks.harness import Figure, seconds, speedup
from exactpaths.files.options import FileReading
from exactpaths.files.sources import read_source


def _saved(graph: nx.Graph, path: Path) -> np.ndarray:
    """Partial correlations of 15 digits on the graph."""
    entries = np.random.default_rng(0).uniform(-0.05, 0.05, (len(graph),) * 2)
    R = nx.to_numpy_array(graph) * (entries + entries.T)
    np.savetxt(path, R, "%.15g", ",")
    return R


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        file, picture = Path(folder, "r.csv"), Path(folder, "paths.png")
        R = _saved(nx.gnm_random_graph(25, 158, seed=0), file)
        command = [sys.executable, "-m", "exactpaths", "paths", str(file), "0", "24"]
        command += ["--measure", "inflated", "--json", "--plot", str(picture)]

        def run() -> None:
            total = json.loads(subprocess.check_output(command))["total"]["decimal"]
            assert np.isclose(float(total), np.linalg.inv(np.eye(25) - R)[0, 24])

        job = "`paths --plot` on 25 variables and 158 edges, start-up included"
        yield Figure(job, min(seconds(run) for _ in range(3)), "s", at_most=1.5)

        _saved(nx.random_regular_graph(4, 1000, seed=0), file)

        def read() -> None:
            assert len(ep.read_model(file).graph.lines) == 2000

        job = "Reading and checking a 1,000 × 1,000 CSV file"
        yield Figure(job, min(seconds(read) for _ in range(3)), "s")

        S = np.cov(np.random.default_rng(0).normal(size=(1000, 3000)))
        for size in 250, 1000:
            np.savetxt(file, (S + S.T)[:size, :size], "%.17g", ",")
            yield speedup(
                f"The exact entries of a dense {size:,} × {size:,} CSV file, against `loadtxt`",
                lambda: read_source(FileReading(file, {}), weighted=True),
                lambda: np.loadtxt(file, delimiter=","),
                at_least=1 / 4,
                clock=time.process_time,
            )
