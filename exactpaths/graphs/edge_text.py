"""Reading a graph from a list of edges, such as `a--b, b->{c d}, e`."""

import re
from collections.abc import Iterable
from itertools import pairwise, product

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs.graph import Graph
from exactpaths.graphs.names import Edge
from exactpaths.graphs.plain_names import is_plain, other_reading

EDGES = Limit("number of edges in a typed graph", 1_000_000)

SIGN = r"<-{1,3}>|<-{1,3}|-{1,3}>|---?|[→←↔—]"
IN_QUOTES = r'"[^"\n]*+"'

_SYMBOLS = {"→": "->", "←": "<-", "↔": "<->"}
_QUOTES_OR_SIGN = re.compile(rf"{IN_QUOTES}|({SIGN})")
_ITEM = re.compile(rf'(?:{IN_QUOTES}|\{{(?:{IN_QUOTES}|[^{{}}"])*+\}}|[^,;\n])++')
_IN_BRACES = re.compile(rf"{IN_QUOTES}|[^\s,;]+")
# An edge with a circle for an end, as a partial ancestral graph has.
_CIRCLE = re.compile(r"[^\s>-]\s++o-[o>-]\s|\s[<-]-o\s++[^\s<-]")
# Names that a dash joins, unlike the parts of a code such as IL-6.
_ONE_DASH = re.compile(r"(?!\D\w*+-\d)[\w ]++(?:[-–][\w ]++)++")


def has_edge(text: str) -> bool:
    return re.search(SIGN, text) is not None


def parse_edges(text: str) -> Graph:
    return Graph(*typed_edges(text))


def typed_edges(text: str) -> tuple[list[Edge], list[Edge], list[str]]:
    """The lines, arrows and vertices. Commas, semicolons or line ends set the items apart."""
    EDGES.check(len(re.findall(SIGN, text)), is_part=True)
    written: list[str] = []
    inner: list[str] = []
    lines: list[tuple[str, str]] = []
    arrows: list[tuple[str, str]] = []
    for item in filter(str.strip, _ITEM.findall(text)):
        parts, signs = split_at_signs(item)
        groups = [_group(part, item) for part in parts]
        inner += [part for part in parts[1:-1] if not re.search('["{]', part)]
        written += [name for group in groups for name in group]
        for (left, right), sign in zip(pairwise(groups), signs, strict=True):
            EDGES.check(len(lines) + len(arrows) + len(left) * len(right), is_part=True)
            if sign.startswith("<"):
                arrows += product(right, left)
            elif sign.endswith(">"):
                arrows += product(left, right)
            else:
                lines += product(left, right)
    if not written:
        raise Error("The graph is empty; write it as in 'a--b, b->c, d' or 'cycle:5'.")
    name = vertex_names(written)
    joined = {name[end] for edge in lines + arrows for end in edge}
    for each, vertex in name.items():
        # An edge in quotes, or with one dash, would otherwise pass for a vertex with no edges.
        if vertex not in joined and (has_edge(each) or joined & {*re.split("[-–]", each)}):
            raise _unreadable(each)
        if not joined and _ONE_DASH.fullmatch(each):
            raise Error(
                f"{quoted(each)} may be an edge or a name; write an edge as a--b, and such a name "
                "in double quotes."
            )
    _check_inner(inner, set(name.values()))
    return (
        [(name[u], name[v]) for u, v in lines],
        [(name[u], name[v]) for u, v in arrows],
        list(name.values()),
    )


def split_at_signs(item: str) -> tuple[list[str], list[str]]:
    """What stands between the signs of a chain of edges, and those signs."""
    parts, signs, start = [], [], 0
    for found in _QUOTES_OR_SIGN.finditer(item):
        if found[1]:
            parts.append(item[start : found.start()].strip())
            signs.append(_SYMBOLS.get(found[1], found[1]))
            start = found.end()
    if any(sign[0] + sign[-1] == "<>" for sign in signs):
        raise Error(
            f"{quoted(item.strip())} has the edge <->, which no chain graph has; "
            "give the common cause a vertex of its own."
        )
    if "o" in item and _CIRCLE.search(re.sub(IN_QUOTES, "x", item)):
        raise _unreadable(item)
    return [*parts, item[start:].strip()], signs


def vertex_names(written: Iterable[str]) -> dict[str, str]:
    """The vertex that each text names. Any name but a plain one must stand in quotes."""
    names = {x: x[1:-1] if re.fullmatch('"[^"]+"', x) else x for x in dict.fromkeys(written)}
    known = set(names.values())
    for text, name in names.items():
        if text != name or text.isidentifier():
            continue
        if not is_plain(text):
            raise Error(
                f"Cannot read {quoted(text)} as one name; write edges as a--b or a -> {{b c}} "
                "with no remarks, or put the name in double quotes."
            )
        if reading := other_reading(text, known):
            raise Error(f"{quoted(text)} may be {reading}, or put the name in double quotes.")
    return names


def _check_inner(inner: list[str], known: set[str]) -> None:
    """Refuse a name that lies between two edges as two names would."""
    for name in inner:
        words = name.split()
        if len(words) == 2 and (words[0] == words[1] or known.intersection(words)):
            raise Error(
                f"{quoted(name)} may be the ends of two edges; set edges apart with commas, or put "
                "the name in double quotes."
            )


def _group(part: str, item: str) -> list[str]:
    """The names on one side of an edge, as they are written: one, or several in braces."""
    in_braces = part.startswith("{") and part.endswith("}")
    names = _IN_BRACES.findall(part[1:-1]) if in_braces else [part]
    if not names or not part:
        raise _unreadable(item)
    return names


def _unreadable(item: str) -> Error:
    return Error(f"Cannot read {quoted(item.strip())}; write edges as a--b or a->b.")
