"""What a search may do: the whitelist, the blacklist, the parent limit and where it starts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from exactpaths.bayes.bounds import Flags, Indices
from exactpaths.bayes.sample import SampleBatch
from exactpaths.bayes.strings import as_dag
from exactpaths.errors import Error, quoted
from exactpaths.graphs import Edge, Graph, as_graph
from exactpaths.graphs.conversion import frame_rows, is_frame
from exactpaths.graphs.edge_text import has_edge
from exactpaths.graphs.paths import members


@dataclass(frozen=True)
class Rules:
    """Each matrix has the arc u → v at [v, u], so that a row is a node's parents."""

    required: Flags
    allowed: Flags
    start: Flags
    max_parents: int

    @staticmethod
    def of(
        columns: Graph,
        whitelist: object = (),
        blacklist: object = (),
        start: object = None,
        max_parents: int | None = None,
    ) -> Rules:
        """From the user's arcs over the names in `columns`."""
        required = _matrix(columns, whitelist, "whitelist")
        if len(both_ways := np.argwhere(np.triu(required & required.T, 1))):
            line = " -- ".join(map(quoted, columns.names(both_ways[0])))
            raise Error(f"The whitelist has {line} in both directions; give it one.")
        _refuse_cycles(columns, required, "The whitelist")
        allowed = ~_matrix(columns, blacklist, "blacklist") | required
        allowed &= ~required.T & ~np.eye(len(required), dtype=bool)
        first = required.copy()
        if start is not None:
            first |= _matrix(columns, as_dag(start), "starting graph")
            _refuse_cycles(columns, first, "The starting graph with the whitelist")
            if (first & ~allowed).any():
                v, u = np.argwhere(first & ~allowed)[0]
                arc = " -> ".join(map(quoted, columns.names([u, v])))
                raise Error(f"The starting graph has the blacklisted arc {arc}; remove it.")
        most = len(required) if max_parents is None else min(max_parents, len(required))
        for what, arcs in (("whitelist", required), ("starting graph", first)):
            v = int(arcs.sum(axis=1).argmax())
            if arcs[v].sum() > most:
                raise Error(
                    f"The {what} gives {quoted(columns.vertices[v])} {arcs[v].sum()} parents and "
                    f"the parent limit is {most}; raise the limit or remove an arc."
                )
        return Rules(required, allowed, first, most)

    @property
    def matrices(self) -> tuple[Flags, Flags, Flags]:
        """The arcs that must be there, those that may come and go, and those to start from."""
        return self.required, self.allowed & ~self.required, self.start

    def most(self, batch: SampleBatch) -> Indices:
        """Each sample's parent limit. With more parents than this, RSS would be zero."""
        return np.asarray(np.clip(batch.distinct - 2, 0, self.max_parents))

    @cached_property
    def directed(self) -> list[int]:
        """Each node's parents whose arc cannot be the other way round."""
        return parent_masks(~self.allowed.T)


def parent_masks(arcs: Flags) -> list[int]:
    packed = np.packbits(arcs, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def dag_of(columns: Graph, parents: Iterable[int]) -> Graph:
    """The DAG with these parents, its arcs in column order."""
    names = columns.vertices
    arcs = sorted((u, v) for v, mask in enumerate(parents) for u in members(mask))
    return Graph(arrows=[(names[u], names[v]) for u, v in arcs], vertices=names)


def _refuse_cycles(columns: Graph, arcs: Flags, what: str) -> None:
    try:
        dag_of(columns, parent_masks(arcs))
    except Error as error:
        raise Error(f"{what} is no DAG: {str(error)[0].lower()}{str(error)[1:]}") from None


def _matrix(columns: Graph, arcs: object, what: str) -> Flags:
    matrix = np.zeros((len(columns.vertices),) * 2, dtype=bool)
    for tail, head in _arcs(arcs, what):
        matrix[columns.lookup.position(head), columns.lookup.position(tail)] = True
    return matrix


def _arcs(arcs: object, what: str) -> Iterator[Edge]:
    """From pairs, a frame of two columns, a graph or text. A line stands for both directions."""
    if is_frame(arcs):
        arcs = frame_rows(arcs)
    elif hasattr(arcs, "to_directed"):
        arcs = arcs.to_directed().edges()
    elif isinstance(arcs, Iterable) and type(arcs).__name__ == "EdgeView":
        # NetworkX lists the edges of an undirected graph so.
        arcs = [arc for u, v in arcs for arc in ((u, v), (v, u))]
    elif isinstance(arcs, str | Graph):
        arcs = [arcs]
    if not isinstance(arcs, Iterable | None):
        raise Error(f"Give the {what} as pairs, such as [('a', 'b')], not {quoted(arcs)}.")
    for item in () if arcs is None else arcs:
        if isinstance(item, str) and "," in item:
            # One by one, because a blacklist may hold a cycle, which no graph does.
            yield from _arcs(item.split(","), what)
            continue
        if isinstance(item, str) and not has_edge(item) and "|" not in item:
            raise Error(f"The {what} has {quoted(item)}, which is no arc such as a->b.")
        # A list of all pairs has loops, which no DAG has anyway.
        if what == "blacklist" and isinstance(item, tuple | list) and [*item] == [*item[:1]] * 2:
            continue
        graph = as_graph(item) if isinstance(item, str | Graph) else Graph(arrows=[item])
        yield from (*graph.arrows, *graph.lines, *((v, u) for u, v in graph.lines))
