import pickle
from itertools import combinations, pairwise, permutations
from random import Random

import networkx
import pytest

from exactpaths import Error, Graph, TooLarge
from exactpaths.errors import Limit
from exactpaths.graphs import as_graph, complexes
from exactpaths.instances.chain_graphs import random_chain_graph

EXAMPLE = as_graph("a->b--c<-d, c->e, f")


def random_graphs(count, sizes=range(2, 8)):
    random = Random(1)
    return [random_chain_graph(random.choice(sizes), random.random(), random) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a->b->c->a", "directed cycle a -> b -> c -> a"),
        ("x->a, a->b--c--a", "directed cycle a -> b -- c -- a"),
        ("a->b--c->d--a", "directed cycle (a -> b -- c -> d -- a|c -> d -- a -> b -- c)"),
        ("a--b, a->b", "two edges on one pair, 'a' -- 'b' and 'a' -> 'b'"),
        ("a->b, b->a", "two edges on one pair"),
        ("a--a", "loop at 'a'"),
        ("a->a", "loop at 'a'"),
        ("a<->b", "no chain graph"),
        ("a->>b", "Cannot read"),
        ("a--b, b-c, c--d", "Cannot read 'b-c'"),
        (" , ", "empty"),
        ("cylce:5", "did you mean 'cycle'"),
        ("cycle:2", "smallest"),
        ("grid:3", "grid:3x4"),
    ],
)
def test_a_bad_graph_is_refused_by_name(text, message):
    with pytest.raises(Error, match=message):
        as_graph(text)


@pytest.mark.parametrize(
    "arguments",
    [
        {"lines": "ab"},
        {"lines": ["ab"]},
        {"lines": [(1, 2, 3)]},
        {"lines": (1, 2)},
        {"arrows": None},
        {"arrows": [([1], 2)]},
        {"vertices": "abc"},
        {"vertices": 3},
    ],
)
def test_arguments_of_the_wrong_type(arguments):
    with pytest.raises(Error):
        Graph(**arguments)


def test_families():
    sizes = {"path:5": 4, "cycle:5": 5, "star:5": 4, "complete:5": 10, "grid:3x4": 17}
    assert {name: len(as_graph(name).lines) for name in sizes} == sizes
    assert as_graph("IL-6 → b — c; TNF-a") == Graph([("b", "c")], [("IL-6", "b")], ["TNF-a"])
    assert as_graph("star:4").boundary([0]) == {1, 2, 3}
    with pytest.raises(TooLarge):
        as_graph("path:500001")


def test_equality_ignores_order_and_repeats():
    same = Graph([("c", "b"), ("b", "c")], [("c", "e"), ("d", "c"), ("a", "b")], ["f"])
    assert (same, hash(same), len(same.lines)) == (EXAMPLE, hash(EXAMPLE), 1)
    assert EXAMPLE != as_graph("a->b--c<-d, c<-e, f")
    assert EXAMPLE != as_graph("a->b--c<-d, c->e")
    assert as_graph(str(EXAMPLE)) == pickle.loads(pickle.dumps(EXAMPLE)) == EXAMPLE


def test_structure():
    assert EXAMPLE.boundary(["b"]) == {"a", "c"}
    assert EXAMPLE.parents(["b", "c"]) == {"a", "d"}
    assert EXAMPLE.ancestral_set(["b"]) == {"a", "b", "c", "d"}
    assert EXAMPLE.markov_blanket(["a"]) == {"b", "d"}
    assert EXAMPLE.moral_graph() == as_graph("a--b--c--d--a, c--e, f")
    assert EXAMPLE.skeleton() == as_graph("a--b--c--d, c--e, f")
    assert EXAMPLE.complexes() == [("a", "b", "c", "d")]
    assert sorted(map(sorted, EXAMPLE.components())) == [["a"], ["b", "c"], ["d"], ["e"], ["f"]]
    assert as_graph("a->b->c").markov_equivalent(as_graph("a--b--c"))
    assert not as_graph("a->b<-c").markov_equivalent(as_graph("a--b--c"))


def test_a_pattern_need_not_be_a_chain_graph():
    pattern = as_graph("a->c<-b, c->d, a->d").pattern()
    assert pattern.arrows == {("a", "c"), ("b", "c")}
    with pytest.raises(Error, match="directed cycle"):
        Graph(pattern.lines, pattern.arrows)


def is_complex(graph, path):
    edges = {frozenset(edge) for edge in graph.induced(path).skeleton().lines}
    arrows = set(graph.induced(path).arrows)
    return edges == set(map(frozenset, pairwise(path))) and arrows == {path[:2], path[:-3:-1]}


def test_structure_against_the_definitions():
    for graph in random_graphs(40, range(3, 7)):
        order = graph.topological_order()
        assert all(order.index(u) < order.index(v) for u, v in graph.arrows)
        assert Graph.from_networkx(graph.to_networkx()) == graph
        paths = (path for k in range(3, 7) for path in permutations(graph.vertices, k))
        literal = sorted(path for path in paths if path[0] < path[-1] and is_complex(graph, path))
        assert graph.complexes() == literal
        assert graph.pattern().arrows == {end for p in literal for end in (p[:2], p[:-3:-1])}
        for pair in combinations(graph.vertices, 2):
            assert graph.markov_blanket(pair) == graph.moral_graph().boundary(pair)


def test_opposite_arcs_are_not_taken_for_a_line():
    with pytest.raises(Error, match="two edges"):
        Graph.from_networkx(networkx.DiGraph([(0, 1), (1, 0)]))


def test_a_pattern_lists_no_complexes(monkeypatch):
    grid = as_graph("grid:12x12")
    graph = Graph(grid.lines, [("u", 0), ("v", 143)])
    monkeypatch.setattr(complexes, "COMPLEX_STEPS", Limit("number of steps", 10_000))
    assert graph.pattern().arrows == set(graph.arrows)
    with pytest.raises(TooLarge):
        graph.complexes()
    assert len(Graph(as_graph("grid:2x2").lines, [("u", 0), ("v", 3)]).complexes()) == 2


def test_many_parents_are_joined_only_in_the_moral_graph():
    star = Graph(arrows=[*((v, "c") for v in range(2001)), ("c", "d")])
    assert star.minimal_separator([0], ["d"]) == {"c"}
    with pytest.raises(Error, match="2,001,000"):
        star.moral_graph()


def test_a_moral_graph_at_its_limit(monkeypatch):
    monkeypatch.setattr("exactpaths.graphs.graph.MARRIAGES", Limit("number of pairs", 3))
    assert len(Graph(arrows=[(v, "c") for v in range(3)]).moral_graph().lines) == 6
