"""What a table holds, apart from any way of showing it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from exactpaths.exact import Exact
from exactpaths.tables.cells import PATH_JOINT, double_writer, visible

T = TypeVar("T")
Lesser = Sequence[str | tuple[str, ...]]


@dataclass(frozen=True, repr=False)
class Contents:
    """The fields of a `Table`, which documents them."""

    columns: Mapping[str, str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    notes: Sequence[str] = ()
    totals: Sequence[Mapping[str, object]] = ()
    lesser: Lesser = ()
    keys: int = 1
    group: str | None = None
    name: str | None = None
    facts: Mapping[str, object] = field(default_factory=dict)


def by_column(table: Contents) -> dict[str, Sequence[object]]:
    """The cells under each key."""
    cells = list(zip(*table.rows, strict=True)) or [()] * len(table.columns)
    return dict(zip(table.columns, cells, strict=True))


def converted(cells: Sequence[object], convert: Callable[[Any], T]) -> list[T]:
    """Convert each cell of a column. An object that stands in many rows is converted once."""
    identities = list(map(id, cells))
    distinct = dict(zip(identities, cells, strict=True))
    results = list(map(convert, distinct.values()))
    if len(results) == len(cells):
        return results
    return list(map(dict(zip(distinct, results, strict=True)).__getitem__, identities))


def column_texts(cells: Sequence[Any], digits: int, convert: Callable[[object], str]) -> list[str]:
    """What `convert` gives for each cell, but sooner if the cells are all of one plain kind."""
    kinds = set(map(type, cells))
    if all(issubclass(kind, Exact) for kind in kinds):
        return converted(cells, lambda number: f"{number.decimal(digits):g}")
    if kinds == {float}:
        return list(map(double_writer(digits), cells))
    if kinds <= {str, int}:
        texts = list(map(str, cells))
    elif kinds == {tuple}:
        texts = [PATH_JOINT.join(map(str, path)) for path in cells]
    else:
        return converted(cells, convert)
    return texts if "".join(texts).isprintable() else list(map(visible, texts))


def one_of_each_type(cells: Sequence[object]) -> list[object]:
    return list(dict(zip(map(type, cells), cells, strict=True)).values())


def note_lines(table: Contents) -> list[str]:
    return [line for note in table.notes for line in note.split("\n")]
