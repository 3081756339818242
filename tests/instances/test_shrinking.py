from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

from exactpaths.instances.graphs import random_graph
from exactpaths.instances.matrices import is_definite, random_delta, random_precision, support
from exactpaths.instances.shrinking import shrink
from exactpaths.language import Instance


def large(seed, assignment, kind="nearly singular"):
    rng = Random(seed)
    graph = random_graph(7, rng, "complete")
    K = random_precision(graph, rng, kind)
    return Instance(graph.lines, K, random_delta(7, rng), assignment)


@pytest.mark.parametrize("seed", range(4))
def test_vertices_go_first_then_edges_then_digits(seed):
    small = shrink(large(seed, {}), lambda instance: len(support(instance.precision)) >= 2)
    assert (small.size, len(small.edges), small.delta) == (3, 2, (1, 1, 1))
    assert all(x in (-1, 0, 1, 2, 3) for row in small.precision for x in row)


def test_only_valid_instances_are_tried():
    def fails(instance):
        path, values = instance.assignment["pi"], instance.assignment
        assert is_definite(instance.precision) and all(instance.delta)
        assert set(support(instance.precision)) <= set(instance.edges)
        assert all(tuple(sorted(step)) in instance.edges for step in pairwise(path))
        assert (path[0], path[-1]) == (values["x"], values["y"])
        assert values["A"] <= set(range(instance.size))
        return len(path) >= 3 and bool(values["A"] - set(path))

    assignment = {"x": 5, "y": 2, "pi": (5, 0, 3, 6, 2), "A": frozenset({1, 3, 4})}
    small = shrink(large(0, assignment), fails)
    assert (small.size, len(small.edges), len(small.assignment["A"])) == (4, 2, 1)


def test_a_narrow_failure_keeps_the_digits_that_it_needs():
    def fails(instance):
        K = instance.precision
        return len(K) > 1 and K[0][1] ** 2 > Fraction(999, 1000) * K[0][0] * K[1][1]

    K = ((Fraction(1), 1 - Fraction(1, 7**30)), (1 - Fraction(1, 7**30), Fraction(1)))
    small = shrink(Instance(((0, 1),), K, (Fraction(1),) * 2, {}), fails)
    assert fails(small)
    assert all(x.denominator == 1 and abs(x) < 300 for row in small.precision for x in row)


def test_trials_are_limited():
    asked = []
    start = large(0, {})
    assert shrink(start, lambda instance: bool(asked.append(instance)), trials=9) is start
    assert len(asked) == 9
