"""Matrices whose entries are formulas: making them, and substituting numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from exactpaths.errors import Error, Limit, choice, notice, quoted, unknown
from exactpaths.exact import rational
from exactpaths.graphs import Graph
from exactpaths.graphs.conversion import as_lines
from exactpaths.graphs.paths import members
from exactpaths.inputs.entries import named_cells
from exactpaths.matrices.definite import Definite, support_graph
from exactpaths.matrices.symbolic import SymbolicMatrix
from exactpaths.matrices.symbols import Expression, Symbols
from exactpaths.polynomials import RationalFunction
from exactpaths.polynomials.functions import VARIABLES
from exactpaths.polynomials.minors import ONE, ZERO

ENTRIES = ("generic", "partial", "equal")
VERTICES = Limit("number of vertices of a symbolic model", 1_000, "try a family such as path:n")
EDGES = Limit("number of edges of a symbolic model", 10_000, "try a family such as complete:n")

Entries = Mapping[tuple[int, int], object]


def symbolic_parts(graph: object, entries: object) -> tuple[SymbolicMatrix, Graph]:
    """`entries` is one of ENTRIES, the matrix K, or a mapping from pairs of names to K's entries.

    With a matrix the graph may be None, and is then read from the zeros.
    """
    if graph is None and not isinstance(entries, str | Mapping):
        K = _matrix(*_from_rows(entries))
        return K, support_graph(K, range(K.size))
    graph = as_lines(graph)
    if graph.arrows:
        raise Error("A concentration graph is undirected; write its edges as a--b.")
    if not graph.vertices:
        raise Error("The graph has no vertices.")
    VERTICES.check(len(graph.vertices))
    EDGES.check(len(graph.lines))
    if isinstance(entries, str):
        return _of_kind(graph, entries), graph
    if isinstance(entries, Mapping):
        given = _from_pairs(graph, entries)
    elif hasattr(entries, "columns") or hasattr(entries, "names"):
        given = _by_labels(graph, entries)
    else:
        given = _from_rows(entries)
    K = _matrix(*given)
    if K.size != len(graph.vertices):
        raise Error(f"The matrix has {K.size} rows and the graph {len(graph.vertices)} vertices.")
    for u, (mask, allowed) in enumerate(zip(K.support, graph.masks, strict=True)):
        if stray := members(mask & ~allowed):
            x, y = quoted(graph.vertices[u]), quoted(graph.vertices[stray[0]])
            raise Error(f"The entry of {x} and {y} is not zero, but no edge joins them.")
    return K, graph


def _subscripts(graph: Graph, pairs: list[tuple[int, int]]) -> list[str]:
    """From the names of the vertices, numbers in rising order; or else from their positions."""
    words = [re.sub(r"[\W_]+", "_", str(name)).strip("_") for name in graph.vertices]
    numbered = all(word.isdigit() for word in words)

    def place(v: int) -> tuple[int, str]:
        return (len(words[v]), words[v]) if numbered else (v, "")

    named = ["_".join(words[v] for v in sorted(pair, key=place)) for pair in pairs]
    if all(words) and len(set(words)) == len(words) and len(set(named)) == len(named):
        return named
    notice(f"Symbols number the vertices from 0, in the order {quoted(list(graph.vertices))}.")
    return [f"{u}_{v}" for u, v in pairs]


def _loops(graph: Graph) -> list[tuple[int, int]]:
    return [(v, v) for v in range(len(graph.vertices))]


def _edges(graph: Graph) -> list[tuple[int, int]]:
    return [(u, v) for u, mask in enumerate(graph.masks) for v in members(mask) if u < v]


def _of_kind(graph: Graph, kind: str) -> SymbolicMatrix:
    choice("kind of entries", kind, ENTRIES)
    pairs = _loops(graph) + _edges(graph) if kind == "generic" else _edges(graph)
    rows = [{v: ONE} for v in range(len(graph.vertices))]
    if kind == "equal":
        symbols, identity = Symbols([sympy.Symbol("r")]), [0]
        values = [-symbols.variables[0]] * len(pairs)
    else:
        VARIABLES.check(len(pairs))
        letter = "k" if kind == "generic" else "r"
        symbols = Symbols([sympy.Symbol(f"{letter}_{each}") for each in _subscripts(graph, pairs)])
        identity = [int(u == v) for u, v in pairs]
        values = [x if kind == "generic" else -x for x in symbols.variables]
    for (u, v), value in zip(pairs, values, strict=True):
        rows[u][v] = rows[v][u] = value
    return SymbolicMatrix.of(symbols, rows, identity)


def _by_labels(graph: Graph, matrix: object) -> tuple[int, Entries]:
    """Labels that are not the graph's vertices go by position."""
    labels, cells = named_cells(matrix, None)
    are_vertices = all(label in graph.lookup for label in labels)
    at = list(map(graph.lookup.position, labels)) if are_vertices else range(len(labels))
    return len(labels), {(at[u], at[v]): x for u, v, x in cells}


def _from_rows(matrix: object) -> tuple[int, Entries]:
    matrix = matrix.to_numpy() if hasattr(matrix, "to_numpy") else matrix
    rows = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    if not isinstance(rows, list | tuple) or not all(isinstance(r, list | tuple) for r in rows):
        raise Error(
            f"{quoted(matrix)} is no choice of entries; give 'generic', 'partial', 'equal', "
            "a matrix, or a mapping from pairs of vertices to entries."
        )
    if not rows or any(len(row) != len(rows) for row in rows):
        raise Error("The matrix is not square." if rows else "The matrix is empty.")
    VERTICES.check(len(rows))
    return len(rows), {(u, v): x for u, row in enumerate(rows) for v, x in enumerate(row)}


def _from_pairs(graph: Graph, given: Mapping[Any, object]) -> tuple[int, Entries]:
    entries: dict[tuple[int, int], object] = dict.fromkeys(_loops(graph), 1)
    for pair, value in given.items():
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise Error(f"The key {quoted(pair)} of the entries is not a pair of vertices.")
        entries[graph.position(pair[0]), graph.position(pair[1])] = value
    entries = {(v, u): value for (u, v), value in entries.items()} | entries
    for u, v in _edges(graph):
        if (u, v) not in entries:
            raise Error(f"The edge {quoted((graph.vertices[u], graph.vertices[v]))} has no entry.")
    return len(graph.vertices), entries


def _matrix(size: int, entries: Entries) -> SymbolicMatrix:
    symbols = Symbols.of(entries.values())
    rows: list[dict[int, RationalFunction]] = [{} for _ in range(size)]
    for (u, v), value in entries.items():
        if function := symbols.function(value):
            rows[u][v] = function
    for u, v in entries:
        if symbols.settled(rows[u].get(v, ZERO) - rows[v].get(u, ZERO)):
            raise Error(f"The matrix is not symmetric: entries [{u}, {v}] and [{v}, {u}] differ.")
    # Equal entries may look different.
    rows = [{v: rows[min(u, v)][max(u, v)] for v in row} for u, row in enumerate(rows)]
    return SymbolicMatrix.of(symbols, rows)


def symbolic_matrix(K: Definite) -> SymbolicMatrix:
    if not isinstance(K, SymbolicMatrix):
        raise Error("This model has no symbols; make one that has with Model.symbolic.")
    return K


def free_symbols(K: Definite) -> tuple[Expression, ...]:
    if not isinstance(K, SymbolicMatrix):
        return ()
    used = {v for row in K.rows for x in row.values() for f in x.powers for v in f.variables}
    every = (K.source.symbols.atoms[v].free_symbols for v in sorted(used))
    return tuple(dict.fromkeys(s for some in every for s in sorted(some, key=str)))


def replacements(
    known_atoms: Iterable[Expression], values: object, single: object
) -> dict[Expression, Expression]:
    """From a mapping whose keys are symbols or their names, or from one key and its `single`."""
    values = values if single is None else {str(values): single}
    if not isinstance(values, Mapping):
        raise Error("Give the values as a mapping, such as {'r': '0.3'}.")
    known = {str(symbol): symbol for atom in known_atoms for symbol in atom.free_symbols}
    found = {}
    for key, value in values.items():
        if (symbol := known.get(str(key))) is None:
            raise unknown("symbol", str(key), known)
        if not isinstance(value, sympy.Expr) or value.is_Float:
            value = sympy.Rational(value if isinstance(value, sympy.Expr) else rational(value))
        for fact in ("positive", "negative", "nonnegative", "nonpositive"):
            if symbol.assumptions0.get(fact) and getattr(value, f"is_{fact}") is False:
                raise Error(f"The symbol {quoted(symbol)} is {fact}, and {quoted(value)} is not.")
        found[symbol] = value
    return found


def substitute(K: SymbolicMatrix, graph: Graph, replaced: dict[Expression, Expression]) -> Definite:
    needed = set(free_symbols(K))
    images = [
        atom.xreplace(replaced) if atom.free_symbols <= needed else sympy.Integer(0)
        for atom in K.source.symbols.atoms
    ]
    if not all(image.is_Rational for image in images):
        rows = [
            [K.value(K.entry(u, v)).xreplace(replaced) for v in range(K.size)]
            for u in range(K.size)
        ]
        return _matrix(*_from_rows(rows))
    numbers = K.at([K.scalar(image).coefficient for image in images])
    if part := numbers.indefinite_part():
        names = quoted([graph.vertices[v] for v in part])
        raise Error(f"At these values the matrix is not positive definite: look at {names}.")
    return numbers
