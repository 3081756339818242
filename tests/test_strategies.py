import subprocess
import sys
from random import Random

import numpy as np
import pytest
import sympy
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths.strategies import VERTICES, graphs, models, paths, precision_matrices


def smallest(strategy, condition):
    options = settings(phases=[Phase.generate, Phase.shrink], max_examples=2000)
    return find(strategy, condition, settings=options, random=Random(0))


@given(precision_matrices(min_vertices=1))
def test_matrices_are_symmetric_and_definite(K):
    K = sympy.Matrix(K)
    assert K == K.T
    assert all(K[:size, :size].det() > 0 for size in range(1, K.rows + 1))


@given(graphs(min_vertices=3, max_vertices=9, connected=True))
def test_connected_graphs_are_connected(graph):
    assert 3 <= len(graph.vertices) <= 9
    assert not any(graph.separated([0], [v]) for v in graph.vertices[1:])


@given(models("a--b, b--c, d"))
def test_models_keep_a_given_graph(model):
    assert model.names == ("a", "b", "c", "d")
    assert set(map(frozenset, model.graph.lines)) == {frozenset("ab"), frozenset("bc")}


@given(models(), st.data())
def test_paths_are_paths(model, data):
    path = data.draw(paths(model))
    assert len(set(path)) == len(path) > 1
    assert all(model.precision(path[i - 1], path[i]) for i in range(1, len(path)))


def test_graphs_shrink_to_the_smallest_with_a_cycle():
    graph = smallest(graphs(max_vertices=8), lambda g: len(g.lines) >= len(g.vertices))
    assert graph.lines == ((0, 1), (0, 2), (1, 2))


def test_models_shrink_to_three_vertices_and_tiny_entries():
    def exceeds(m):
        return any(abs(m.partial_correlation(*e)) > abs(m.correlation(*e)) for e in m.graph.lines)

    K = np.array(smallest(models(), exceeds).precision())
    assert K.shape == (3, 3)
    assert np.abs(K).max() <= 3


def test_paths_shrink_to_the_shortest():
    assert smallest(paths("complete:6"), lambda path: 4 in path[1:-1]) == (0, 4, 1)


def test_matrices_reach_near_singularity():
    options = settings(phases=[Phase.generate], max_examples=500)
    K = find(precision_matrices(), lambda K: np.linalg.cond(K) > 1e3, settings=options)
    assert np.linalg.eigvalsh(K)[0] > 0


@pytest.mark.parametrize(
    "make",
    [
        lambda: graphs(min_vertices=0),
        lambda: graphs(min_vertices="3"),
        lambda: graphs(min_vertices=5, max_vertices=4),
        lambda: graphs(max_vertices=VERTICES.most + 1),
        lambda: models(max_entry=0),
        lambda: models("a->b"),
        lambda: paths(3),
    ],
)
def test_bad_arguments_are_refused(make):
    with pytest.raises(ep.Error):
        make()


@settings(max_examples=2)
@given(precision_matrices(min_vertices=VERTICES.most))
def test_the_largest_size_is_drawn(K):
    assert len(K) == VERTICES.most


def test_importing_leaves_no_files(tmp_path):
    code = "import exactpaths.strategies as s; s.models(), s.graphs(), s.paths('path:3')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())
