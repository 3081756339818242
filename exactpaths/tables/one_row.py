"""CSV and pandas for a result that is not a table, such as a formula."""

from abc import ABC, abstractmethod
from typing import Any

from exactpaths.tables.table import Table, headings


class OneRow(ABC):
    """Its row holds the values of `to_json`, but for those that are lists or mappings."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Plain data."""

    def _row(self) -> Table:
        cells = {key: x for key, x in self.to_json().items() if not isinstance(x, list | dict)}
        return Table(headings(*cells), [tuple(cells.values())])

    def to_csv(self) -> str:
        """One row of CSV, with the single values of `to_json`.

        Examples
        --------
        >>> print(ep.derive("path:3", "det(K)", "equal").to_csv(), end="")
        expression,latex
        1 - 2*r**2,1 - 2 r^{2}
        """
        return self._row().to_csv()

    def to_pandas(self) -> Any:
        """The row of `to_csv` as a pandas DataFrame.

        Examples
        --------
        >>> ep.derive("path:3", "det(K)", "equal").to_pandas().loc[0, "expression"]
        '1 - 2*r**2'
        """
        return self._row().to_pandas()
