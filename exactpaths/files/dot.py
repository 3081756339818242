"""Graphs in the DOT language of Graphviz, and in dagitty's dialect of it."""

import re
from functools import cache
from itertools import pairwise, product
from typing import TYPE_CHECKING

from exactpaths.errors import Error, Limit
from exactpaths.files.networks import Attributed
from exactpaths.files.opening import parsing
from exactpaths.files.options import Reading

if TYPE_CHECKING:
    from lark import Lark, Tree

DOT_EDGES = Limit("number of edges in DOT or dagitty text", 100_000, "write a list of edges as CSV")
DOT_LENGTH = Limit("number of characters in DOT or dagitty text", 5_000_000, DOT_EDGES.cure)

# The parsers of DOT in PyPI do not know dagitty's edges, so Lark is given a grammar for both.
_GRAMMAR = r"""
start: graph+
graph: "strict"i? KIND [id] block
block: ("subgraph"i id?)? "{" (setting | defaults | chain)* "}"
setting: id "=" id
defaults: TARGET attributes
chain: (block | nodes) (SIGN (block | nodes))* attributes?
nodes: node ("," node)*
node: id (":" id)*
attributes: ("[" (attribute ","?)* "]")+
attribute: id ["=" id]
id: NAME | STRING ("+" STRING)* | HTML

KIND: /(di)?graph|p?dag|mag|pag/i
TARGET.2: /(graph|node|edge)(?=\s*\[)/i
SIGN.2: /<->|<-@|@->|@-@|@--|--@|->|<-|--/
NAME: /-?[\w.]+/
STRING: /"(\\.|[^"\\])*"/s
HTML: /<(?!-)([^<>]|<[^<>]*>)*>/
%ignore /[\s;]+/
%ignore /(\/\/|#)[^\n]*/
%ignore /\/\*.*?\*\//s
"""
_ENDS = {(False, False): "--", (False, True): "->", (True, False): "<-", (True, True): "<->"}

Settings = dict[str, str]


def read_dot(reading: Reading, text: str) -> Attributed:
    DOT_LENGTH.check(len(text))
    with parsing(reading.path, "DOT or dagitty text"):
        graphs = _parser().parse(text).children
        graph = reading.choose(graphs, lambda each: f"at line {each.children[0].line}", "graphs")
        kind, _, block = graph.children
        found = Attributed({}, [], has_names=True)
        _block(block, {}, found)
    if kind.lower() in ("mag", "pag") and any(sign == "--" for _, _, sign, _ in found.edges):
        raise Error(f"The lines of a {kind.upper()} stand for selection, unlike a chain graph's.")
    return found


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr")


def _block(block: "Tree", outer: Settings, found: Attributed) -> list[str]:
    """Add the vertices and edges within braces, and give the names of those vertices."""
    defaults, inside = dict(outer), {}
    for statement in block.children:
        if statement.data == "defaults" and statement.children[0].lower() == "edge":
            defaults |= _settings(statement.children[1])
        elif statement.data == "chain":
            inside |= dict.fromkeys(_chain(statement, defaults, found))
    return list(inside)


def _chain(chain: "Tree", defaults: Settings, found: Attributed) -> list[str]:
    parts = list(chain.children)
    own = _settings(parts.pop()) if parts[-1].data == "attributes" else {}
    groups = []
    for part in parts[::2]:
        if part.data == "block":
            groups.append(_block(part, defaults, found))
        else:
            groups.append([_text(node.children[0]) for node in part.children])
            for name in groups[-1]:
                found.vertices.setdefault(name, {}).update(own if len(parts) == 1 else {})
    settings = defaults | own
    # An invisible edge only arranges the picture.
    if "invis" not in settings.get("style", ""):
        for (tails, heads), sign in zip(pairwise(groups), parts[1::2], strict=True):
            DOT_EDGES.check(len(found.edges) + len(tails) * len(heads))
            drawn = _drawn(str(sign), settings)
            found.edges.extend((*ends, drawn, settings) for ends in product(tails, heads))
    return [name for group in groups for name in group]


def _drawn(sign: str, settings: Settings) -> str:
    """The edge as Graphviz draws it. causal-learn and Tetrad set the marks at its two ends."""
    if sign not in ("--", "->"):
        return sign
    direction = settings.get("dir", "forward" if sign == "->" else "none")
    tail = settings.get("arrowtail", "normal") if direction in ("back", "both") else "none"
    head = settings.get("arrowhead", "normal") if direction in ("forward", "both") else "none"
    drawn = _ENDS[tail != "none", head != "none"]
    if "odot" in (tail, head):
        marks = {"odot": "o", "none": "-"}
        return f"{marks.get(tail, '<')}-{marks.get(head, '>')}"
    return drawn


def _settings(attributes: "Tree") -> Settings:
    pairs = (attribute.children for attribute in attributes.children)
    return {_text(key): "" if value is None else _text(value) for key, value in pairs}


def _text(name: "Tree") -> str:
    if name.children[0].type != "STRING":
        return str(name.children[0])
    text = "".join(token[1:-1] for token in name.children)
    return re.sub(r"\\\r?\n", "", text).replace('\\"', '"')
