from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import networkx
import numpy as np
import pandas
import pytest

import exactpaths as ep
from exactpaths.bayes.bootstrap import Strengths
from exactpaths.bayes.consensus import Consensus, candidates
from exactpaths.bayes.equivalence import compelled
from exactpaths.bayes.scores import Score
from exactpaths.inputs.data import observations
from exactpaths.inputs.resampling import clusters, resample
from tests.bayes.by_definition import Reference, awkward_table

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice", "error::RuntimeWarning")


def shared_arcs(arcs, fixed=()):
    """By trying every orientation of the skeleton."""

    def colliders(arcs):
        edges = set(map(frozenset, arcs))
        pairs = permutations(arcs, 2)
        return {(u, v, w) for (u, w), (v, x) in pairs if w == x and {u, v} not in edges}

    shared = set(arcs)
    for other in map(set, product(*([arc] if arc in fixed else [arc, arc[::-1]] for arc in arcs))):
        if colliders(other) == colliders(arcs):
            is_dag = networkx.is_directed_acyclic_graph(networkx.DiGraph(list(other)))
            shared &= other if is_dag else shared
    return shared


def test_compelled_arcs_are_those_of_every_equivalent_dag():
    random = Random(0)
    # The first needs Meek's fourth rule, and the second his third.
    cases = [
        ([(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)], [(1, 2), (2, 3)]),
        ([(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)], []),
    ]
    for _ in range(150):
        arcs = random.sample(
            list(combinations(random.sample(range(5), 5), 2)), random.randint(3, 8)
        )
        cases.append((arcs, random.sample(arcs, random.randint(0, 2))))
    for case in cases:
        masks = ([sum(1 << u for u, w in arcs if w == v) for v in range(5)] for arcs in case)
        found = compelled(*masks)
        assert {(u, v) for u, v in case[0] if found[v] >> u & 1} == shared_arcs(*case)


@pytest.mark.parametrize("seed", range(12))
def test_strengths_follow_their_definition(seed):
    random = Random(seed)
    table = awkward_table(random, 4, 12)
    rows = [random.choices(range(len(table)), k=random.choice([4, 12])) for _ in range(8)]
    orders = [random.sample(range(4), 4) for _ in rows]
    cpdag, blacklist = seed % 4 > 0, [(0, 1), (3, 2)] * (seed % 2)
    counts = Counter()
    for picks, order in zip(rows, orders, strict=True):
        kept = [v for v in order if len(set(table[picks, v])) > 1]
        banned = [(kept.index(u), kept.index(v)) for u, v in blacklist if {u, v} <= set(kept)]
        found = Reference(table[picks][:, kept], blacklist=banned).hc()
        arcs = [(kept[u], kept[v]) for u, v in found]
        directed = shared_arcs(arcs, [(v, u) for u, v in blacklist]) if cpdag else arcs
        for arc in arcs:
            counts.update([arc, arc if arc in directed else arc[::-1]])
    learned = ep.learn(
        table, resamples=rows, column_orders=orders, cpdag=cpdag, blacklist=blacklist
    )
    both = {(u, v): counts[u, v] + counts[v, u] for u, v in permutations(range(4), 2)}
    assert learned.strengths == [
        (*pair, Fraction(total, 16), Fraction(counts[pair], total or 1))
        for pair, total in both.items()
    ]


def chain(rows=60, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, 4)).cumsum(axis=1).round(2)
    return dict(zip("abcd", values.T, strict=True))


def test_the_seed_fixes_the_result():
    one, same, other = (ep.learn(chain(), 30, seed).strengths for seed in (1, 1, 2))
    assert one == same and one != other
    assert one["a", "b"] == one[0] and len(one) == 12
    assert not ep.learn(chain()).strengths and ep.learn(chain()).consensus is None


def test_shuffling_removes_the_pull_of_column_order():
    pair = {name: chain()[name] for name in "ab"}
    assert ep.learn(pair, 60, cpdag=False, shuffle=False).strengths["a", "b"].direction == 1
    assert 0.3 < ep.learn(pair, 60, cpdag=False).strengths["a", "b"].direction < 0.7
    assert ep.learn(pair, 60).strengths["a", "b"].direction == 0.5
    assert ep.learn(pair, 60, whitelist="b->a").strengths["b", "a"][2:] == (1, 1)


def test_groups_are_drawn_whole():
    labels = list("xyyzzz")
    table = observations({"g": labels, "a": range(6)}, group="g")
    groups, random = clusters(table.groups), np.random.default_rng(0)
    draws = [np.bincount(resample(6, groups, random), minlength=6) for _ in range(40)]
    assert all(c[1] == c[2] and c[3] == c[4] == c[5] and c[0] + c[1] + c[3] == 3 for c in draws)
    assert len(set(map(tuple, draws))) > 5


@pytest.mark.parametrize("search", ["hc", "tabu", "optimal"])
def test_a_column_that_is_constant_in_a_resample_is_isolated_and_counted(search):
    table = chain(20) | {"rare": [1] + [0] * 19}
    rows = [range(20), range(1, 20), range(2, 20), [3, 3, 3]]
    with pytest.warns(ep.Notice, match="'rare' in 3"):
        learned = ep.learn(table, resamples=rows, search=search, whitelist=[("a", "rare")])
    assert learned.strengths.constant == {"a": 1, "b": 1, "c": 1, "d": 1, "rare": 3}
    assert learned.strengths["a", "rare"].strength == Fraction(1, 4)


@pytest.mark.parametrize("search", ["hc", "tabu", "optimal"])
def test_a_whitelisted_arc_stays_where_a_resample_makes_it_singular(search):
    table = chain(20)
    table["twin"] = np.concatenate([[9], table["a"][1:]])
    learned = ep.learn(table, resamples=[range(1, 20)], search=search, whitelist="a->twin")
    assert learned.strengths["a", "twin"].strength == learned.strengths["c", "d"].strength == 1


def consensus(halves, threshold=None):
    """From twice the counts of arcs in 20 resamples."""
    positions = {("abcd".index(u), "abcd".index(v)): count for (u, v), count in halves.items()}
    strengths = Strengths(ep.Graph(vertices=list("abcd")), Counter(positions), 20, Counter())
    return Consensus(strengths, candidates(strengths), threshold, observations(chain()), Score())


def test_the_weakest_arc_of_a_cycle_is_skipped():
    found = consensus({"ab": 30, "bc": 40, "ca": 36, "cd": 20, "da": 8})
    assert (found.arcs, found.skipped) == ([("b", "c"), ("c", "a")], [("a", "b")])
    assert found.threshold == Fraction(1, 2)
    assert consensus({"ab": 30, "bc": 30, "ca": 30}).skipped == [("c", "a")]
    assert consensus({"ab": 30, "bc": 40}, ep.Exact(1)).arcs == [("b", "c")]
    assert consensus({"ab": 30}).threshold == 0


def test_undirected_edges_follow_a_topological_order():
    found = consensus({"da": 40, "ab": 15, "ba": 15, "cd": 12, "dc": 12})
    assert found.undirected == [("a", "b"), ("c", "d")]
    assert found.oriented == [("b", "a"), ("c", "d")]
    assert found.network.model_string == "[b][c][d|c][a|b:d]"
    assert "b -> a, c -> d" in str(found)


def test_the_consensus_at_each_threshold():
    learned = ep.learn(chain(25), 20)
    levels = learned.thresholds()
    below_one = {row.strength for row in learned.strengths if row.strength < 1} | {0}
    assert [level.threshold for level in levels] == sorted(below_one, reverse=True)
    edges = set()
    for level in levels:
        edges.update(level.added)
        for threshold in level.threshold, float(level.threshold):
            found = learned.consensus_at(threshold)
            assert edges == {*found.arcs, *found.undirected} and level.edges == len(edges)


def test_each_arc_has_its_effect_on_the_score():
    learned, reference = ep.learn(chain()), Reference(np.array([*chain().values()]).T)
    arcs = {tuple(learned.dag.positions(arc)) for arc in learned.arcs}
    effects = learned.arc_effects()
    assert len(effects) == len(arcs) > 2
    for tail, head, change in effects:
        without = arcs - {tuple(learned.dag.positions([tail, head]))}
        assert abs(reference.score(without) - reference.score(arcs) - change.value) <= change.error


def test_an_edge_that_rests_on_one_group_or_on_the_scale():
    values = np.random.default_rng(1).normal(size=(90, 2)) + 5
    values[:3] += 30
    table = pandas.DataFrame(values, columns=["a", "b"]).assign(land=np.arange(90) // 3)
    learned = ep.learn(table, group="land")
    assert learned.arcs == [("a", "b")]
    assert [row for row in learned.leave_groups_out() if row.changes] == [
        (0, 1, [], [("a", "b")], [])
    ]
    removed = {row.variant: row.removed for row in learned.renormalise()}
    assert removed == {
        "ranks": [("a", "b")],
        "logarithms": [],
        "centred within groups": [("a", "b")],
    }
    assert [
        row.changes for row in learned.renormalise({"same": 2 * table, "rest": values[3:]})
    ] == [0, 1]


def test_column_order_can_change_the_class():
    columns = ep.read_data("examples/indicators.csv")
    learned = ep.learn(columns)
    order = np.random.default_rng(3).permutation(25)
    shuffled = ep.learn({learned.names[v]: columns[learned.names[v]] for v in order})
    before, after = (set(map(frozenset, each.arcs)) for each in (learned, shuffled))
    (change,) = learned.reorder_columns(1, seed=3)
    assert set(map(frozenset, change.added)) == after - before != set()
    assert set(map(frozenset, change.removed)) == before - after
