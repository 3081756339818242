from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

import exactpaths as ep
from exactpaths.bayes import optimal
from exactpaths.bayes.bounds import log_minors, log_ratios
from exactpaths.bayes.sample import Sample, SampleBatch
from exactpaths.bayes.scores import Score
from exactpaths.inputs.data import observations
from tests.bayes.by_definition import REAL, TIE, Reference, awkward_table, random_rules

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice", "error::RuntimeWarning")
SEARCHES = ["hc", "tabu", "optimal"]


def case(seed):
    random = Random(seed)
    while True:
        variables = random.randint(3, 5)
        table = awkward_table(random, variables, random.randint(variables + 1, 16))
        rules = random_rules(random, variables)
        reference = Reference(table, **rules)
        if reference.score(reference.whitelist) > -REAL.inf:
            return table, rules, reference


@pytest.mark.parametrize("seed", range(60))
def test_each_search_follows_its_definition(seed):
    table, rules, reference = case(seed)
    assert set(ep.learn(table, **rules).arcs) == reference.hc()
    length = (1, 3, 10)[seed % 3]
    found = ep.learn(table, search="tabu", tabu_length=length, **rules)
    assert set(found.arcs) == reference.tabu(length)
    found = ep.learn(table, search="optimal", **rules)
    assert found.certified and reference.is_legal(set(found.arcs))
    assert abs(reference.score(found.arcs) - reference.optimum()) < TIE
    assert abs(reference.score(found.arcs) - found.score.value) <= found.score.error < 1e-11


@pytest.mark.parametrize("seed", range(15))
def test_a_climb_from_a_given_dag(seed):
    table = np.random.default_rng(seed).integers(-9, 9, (12, 5)).cumsum(axis=1).astype(object)
    start = Random(seed).sample(list(combinations([4, 2, 0, 1, 3], 2)), 6)
    found = ep.learn(table, start=ep.Graph(arrows=start))
    assert set(found.arcs) == Reference(table).hc(start)


@pytest.mark.parametrize(("seed", "search"), list(product(range(100, 112), SEARCHES)))
def test_units_and_offsets_never_change_the_graph(seed, search):
    table, rules, _ = case(seed)
    units = [Fraction(1, 10**400), -7, 10**350, Fraction(1, 3), 1][: table.shape[1]]
    offsets = [0, 10**40, -1, Fraction(22, 7), 10**17][: table.shape[1]]
    one, other = (ep.learn(t, 6, search=search, **rules) for t in (table, table * units + offsets))
    assert one.arcs == other.arcs
    assert one.strengths == other.strengths


def test_a_float_is_its_binary_value():
    # In decimals the two columns would tie as parents of the last, and the first would win.
    tenths = [[1, 3, 5], [3, 1, 5], [7, 9, 15], [9, 7, 15], [2, 2, 3], [12, 12, 26], [0, 0, 1]]
    doubles = np.array(tenths) / 10 + [0, 1, 0]
    rules = {"blacklist": [(2, 0), (2, 1), (0, 1), (1, 0)], "max_parents": 1}
    assert ep.learn(tenths, **rules).arcs == [(0, 2)]
    for columns in [0, 1, 2], [1, 0, 2]:
        table = doubles[:, columns]
        assert set(ep.learn(table, **rules).arcs) == Reference(table, **rules).hc()
        assert ep.learn(table, **rules).arcs == [(columns.index(1), 2)]


def test_the_likelihood_score_can_tie_with_more_arcs():
    # With 4 rows and two arcs, (Q₂/Q₁)⁴ = 4² holds when the arcs halve the product of the RSS.
    a, b, c = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]])
    sample = Sample(observations(np.array([a, b, a + c]).T))
    assert Score("bic-ml").compare(sample, [0, 0, 0b11], [0, 0, 0]) == 0
    assert Score("bic-g").compare(sample, [0, 0, 0b11], [0, 0, 0]) == -1


def test_ordinary_data_need_no_exact_minor(monkeypatch):
    monkeypatch.setattr(Sample, "minor", None)
    table = ep.read_data("examples/indicators.csv")
    assert len(ep.learn(table, bootstrap=5).arcs) == 51
    assert ep.learn(table, search="tabu").score > ep.learn(table).score


@pytest.mark.parametrize("seed", range(25))
def test_the_bounds_enclose_the_exact_values(seed):
    random = Random(seed)
    table = awkward_table(random, 5, 20)
    picks = np.array(random.choices(range(len(table)), k=len(table)))
    data, reference = observations(table), Reference(table[picks])
    batch = SampleBatch([Sample(data, picks)], data.centred)

    def log_rss(node, parents):
        residual = reference.residual(node, tuple(sorted(parents)))
        rss = Fraction(0) if residual is None else residual @ residual
        return REAL.log(REAL.mpf(rss.numerator) / rss.denominator)

    sets = [set(parents) for k in range(5) for parents in combinations(range(4), k)]
    flags = np.array([[u in parents for u in range(5)] for parents in sets])
    nodes = np.full(len(sets), 4)
    low, high = log_ratios(batch.matrices, batch.error, 0 * nodes, nodes, flags)
    known = np.isfinite(low) & np.isfinite(high)
    assert known[0].any()
    for r, u in np.argwhere(known[:, :4]).tolist():
        assert low[r, u] <= log_rss(4, sets[r]) - log_rss(4, sets[r] ^ {u}) <= high[r, u]

    low, high = log_minors(batch.samples[0].correlations(), 2.0**-52)
    for mask in np.flatnonzero(np.isfinite(low)):
        columns = [v for v in range(5) if mask >> v & 1]
        exact = sum(log_rss(v, columns[:i]) - log_rss(v, []) for i, v in enumerate(columns))
        assert low[mask] <= exact <= high[mask]


def test_a_large_equivalence_class_is_certified_without_listing_it(monkeypatch):
    monkeypatch.setattr(optimal, "NEAR_TIES", ep.errors.Limit("ties", 0))
    star = ep.BayesianNetwork(
        ep.Graph(arrows=[(0, v) for v in range(1, 12)]), {(0, v): 1 for v in range(1, 12)}
    )
    found = ep.learn(star.sample(20_000), search="optimal")
    assert found.certified and found.dag.markov_equivalent(star.dag)


def test_an_optimum_among_too_many_ties_is_not_certified(monkeypatch):
    half = np.random.default_rng(0).integers(0, [99, 9, 99], (30, 3)).cumsum(axis=1)
    table = np.concatenate([half, half[:, [1, 0, 2]]])
    certain = ep.learn(table, search="optimal", max_parents=1)
    monkeypatch.setattr(optimal, "NEAR_TIES", ep.errors.Limit("ties", 1))
    with pytest.warns(ep.Notice, match="not certified"):
        doubtful = ep.learn(table, search="optimal", max_parents=1)
    assert (certain.certified, doubtful.certified) == (True, False)
    assert "may not be optimal" in str(doubtful)
