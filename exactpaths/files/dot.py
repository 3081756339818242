"""Graphs in the DOT language of Graphviz, and in dagitty's dialect of it."""

import re
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple, cast

from lark import Lark, Token, Transformer, v_args

from exactpaths.errors import Error, Limit, quoted
from exactpaths.files.attributes import Attributed, drawn
from exactpaths.files.opening import parsing
from exactpaths.files.options import FileReading
from exactpaths.files.spellings import check_spellings
from exactpaths.tables import counted

DOT_EDGES = Limit("number of edges in DOT or dagitty text", 100_000, "write a list of edges as CSV")
DOT_LENGTH = Limit("number of characters in DOT or dagitty text", 5_000_000, DOT_EDGES.cure)

# Parsers of DOT do not know dagitty's edges, such as <- and <->, so Lark has a grammar of both.
# DiagrammeR also takes single quotes, and a word processor curls the double ones.
_GRAMMAR = r"""
start: graph+
graph: "strict"i? KIND id? "{" _statement* "}"
block: ("subgraph"i id?)? "{" _statement* "}"
_statement: setting | defaults | chain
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
NAME: /-?[\w.]+(-[\w.]+)*/
STRING: /"(\\.|[^"\\])*"/s | /'[^']*'/ | /“[^”]*”/
HTML: /<(?!-)([^<>]|<[^<>]*>)*>/
%ignore /[\s;]+/
%ignore /(\/\/|#)[^\n]*/
%ignore /\/\*.*?\*\//s
"""
_NO_COLOUR = re.compile("transparent|invis|none|#[0-9a-f]{6}00", re.I)

Settings = dict[str, str]


class _Braces(NamedTuple):
    """What stands within braces: chains, and the settings of the edges that follow."""

    statements: list["_Chain | Settings"]


class _Chain(NamedTuple):
    """Groups of vertices with a sign between each two. One group alone only declares vertices."""

    groups: list[_Braces | list[str]]
    signs: list[str]
    settings: Settings


class _Graph(NamedTuple):
    kind: Token
    block: _Braces


@v_args(inline=True)
class _Builder(Transformer[Token, list[_Graph]]):
    """One method for each rule of the grammar."""

    def start(self, *graphs: _Graph) -> list[_Graph]:
        return list(graphs)

    def graph(self, kind: Token, *parts: str | _Chain | Settings) -> _Graph:
        return _Graph(kind, self.block(*parts))

    def block(self, *parts: str | _Chain | Settings) -> _Braces:
        return _Braces([part for part in parts if not isinstance(part, str)])

    def setting(self, key: str, value: str) -> Settings:
        return {}

    def defaults(self, target: Token, settings: Settings) -> Settings:
        return settings if target.lower() == "edge" else {}

    def chain(self, *parts: _Braces | list[str] | Token | Settings) -> _Chain:
        groups = [part for part in parts if isinstance(part, _Braces | list)]
        signs = [str(part) for part in parts if isinstance(part, Token)]
        return _Chain(groups, signs, parts[-1] if isinstance(parts[-1], dict) else {})

    def nodes(self, *names: str) -> list[str]:
        return list(names)

    def node(self, name: str, *port: str) -> str:
        # A name in quotes is no longer a token.
        if isinstance(name, Token) and name.type == "NAME" and "-" in name[1:]:
            raise Error(
                f"{quoted(str(name))} on line {name.line} may be one name or an edge; put a name "
                "with a dash in double quotes, and write an edge with -- or ->."
            )
        return name

    def attributes(self, *pairs: tuple[str, str]) -> Settings:
        return dict(pairs)

    def attribute(self, key: str, value: str | None) -> tuple[str, str]:
        return str(key), str(value or "")

    def id(self, *tokens: Token) -> Token | str:
        if tokens[0].type != "STRING":
            return tokens[0]
        text = "".join(token[1:-1] for token in tokens)
        return re.sub(r"\\\r?\n", "", text).replace('\\"', '"')


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def read_dot(reading: FileReading, text: str) -> Attributed:
    DOT_LENGTH.check(len(text))
    DOT_EDGES.check(text.count("->") + text.count("--"))
    if re.search(r'=""[^"\s=]++""', text):
        raise Error("A spreadsheet has doubled the quotes; paste the graph into a text file.")
    found = Attributed({}, [], has_names=True)
    with parsing(reading.path, "DOT or dagitty text"):
        graphs = cast(list[_Graph], _parser().parse(text))
        kind, block = reading.choose(graphs, lambda graph: f"at line {graph.kind.line}", "graphs")
        names = _add_block(block, {}, found)
    check_spellings((str(name) for name in names if isinstance(name, Token)), "edges")
    # An invisible edge only arranges the picture.
    visible = [edge for edge in found.edges if _is_visible(edge[3])]
    if hidden := len(found.edges) - len(visible):
        reading.skipped.append(counted(hidden, "invisible edge"))
    if kind.lower() in ("mag", "pag") and any(sign in ("--", "---") for _, _, sign, _ in visible):
        raise Error(f"The lines of a {kind.upper()} stand for selection, unlike a chain graph's.")
    return found._replace(edges=visible)


def _is_visible(settings: Settings) -> bool:
    has_colour = not _NO_COLOUR.fullmatch(settings.get("color", ""))
    return has_colour and "invis" not in settings.get("style", "")


def _add_block(block: _Braces, defaults: Settings, found: Attributed) -> list[str]:
    """Add the vertices and edges within braces, and give the names of those vertices."""
    names: list[str] = []
    for statement in block.statements:
        if isinstance(statement, _Chain):
            names += _add_chain(statement, defaults, found)
        else:
            defaults = defaults | statement
    return list(dict.fromkeys(names))


def _add_chain(chain: _Chain, defaults: Settings, found: Attributed) -> list[str]:
    groups = []
    for group in chain.groups:
        groups.append(_add_block(group, defaults, found) if isinstance(group, _Braces) else group)
        for name in groups[-1]:
            found.vertices.setdefault(str(name), {}).update({} if chain.signs else chain.settings)
    settings = defaults | chain.settings
    for (tails, heads), sign in zip(pairwise(groups), chain.signs, strict=True):
        DOT_EDGES.check(len(found.edges) + len(tails) * len(heads))
        shown = _drawn(sign, settings)
        found.edges.extend((str(u), str(v), shown, settings) for u, v in product(tails, heads))
    return [name for group in groups for name in group]


def _drawn(sign: str, settings: Settings) -> str:
    """The edge as Graphviz draws it. causal-learn and Tetrad set the marks at its two ends."""
    if sign not in ("--", "->"):
        return sign
    direction = settings.get("dir", "forward" if sign == "->" else "none")
    tail = settings.get("arrowtail", "normal") if direction in ("back", "both") else "none"
    head = settings.get("arrowhead", "normal") if direction in ("forward", "both") else "none"
    return drawn(tail, head)
