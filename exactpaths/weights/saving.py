"""The JSON form of a model. What is read back is not trusted."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import TypeVar

from flint import fmpq

from exactpaths.errors import Error, quoted
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import members
from exactpaths.inputs import checks
from exactpaths.inputs.entries import Square
from exactpaths.matrices.definite import Definite, Value
from exactpaths.matrices.rational import VARIABLES, RationalMatrix
from exactpaths.tables import to_json
from exactpaths.weights.base import ModelBase
from exactpaths.weights.origin import Origin
from exactpaths.writing import File, write_result

Kind = TypeVar("Kind")

FORMAT = 1
_KINDS = ("precision", "covariance", "correlation", "partial", "data", "dag")
_FRACTION = re.compile("-?[0-9]+(/[1-9][0-9]*)?")


def save(model: ModelBase, path: File) -> None:
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in _written(model).items())
    write_result(path, "{\n" + ",\n".join(lines) + "\n}\n", ".json")


def spellings(names: Iterable[Name]) -> dict[Name, str | int]:
    """Each name as it is saved: a whole number, or else text."""
    spelled = {name: int(name) if _is_whole(name) else str(name) for name in names}  # type: ignore[call-overload]
    if len(set(map(str, spelled.values()))) < len(spelled):
        raise Error("Two variables have names that are spelled alike; rename one to save them.")
    return spelled


def _is_whole(name: Name) -> bool:
    return isinstance(name, Integral) and not isinstance(name, bool)


def _written(model: ModelBase) -> dict[str, object]:
    K, origin = model.K, model.origin
    observed = origin.observed
    name = spellings([*model.names, *origin.given, *(observed.names if observed else ())])
    saved: dict[str, object] = {
        "format": FORMAT,
        "kind": "model",
        "names": [name[v] for v in model.names],
        "edges": [[name[u], name[v]] for u, v in model.graph.lines],
        "made_from": origin.kind,
        "given": [name[v] for v in origin.given],
        "rows": origin.rows,
        **({"ranks": True} if origin.ranks else {}),
        **written_interventions(origin.do),
    }
    if not isinstance(K, RationalMatrix):
        # This loads SymPy, which is slow.
        from exactpaths.weights.saved_formulas import tree

        pairs = ((u, v) for u, mask in enumerate(K.support) for v in members(mask | 1 << u))
        saved["formulas"] = [[u, v, tree(K.value(K.entry(u, v)))] for u, v in pairs if u <= v]
    elif K.inverted is not None:
        # The entries of an inverse have thousands of digits, where those of its source are short.
        saved["covariance"] = _triangle(K.inverted.rows)
    else:
        saved["precision"] = _triangle(K.rows)
    if observed is not None:
        names = [name[v] for v in observed.names]
        saved["observed"] = {"names": names, "covariance": _triangle(observed.rows)}
    return saved


def written_interventions(do: Mapping[Name, Value]) -> dict[str, object]:
    """The entry of a saved file, if anything was set."""
    spelled = spellings(do)
    values = [{"name": spelled[name], "value": written_value(x)} for name, x in do.items()]
    return {"interventions": values} if do else {}


def written_value(value: Value) -> object:
    if isinstance(value, Exact):
        return to_json(value)
    # This loads SymPy, which is slow.
    from exactpaths.weights.saved_formulas import tree

    return {"formula": tree(value)}


def _triangle(rows: Sequence[Mapping[int, fmpq]]) -> list[tuple[int, int, str]]:
    return [(u, v, str(x)) for u, row in enumerate(rows) for v, x in sorted(row.items()) if u <= v]


def read(data: object) -> tuple[Definite, Graph, Origin]:
    """The parts of the model that `save` wrote."""
    if not isinstance(data, dict) or data.get("kind") != "model":
        raise Error("This is not a saved model; write one with `fit --save` or Model.save.")
    check_format(data, FORMAT)
    names = saved_names(data)
    graph = Graph(field(data, "edges", list), vertices=names)
    if len(graph.vertices) > len(names):
        raise Error('The saved "edges" have a variable that is not among the "names".')
    K = _matrix(data, graph)
    if any(mask & ~allowed for mask, allowed in zip(K.support, graph.masks, strict=True)):
        raise Error('The saved matrix is not zero off the saved "edges".')
    return K, graph, _origin(data, names)


def _matrix(data: Mapping[str, object], graph: Graph) -> Definite:
    names = graph.vertices
    if "formulas" in data:
        # These load SymPy, which is slow.
        from exactpaths.inputs.symbolic import symbolic_parts
        from exactpaths.weights.saved_formulas import expression

        cells = _cells(data, "formulas", len(names))
        return symbolic_parts(graph, {(names[u], names[v]): expression(x) for u, v, x in cells})[0]
    key = "covariance" if "covariance" in data else "precision"
    square = _square(data, key, names)
    checks.check_diagonal(square)
    matrix = checks.definite(square, "The saved matrix", "was the file edited?")
    return matrix.inverse() if key == "covariance" else matrix


def _origin(data: Mapping[str, object], names: list[Name]) -> Origin:
    given, rows, observed = saved_names(data, "given", least=0), data.get("rows"), None
    if (kind := field(data, "made_from", str)) not in _KINDS:
        raise _malformed("made_from")
    if rows is not None and not (type(rows) is int and rows > 1):
        raise _malformed("rows")
    if "observed" in data:
        sample = field(data, "observed", dict)
        observed = _square(sample, "covariance", saved_names(sample))
        checks.check_diagonal(observed)
        if not {*names, *given} <= set(observed.names):
            raise _malformed("observed")
    ranks, do = data.get("ranks") is True, saved_interventions(data, [*names, *given])
    return Origin(kind, tuple(given), rows, observed, ranks, do, is_saved=True)


def saved_interventions(data: Mapping[str, object], others: Iterable[Name]) -> dict[Name, Value]:
    """The values that were set, of variables that are not among the `others`."""
    key = "interventions"
    entries = field(data, key, list) if key in data else []
    if not all(isinstance(entry, dict) for entry in entries):
        raise _malformed(key)
    names = saved_names({key: [entry.get("name") for entry in entries]}, key, least=0)
    if not set(names).isdisjoint(others):
        raise _malformed(key)
    return {name: saved_value(entry, "value") for name, entry in zip(names, entries, strict=True)}


def saved_value(data: Mapping[str, object], key: str) -> Value:
    number = field(data, key, dict)
    if "formula" not in number:
        return Exact(rational(field(number, "exact", str)))
    # This loads SymPy, which is slow.
    from exactpaths.weights.saved_formulas import expression

    return expression(number["formula"])


def _square(data: Mapping[str, object], key: str, names: Sequence[Name]) -> Square:
    rows: list[dict[int, fmpq]] = [{} for _ in names]
    for u, v, text in _cells(data, key, len(names)):
        if not isinstance(text, str) or not _FRACTION.fullmatch(text):
            raise Error(f"The saved {key} matrix has {quoted(text)}, which is no fraction.")
        if value := fmpq(text):
            rows[u][v] = rows[v][u] = value
    return Square(tuple(names), rows)


def _cells(data: Mapping[str, object], key: str, size: int) -> list[tuple[int, int, object]]:
    """Lists of a row, a column and an entry, with each place of the upper triangle at most once."""
    cells = field(data, key, list)
    for cell in cells:
        is_triple = isinstance(cell, list) and len(cell) == 3
        if not (is_triple and type(cell[0]) is type(cell[1]) is int):
            raise _malformed(key)
        if not 0 <= cell[0] <= cell[1] < size:
            raise _malformed(key)
    if len({(u, v) for u, v, _ in cells}) < len(cells):
        raise _malformed(key)
    return cells


def check_format(data: Mapping[str, object], known: int) -> None:
    if type(found := data.get("format")) is not int or found != known:
        raise Error(
            f"The file is saved in format {quoted(found)}, and only format {known} is known; "
            "a later release of exactpaths may read it."
        )


def saved_names(data: Mapping[str, object], key: str = "names", least: int = 1) -> list[Name]:
    names: list[Name] = field(data, key, list)
    VARIABLES.check(len(names))
    if not all(type(name) in (str, int) for name in names):
        raise Error("The file has a name that is neither text nor a whole number.")
    if not least <= len(set(map(str, names))) == len(names):
        raise Error(f'The file does not list each variable once in "{key}".')
    return names


def field(data: Mapping[str, object], key: str, kind: type[Kind]) -> Kind:
    if not isinstance(value := data.get(key), kind):
        raise _malformed(key)
    return value


def _malformed(key: str) -> Error:
    return Error(f"The saved entry {quoted(key)} is missing or of the wrong kind.")
