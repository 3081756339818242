"""The measures of association that split over paths. Each is ΔΣΔ for a diagonal Δ."""

from math import prod

from exactpaths.errors import Error, quoted, unknown, whole_number
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Path
from exactpaths.matrices.definite import Definite, Scalar

MEASURES = ("covariance", "correlation", "inflated")


def checked(measure: str) -> str:
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    return measure


def ends(graph: Graph, x: Name, y: Name) -> tuple[int, int]:
    """The positions of two variables whose association is to be split."""
    u, v = graph.position(x), graph.position(y)
    if u == v:
        raise Error(f"A path joins two different variables, and both ends are {quoted(x)}.")
    return u, v


def squared_scale(K: Definite, measure: str, x: int, y: int) -> Scalar:
    """(δ_x δ_y)², whose root turns a covariance of x and y into the measure (Lemma 6.1)."""
    if measure == "correlation":
        return 1 / (K.inverse_minor([x]) * K.inverse_minor([y]))
    return K.entry(x, x) * K.entry(y, y) if measure == "inflated" else K.scalar(1)


def edge_product(K: Definite, path: Path) -> Scalar:
    """The product of −κ_uv along the path."""
    return prod(-K.entry(path[i - 1], path[i]) for i in range(1, len(path)))


def weight(K: Definite, path: Path) -> Scalar:
    """The covariance weight, equation (2), with det Σ_PP for det K_P̄P̄ / det K."""
    return edge_product(K, path) * K.inverse_minor(path)


def factors(K: Definite, path: Path, measure: str) -> tuple[Scalar, Scalar, Scalar]:
    """The partial weight, inflation factor and endpoint factor, whose product is the weight.

    Equation (13), Proposition 6.2(i) and Theorem 6.3(i). They come as `K.value` makes them.
    """
    own = K.submatrix(path)
    own_scale = squared_scale(own, measure, 0, len(path) - 1)
    minor = K.minor(path)
    return (
        K.value(edge_product(K, path) / minor, own_scale),
        K.value(K.inverse_minor(path) * minor),
        K.value(K.scalar(1), squared_scale(K, measure, path[0], path[-1]) / own_scale),
    )


def strength(K: Definite, path: Path) -> Scalar:
    """The square of the inflated weight, by which any two paths compare (Corollary 6.5)."""
    size = weight(K, path)
    return size * size * squared_scale(K, "inflated", path[0], path[-1])


def edge_limit(max_edges: object) -> int | None:
    return None if max_edges is None else whole_number("value of max_edges", max_edges, 1)
