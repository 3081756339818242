"""Graphs whose vertices and edges have attributes, as in DOT, GML and GraphML."""

import re
from collections.abc import Callable
from typing import NamedTuple

from flint import fmpq

from exactpaths.errors import quoted
from exactpaths.files.networks import ListedEdge, ListedGraph
from exactpaths.files.numerals import is_number
from exactpaths.files.options import FileReading
from exactpaths.files.sheet import Sheet
from exactpaths.files.splitting import joined
from exactpaths.files.weights import weights_among
from exactpaths.inputs.checks import listing
from exactpaths.inputs.entries import ratio

_CIRCLES = ("odot", "circle", "transparent_circle")
_NAMING = ("name", "label")
# These number an edge or give its direction.
_NO_WEIGHTS = ("id", "suid", "index", "kind", "directed")
# These numbers only shape the picture, unless --weight names one.
_STYLE = re.compile("(pen)?width|(min)?len|(arrow|font|labelfont)size|label(angle|distance)")


def drawn(tail: str, head: str) -> str:
    """The sign of an edge with these marks at its ends, as Graphviz and yEd name them."""
    left = "o" if tail in _CIRCLES else "-" if tail == "none" else "<"
    right = "o" if head in _CIRCLES else "-" if head == "none" else ">"
    return f"{left}-{right}"


class Attributed(NamedTuple):
    """A graph whose vertices and edges have attributes. An edge is its ends, its sign and those."""

    vertices: dict[str, dict[str, str]]
    edges: list[tuple[str, str, str, dict[str, str]]]
    has_names: bool = False
    """Whether the vertices go by names, as in DOT, where a label only adorns the picture."""

    def network(self, reading: FileReading, weighted: bool) -> ListedGraph:
        name = dict(zip(self.vertices, self._names(reading), strict=True))
        weight = self._weight(reading) if weighted or reading.weight else None
        if weight:
            reading.details.append(f"weights in the attribute {quoted(weight)}")
        elif not weighted and (numbers := self._keys(is_number)):
            reading.skipped.append(f"the numbers that the edges have as {listing(numbers)}")
        keys = dict.fromkeys(key for own in self.vertices.values() for key in own)
        if others := [key for key in keys if key not in _NAMING]:
            reading.details.append(f"without what the vertices have as {listing(others)}")
        edges = []
        for tail, head, sign, own in self.edges:
            # A weight means the decimal that is written.
            value = fmpq(*ratio(str(own[weight]))) if weight in own else None
            sign = "--" if own.get("kind") == "line" else sign
            edges.append(ListedEdge(name[tail], name[head], sign, value))
        return ListedGraph(list(name.values()), edges, title=weight or "")

    def _keys(self, test: Callable[[str], object]) -> list[str]:
        """The attributes that pass a test on some edge."""
        pairs = (pair for *_, own in self.edges for pair in own.items())
        return list(dict.fromkeys(key for key, value in pairs if test(str(value))))

    def _weight(self, reading: FileReading) -> str | None:
        """The attribute that holds the weights, chosen as a column of a list of edges is."""
        ignored, present = reading.ignore, self._keys(str.strip)
        reading.ignore = [key for key in ignored if key not in present]
        keys = [key for key in present if key not in ignored and key.casefold() not in _NO_WEIGHTS]
        if styles := [key for key in keys if _STYLE.fullmatch(key) and key != reading.weight]:
            reading.skipped.append(f"the styles {listing(styles)}")
        if not (keys := [key for key in keys if key not in styles]):
            return None
        rows = [[str(own.get(key, "")) for key in keys] for *_, own in self.edges]
        # The first column keeps rows whose other cells are all empty or dashes.
        sheet = Sheet(joined([["edge", *row] for row in rows]), reading)
        columns = dict(zip(keys, sheet.grid.T[1:], strict=True))
        return weights_among(sheet, columns, weighted=True)

    def _names(self, reading: FileReading) -> list[str]:
        """Those that igraph, Gephi and causal-learn store beside the numbers of the vertices."""
        for key in _NAMING:
            names = [str(own.get(key, "")) for own in self.vertices.values()]
            is_numbered = all(re.fullmatch(r"n?\d+", vertex) for vertex in self.vertices)
            if all(names) and len(set(names)) == len(names) and (is_numbered or not self.has_names):
                reading.details.append(f"vertices named by their attribute {quoted(key)}")
                return names
        return list(self.vertices)
