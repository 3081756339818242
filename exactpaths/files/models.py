"""Reading a model: a file's matrix or data, and the kind of thing that it holds."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Unpack

from flint import fmpq

from exactpaths import diet
from exactpaths.errors import Error, choice, quoted, unknown
from exactpaths.files.data import read_observations
from exactpaths.files.graphs import read_given_graph
from exactpaths.files.matrices import Written
from exactpaths.files.networks import ListedGraph
from exactpaths.files.options import FileReading, ReadingOptions, any_size
from exactpaths.files.sources import read_saved, read_source
from exactpaths.files.weights import PARTIAL
from exactpaths.graphs.headings import letters
from exactpaths.inputs.checks import listing, partial_diagonal
from exactpaths.inputs.data import chosen
from exactpaths.inputs.entries import Square, square
from exactpaths.tables import counted
from exactpaths.weights import Model
from exactpaths.writing import File, as_path

KINDS = ("precision", "covariance", "correlation", "partial", "data")

# Words above a matrix, or over a column of weights, that tell against partial correlations.
_P_VALUES = re.compile(
    r"\b[pq][ ._-]?(values?\b|值|値)|\bval(or|eur)\w* (de )?p\b|^p\b|\bprobabilit|^sig", re.I
)
_OTHER_WEIGHTS = re.compile(
    r"(?!partial)((r|rho|tau|[ps]cc|(bi)?corr?|cov)([\W_].*)?|.*(correlation|covariance|pearson|spearman|precision).*)",
    re.I,
)
_OTHER_WORDS = re.compile(
    r"[ck]orr?[eé]la|[ck]ovari[ae]n|相[关関]|pearson|spearman|^\W*p.?values?$", re.I
)
# R and pandas head the entries of any matrix so when they list them.
_MELTED = ("value", "freq", "0")
_PARTIAL = re.compile("par[ctz]i[ae]l|pcor|偏相", re.I)


def read_model(
    path: File,
    kind: str | None = None,
    graph: object = None,
    zero_below: object = None,
    **options: Unpack[ReadingOptions],
) -> Model:
    """Read the model in a file, or a built-in example.

    Parameters
    ----------
    path
        A matrix, a list of weighted edges, a data table or a saved model. Or one of the examples,
        "diet-women" and "diet-men".
    kind
        "precision", "covariance", "correlation", "partial" or "data". It may be left out for
        partial correlations with a diagonal of 0 or −1, and for a network of weighted edges.
    graph
        The graph to fit, as `read_graph` takes it.
    zero_below
        Partial correlations smaller than this lose their edges. From data, covariances or
        correlations, the rest is fitted again.
    **options
        As for `read_data`.

    Examples
    --------
    >>> _ = open("edges.csv", "w").write("from,to,weight\\na,b,0.3\\nb,c,0.4\\n")
    >>> ep.read_model("edges.csv").partial_correlation("b", "c")
    Exact(2/5)
    """
    return read_checked_model(path, kind, graph, zero_below, options)


def read_checked_model(
    path: File,
    kind: str | None,
    graph: object,
    zero_below: object,
    options: ReadingOptions,
    check_size: Callable[[int], None] | None = None,
) -> Model:
    """As `read_model`. `check_size` may refuse the number of variables before a model is made."""
    reading = FileReading(as_path(path), options)
    reading.check_size = check_size or any_size
    if kind is not None:
        choice("kind", kind, KINDS)
    if isinstance(graph, str | os.PathLike):
        graph = read_given_graph(graph, directed=False)
    if (example := _example(path)) and kind not in (None, "partial"):
        raise Error(f"The example {path} holds partial correlations; leave out --kind {kind}.")
    if kind == "data":
        table = read_observations(path, **options)
        reading.check_size(len(table.names))
        return Model.from_data(table, graph, zero_below=zero_below)
    if reading.path.suffix.lower() == ".json":
        model = read_saved(reading)
        if any(each is not None for each in (kind, graph, zero_below)):
            raise Error("A saved model needs no kind, graph or threshold; leave them out.")
        reading.report(f"a saved model of {counted(len(model.names), 'variable')}")
        return model
    source = example or read_source(reading, weighted=True)
    written = source.matrix() if isinstance(source, ListedGraph) else source
    kind = kind or _inferred(written, reading)
    matrix = _chosen(_as(kind, written, reading), kind, reading)
    reading.check_size(len(matrix.names))
    lists_associations = written.is_network and kind in ("covariance", "correlation")
    if lists_associations and any(len(row) < len(matrix.names) for row in matrix.rows):
        reading.assumed.append(
            f"a pair that is not listed has the {kind} 0, which is wrong if weak ones were left out"
        )
    if written.is_network and (
        alone := [v for v, row in zip(matrix.names, matrix.rows, strict=True) if not row]
    ):
        reading.details.append(f"no edge at {listing(alone)}")
    build = {
        "precision": Model.from_precision,
        "covariance": Model.from_covariance,
        "correlation": Model.from_correlation,
        "partial": Model.from_partial_correlations,
    }
    model = build[kind](matrix, None, graph, zero_below)
    if example is None:
        what = "partial correlations" if kind == "partial" else f"{kind}s"
        form = "a list of" if written.is_network else "a matrix of"
        reading.report(f"{form} {what} among {counted(len(matrix.names), 'variable')}")
    return model


def _example(path: File) -> Written | None:
    if isinstance(path, str) and path.startswith("diet") and not os.path.exists(path):
        if path in diet.TABLE_1:
            return Written(square(diet.network(path).partial_correlation()), is_network=True)
        if not os.path.splitext(path)[1]:
            raise unknown("file or built-in example", path, diet.TABLE_1)
    return None


def _inferred(written: Written, reading: FileReading) -> str:
    diagonal, words = partial_diagonal(written.matrix), reading.words
    choices = "precision, covariance or data" if diagonal is None else "correlation or partial"
    if not written.is_network and _P_VALUES.search(written.title):
        raise Error(
            f"The values stand under {quoted(written.title)}, so they may be p-values; if they are "
            "not, say what they are with --kind."
        )
    if written.is_network and (
        _OTHER_WEIGHTS.fullmatch(written.title) or _is_melted(written, words)
    ):
        raise Error(
            f"The weights are headed {quoted(written.title)}, and need not be partial "
            "correlations; say what they are with --kind, such as correlation or partial."
        )
    if diagonal in (0, -1) and (written.has_diagonal or written.is_network):
        texts = [written.title, *words]
        if diagonal == -1 or any(map(_PARTIAL.search, texts)):
            return "partial"
        if telling := next(filter(_OTHER_WORDS.search, texts), None):
            raise Error(
                f"The file speaks of {quoted(telling.strip())}, so its values need not be partial "
                "correlations; say what they are with --kind, such as correlation or partial."
            )
        if not written.is_network:
            _check_no_p_values(written.matrix)
            reading.assumed.append(
                "a diagonal of 0 was taken for partial correlations, unless --kind says otherwise"
            )
        return "partial"
    raise Error(
        "The file does not show what kind of matrix it holds, and a wrong guess would flip signs; "
        f"say which with --kind (kind= in Python), here most likely {choices}."
    )


def _check_no_p_values(matrix: Square) -> None:
    """They are never negative, and those of one variable may all be small, yet far apart."""
    if any(x < 0 for row in matrix.rows for x in row.values()):
        return
    for name, row in zip(matrix.names, matrix.rows, strict=True):
        if row and 1000 * min(row.values()) < max(row.values()) < fmpq(1, 100):
            raise Error(
                f"No value is negative and those of {quoted(name)} are all tiny, so they may be "
                "p-values; if they are not, say what they are with --kind."
            )


def _is_melted(written: Written, words: list[str]) -> bool:
    """Whether it lists every pair of a matrix, whose kind neither a diagonal nor a word tells."""
    if written.title.casefold() not in _MELTED or written.has_diagonal:
        return False
    rows = written.matrix.rows
    is_complete = len(rows) > 2 and all(len(row) == len(rows) - 1 for row in rows)
    return is_complete and not any(_PARTIAL.search(x) or _OTHER_WORDS.search(x) for x in words)


def _as(kind: str, written: Written, reading: FileReading) -> Square:
    matrix = written.matrix
    if kind != "partial" and written.is_network and PARTIAL.fullmatch(letters(written.title)):
        raise Error(
            f"The weights are headed {quoted(written.title)}, unlike the kind {kind}; leave "
            "out --kind, or change the heading."
        )
    if kind == "correlation" and partial_diagonal(matrix) == 0:
        if written.has_diagonal:
            _take_zeros_for_ones([written.title, *reading.words], reading)
        rows = [{**row, v: fmpq(1)} for v, row in enumerate(matrix.rows)]
        return Square(matrix.names, rows)
    if kind != "partial" and not written.has_diagonal:
        raise Error(f"A {kind} matrix needs its diagonal, and the file has none; check --kind.")
    return matrix


def _take_zeros_for_ones(texts: list[str], reading: FileReading) -> None:
    """qgraph puts zeros on the diagonal of any matrix, but the file's own words come first."""
    if telling := next((x for x in texts if _PARTIAL.search(x) or _P_VALUES.match(x)), None):
        raise Error(
            f"The diagonal is 0 and the file speaks of {quoted(telling.strip())}, so it holds no "
            "correlations; check --kind."
        )
    reading.assumed.append("the diagonal of 0 stands for 1")


def _chosen(matrix: Square, kind: str, reading: FileReading) -> Square:
    """The variables that were asked for."""
    if not reading.ignore and not reading.columns:
        return matrix
    names, _ = chosen(matrix.names, reading.ignore, reading.columns, [])
    if kind in ("precision", "partial"):
        raise Error(
            "To leave a variable out of this kind of matrix is to condition on it; --ignore and "
            "--columns choose among the variables of data, covariances or correlations."
        )
    reading.details.append(f"chosen from {len(matrix.names):,}")
    old = {name: v for v, name in enumerate(matrix.names)}
    new = {old[name]: v for v, name in enumerate(names)}
    rows = [{new[v]: x for v, x in matrix.rows[u].items() if v in new} for u in new]
    return Square(tuple(names), rows)
