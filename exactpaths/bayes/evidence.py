"""What a network says about some variables once the values of others are known."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import overload

from exactpaths.errors import Error, notice, quoted
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import mask_of, members
from exactpaths.inputs.frames import has_values
from exactpaths.matrices.definite import Scalar, Value
from exactpaths.tables import Table, Tabular, headings
from exactpaths.weights import Model
from exactpaths.weights.origin import assignments
from exactpaths.writing import File


class Conditional(Tabular, Model):
    """The normal distribution of a network's other variables, given the values e of those in E.

    The mean of x is μ_x + Σ_xE Σ_EE⁻¹ (e − μ_E), and its variance σ_xx − Σ_xE Σ_EE⁻¹ Σ_Ex. It is
    a `Model` too, and prints as a table of means and variances. `BayesianNetwork.given` makes it.

    Attributes
    ----------
    evidence
        The known values, by name.
    interventions
        The values that `intervene` set beforehand, by name.

    Examples
    --------
    >>> network = ep.BayesianNetwork("a->b", {("a", "b"): 2})
    >>> print(network.given({"b": 5}))
    Means and variances in the model given b = 5
    variable   mean   variance         sd
    ─────────────────────────────────────
    a             2        0.2   0.447214
    """

    def __init__(
        self, joint: Model, means: Mapping[Name, Value], evidence: Mapping[Name, object]
    ) -> None:
        self._joint, self._means, self.interventions = joint, means, dict(joint.origin.do)
        self.evidence = checked_values(joint.graph, evidence)
        rest = Model.given(joint, list(self.evidence))
        super().__init__(rest.K, rest.graph, rest.origin)
        self._unconditioned: Model = joint  # type: ignore[assignment]

    @overload
    def given(self, B: Mapping[Name, object]) -> Conditional: ...
    @overload
    def given(self, B: Iterable[Name]) -> Model: ...
    def given(self, B: Iterable[Name] | Mapping[Name, object]) -> Model:
        """The distribution given further values, or the `Model` given further variables.

        Parameters
        ----------
        B
            A mapping from names to values, or just names.

        Examples
        --------
        >>> network = ep.BayesianNetwork("a->b, c", {("a", "b"): 2})
        >>> network.given({"c": 0}).given({"b": 5}).mean("a")
        Exact(2)
        """
        if not has_values(B):
            return super().given(B)
        evidence = self.evidence | checked_values(self.graph, B)
        return Conditional(self._joint, self._means, evidence)

    def mean(self, x: Name) -> Value:
        """The mean of a variable given the evidence.

        Parameters
        ----------
        x
            Its name.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).given({"b": 5}).mean("a")
        Exact(2)
        """
        x = self._joint.graph.lookup.name(x)
        if x in self.evidence:
            return self.evidence[x]
        K, v = self.K.digits_first, self.graph.position(x)
        shifts = (
            K.value(sum(K.inverse_entry(v, u) * entry for u, entry in column)) * surprise
            for column, surprise in self._pulls
        )
        return sum(shifts, self._means[x])

    def variance(self, x: Name) -> Value:
        """The variance of a variable given the evidence, whose values do not change it.

        Parameters
        ----------
        x
            Its name.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).given({"b": 5}).variance("a")
        Exact(1/5)
        """
        x = self._joint.graph.lookup.name(x)
        return Exact(0) if x in self.evidence else self.covariance(x, x)

    def save(self, path: File) -> None:
        """Write the `Model` of the other variables, which has no means, and say so.

        Parameters
        ----------
        path
            The file, whose name should end in `.json`.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).given({"b": 5}).save("rest.json")
        >>> ep.read_model("rest.json").covariance("a", "a")
        Exact(1/5)
        """
        super().save(path)
        notice("The file has no values and no means; save the network itself to keep those.")

    @cached_property
    def _pulls(self) -> list[tuple[list[tuple[int, Scalar]], Value]]:
        """For each known variable, its column of −K among the others, and its value less its mean.

        The slopes Σ_xE Σ_EE⁻¹ are the conditional covariances of x times these sparse columns.
        """
        K, graph = self._joint.K, self._joint.graph
        place = {v: i for i, v in enumerate(graph.positions(self.names))}
        others, pulls = mask_of(place), []
        for name, value in self.evidence.items():
            e = graph.position(name)
            if column := [(place[u], -K.entry(u, e)) for u in members(K.support[e] & others)]:
                pulls.append((column, value - self._means[name]))
        return pulls

    def table(self) -> Table:
        K = self.K.digits_first
        rows = [
            (name, self.mean(name), self.variance(name), K.value(1, K.inverse_entry(v, v)))
            for v, name in enumerate(self.names)
        ]
        title = "Means and variances in the model"
        if self.evidence:
            title += f" given {assignments(self.evidence)}"
        if self.interventions:
            title += f", after setting {assignments(self.interventions)}"
        columns = headings("variable", "mean", "variance", "sd")
        facts = {"given": self.evidence, "do": self.interventions}
        return Table(columns, rows, title, name="variables", facts=facts)


def checked_values(graph: Graph, values: object) -> dict[Name, Value]:
    """A user's values by name, as exact numbers or SymPy expressions."""
    if not has_values(values):
        raise Error(f"Give the values as a mapping such as {{'a': 1}}, not {quoted(values)}.")
    checked = {
        graph.lookup.name(name): x if getattr(x, "free_symbols", None) else Exact(rational(x))
        for name, x in values.items()
    }
    if len(checked) < len(values):
        raise Error("One variable is given two values.")
    return checked
