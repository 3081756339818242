"""The result of comparing two groups."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from exactpaths.estimation.fitted import FittedModel
from exactpaths.graphs import Name
from exactpaths.matrices.definite import Value
from exactpaths.tables import Table, Tabular, counted, headings, to_json

LEVEL = 0.05


class Difference(NamedTuple):
    """An edge's two ends, a path or a variable, with its value in the `first` and `second` group.

    `expected` is the mean `difference` over the permutations, from which `p` measures its
    distance. `adjusted_p` allows for all that were tested with it.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 1}).sample(400)
    >>> row = ep.compare({**table, "arm": [1, 2] * 200}, by="arm", permutations=99).edges[0]
    >>> row.item, row.difference == row.first - row.second
    (('a', 'b'), True)
    """

    item: Any
    """A pair of names, a path or one name, by the table that it is in."""
    first: Value
    second: Value
    difference: Value
    expected: float
    p: float
    adjusted_p: float


class GroupComparison(Tabular):
    """The differences between two groups' networks. `compare` makes it.

    `edges`, `paths` and `vertices` are lists of `Difference`, the clearest first, for partial
    correlations, path weights and betweenness. `models` has each group's fit by its label.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(400)
    >>> found = ep.compare({**table, "arm": [1, 2] * 200}, "a", "c", by="arm", permutations=99)
    >>> list(found.models), found.findings
    ([1, 2], [])
    """

    def __init__(
        self,
        _models: Mapping[Name, FittedModel],
        _found: Mapping[str, list[Difference]],
        _notes: Sequence[str],
        _facts: Mapping[str, object],
    ) -> None:
        self.models, self._found, self._notes, self._facts = _models, _found, _notes, _facts
        self.edges, self.paths, self.vertices = (
            _found.get(name, []) for name in ("edges", "paths", "vertices")
        )

    @property
    def too_few_permutations(self) -> bool:
        """Whether no adjusted p-value could reach 0.05, whatever the data."""
        return bool(self._facts["too_few_permutations"])

    @property
    def findings(self) -> list[Difference]:
        """The differences whose adjusted p-value is at most 0.05."""
        return [row for rows in self._found.values() for row in rows if row.adjusted_p <= LEVEL]

    @property
    def labels(self) -> list[str]:
        """The two groups in words, such as "gender = 1"."""
        return [f"{self._facts['by']} = {label}" for label in self.models]

    @property
    def title(self) -> str:
        """Which group is taken from which, with their sizes."""
        one, other = (
            f"{label} ({model.rows:,} rows)"
            for label, model in zip(self.labels, self.models.values(), strict=True)
        )
        scope = {"ranks": ", on ranks", "implied": ", in the fitted models"}
        return f"{one} minus {other}" + "".join(scope[key] for key in scope if self._facts[key])

    @property
    def quantities(self) -> dict[str, str]:
        """What the values are in words, for each of "edges", "paths" and "vertices" tested."""
        x, y, measure = map(self._facts.get, ("x", "y", "measure"))
        words = {
            "edges": "Partial correlations",
            "paths": f"{str(measure).capitalize()} weights of paths from {x} to {y}",
            "vertices": "Betweenness",
        }
        return {name: words[name] for name in self._found}

    def _columns(self, *keys: str) -> dict[str, str]:
        first, second = self.labels
        tests = headings("difference", expected="by chance") | headings("p", "adjusted_p")
        return headings(*keys, first=first, second=second) | tests

    def tables(self) -> list[Table]:
        keys = {"edges": ["from", "to"], "paths": ["path"], "vertices": ["vertex"]}
        tables = [
            Table(
                self._columns(*keys[name]),
                [(*row.item, *row[1:]) if name == "edges" else row for row in rows],
                f"{self.quantities[name]}: {self.title}",
                keys=len(keys[name]),
                lesser=["expected", ("first", "second")],
            )
            for name, rows in self._found.items()
        ]
        return [*tables[:-1], replace(tables[-1], notes=self._all_notes())]

    def _all_notes(self) -> list[str]:
        found = counted(len(self.findings), "difference") if self.findings else "no difference"
        return [*self._notes, f"At an adjusted p-value of {LEVEL}, this finds {found}."]

    def table(self) -> Table:
        kinds = {"edges": "edge", "paths": "path", "vertices": "vertex"}
        rows = [(kinds[name], *row) for name, each in self._found.items() for row in each]
        first, second = self.labels
        values = "; ".join(self.quantities.values())
        notes = [f"The first group is {first}, and the second {second}.", *self._all_notes()]
        return Table(self._columns("kind", "item"), rows, f"{values}: {self.title}", notes, keys=2)

    def to_json(self) -> dict[str, Any]:
        groups = [{"label": str(label), "rows": m.rows} for label, m in self.models.items()]
        words = {"title": self.title, "notes": self._all_notes(), "groups": groups}
        tables = zip(self._found, self.tables(), strict=True)
        return {**words, **to_json(self._facts), **{name: t.to_json() for name, t in tables}}
