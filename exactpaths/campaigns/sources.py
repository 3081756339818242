"""The graphs of a campaign, cut into batches."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from random import Random

from exactpaths.errors import Error, Limit, quoted, whole_number
from exactpaths.files import graph6_stream
from exactpaths.graphs import Graph, as_graph
from exactpaths.instances import graphs
from exactpaths.language.instance import Pairs, lines_and_arrows
from exactpaths.log import LOG
from exactpaths.tables import counted
from exactpaths.writing import File

VERTICES = Limit("number of vertices in a graph of a campaign", 40)
BATCH = 25
_RANDOM_GRAPHS = 200
_FAMILIES: dict[str, tuple[str, Callable[..., Graph]]] = {
    "random": ("random:12:0.3", graphs.gnp),
    "tree": ("tree:12", graphs.tree),
    "chordal": ("chordal:12", graphs.chordal),
    "regular": ("regular:12:4", graphs.regular),
}
# A graph's size, lines and arrows.
Plain = tuple[int, Pairs, Pairs]


@dataclass(frozen=True)
class GraphBatch:
    number: int
    graphs: tuple[Plain, ...]

    @property
    def digest(self) -> int:
        """Journals hold it, so it must not change; a graph without arrows counts as a pair."""
        graphs = tuple(graph if graph[2] else graph[:2] for graph in self.graphs)
        return int(hashlib.sha256(repr((self.number, graphs)).encode()).hexdigest()[:12], 16)


@dataclass(frozen=True)
class Supply:
    name: str
    """Files and streams share one name, since a journal knows them by their graphs."""
    graphs: Iterable[Graph]
    each: int
    """How many instances a claim gets on one graph."""
    count: int | None = None

    def batches(self) -> Iterator[GraphBatch]:
        stream = map(_plain, self.graphs)
        chunks = iter(lambda: tuple(islice(stream, BATCH)), ())
        return (GraphBatch(number, chunk) for number, chunk in enumerate(chunks))


def source(given: object, instances: int | None, seed: int) -> Supply:
    """A random family gives `instances` graphs; any other source, that many on each graph."""
    if instances is not None:
        instances = whole_number("number of instances", instances, 1)
    word = given.strip().lower() if isinstance(given, str) else ""
    if word == "atlas":
        import networkx

        atlas = [Graph.from_networkx(graph) for graph in networkx.graph_atlas_g()[1:]]
        return Supply(word, atlas, instances or 1, len(atlas))
    if word.partition(":")[0] in _FAMILIES and not os.path.exists(str(given)):
        total = instances or _RANDOM_GRAPHS
        return Supply(word, islice(_random(word, seed), total), 1, total)
    if isinstance(given, str | os.PathLike):
        if word != "-" and not os.path.exists(given):
            families = ", ".join(example for example, _ in _FAMILIES.values())
            raise Error(
                f"There is no file {quoted(str(given))}; give atlas, {families}, a file or -."
            )
        return Supply("stream", _read(given), instances or 1)
    if isinstance(given, Graph) or hasattr(given, "is_directed"):
        given = [given]
    if not isinstance(given, Iterable):
        raise Error(f"{quoted(given)} is not a source of graphs.")
    return Supply("stream", map(as_graph, given), instances or 1)


def _read(file: File) -> Iterator[Graph]:
    is_piped, total = str(file).strip() == "-", 0
    if is_piped and sys.stdin is None:
        raise Error("Standard input is closed; pipe graphs into it, or name their file.")
    for graph in graph6_stream(sys.stdin.buffer if is_piped else file):
        total += 1
        yield graph
    LOG.info("Read %s from %s.", counted(total, "graph"), "standard input" if is_piped else file)


def _random(word: str, seed: int) -> Iterator[Graph]:
    name, *parts = word.split(":")
    example, draw = _FAMILIES[name]
    whole, share = r":[1-9][0-9]{0,8}", r":(0?\.[0-9]+|[01](\.0*)?)"
    second = {"random": share, "regular": r":[0-9]{1,9}"}.get(name, "")
    if not re.fullmatch(name + whole + second, word):
        raise Error(f"Write this family as in {example}.")
    size, rest = int(parts[0]), [(float if name == "random" else int)(p) for p in parts[1:]]
    VERTICES.check(size)
    return (draw(size, *rest, Random(f"{seed} graph {number}")) for number in count())


def _plain(graph: Graph) -> Plain:
    VERTICES.check(size := len(graph.vertices))
    return size, *lines_and_arrows(graph)
