"""GML, as NetworkX, igraph, Gephi, Cytoscape and yEd write it.

NetworkX's own reader rounds weights to doubles, forgets which end of a line came first, and takes
igraph's 1e-05 for a number and a key.
"""

import re
from html import unescape
from html.entities import html5
from typing import Any

from exactpaths.errors import quoted
from exactpaths.files.attributes import Attributed, drawn
from exactpaths.files.opening import parsing
from exactpaths.files.options import FileReading

Entries = dict[str, Any]
"""Under each key stands a text, or a list of the entries that the key has in brackets."""

_ENTRY = re.compile(r'\s*+(?:([A-Za-z_]\w*+)\s*+(\[|"[^"]*+"|[^\s\]#"]++)|#.*+|(\]|\S++)|\Z)')
_ENTITY = re.compile(r"&#?\w+;")
_WHOLE = re.compile(r"\+?(\d++)(?:\.0*+)?")
_DEEPEST = 50
# The marks at the tail and the head, for each value of the key `arrow`.
_ARROWS = {"last": ("none", "arrow"), "first": ("arrow", "none"), "both": ("arrow", "arrow")}


def read_gml(reading: FileReading, text: str) -> Attributed:
    with parsing(reading.path, "GML"):
        top = _entries(text)
        if not (graphs := _lists(top, "graph")):
            raise ValueError("it holds no graph")
        graph = reading.choose(graphs, lambda each: quoted(each.get("label", "unnamed")), "graphs")
        nodes = _lists(graph, "node")
        vertices = {_id(node, "id"): node for node in nodes}
        if len(vertices) < len(nodes):
            raise ValueError("two nodes have the same id")
        default_sign = _sign(graph) or "--"
        is_from_yed = top.get("Creator") == "yFiles"
        edges = []
        for edge in _lists(graph, "edge"):
            tail, head = _id(edge, "source"), _id(edge, "target")
            if tail not in vertices or head not in vertices:
                raise ValueError(f"the edge from {quoted(tail)} to {quoted(head)} ends at no node")
            # NetworkX numbers the edges of a multigraph so.
            edge.pop("key", None)
            sign = _drawn_sign(edge, is_from_yed) or _sign(edge) or default_sign
            edges.append((tail, head, sign, edge))
    return Attributed(vertices, edges)


def _entries(text: str) -> Entries:
    inner: Entries = {}
    outer: list[Entries] = []
    for key, value, other in map(re.Match.groups, _ENTRY.finditer(text)):
        if value == "[":
            outer.append(inner)
            if len(outer) > _DEEPEST:
                raise ValueError(f"its brackets are nested over {_DEEPEST} deep")
            if isinstance(inner.get(key), str):
                inner[key] = [{key: inner[key]}]
            inner = {}
            outer[-1].setdefault(key, []).append(inner)
        elif value:
            value = _unquoted(value) if value[0] == '"' else value
            # A key that comes again makes a list, which is no number and no id.
            inner[key] = f"{inner[key]}, {value}"[:1000] if key in inner else value
        elif other == "]" and outer:
            inner = outer.pop()
        elif other:
            raise ValueError(f"{quoted(other)} is no key with a value")
    if outer:
        raise ValueError("it ends before a bracket is closed")
    return inner


def _unquoted(string: str) -> str:
    one_line = re.sub(r"(?<!\s)\s*\n\s*", " ", string[1:-1])
    return _ENTITY.sub(lambda entity: _character(entity[0]), one_line)


def _character(entity: str) -> str:
    return unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)


def _lists(entries: Entries, key: str) -> list[Entries]:
    if not isinstance(found := entries.get(key, []), list):
        raise ValueError(f"{key} is not followed by brackets")
    return found


def _id(entries: Entries, key: str) -> str:
    """It is taken out of the entries. A whole number may be spelled in several ways."""
    if not isinstance(value := entries.pop(key, None), str):
        raise ValueError(f"a node or an edge has no {key}")
    return whole[1] if (whole := _WHOLE.fullmatch(value)) else value


def _sign(entries: Entries) -> str | None:
    """What a graph or an edge says of its direction."""
    if (directed := entries.pop("directed", None)) is None:
        return None
    if not isinstance(directed, str):
        raise ValueError("directed is followed by brackets")
    return "--" if re.fullmatch(r"[0.]+|false", directed, re.I) else "->"


def _drawn_sign(edge: Entries, is_from_yed: bool) -> str | None:
    """The sign of an edge, if its picture has marks. yEd writes none for a line."""
    if not isinstance(edge.get("graphics"), list):
        return None
    graphics = edge["graphics"][0]
    if not (is_from_yed or graphics.keys() & {"arrow", "sourceArrow", "targetArrow"}):
        return None
    tail, head = _ARROWS.get(str(graphics.get("arrow")), ("none", "none"))
    return drawn(graphics.get("sourceArrow", tail), graphics.get("targetArrow", head))
