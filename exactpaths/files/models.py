"""Reading a model: a file's matrix or data, and the kind of thing that it holds."""

import os
from pathlib import Path
from typing import Any

from flint import fmpq

from exactpaths import diet
from exactpaths.errors import Error, unknown
from exactpaths.files.data import read_observations
from exactpaths.files.edges import edges_in
from exactpaths.files.graphs import GRAPHML, read_graph, read_graphml, read_network
from exactpaths.files.matrix import Written, matrix_in
from exactpaths.files.sheet import read_array, read_sheet
from exactpaths.inputs.checks import partial_diagonal
from exactpaths.inputs.entries import Square, square
from exactpaths.weights import Model
from exactpaths.writing import File, as_path

KINDS = ("precision", "covariance", "correlation", "partial", "data")


def read_model(
    path: File,
    kind: str | None = None,
    graph: Any = None,
    zero_below: object = None,
    **options: Any,
) -> Model:
    """The model in a file, or a built-in example: "diet-women" or "diet-men".

    `kind` is "precision", "covariance", "correlation", "partial" or "data". It may be left out
    for partial correlations with a diagonal of 0 or −1, and for a list of weighted edges.
    """
    file = as_path(path)
    if kind is not None and kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    if isinstance(graph, str | os.PathLike):
        graph = read_graph(graph, directed=False)
    if kind == "data":
        return Model.from_data(read_observations(file, **options), graph, zero_below=zero_below)
    if file.suffix.lower() == ".json":
        if (kind, graph, zero_below) != (None, None, None):
            raise Error("A saved network needs no kind, graph or threshold; leave them out.")
        network: Model = read_network(file)
        return network
    written, is_network = _written(path, file)
    kind = kind or _inferred(written, is_network)
    build = {"precision": Model.from_precision, "partial": Model.from_partial_correlations}
    return build.get(kind, Model.from_covariance)(_as(kind, written), None, graph, zero_below)


def _written(path: File, file: Path) -> tuple[Written, bool]:
    """The matrix, and whether the file lists it edge by edge."""
    if isinstance(path, str) and path.startswith("diet") and not os.path.exists(path):
        if path in diet.TABLE_1:
            return Written(square(diet.network(path).partial_correlation())), True
        if not file.suffix:
            raise unknown("file or built-in example", path, diet.TABLE_1)
    if file.suffix.lower() == ".npy":
        return Written(square(read_array(file))), False
    if file.suffix.lower() in GRAPHML:
        network = read_graphml(file)
        for *_, attributes in network.edges(data=True):
            # In a file, a weight means the decimal that is written.
            if "weight" in attributes:
                attributes["weight"] = str(attributes["weight"])
        return Written(square(network)), True
    sheet = read_sheet(file)
    listed = edges_in(sheet, weighted=True)
    return (listed.matrix(), True) if listed else (matrix_in(sheet), False)


def _inferred(written: Written, is_network: bool) -> str:
    diagonal = partial_diagonal(written.matrix)
    if diagonal in (0, -1) and (written.has_diagonal or is_network):
        return "partial"
    choices = "precision, covariance or data" if diagonal is None else "correlation or partial"
    raise Error(
        "The file does not show what kind of matrix it holds, and a wrong guess would flip signs; "
        f"say which with --kind (kind= in Python), here most likely {choices}."
    )


def _as(kind: str, written: Written) -> Square:
    matrix = written.matrix
    if kind == "correlation" and not written.has_diagonal:
        rows = [{**row, v: fmpq(1)} for v, row in enumerate(matrix.rows)]
        return Square(matrix.names, rows)
    if kind == "correlation" and partial_diagonal(matrix) != 1:
        raise Error("A correlation matrix has 1 on its diagonal, and this has not; check --kind.")
    if kind != "partial" and not written.has_diagonal:
        raise Error(f"A {kind} matrix needs its diagonal, and the file has none; check --kind.")
    return matrix
