"""Finding a list of edges in a sheet."""

import re
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from exactpaths.errors import Error, notice, quoted
from exactpaths.files.matrix import Written
from exactpaths.files.numerals import Number, is_blank, is_number, is_text, numbers
from exactpaths.files.sheet import Row, Sheet
from exactpaths.inputs.checks import listing
from exactpaths.inputs.entries import Square
from exactpaths.inputs.names import from_text, is_counting

_ENDS = re.compile(
    r"from to|source target|tail head|parent child|row col(umn)?|x y|u v|i j|"
    r"level0 level1|"
    r"(?P<end>v|var|[a-z]{4,})(1 (?P=end)2|a (?P=end)b)"
)
# Above two columns of names these are headings, whereas x or V1 may well be a vertex.
_SURE_TAILS = ("from", "source", "tail", "parent")
_WEIGHTS = ("partialcorrelation", "pcor", "weight", "weights", "value", "r")
_KINDS = ("type", "kind", "edge", "edgetype", "directed")
_SIGNS = {
    **dict.fromkeys(("--", "---", "-", "line", "undirected", "false", "no", "0"), "--"),
    **dict.fromkeys(("->", "-->", "→", "arrow", "arc", "directed", "true", "yes", "1"), "->"),
    **dict.fromkeys(("<-", "<--", "←"), "<-"),
}


class Listed(NamedTuple):
    """The head is empty for a vertex on its own, and the sign where the file gives none."""

    tail: str
    head: str
    weight: str = ""
    sign: str = ""


class EdgeList(NamedTuple):
    edges: list[Listed]
    separator: str
    has_header: bool

    @property
    def vertices(self) -> list[str]:
        return list(dict.fromkeys(name for edge in self.edges for name in edge[:2] if name))

    def matrix(self) -> Written:
        """Of the weights. An edge may be listed both ways, and a loop is on the diagonal."""
        values = numbers((edge.weight for edge in self.edges), self.separator)
        position = {name: i for i, name in enumerate(self.vertices)}
        entries: dict[tuple[int, int], Number] = {}
        for tail, head, weight, sign in (edge for edge in self.edges if edge.head):
            edge = f"The edge from {quoted(tail)} to {quoted(head)}"
            if sign in ("->", "<-"):
                raise Error(f"{edge} is an arrow, and a network of weights has only lines.")
            if weight not in values:
                found = f"the weight {quoted(weight)}" if weight else "no weight"
                raise Error(f"{edge} has {found}; give a number in a column headed 'weight'.")
            if (
                entries.setdefault((position[tail], position[head]), values[weight])
                != values[weight]
            ):
                raise Error(f"{edge} is listed twice with different weights; keep one.")
        entries = {(v, u): value for (u, v), value in entries.items()} | entries
        cells = [(u, v, value) for (u, v), value in entries.items()]
        return Written(
            Square.of_cells(from_text(self.vertices), cells), any(u == v for u, v in entries)
        )


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def edges_in(sheet: Sheet, weighted: bool) -> EdgeList | None:
    """The edges, or None if the sheet is set out in another way."""
    rows = [sheet.comment, *sheet.rows] if sheet.comment else sheet.rows
    for start, row in enumerate(rows[:10]):
        keys, body = list(map(_key, row)), rows[start + 1 :]
        ends = _ends(keys)
        if not ends:
            continue
        # R leaves the column of row numbers without a heading.
        shift = all(len(each) == len(row) + 1 for each in body[:5])
        # Variables may be called x and y too, and then they head a matrix or are an edge.
        if _is_matrix(keys, ends, body, shift) or _is_own_edge(row, rows[:start], body):
            continue
        if len(row) == 2 and keys[0] not in _SURE_TAILS:
            notice(f"{listing(row)} were taken for headings, and not for an edge.")
        body = [each[shift:] for each in body if each != row]
        return EdgeList(_checked(_under_header(keys, ends, body)), sheet.separator, True)
    edges = _without_header(sheet.rows, weighted)
    if len(edges) > 2 and is_text(edges[0].head) and edges[0][2:] == ("", ""):
        ends_below = {name for edge in edges[1:] for name in edge[:2]}
        if ends_below.isdisjoint(edges[0][:2]):
            notice(f"{listing(edges[0][:2])} were taken for an edge; headings are from and to.")
    return EdgeList(_checked(edges), sheet.separator, False) if edges else None


def _ends(keys: Row) -> tuple[int, int] | None:
    places = range(min(len(keys), 8))
    pairs = ((i, j) for i in places for j in places if _ENDS.fullmatch(f"{keys[i]} {keys[j]}"))
    return next(pairs, None)


def _is_matrix(keys: Row, ends: tuple[int, int], body: list[Row], shift: int) -> bool:
    tail = keys[ends[0]]
    if not body or any(is_text(_cell(row, j + shift)) for row in body[:2] for j in ends if j):
        return False
    if [_key(row[0]) for row in body] == keys[-len(body) :]:
        return True
    names = (_cell(row, j + shift) for row in body[:100] for j in ends)
    if tail != "from" and not all(name.isdigit() for name in names if is_number(name)):
        return True
    is_square = len(body) in (len(keys), len(keys) - bool(ends[0]))
    if set(keys) & set(_WEIGHTS):
        return is_square and tail == "x"
    if tail in _SURE_TAILS:
        return is_square and len(keys) > 3
    return is_square or tail in ("x", "u", "i", "v1")


def _is_own_edge(row: Row, above: list[Row], below: list[Row]) -> bool:
    """Whether a row that reads like a header has a weight or a sign, or stands among edges."""
    if len(row) > 2:
        # pandas heads the columns of a stacked matrix level_0, level_1 and 0.
        return len(row) == 3 and _is_edge(row) and row[0] != "level_0"
    before = set(chain(*(each for each in above if len(each) == 2)))
    after = set(chain(*(each for each in below if each != row)))
    is_alone = not below and _key(row[0]) not in _SURE_TAILS
    return is_alone or bool(before & after or set(row) & (before | after))


def _under_header(keys: Row, ends: tuple[int, int], body: list[Row]) -> list[Listed]:
    kinds = (j for j, key in enumerate(keys) if key in _KINDS)
    kind = next((j for j in kinds if any(_is_sign(_cell(row, j), keys[j]) for row in body)), None)
    others = [j for j, key in enumerate(keys) if key and j not in (*ends, kind)]
    weight = next((keys.index(key) for key in _WEIGHTS if key in keys), None)
    weight = others[0] if weight is None and len(others) == 1 else weight
    edges = []
    for row in body:
        tail, head, value, sign = (_cell(row, j) for j in (*ends, weight, kind))
        if sign and sign.casefold() not in _SIGNS:
            raise Error(f"{quoted(sign)} is no kind of edge; write -- or ->.")
        if not tail and (head or value):
            raise Error(f"The edge in the row {quoted(row)} lacks an end.")
        default = "->" if keys[ends[0]] in ("tail", "parent") else ""
        edges.append(Listed(tail, head, value, _SIGNS.get(sign.casefold(), default)))
    return edges


def _is_sign(cell: str, key: str) -> bool:
    return cell.casefold() in _SIGNS and (key == "directed" or not cell.isdigit())


def _cell(row: Row, j: int | None) -> str:
    return row[j] if j is not None and j < len(row) else ""


def _checked(edges: list[Listed]) -> list[Listed]:
    for edge in edges:
        if edge.weight and not edge.head:
            raise Error(f"The edge from {quoted(edge.tail)} has a weight and no other end.")
    # A few words on a line are a vertex without edges; a sentence is a note.
    note = re.compile(r"[.:] |^\W*$|^(\S+ ){3}")
    edges = [edge for edge in edges if edge.head or not note.search(edge.tail)]
    spelled: dict[str, str] = {}
    for name in (name for edge in edges for name in edge[:2] if len(name) > 2):
        other = spelled.setdefault(
            " ".join(normalize("NFKC", name).casefold().rstrip(".").split()), name
        )
        if other != name:
            raise Error(
                f"The edges name both {quoted(other)} and {quoted(name)}; spell them alike if "
                "they are one variable, or less alike if they are two."
            )
    return edges


def _without_header(rows: list[Row], weighted: bool) -> list[Listed]:
    width = max(map(len, rows[len(rows) // 2 :][:3]))
    fits = [len(row) == width and (width != 3 or _is_edge(row)) for row in rows]
    if not 2 + weighted <= width <= 3 or True not in fits:
        return []
    # Above the edges stand titles and a header, but an edge with a bad weight must not pass as one.
    names = {name for row, fit in zip(rows, fits, strict=True) if fit for name in row[:2]}
    known = [row[0] in names or (len(row) == width and row[1] in names) for row in rows]
    start = next(i for i, row in enumerate(rows) if known[i] and len(row) <= width)
    if not all(is_text(row[0]) for row in rows[:start] if row[0]):
        return []
    pairs = [row for row in rows[start:] if len(row) > 1]
    if any(len(row) > 3 or not row[0] or not row[1] for row in pairs):
        return []
    if not any(is_text(row[1]) or _is_signed(row) for row in pairs[1:] or pairs):
        has_header = any(len(row) >= width for row in rows[:start])
        if has_header or not _are_numbered_edges(pairs, weighted):
            return []
    return [
        Listed(row[0], row[2], "", _SIGNS[row[1]])
        if _is_signed(row)
        else Listed(row[0], _cell(row, 1), _cell(row, 2))
        for row in rows[start:]
    ]


def _are_numbered_edges(rows: list[Row], weighted: bool) -> bool:
    """Whether rows of numbers are edges between numbered vertices, and no small matrix."""
    if not all(row[0].isdigit() and row[1].isdigit() and row[0] != row[1] for row in rows):
        return False
    if weighted:
        return not all(_cell(row, 2).lstrip("-").isdigit() for row in rows)
    if is_counting(rows[0]) and len(rows) == len(rows[0]) + 1:
        rows = rows[1:]
    is_square = all(len(row) == len(rows) for row in rows)
    return not is_square or any(cell not in ("0", "1") for row in rows for cell in row[:2])


def _is_signed(row: Row) -> bool:
    if len(row) != 3 or row[1] not in _SIGNS or row[1].isalnum():
        return False
    # A dash before a number is the diagonal of a matrix.
    return is_text(row[2]) or (row[2].isdigit() and not is_blank(row[1]))


def _is_edge(row: Row) -> bool:
    return _is_signed(row) or is_number(row[2])
