"""What is asked about one connected part of a model, and the form of the answer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exactpaths.errors import TooLarge
from exactpaths.matrices.definite import Scalar

CORES = min(os.cpu_count() or 1, 8)
# A bound on relative error that is larger than this is of no use, and is no longer linear.
USELESS = 1e-3


@dataclass(frozen=True)
class Task:
    """For each v, the sum over pairs x < y of counts[x]·counts[y]·B_xy(v).

    A vertex counts for all the variables whose paths enter the part there, and for none if its
    pairs are not asked about. Only paths of up to `max_edges` edges are considered.
    """

    counts: Sequence[int]
    max_edges: int

    @property
    def ends(self) -> list[int]:
        return [v for v, count in enumerate(self.counts) if count]

    @property
    def is_limited(self) -> bool:
        return self.max_edges < len(self.counts) - 1


class Share(NamedTuple):
    """A scalar of the model, and a bound on its distance from the truth."""

    value: Scalar
    error: float = 0.0


def nearly_singular() -> TooLarge:
    return TooLarge(
        "Betweenness needs doubles here, and the model is too nearly singular or too unevenly "
        "weighted for them; leave out a collinear variable, or lower max_edges (--max-edges)."
    )
