"""The columns of a table that users hold: a DataFrame, a mapping, an array or a list of rows."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.entries import is_sequence

_SUMMARIES = ("All", "Total", "total", "Mean", "mean", "sum", "std")


def columns_of(table: Any) -> tuple[Sequence[Name] | None, list[Array]]:
    """The table's own labels, if it has any, and its columns with their values as they are."""
    if isinstance(table, Mapping):
        _check_aligned(
            [x.index for x in table.values() if hasattr(x, "isna") and hasattr(x, "iloc")]
        )
        return list(table), [_column(name, table[name]) for name in table]
    if hasattr(table, "columns") and hasattr(table, "items"):
        return list(table.columns), [_column(*item) for item in table.items()]
    if isinstance(table, np.ndarray) and table.dtype.names:
        return table.dtype.names, [_column(name, table[name]) for name in table.dtype.names]
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return None, list(np.ascontiguousarray(_unmasked(table).T))
    if is_sequence(table) and all(map(is_sequence, table)):
        if len({len(row) for row in table}) > 1:
            raise Error("The rows of the data differ in length; each needs every variable.")
        return None, [_column(j, column) for j, column in enumerate(zip(*table, strict=True))]
    raise Error(
        f"{quoted(table)} is not a data table; give an array with observations in rows, "
        "a DataFrame or a mapping of columns (read_data reads a file)."
    )


def has_values(given: Any) -> TypeGuard[Mapping[Name, object]]:
    """Whether it is a mapping, or a Series of pandas with names for its index."""
    if isinstance(given, Mapping) or not (hasattr(given, "iloc") and hasattr(given, "dtype")):
        return isinstance(given, Mapping)
    has_names: bool = given.index.inferred_type == "string"
    has_names |= given.dtype.kind == "f" and bool((given % 1).any())
    if not has_names and given.dtype.kind in "iuf":
        raise Error(
            "A Series of numbers may hold variables or their values; give list(series) for "
            "variables, or series.to_dict() for values."
        )
    return has_names


def refuse_summaries(table: Any) -> None:
    """The last rows of a DataFrame may be those that describe() or margins=True has added."""
    last = [str(label) for label in table.index[-8:]] if hasattr(table, "iloc") else []
    if found := [label for label in last if label in _SUMMARIES]:
        raise Error(f"The row {quoted(found[0])} may sum up the others; drop it, or rename it.")


def _check_aligned(indexes: list[Any]) -> None:
    """Series are paired by position here, and by their labels in pandas."""
    if not all(x.equals(indexes[0]) for x in indexes):
        raise Error(
            "The Series have different row labels, or different orders of them; align them with "
            "pandas.DataFrame(...), or pair them by position with .to_numpy()."
        )


def _column(name: Name, values: Any) -> Array:
    if hasattr(values, "isna") and values.isna().any():
        return np.asarray(values.astype(object).where(values.notna(), None))
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return _unmasked(values)
    if not is_sequence(values):
        raise Error(f"Column {quoted(name)} is not a sequence of values.")
    # NumPy's own choice of type would round large integers that stand among floats.
    return np.fromiter(values, float if set(map(type, values)) == {float} else object)


def _unmasked(values: Array) -> Array:
    # A masked array lists its masked values as None.
    return np.array(values.tolist(), object) if hasattr(values, "mask") else np.asarray(values)
