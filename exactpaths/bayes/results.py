"""The small results that a network returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from exactpaths.exact import Exact
from exactpaths.graphs import Name
from exactpaths.matrices.definite import Value
from exactpaths.tables import Table, Tabular

Row = TypeVar("Row", bound=Sequence[object])


@dataclass(frozen=True)
class Regression:
    """One node given its parents: intercept + Σ coefficient·parent + a normal error."""

    intercept: Value
    coefficients: Mapping[Name, Value]
    variance: Value

    @property
    def sd(self) -> Value:
        if isinstance(self.variance, Exact):
            return self.variance.sqrt()
        import sympy

        return sympy.sqrt(self.variance)


class Rows(Tabular, Sequence[Row]):
    """A sequence of named tuples that shows as a table, with the columns of `Table`."""

    def __init__(self, columns: Sequence[str], rows: Sequence[Row], title: str, *notes: str):
        self._rows = rows
        self._table = Table({key: key.replace("_", " ") for key in columns}, rows, title, notes)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def table(self) -> Table:
        return self._table


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
