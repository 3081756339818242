"""Like results of several networks in one table."""

from collections.abc import Mapping
from typing import Any

from exactpaths.tables.table import Table, Tabular


class Comparison(Tabular):
    """Results by title, joined on their first `keys` columns, whose order in a row is ignored.

    A cell is empty where a result has no such row.
    """

    def __init__(self, results: Mapping[str, Tabular], keys: int = 1) -> None:
        self.results, self._keys = results, keys

    def table(self) -> Table:
        tables = {title: result.table() for title, result in self.results.items()}
        columns = dict(list(next(iter(tables.values())).columns.items())[: self._keys])
        rows: dict[frozenset[str], dict[str, object]] = {}
        for title, table in tables.items():
            own = {f"{key} ({title})": f"{text} ({title})" for key, text in table.columns.items()}
            shared, own = list(columns)[: self._keys], dict(list(own.items())[self._keys :])
            columns |= own
            for row in table.rows:
                names, values = row[: self._keys], row[self._keys :]
                start = dict(zip(shared, names, strict=True))
                rows.setdefault(frozenset(map(str, names)), start).update(
                    zip(own, values, strict=True)
                )
        common = [
            n
            for n in next(iter(tables.values())).notes
            if all(n in t.notes for t in tables.values())
        ]
        notes = [f"{title}: {n}" for title, t in tables.items() for n in t.notes if n not in common]
        return Table(
            columns, [list(map(row.get, columns)) for row in rows.values()], "", common + notes
        )

    def to_json(self) -> Any:
        results = self.results.items()
        return {"networks": [{"network": title, **result.to_json()} for title, result in results]}
