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
        first, keys = next(iter(tables.values())), self._keys
        shared = dict(list(first.columns.items())[:keys])
        columns = dict(shared)
        rows: dict[frozenset[str], dict[str, object]] = {}
        for title, table in tables.items():
            rest = list(table.columns.items())[keys:]
            own = {f"{key} ({title})": f"{text} ({title})" for key, text in rest}
            columns |= own
            for row in table.rows:
                start = dict(zip(shared, row[:keys], strict=True))
                joined = rows.setdefault(frozenset(map(str, row[:keys])), start)
                joined.update(zip(own, row[keys:], strict=True))
        common = [note for note in first.notes if all(note in t.notes for t in tables.values())]
        notes = [f"{title}: {n}" for title, t in tables.items() for n in t.notes if n not in common]
        cells = [list(map(row.get, columns)) for row in rows.values()]
        return Table(columns, cells, notes=common + notes)

    def to_json(self) -> Any:
        results = self.results.items()
        return {"networks": [{"network": title, **result.to_json()} for title, result in results]}
