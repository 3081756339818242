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
