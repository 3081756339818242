"""Names of vertices that hold syntax, or that are another name written differently."""

import re
from collections.abc import Container, Iterable
from unicodedata import normalize

from exactpaths.errors import Error, quoted
from exactpaths.graphs.names import Edge

# A bullet, the mark of a footnote, a comment or a remark. Other brackets may hold a unit.
_ADDED = re.compile(
    r"^(?:[-*•]|\d+[.)])\s+|[*†]+$|\s+#\s.*|"
    r"\s+\((?:assumed|new|maybe|unsure|not sure|weak|positive|negative|H\d+|[-+?])\)$"
)
_FOR_SEVERAL = re.compile("(s|children|on|by)$", re.I)
_NOTHING = re.compile(
    r"[(\[]?(none|null|-|∅)[)\]]?|\[\]|character\(0\)|no (parents?|children)", re.I
)
# These may be vertices too: NA may be negative affect.
_NOTHING_OR_NAME = re.compile(r"NA|na|0|[-–—?.]+|\(?(?i:n\.a\.|n/a|nil|root|exogenous)\)?")
# These show a list by themselves, outside brackets. The others do so under a heading for several.
_LIST = re.compile(r"[^(]*?([,;|]| \+ )")
_BETWEEN_NAMES = re.compile(r" *[,;|] *(?:and )?| (?:\+|and|&) |\b[+:]\b")


def lists_among(
    cells: list[str], others: list[str], heading: str, vertices: set[str]
) -> dict[str, list[str]]:
    """The cells of a column of ends that list several vertices. `others` are the other ends."""
    is_for_several, names = bool(_FOR_SEVERAL.search(heading)), set(others)
    has_one_row_each = len(names) == len(others)
    are_numbered = all(map(str.isdigit, [*cells, *others]))
    found = {}
    for cell in dict.fromkeys(cells):
        may_be_empty = is_for_several and cell not in names and not are_numbered
        if _NOTHING.fullmatch(cell) or (may_be_empty and _NOTHING_OR_NAME.fullmatch(cell)):
            raise Error(
                f"{quoted(cell)} may stand for no vertex; leave such cells empty or delete their "
                "rows, or rename it if it is one."
            )
        if cell in names or not has_one_row_each:
            continue
        parts = [part for part in _BETWEEN_NAMES.split(cell) if part]
        has_terms = "+" in cell or not vertices.isdisjoint(parts)
        is_list = bool(_LIST.match(cell)) or (is_for_several and has_terms)
        if is_list and len(parts) > 1 and vertices.issuperset(parts):
            found[cell] = parts
        elif (is_list and parts != [cell]) or (is_for_several and are_names(cell, vertices)):
            raise Error(
                f"{quoted(cell)} may be one vertex or several; write one edge on each line, "
                'or if it is one, type the edges with quotes, as in "a, b" -> c.'
            )
    return found


def are_names(cell: str, vertices: set[str]) -> bool:
    """Whether a cell has several words, and each is a vertex."""
    return " " in cell and vertices.issuperset(cell.split())


def check_cells(names: list[str]) -> None:
    """Refuse a name that holds syntax."""
    known = set(names)
    for name in names:
        parts = re.split(r" *[,;+|] *", name)
        if name.count("(") != name.count(")") and re.search(r"^\(|\)(:.*)?$", name):
            raise Error(f"{quoted(name)} has half a bracket; write each edge as a,b or a--b.")
        is_syntax = (
            name.endswith(":")
            or name in ("-", "*", "•")
            or (": " in name and name.partition(": ")[0] in known)
        )
        if is_syntax or (len(parts) > 1 and known.issuperset(parts)):
            raise Error(
                f"{quoted(name)} is part of a list of vertices, as in an adjacency list; write "
                "one edge on each line."
            )


def check_additions(names: list[str], pairs: Container[Edge]) -> None:
    """Refuse a name that is another with something added, unless an edge shows them to be two."""
    known = set(names)
    for name in filter(_ADDED.search, names):
        bare = _ADDED.sub("", name)
        are_joined = (name, bare) in pairs or (bare, name) in pairs
        if bare in known and len(bare) > 1 and not are_joined:
            raise Error(
                f"{quoted(name)} may be {quoted(bare)} with a bullet or a remark; leave that out, "
                "or spell them less alike if they are two."
            )


def check_spellings(names: Iterable[str], where: str) -> None:
    """Refuse a name that is another one spelled differently."""
    spelled: dict[str, str] = {}
    for name in names:
        # Symbols such as x and X, or x1 and X1, are meant to differ.
        if re.fullmatch(r".\d?", name):
            continue
        form = " ".join(normalize("NFKC", name).casefold().rstrip(".").split())
        if spelled.setdefault(form, name) != name:
            raise Error(
                f"The {where} name both {quoted(spelled[form])} and {quoted(name)}; spell them "
                "alike if they are one, or less alike if they are two."
            )
