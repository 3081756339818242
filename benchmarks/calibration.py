"""Whether intervals cover and tests hold their level, by simulation from a known network."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise

import numpy as np

import exactpaths as ep
from benchmarks.harness import Figure

NAMES = list("abcdefgh")
# Partial correlations. With 500 rows the BIC keeps an edge from about 0.11 upwards.
CLEAR = {"ab": 0.3, "bc": 0.35, "cd": 0.3, "de": -0.3, "ef": 0.35, "af": 0.25, "be": 0.25}
CLEAR |= {"fg": 0.3, "gh": 0.4}
NEAR = {"ad": 0.11}
JOBS = os.cpu_count() or 1

Draw = Callable[[np.random.Generator], dict[str, np.ndarray]]


def network(edges: dict[str, float]) -> ep.Model:
    R = np.zeros((len(NAMES),) * 2)
    for (x, y), r in edges.items():
        R[NAMES.index(x), NAMES.index(y)] = r
    return ep.Model.from_partial_correlations(R + R.T, NAMES)


TRUTH = network(CLEAR | NEAR)
# Every other pair has an edge too, which is far too weak to be found.
DENSE = network({x + y: 0.04 for x, y in combinations(NAMES, 2)} | CLEAR | NEAR)


def normal(model: ep.Model, rows: int, random: np.random.Generator) -> np.ndarray:
    factor = np.linalg.cholesky(np.array(model.correlation()))
    return random.standard_normal((rows, len(NAMES))) @ factor.T


def table(values: np.ndarray, **labels: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(NAMES, values.T, strict=True)) | labels


def independent(random: np.random.Generator, truth: ep.Model = TRUTH) -> dict[str, np.ndarray]:
    return table(normal(truth, 500, random))


def clustered(random: np.random.Generator) -> dict[str, np.ndarray]:
    """200 clusters of 5 rows, which share 70% of their variance. The network is the same."""
    shared = normal(TRUTH, 200, random).repeat(5, axis=0)
    values = 0.7**0.5 * shared + 0.3**0.5 * normal(TRUTH, 1000, random)
    return table(values, school=np.arange(1000) // 5)


def _kind(path: tuple[str, ...]) -> str:
    edges = {"".join(sorted(edge)) for edge in pairwise(path)}
    return "clear" if edges <= CLEAR.keys() else "weak"


def coverage(
    draw: Draw, runs: int, resamples: int, jobs: int = 1, truth: ep.Model = TRUTH, **options: object
) -> dict:
    """For each kind of quantity, whether each interval held the true value.

    Only what the fit lists has an interval, so these are the intervals that a user would see.
    """
    hits = defaultdict(list)
    paths = {term.path: term.weight for term in truth.decompose("a", "d", "correlation")}
    edges = {(edge.x, edge.y): edge.partial_correlation for edge in truth.edges()}
    flows, shares = truth.flow("a", "d", "correlation"), truth.betweenness()

    def record(kind: str, interval: tuple[float, float], value: object) -> None:
        hits[kind].append(interval[0] - 1e-9 <= value <= interval[1] + 1e-9)

    for run in range(runs):
        model = ep.fit(draw(np.random.default_rng([1, run])), **options)
        intervals = model.bootstrap(resamples, run, jobs).intervals
        for path, interval in intervals(model.decompose("a", "d", "correlation")).bounds.items():
            if path in paths:
                record(f"paths, {_kind(path)}", interval, paths[path])
        for edge, interval in intervals(model.edges()).bounds.items():
            kind = _kind(edge) if edge in edges else "false"
            record(f"edges, {kind}", interval, edges.get(edge, 0))
        for edge, interval in intervals(model.flow("a", "d", "correlation")).bounds.items():
            if _kind(edge) == "clear":
                record("flows, clear", interval, flows.across(*edge))
        found = intervals(model.betweenness())
        for name, share in shares.items():
            record("betweenness", found[name].interval, share)
            rank = 1 + sum(other > share for other in shares.values())
            record("ranks of betweenness", found[name].rank_interval, rank)
    return hits


def two_groups(
    sizes: tuple[int, int], second: ep.Model = TRUTH, change: Callable = lambda values: values
) -> Draw:
    def draw(random: np.random.Generator) -> dict[str, np.ndarray]:
        parts = normal(TRUTH, sizes[0], random), change(normal(second, sizes[1], random))
        return table(np.vstack(parts), arm=np.repeat([1, 2], sizes))

    return draw


def skewed(random: np.random.Generator) -> dict[str, np.ndarray]:
    return table(np.exp(0.6 * normal(TRUTH, 500, random)), arm=np.repeat([1, 2], [150, 350]))


def in_schools(random: np.random.Generator) -> dict[str, np.ndarray]:
    return clustered(random) | {"arm": np.arange(1000) // 500}


def rejections(draw: Draw, runs: int, permutations: int, jobs: int = 1, **options: object) -> list:
    """For each run, the edges, paths and variables with an adjusted p-value of at most 0.05."""
    settings = {"by": "arm", "permutations": permutations, "jobs": jobs, **options}
    tables = (draw(np.random.default_rng([2, run])) for run in range(runs))
    found = (ep.compare(each, "a", "d", seed=run, **settings) for run, each in enumerate(tables))
    return [[row.item for row in each.findings] for each in found]


def figures(runs: int = 100) -> Iterator[Figure]:
    def percent(job: str, hits: list, **target: float) -> Figure:
        count = sum(map(bool, hits))
        return Figure(job, 100 * count / len(hits), "%", detail=f"{count} of {len(hits)}", **target)

    for kind, hits in sorted(coverage(independent, runs, 200, JOBS).items()):
        target = {"at_least": 90} if kind.endswith("clear") else {}
        yield percent(f"Coverage of 95% intervals, 500 rows: {kind}", hits, **target)
    dense = partial(independent, truth=DENSE)
    for kind, hits in sorted(coverage(dense, runs // 2, 200, JOBS, DENSE).items()):
        yield percent(f"The same, with edges of 0.04 between all other pairs: {kind}", hits)
    job = "Coverage of clear paths in 200 clusters of 5"
    hits = coverage(clustered, runs // 2, 200, JOBS, group="school")["paths, clear"]
    yield percent(f"{job}, with `--group`", hits, at_least=90)
    hits = coverage(clustered, runs // 2, 200, JOBS, ignore=["school"])["paths, clear"]
    yield percent(f"{job}, without", hits)

    rescaled = two_groups((120, 380), change=lambda values: 3 * values + 2)
    nulls = {
        "250 and 250 rows": (two_groups((250, 250)), {}),
        "120 and 380 rows with other means and variances": (rescaled, {}),
        "150 and 350 skewed rows": (skewed, {}),
        "clusters, with `--group`": (in_schools, {"group": "school"}),
    }
    # The level, and two standard errors of a count over so many runs.
    most = round(100 * (0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5), 1)
    for name, (draw, options) in nulls.items():
        found = rejections(draw, runs, 59, JOBS, **options)
        yield percent(f"Any false finding at 0.05: {name}", found, at_most=most)
    lacking = two_groups((500, 500), network(CLEAR | NEAR | {"bc": 0}))
    found = [("b", "c") in items for items in rejections(lacking, runs // 4, 59, JOBS)]
    yield percent("Finding an edge of 0.35 that one group of 500 rows lacks", found)
