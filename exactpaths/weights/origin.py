"""Where a model came from, and what its results must therefore say about themselves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from exactpaths.graphs import Name
from exactpaths.inputs.arrays import covariances
from exactpaths.inputs.entries import Square
from exactpaths.inputs.observations import Observations
from exactpaths.matrices.definite import Value
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths import measures
from exactpaths.tables import cell_text, counted, listed

_SAMPLES = ("covariance", "correlation", "data")


@dataclass(frozen=True)
class Origin:
    """What a model was made from."""

    kind: str = "precision"
    """One of "precision", "covariance", "correlation", "partial", "data" or "dag"."""
    given: tuple[Name, ...] = ()
    """The variables that were conditioned on."""
    rows: int | None = None
    """The number of observations, where it is known."""
    observed: Square | None = None
    """The sample covariances of all the original variables, if the model was fitted to them."""
    ranks: bool = False
    """Whether the variables are the ranks of those that were observed."""
    do: Mapping[Name, Value] = field(default_factory=dict, hash=False)
    """The values to which an intervention set other variables."""
    is_saved: bool = field(default=False, compare=False)
    """Whether the model was read from a saved file, whose graph no option changes."""
    sample: Observations | None = field(default=None, compare=False)
    """The rows that a DAG was fitted to, which needed few of their covariances."""

    @property
    def implied(self) -> bool:
        """Whether the model's associations may differ from those that were observed."""
        return self.kind not in _SAMPLES or self.observed is not None

    def observed_association(self, x: Name, y: Name, measure: str) -> Value | None:
        """The sample's covariance or correlation of x and y, given the same variables."""
        source = self.observed or self.sample
        if source is None or measure == "inflated":
            return None
        kept = [source.names.index(name) for name in (x, y, *self.given)]
        if isinstance(source, Observations):
            source, kept = covariances(source.take(columns=kept)), list(range(len(kept)))
        S = RationalMatrix([dict(enumerate(source.entry(u, v) for v in kept)) for u in kept])
        if S.indefinite_part():
            return None
        return measures.association(S.inverse().submatrix([0, 1]), 0, 1, measure)


@dataclass(frozen=True)
class Scope:
    """What the numbers in a result are. Its JSON has the same keys."""

    measure: str | None
    """The measure that is split; None for shares, which are the same in every measure."""
    given: tuple[Name, ...]
    """The variables that were conditioned on."""
    max_edges: int | None
    """The limit on the length of a path."""
    implied: bool
    """Whether the numbers follow from a model, rather than being those of the sample."""
    ranks: bool = False
    """Whether they are of the ranks of the variables."""
    do: Mapping[Name, Value] = field(default_factory=dict, hash=False)
    """The values to which an intervention set other variables."""

    @property
    def words(self) -> str:
        """The end of a title, such as " given legumes, in the model"."""
        parts = [self.condition, self.length, " in the model" if self.implied else ""]
        return ",".join(filter(None, parts))

    @property
    def condition(self) -> str:
        """Such as " given age and gender", " (after setting bmi = 25)" or " (on ranks)"."""
        given = f" given {listed(self.given)}" if self.given else ""
        if self.do:
            given += f" (after setting {assignments(self.do)})"
        return f"{given} (on ranks)" if self.ranks else given

    @property
    def length(self) -> str:
        """Such as " over paths of up to 4 edges"."""
        if self.max_edges is None:
            return ""
        return f" over paths of up to {counted(self.max_edges, 'edge')}"

    @property
    def facts(self) -> dict[str, object]:
        return {**vars(self), "do": dict(self.do)}


def assignments(values: Mapping[Name, Value]) -> str:
    return ", ".join(f"{name} = {cell_text(value)}" for name, value in values.items())
