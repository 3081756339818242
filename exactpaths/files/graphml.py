"""GraphML, as NetworkX, igraph, Gephi, Cytoscape and yEd write it.

NetworkX's own reader takes no graph with both lines and arrows, and forgets some defaults.
"""

from xml.etree.ElementTree import Element, fromstring

from exactpaths.errors import Error, quoted
from exactpaths.files.attributes import Attributed, drawn
from exactpaths.files.opening import parsing
from exactpaths.files.options import FileReading

Attributes = dict[str, str]
Keys = dict[str, Element]

_TRUTHS = {"0": "False", "false": "False", "1": "True", "true": "True"}


def read_graphml(reading: FileReading, content: bytes) -> Attributed:
    with parsing(reading.path, "GraphML"):
        root = fromstring(content)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        graph = _chosen(reading, root)
        node_keys, edge_keys = _keys(root, "node"), _keys(root, "edge")
        vertices: dict[str, Attributes] = {}
        for node in graph.findall("node"):
            vertices.setdefault(_required(node, "id"), {}).update(_attributes(node, node_keys))
        defaults = _edge_defaults(reading, edge_keys)
        default_sign = "->" if graph.get("edgedefault") == "directed" else "--"
        edges = []
        for edge in graph.findall("edge"):
            tail, head = _required(edge, "source"), _required(edge, "target")
            vertices.setdefault(tail, {})
            vertices.setdefault(head, {})
            own = defaults | _attributes(edge, edge_keys)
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


def _required(element: Element, attribute: str) -> str:
    if attribute not in element.attrib:
        raise ValueError(f"an element {element.tag} has no {attribute}")
    return element.attrib[attribute]


def _keys(root: Element, owner: str) -> Keys:
    """A key for vertices may share its id with one for edges, and then each has its own."""
    keys = sorted(root.findall("key"), key=lambda key: key.get("for") == owner)
    return {_required(key, "id"): key for key in keys}


def _entry(key: Element, text: str) -> tuple[str, str]:
    """The name and the value of an attribute."""
    if key.get("attr.type") == "boolean":
        text = _TRUTHS.get(text.strip().lower(), text)
    is_text = key.get("attr.type", "string") == "string"
    return key.get("attr.name") or key.attrib["id"], text if is_text else text.strip()


def _edge_defaults(reading: FileReading, keys: Keys) -> Attributes:
    """A key for all elements counts only if it is one that edges are known to use."""
    used = "weight", "pcor", "kind", reading.weight
    found = {}
    for key in keys.values():
        if (text := key.findtext("default")) is not None:
            name, value = _entry(key, text)
            if key.get("for") == "edge" or (key.get("for", "all") == "all" and name in used):
                found[name] = value
    return found


def _attributes(element: Element, keys: Keys) -> Attributes:
    found = []
    for data in element.findall("data"):
        if (key := keys.get(_required(data, "key"))) is None:
            raise ValueError(f"it does not declare the key {quoted(data.get('key'))}")
        if not len(data):
            found.append(_entry(key, data.text or ""))
            continue
        # yEd keeps labels among the elements of its picture.
        labels = (x.text or "" for x in data.iter() if x.tag in ("NodeLabel", "EdgeLabel"))
        if label := next(filter(None, map(str.strip, labels)), None):
            found.append(("label", label))
    return dict(found)


def _sign(edge: Element) -> str | None:
    """The edge's own direction, if it has one."""
    # yEd calls every graph directed, whatever it draws.
    if (marks := next(edge.iter("Arrows"), None)) is not None:
        return drawn(marks.get("source", "none"), marks.get("target", "none"))
    if own := edge.get("directed"):
        return "--" if own.lower() in ("false", "0") else "->"
    return None
