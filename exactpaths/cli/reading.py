"""The options that say how a file is read."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from exactpaths.weights import Model

Source = Annotated[
    str, typer.Argument(metavar="MODEL", help="A file, or the example diet-women or diet-men.")
]
Kind = Annotated[
    str | None,
    typer.Option(help="What the file holds: precision, covariance, correlation, partial or data."),
]
GraphOption = Annotated[
    str | None,
    typer.Option(help="The model's graph: a file, a list such as 'a--b, b--c', or 'cycle:5'."),
]
ZeroBelow = Annotated[
    str | None, typer.Option(metavar="T", help="Drop partial correlations smaller than T.")
]


@dataclass(frozen=True)
class Reading:
    """How a file becomes a model."""

    kind: Kind = None
    graph: GraphOption = None
    zero_below: ZeroBelow = None

    def model(self, source: str) -> "Model":
        from exactpaths.files import read_model

        return read_model(source, self.kind, self.graph, self.zero_below)
