"""`recover`: the split of the variables into those of interest, the hidden and a separator."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from math import comb

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Graph, Name, as_graph
from exactpaths.inputs.observations import Observations
from exactpaths.recovery.correlations import ExactMinors, FisherZ, is_covariance, may_be_rounded
from exactpaths.recovery.result import Recovery
from exactpaths.recovery.separations import Separations
from exactpaths.recovery.sources import Source
from exactpaths.weights import Model


def recover(
    graph: object,
    hidden: Iterable[Name] | None = None,
    interest: Iterable[Name] | None = None,
    *,
    drop_incomplete: bool = False,
) -> Recovery:
    """The edges and arrows among the observed variables, each guaranteed or possibly spurious.

    The other observed variables must separate those of interest from the hidden ones.

    Parameters
    ----------
    graph
        A graph, a `Model`, an exact covariance matrix, a data table or any `Source`. A list of
        tuples of two names is a graph.
    hidden
        The variables that are not observed. If only `interest` is given for a graph, everything
        is hidden but those variables and the fewest others that must be observed with them.
    interest
        The variables whose edges must be sure. By default, all that the others separate from the
        hidden ones.
    drop_incomplete
        Drop the rows of a data table that have missing cells, which are otherwise refused.

    Examples
    --------
    >>> found = ep.recover("a -> b <- h -> c", hidden=["h"])
    >>> [(str(edge), edge.spurious) for edge in found.edges]
    [('a -> b', False), ('c -> b', True)]
    """
    source = _as_source(graph, drop_incomplete)
    variables, known = source.variables, isinstance(source, Separations)
    A, B = variables.disjoint(*(() if part is None else part for part in (interest, hidden)))
    every = range(len(variables.vertices))
    if interest is not None and not A:
        raise Error("Name at least one variable of interest, or leave `interest` out.")
    if A and hidden is None and known:
        B = _apart(source, A)
    if not A and (B or known):
        A = _apart(source, B)
    if len(B) == len(every):
        raise Error("No variable is observed; leave at least one that is not hidden.")
    C = sorted(set(every).difference(A, B))
    if interest is not None:
        source.check_partition(A, B, C)
    found = Recovery(source, A, B, C)
    is_population = isinstance(graph, Source) or (isinstance(graph, Model) and graph.origin.implied)
    if isinstance(source, ExactMinors) and not is_population and len(found.observed) > 2:
        _refuse_sample(source.model.marginal(found.observed), len(found.edges))
    return found


def _refuse_sample(model: Model, edges: int) -> None:
    """A sample shows no independence, but for a correlation that was rounded to zero."""
    R, pairs = np.array(model.correlation(), float), comb(len(model.names), 2)
    is_rounded = np.allclose(R, R.round(4), rtol=0, atol=1e-12) and may_be_rounded(R)
    if edges == pairs or (is_rounded and edges + (R == 0).sum() // 2 >= pairs):
        raise Error(
            "The observed variables show no more independence than any sample does; test the "
            "matrix with FisherZ(S, samples=n), or say with ExactMinors(S) that it is the "
            "population's."
        )


def must_observe(graph: object, interest: Iterable[Name]) -> set[Name]:
    """The other variables that must be observed for every edge at those of interest to be sure.

    They are the Markov blanket of the variables of interest.

    Parameters
    ----------
    graph
        A `Graph`, or text such as "a -> b -- c".
    interest
        The variables of interest.

    Examples
    --------
    >>> sorted(ep.recovery.must_observe("a -> c <- b, c -> d", ["a"]))
    ['b', 'c']
    """
    return as_graph(graph).markov_blanket(interest)


def _apart(source: Source, part: list[int]) -> list[int]:
    """The variables outside a set and its Markov blanket."""
    return sorted(set(range(len(source.variables.vertices))).difference(part, source.blanket(part)))


def _as_source(source: object, drop_incomplete: bool) -> Source:
    if isinstance(source, Source):
        return source
    if isinstance(source, Observations):
        return FisherZ(source)
    # A Bayesian network is a model whose graph is known.
    is_network = isinstance(source, Model) and hasattr(source, "dag")
    if is_network or isinstance(source, Graph | str) or hasattr(type(source), "is_directed"):
        return Separations(source)
    # NetworkX lists the edges of a graph so.
    if type(source).__name__.endswith("EdgeView"):
        return Separations(source)
    if isinstance(source, list | tuple | set) and all(map(_is_pair, source)):
        return _from_pairs(source)
    if not (isinstance(source, Iterable | Model) or hasattr(source, "shape")):
        raise _no_source(source)
    if is_covariance(source):
        return ExactMinors(source)
    return FisherZ(source, drop_incomplete=drop_incomplete)


def _is_pair(row: object) -> bool:
    return isinstance(row, tuple | list) and len(row) == 2


def _from_pairs(pairs: Collection[Sequence[object]]) -> Source:
    """Tuples of names are edges, unless they form a covariance matrix. Others may be data."""
    if pairs and all(type(pair) is tuple and set(map(type, pair)) <= {int, str} for pair in pairs):
        with suppress(Error):
            return ExactMinors(pairs)
        return Separations(pairs)
    if not is_covariance(pairs):
        raise _no_source(pairs)
    return ExactMinors(pairs)


def _no_source(given: object) -> Error:
    return Error(
        f"Cannot recover from {quoted(given)}; give a graph as in Graph(lines, arrows), "
        "a Model, a covariance matrix, or data as in FisherZ(table)."
    )
