"""From the matrices that users hold to a model's parts: a concentration matrix and its graph."""

from collections.abc import Iterable
from typing import Any

from exactpaths.errors import Error
from exactpaths.exact import rational
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import members
from exactpaths.matrices.definite import Definite
from exactpaths.matrices.rational import RationalMatrix, sparse_rows

Parts = tuple[Definite, Graph]
Names = Iterable[Name] | None


def support_graph(K: Definite, names: Iterable[Name]) -> Graph:
    names = list(names)
    pairs = ((u, v) for u, mask in enumerate(K.support) for v in members(mask) if u < v)
    return Graph([(names[u], names[v]) for u, v in pairs], vertices=names)


def precision(matrix: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    K = RationalMatrix(sparse_rows([[rational(x) for x in row] for row in matrix]))
    if K.indefinite_part():
        raise Error("The matrix is not positive definite.")
    return K, support_graph(K, range(K.size) if names is None else names)


def covariance(matrix: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    S, whole = precision(matrix, names, None, None)
    K = (
        S.marginal(range(0))
        if not S.size
        else RationalMatrix(sparse_rows(S.inverse_block(range(S.size))))
    )
    return K, support_graph(K, whole.vertices)


def data(table: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    raise NotImplementedError


def partial_correlations(matrix: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    rows = [
        [1 if u == v else -rational(x) for v, x in enumerate(row)] for u, row in enumerate(matrix)
    ]
    return precision(rows, names, graph, zero_below)
