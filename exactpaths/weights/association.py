"""The association of two variables, which a decomposition or a flow splits."""

from functools import cached_property

from exactpaths.exact import Exact
from exactpaths.matrices.definite import Scalar, Value
from exactpaths.paths import measures
from exactpaths.tables import cell_text
from exactpaths.weights.base import ModelBase, scale_words, scope_of


class Association:
    """Two vertices of a model, and a measure."""

    def __init__(self, model: ModelBase, u: int, v: int, measure: str) -> None:
        self.model, self.u, self.v, self.measure = model, u, v, measure
        self.x, self.y = model.names[u], model.names[v]
        self.K = model.K.digits_first

    @cached_property
    def covariance(self) -> Scalar:
        covariance: Scalar = self.K.inverse_entry(self.u, self.v)
        return covariance

    @cached_property
    def squared_scale(self) -> Scalar:
        return measures.squared_scale(self.K, self.measure, self.u, self.v)

    @cached_property
    def total(self) -> Value:
        return self.K.value(self.covariance, self.squared_scale)

    @cached_property
    def observed(self) -> Value | None:
        return self.model.origin.observed_association(self.x, self.y, self.measure)

    @property
    def sentence(self) -> str:
        """Such as "The correlation of a and b given c is 0.2 in the model (observed: 0.21)"."""
        scope = scope_of(self.model, self.measure)
        kind = "inflated correlation" if self.measure == "inflated" else self.measure
        text = f"The {kind} of {self.x} and {self.y}{scope.condition}"
        if isinstance(self.total, Exact):
            text += f" is {cell_text(self.total)}"
        if scope.implied:
            text += " in the model"
        if self.observed is not None:
            text += f" (observed: {cell_text(self.observed)})"
        if self.measure == "covariance":
            text += scale_words(self.model)
        return text

    @property
    def facts(self) -> dict[str, object]:
        return {"x": self.x, "y": self.y, "total": self.total, "observed": self.observed}
