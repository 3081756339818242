"""Like results of several networks in one table."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactpaths.tables.table import Table, Tabular


def joint_title(titles: Sequence[tuple[str, str]]) -> str:
    """The title that some networks share, or else each network's name with its own."""
    if len({title for _, title in titles}) == 1:
        return titles[0][1]
    return "; ".join(f"{network}: {title}" for network, title in titles)


class Comparison(Tabular):
    """Results by network, joined on their first `keys` columns, whose order in a row is ignored.

    A cell is empty where a result has no such row.
    """

    def __init__(
        self, results: Mapping[str, Tabular], keys: int = 1, notes: Sequence[str] = ()
    ) -> None:
        self.results, self._keys, self._notes = results, keys, list(notes)

    def table(self) -> Table:
        tables = {network: result.table() for network, result in self.results.items()}
        first, keys = next(iter(tables.values())), self._keys
        shared = dict(list(first.columns.items())[:keys])
        columns = dict(shared)
        rows: dict[frozenset[str], dict[str, object]] = {}
        for network, table in tables.items():
            rest = list(table.columns.items())[keys:]
            own = {f"{key} ({network})": f"{text} ({network})" for key, text in rest}
            columns |= own
            for row in table.rows:
                start = dict(zip(shared, row[:keys], strict=True))
                joined = rows.setdefault(frozenset(map(str, row[:keys])), start)
                joined.update(zip(own, row[keys:], strict=True))

        titles = {network: table.title for network, table in tables.items()}
        common = [note for note in first.notes if all(note in t.notes for t in tables.values())]
        notes = [f"{name}: {n}" for name, t in tables.items() for n in t.notes if n not in common]
        return Table(
            columns,
            [list(map(row.get, columns)) for row in rows.values()],
            joint_title(list(titles.items())),
            self._notes + common + notes,
            lesser=[tuple(f"{key} ({network})" for network in tables) for key in first.lesser],
            keys=keys,
        )

    def to_json(self) -> dict[str, Any]:
        results = self.results.items()
        networks = [{"network": name, **result.to_json()} for name, result in results]
        return {"networks": networks, "notes": self._notes}
