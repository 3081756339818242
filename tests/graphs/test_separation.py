from itertools import combinations, product
from random import Random

import networkx
import pytest

from exactpaths import Error, Graph
from exactpaths.graphs import as_graph
from exactpaths.instances.chain_graphs import chain_graphs, random_chain_graph
from exactpaths.theorems.chain_graphs.cases import every_question, subsets

NETWORKX_6216 = "A->B, A->E, B->C, B->D, D->C, D->F, E->D, E->F"
PGMPY_2354 = "A->X, A->B, B->X, C->B, C->Y"
PGMPY_1170 = "A->B<-C, F->E->D<-B, D->G<-H"


@pytest.mark.parametrize(
    ("graph", "x", "y", "given", "separated"),
    [
        ("u->p->v", "u", "v", "", False),
        ("u->p<-v, u->q<-v", "u", "v", "pq", False),
        ("u->p--q<-v", "u", "v", "", True),
        ("u->p--q<-v", "u", "v", "p", False),
        ("u->p--q<-v", "u", "q", "p", False),
        ("a->b--c", "a", "c", "b", True),
        ("a->b--c", "a", "c", "", False),
        (NETWORKX_6216, "C", "F", "", False),
        (NETWORKX_6216, "C", "F", "D", False),
        (NETWORKX_6216, "C", "F", "BD", True),
        (NETWORKX_6216, "C", "F", "DE", True),
        (PGMPY_2354, "X", "Y", "C", True),
        (PGMPY_2354, "X", "Y", "AB", True),
        (PGMPY_1170, "A", "F", "", True),
        (PGMPY_1170, "A", "F", "H", True),
        (PGMPY_1170, "A", "F", "G", False),
        ("a--b", "", "b", "", True),
    ],
)
def test_cases_that_other_libraries_got_wrong(graph, x, y, given, separated):
    assert as_graph(graph).separated([*x], [*y], [*given]) is separated


def is_open(graph, route, given):
    """The definition, section by section."""
    arrows, start = set(graph.arrows), 0
    for i, v in enumerate(route):
        after = route[i + 1] if i + 1 < len(route) else None
        if after is None or (v, after) in arrows or (after, v) in arrows:
            collider = start > 0 and (route[start - 1], route[start]) in arrows
            if (collider and (after, v) in arrows) == given.isdisjoint(route[start : i + 1]):
                return False
            start = i + 1
    return True


def test_against_listing_the_routes():
    for graph, _ in chain_graphs(4):
        routes = longest = [(v,) for v in graph.vertices]
        for _ in range(5):
            longest = [(*route, w) for route in longest for w in graph.adjacent[route[-1]]]
            routes = routes + longest
        for x, y, S in every_question(4):
            between = (route for route in routes if (route[0], route[-1]) == (x, y))
            shortest = next((route for route in between if is_open(graph, route, S)), ())
            assert len(graph.open_route([x], [y], S) or ()) == len(shortest)


def test_sets_against_networkx_and_the_route_against_the_definition():
    random = Random(0)
    for _ in range(400):
        graph = random_chain_graph(10, random.uniform(0.1, 0.4), random)
        order = random.sample(range(10), 10)
        X, Y, S = set(order[:2]), set(order[2:4]), set(order[4 : random.randint(4, 9)])
        moral = graph.induced(graph.ancestral_set(X | Y | S)).moral_graph().to_networkx()
        moral.remove_nodes_from(S)
        route = graph.open_route(X, Y, S)
        assert bool(route) == any(networkx.has_path(moral, x, y) for x, y in product(X, Y))
        assert not route or (route[0] in X and route[-1] in Y and is_open(graph, route, S))
        dag = Graph(arrows=map(sorted, graph.skeleton().lines), vertices=range(10))
        peer = networkx.DiGraph(dag.to_networkx())
        assert dag.separated(X, Y, S) == networkx.is_d_separator(peer, X, Y, S)


def test_a_route_may_have_to_revisit():
    graph = as_graph("u->p--q<-v")
    assert graph.route_text(graph.open_route(["u"], ["q"], ["p"])) == "u -> p -- q <- v -> q"


def test_a_deep_layered_dag():
    steps = product(range(3000), range(2), range(2))
    graph = Graph(arrows=[((k, i), (k + 1, j)) for k, i, j in steps], vertices=["apart"])
    assert graph.separated([(0, 0)], ["apart"])
    assert len(graph.open_route([(0, 0)], [(3000, 1)])) == 3001


def test_minimal_separators():
    assert as_graph("a--b, c").minimal_separator(["a"], ["b"]) is None
    assert as_graph("a--b, c").minimal_separator(["a"], ["c"]) == set()
    assert as_graph(PGMPY_2354).minimal_separator(["X"], ["Y"]) in ({"C"}, {"A", "B"})
    random = Random(0)
    for _ in range(60):
        graph, within = random_chain_graph(7, 0.35, random), set(random.sample(range(7), 5))
        for x, y in combinations(range(7), 2):
            separators = [S for S in subsets([*within - {x, y}]) if graph.separated([x], [y], S)]
            minimal = [S for S in separators if not any(other < S for other in separators)]
            assert graph.minimal_separator([x], [y], within) in (minimal or [None])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["ab"], ["ab"]), "overlap in 'ab'"),
        ((["ab"], ["cd"], ["cd"]), "overlap in 'cd'"),
        ((["ab"], ["Cd"]), "did you mean 'cd'"),
        (("ab", ["cd"]), r"write \['ab'\]"),
        ((["ab"], ["cd"], None), "collection"),
    ],
)
def test_bad_questions(arguments, message):
    with pytest.raises(Error, match=message):
        as_graph("ab--cd").separated(*arguments)
