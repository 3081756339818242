"""GraphML, as NetworkX, igraph, Gephi, Cytoscape and yEd write it.

NetworkX's own reader takes no graph with both lines and arrows, and forgets some defaults.
"""

from xml.etree.ElementTree import Element, fromstring

from exactpaths.errors import Error, quoted
from exactpaths.files.attributes import Attributed, drawn
from exactpaths.files.opening import parsing
from exactpaths.files.options import FileReading

Attributes = dict[str, str]


def read_graphml(reading: FileReading, content: bytes) -> Attributed:
    with parsing(reading.path, "GraphML"):
        root = fromstring(content)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        graph = _chosen(reading, root)
        keys = {key.attrib["id"]: key for key in root.findall("key")}
        vertices = {node.attrib["id"]: _attributes(node, keys) for node in graph.findall("node")}
        defaults = _edge_defaults(reading, keys)
        default_sign = "->" if graph.get("edgedefault") == "directed" else "--"
        edges = []
        for edge in graph.findall("edge"):
            tail, head = edge.attrib["source"], edge.attrib["target"]
            vertices.setdefault(tail, {})
            vertices.setdefault(head, {})
            own = defaults | _attributes(edge, keys)
            edges.append((tail, head, _sign(edge) or default_sign, own))
    return Attributed(vertices, edges)


def _chosen(reading: FileReading, root: Element) -> Element:
    graphs = root.findall("graph")
    if len(list(root.iter("graph"))) > len(graphs):
        raise Error(f"{reading.path} nests a graph within a vertex; ungroup it and save again.")
    if not graphs:
        raise ValueError("it holds no graph")
    graph = reading.choose(graphs, lambda each: quoted(each.get("id", "unnamed")), "graphs")
    if graph.find("hyperedge") is not None:
        raise Error(f"{reading.path} has a hyperedge; an edge must join two vertices.")
    return graph


def _name(key: Element) -> str:
    return key.get("attr.name") or key.attrib["id"]


def _edge_defaults(reading: FileReading, keys: dict[str, Element]) -> Attributes:
    """A key for all elements counts only if it is one that edges are known to use."""
    used = "weight", "pcor", "kind", reading.weight
    return {
        _name(key): default.strip()
        for key in keys.values()
        if (default := key.findtext("default")) is not None
        and (key.get("for") == "edge" or (key.get("for", "all") == "all" and _name(key) in used))
    }


def _attributes(element: Element, keys: dict[str, Element]) -> Attributes:
    found = {}
    for data in element.findall("data"):
        if (key := keys.get(data.attrib["key"])) is None:
            raise ValueError(f"it does not declare the key {quoted(data.get('key'))}")
        if not len(data):
            found[_name(key)] = (data.text or "").strip()
        # yEd keeps a label among the elements of its picture.
        elif label := data.findtext(".//NodeLabel") or data.findtext(".//EdgeLabel"):
            found["label"] = label.strip()
    return found


def _sign(edge: Element) -> str | None:
    """The edge's own direction, if it has one."""
    # yEd calls every graph directed, whatever it draws.
    if (marks := next(edge.iter("Arrows"), None)) is not None:
        return drawn(marks.get("source", "none"), marks.get("target", "none"))
    if own := edge.get("directed"):
        return "--" if own in ("false", "0") else "->"
    return None
