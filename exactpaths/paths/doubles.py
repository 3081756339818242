"""Path quantities in plain doubles, with no error bounds, for the many matrices of a resampling.

K is any positive definite array. The formulas are those that exact results use.
"""

from collections.abc import Sequence

import numpy as np

from exactpaths.graphs.paths import Path
from exactpaths.matrices import definite
from exactpaths.matrices.definite import Entries
from exactpaths.matrices.floating import Array, UnitDiagonal
from exactpaths.paths import measures
from exactpaths.paths.flow import edge_flow
from exactpaths.paths.shares.beam import PathSampler
from exactpaths.paths.shares.estimates import BeamSample

_BEAM_CELLS = 200_000


class _Doubles(Entries[Array, Array, Array]):
    """The `Entries` of an array, at arrays of vertices."""

    def __init__(self, K: Array) -> None:
        self._K, self._Sigma = K, np.linalg.inv(K)

    def entry(self, u: Array | int, v: Array | int) -> Array:
        return np.asarray(self._K[u, v])

    def inverse_entry(self, u: Array | int, v: Array | int) -> Array:
        return np.asarray(self._Sigma[u, v])

    def inverse_minor(self, vertices: Sequence[Array]) -> Array:
        sets = np.stack(np.broadcast_arrays(*vertices), axis=-1)
        return np.asarray(np.linalg.det(self._Sigma[sets[..., None], sets[..., None, :]]))

    def value(self, scalar: Array, under_root: Array | int = 1) -> Array:
        return np.asarray(scalar * np.sqrt(under_root))


def _every_pair(K: Array) -> tuple[Array, Array]:
    return np.arange(len(K))[:, None], np.arange(len(K))


def total(K: Array, x: int, y: int, measure: str) -> float:
    return float(measures.association(_Doubles(K), np.array(x), np.array(y), measure))


def weights(K: Array, paths: Sequence[Path], measure: str) -> Array:
    """The weight of each path; 0 over an edge on which K vanishes."""
    M, found = _Doubles(K), np.zeros(len(paths))
    lengths = np.array([len(path) for path in paths])
    for length in np.unique(lengths):
        places = np.flatnonzero(lengths == length)
        steps = list(np.array([paths[i] for i in places.tolist()]).T)
        scale = measures.squared_scale(M, measure, steps[0], steps[-1])
        found[places] = M.value(measures.weight(M, steps), scale)
    return found


def flows(K: Array, x: int, y: int, measure: str) -> Array:
    """[u, v]: the flow from u to v."""
    M, (u, v) = _Doubles(K), _every_pair(K)
    return M.value(edge_flow(M, x, y, u, v), measures.squared_scale(M, measure, x, y))


def partial_correlations(K: Array) -> Array:
    u, v = _every_pair(K)
    return np.where(u == v, 0, definite.partial_correlation(_Doubles(K), u, v))


def nipc(K: Array) -> Array:
    u, v = _every_pair(K)
    return np.where(u == v, 0, measures.nipc(_Doubles(K), u, v))


def betweenness(
    K: Array,
    rng: np.random.Generator,
    quota: float = 4,
    max_edges: int | None = None,
    pair: tuple[int, int] | None = None,
) -> Array:
    """A rough estimate of each B(v), or of each share for one pair, from one beam a source.

    A beam keeps about `quota` paths to each vertex. The bias falls as one over that number.
    """
    graph, n = UnitDiagonal.of_array(K), len(K)
    sampler = PathSampler(graph, np.linalg.inv(graph.matrix), max_edges or n)
    sources = np.arange(n) if pair is None else np.array(pair)
    sample = BeamSample(sampler, np.bincount(sources, minlength=n).astype(float))
    # The beams of all sources at once would take gigabytes in a network of hundreds.
    batch, total = max(1, _BEAM_CELLS // n**2), np.zeros(n)
    for some in np.split(sources, range(batch, len(sources), batch)):
        layers = list(sampler.layers(some, quota, np.ones(n), rng))
        total += sample.shares(layers, some, 1)[:, :, -1].sum(axis=0)
    return total
