"""Drawing the rows of a table again, one by one or in whole groups."""

from collections.abc import Sequence

import numpy as np

from exactpaths.errors import Error, Limit, quoted, whole_number
from exactpaths.graphs import Name
from exactpaths.matrices.floating import Array

RESAMPLES = Limit("number of resamples", 100_000)


def generator(seed: object) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed))


def rows_by_label(labels: Array) -> dict[Name, Array]:
    """The rows of each group, with the groups in their order of appearance."""
    rows: dict[Name, list[int]] = {}
    for row, label in enumerate(labels.tolist()):
        try:
            rows.setdefault(label, []).append(row)
        except TypeError:
            raise Error(f"{quoted(label)} cannot be the label of a group.") from None
    if len(rows) < 2:
        raise Error("The grouping column is constant; there must be at least two groups.")
    return {label: np.array(picks) for label, picks in rows.items()}


def clusters(labels: Array | None) -> list[Array]:
    """The rows of each group; there are none without labels."""
    return [] if labels is None else list(rows_by_label(labels).values())


def resample(rows: int, clusters: Sequence[Array], random: np.random.Generator) -> Array:
    """As many rows as there are, or as many whole clusters, drawn with replacement."""
    size = len(clusters) or rows
    drawn = random.integers(size, size=size)
    return np.concatenate([clusters[c] for c in drawn]) if clusters else drawn
