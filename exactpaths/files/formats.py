"""Graphs as their tools write them: GraphML, GML, DOT, dagitty, Tetrad and NetworkX text."""

import re

from exactpaths.errors import Error, quoted
from exactpaths.files.attributes import Attributed
from exactpaths.files.gml import read_gml
from exactpaths.files.graphml import read_graphml
from exactpaths.files.layout.edges import EDGES
from exactpaths.files.networks import ListedEdge, ListedGraph
from exactpaths.files.options import FileReading
from exactpaths.matrices.rational import VARIABLES

GRAPHML = (".graphml", ".xml")

_COMMENTS = rb"(?:\s|(?://|#|> )[^\n]*+|/\*.*?\*/)*+"
_HEAD = rb'(?:strict\s+)?(?:(?:di)?graph|p?dag|mag|pag)\b\s*(?:"[^"]*"|[^\s{]+)?\s*\{'
_DOT = re.compile(_COMMENTS + _HEAD, re.I | re.S)
# The text of a graph in a call of R, in a chunk of Markdown or Quarto, or between lines of prose.
_IN_R = re.compile(
    rb"""(?s).{0,1000}?\b(?:dagitty|grViz)\(\s*+(?:diagram *+= *+)?"""
    rb"""(['"])([^{]*+\{(?:\\.|(?!\1).)*+)\1"""
)
_IN_CHUNK = re.compile(rb"(?s)\s*+```[^\n]*+\n((?:(?!```).)*+)```\s*+")
_IN_PROSE = re.compile(rb"(?ims)(.{0,1000}?)^(%s.*\})([^}]*+)" % _HEAD)
_GML = re.compile(_COMMENTS + rb'(?:\w+[ \t]+(?:"[^"]*"|\S+)\s+){0,5}graph\s*\[', re.S)
_TETRAD = re.compile(rb"^Graph Nodes:", re.M)
# NetworkX's write_edgelist puts the attributes of an edge after its ends.
_SEVERAL_ATTRIBUTES = re.compile(rb"(?m)^\S++ \S++ \{'[^,\n]*+, '")
_ATTRIBUTE = re.compile(r"'([^']*+)': (?:np\.\w++\()?('[^']*+'|[^,)}]*+)")


def network_in(reading: FileReading, content: bytes, weighted: bool) -> ListedGraph | None:
    """The network in a text file, if that is in one of these formats."""
    suffix, start = reading.path.suffix.lower(), content[:100_000]
    if call := None if _DOT.match(start) else _IN_R.match(content):
        start = content = call[2].replace(b"\\" + call[1], call[1])
        if re.search(rb"(?:dagitty|grViz)\(", call.string[call.end() :]):
            raise Error(f"{reading.path} holds several graphs; give each its own file.")
    elif (chunk := _IN_CHUNK.fullmatch(content)) and _DOT.match(chunk[1]):
        start = content = chunk[1]
    elif graph := _without_prose(reading, content):
        start = content = graph
    if call or _DOT.match(start) or suffix in (".dot", ".gv", ".dagitty"):
        # Loaded late, since Lark is slow to load.
        from exactpaths.files.dot import read_dot

        return read_dot(reading, re.sub(r"\A(> .*\n)+", "", content.decode())).network(
            reading, weighted
        )
    if _GML.match(start) or suffix == ".gml":
        _check_size(reading, content, rb"node\s*+\[", rb"edge\s*+\[", weighted)
        return read_gml(reading, content.decode()).network(reading, weighted)
    if start.lstrip().startswith((b"<?xml", b"<graphml")):
        return graphml_network(reading, content, weighted)
    if _SEVERAL_ATTRIBUTES.search(start):
        EDGES.check(content.count(b"\n"))
        return _edge_list(content.decode()).network(reading, weighted)
    if _TETRAD.search(start):
        EDGES.check(content.count(b"\n"))
        return _tetrad(reading, content.decode())
    return None


def graphml_network(reading: FileReading, content: bytes, weighted: bool) -> ListedGraph:
    _check_size(reading, content, rb"<node\s", rb"<edge\s", weighted and reading.table is None)
    return read_graphml(reading, content).network(reading, weighted)


def _check_size(
    reading: FileReading, content: bytes, vertex: bytes, edge: bytes, weighted: bool
) -> None:
    """Counting them takes a moment, and parsing them a minute."""
    if weighted:
        VARIABLES.check(count := len(re.findall(vertex, content)))
        if not (reading.ignore or reading.columns):
            reading.check_size(count)
    EDGES.check(len(re.findall(edge, content)))


def _without_prose(reading: FileReading, content: bytes) -> bytes | None:
    """DOT or dagitty text, if what stands around it can hold no edge and open no comment."""
    if not (found := _IN_PROSE.fullmatch(content)):
        return None
    before, graph, after = found.groups()
    around = (before + b"\n" + after).decode()
    if re.search(r"-[->]|<-|[→←]|/\*", around):
        return None
    if re.search(r"(?m)^[^`#/>\n]*\w", around):
        reading.skipped.append("the text around the graph")
    return b"\n" * before.count(b"\n") + graph


def _edge_list(text: str) -> Attributed:
    found = Attributed({}, [])
    for line in filter(None, map(str.strip, text.splitlines())):
        if not (edge := re.fullmatch(r"(\S++) (\S++) (\{.*\})", line)):
            raise Error(f"{quoted(line)} is no edge with attributes; write the list as CSV.")
        own = {key: value.strip("'") for key, value in _ATTRIBUTE.findall(edge[3])}
        found.vertices.update({edge[1]: {}, edge[2]: {}})
        found.edges.append((edge[1], edge[2], "", own))
    return found


def _tetrad(reading: FileReading, text: str) -> ListedGraph:
    before, *graphs = re.split(r"(?m)^Graph Nodes:", text)
    chosen = reading.choose(graphs, lambda each: quoted(each.strip()[:20]), "graphs")
    nodes, _, rest = chosen.partition("Graph Edges:")
    # Scores and triples may follow, each under a heading of its own.
    listed, *after = re.split(r"(?m)^(?=[A-Z][\w ()]*:|Ambiguous triples)", rest, maxsplit=1)
    if before.strip() or after:
        reading.skipped.append("the text around the nodes and edges")
    names = (name.strip() for name in re.split("[;,]", nodes))
    # Parentheses mark a latent variable.
    vertices = dict.fromkeys(re.sub(r"^\((.*)\)$", r"\1", name) for name in names if name)
    edges = []
    for line in filter(None, map(str.strip, listed.splitlines())):
        found = re.fullmatch(
            r"(?:\d+\. +)?(.+?) +([<o-]-[>o-]) +(.+?)(?: +(?:\[.*|[dp][dl]|nl))*", line
        )
        if not found or not {found[1], found[3]} <= vertices.keys():
            raise Error(f"{quoted(line)} is no edge between two of the nodes that are listed.")
        edges.append(ListedEdge(found[1], found[3], found[2]))
    return ListedGraph(list(vertices), edges)
