"""Independence answers from partial correlations: exactly, or by Fisher's z test."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from copy import copy
from functools import cached_property
from itertools import islice
from math import sqrt, tanh
from numbers import Real
from statistics import NormalDist

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz, fmpz_mat

from exactpaths.errors import Error, Limit, quoted, whole_number
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import members
from exactpaths.inputs import checks
from exactpaths.inputs.data import observations
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.entries import square
from exactpaths.inputs.names import Names
from exactpaths.inputs.parts import checked_threshold
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.recovery.sources import OF_A_MODEL, QUESTIONS, Blankets, Pair, Source
from exactpaths.weights import Model
from exactpaths.weights.base import scope_of
from exactpaths.weights.named_matrix import ModelMatrix

# Sampling noise gives correlations of up to about this size.
_WEAK = 0.1

EXACT_VARIABLES = Limit(
    "number of variables in a recovery by exact minors",
    200,
    "use Fisher's z test (--samples N)",
)
TESTS = Limit("number of Fisher's z tests that this recovery may need", 5_000_000, QUESTIONS.cure)
ALPHA = 0.01
# Past this variance inflation, doubles keep too few digits of a partial correlation.
COLLINEAR = 1e10
_BITS = 128
_BATCH = 1_000


class ExactMinors(Source):
    """A source that takes a covariance matrix for that of the population.

    Two variables are independent given a set if their partial correlation is exactly zero.

    Parameters
    ----------
    covariance
        A `Model`, or a covariance or correlation matrix.
    names
        The variables of a matrix.
    zero_below
        Smaller partial correlations count as zero. Without it, one that is below 1e-9 and not
        zero is refused, since it may be a rounded zero.

    Examples
    --------
    >>> source = ep.recovery.ExactMinors([[1, 0, 1], [0, 1, 1], [1, 1, 3]], ["a", "b", "c"])
    >>> [str(edge) for edge in ep.recover(source).edges]
    ['a -> c', 'b -> c']
    """

    caveat = (
        "The matrix was taken as exact and faithful; if it is an estimate, give its sample size."
    )

    def __init__(self, covariance: object, names: Names = None, zero_below: object = None) -> None:
        model = _as_model(covariance, names)
        EXACT_VARIABLES.check(len(model.names))
        super().__init__(Graph(vertices=model.names))
        self.model, self._K, self._threshold = model, model.K, checked_threshold(zero_below)
        self._bound: fmpq = checks.ROUNDING if self._threshold is None else self._threshold
        if model.origin.implied and model.origin.rows:
            self.caveat = OF_A_MODEL
        self.scope = scope_of(model, None)

    @cached_property
    def _covariance(self) -> list[list[fmpz]]:
        """A whole multiple of Σ, whose minors need no reducing."""
        return fmpq_mat(self._K.inverse_block(range(self._K.size))).numer_denom()[0].tolist()

    @cached_property
    def _balls(self) -> list[list[arb]]:
        """The correlations."""
        S, every = self._covariance, range(self._K.size)
        with ctx.workprec(_BITS):
            roots = [arb(S[v][v]).sqrt() for v in every]
            return [[arb(S[u][v]) / (roots[u] * roots[v]) for v in every] for u in every]

    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        def minor(x: int, y: int) -> fmpz:
            return fmpz_mat([[S[i][j] for j in (y, *given)] for i in (x, *given)]).det()

        if self._plainly_dependent([u, v, *given]):
            return False
        S = self._covariance
        between = minor(u, v)
        return not between or self._negligible(u, v, between**2, minor(u, u) * minor(v, v))

    def _plainly_dependent(self, among: Sequence[int]) -> bool:
        """Whether balls show it of the first two, at a cost that long entries do not raise."""
        with ctx.workprec(_BITS):
            block = arb_mat([[self._balls[i][j] for j in among] for i in among])
            K = block.solve(arb_mat([[1, 0], [0, 1], *[[0, 0]] * (len(among) - 2)]), nonstop=True)
            return bool(K[0, 1] * K[0, 1] > K[0, 0] * K[1, 1] * self._bound**2)

    def blankets(self, among: Sequence[int]) -> Blankets:
        K = self._K if len(among) == self._K.size else self._K.marginal(among)

        def linked(i: int, j: int) -> bool:
            scale = K.entry(i, i) * K.entry(j, j)
            return not self._negligible(among[i], among[j], K.entry(i, j) ** 2, scale)

        rows = enumerate(map(members, K.support))
        return {among[i]: {among[j] for j in row if linked(i, j)} for i, row in rows}

    def _negligible(self, u: int, v: int, above: fmpq | fmpz, below: fmpq | fmpz) -> bool:
        """Whether a squared partial correlation, above/below, counts as zero though it is not."""
        small = bool(above * self._bound.q**2 < below * self._bound.p**2)
        if small and self._threshold is None:
            one, other = map(quoted, self.variables.names((u, v)))
            raise Error(
                f"A partial correlation of {one} and {other} is at the level of rounding; give "
                "zero_below=1e-9 (--zero-below) to take it for zero, or 0 to keep it."
            )
        return small


class FisherZ(Source):
    """A source that answers each question by Fisher's z test, in doubles.

    With n observations, a partial correlation r given k variables counts as zero if
    √(n − k − 3) `|artanh r|` is at most the upper α/2 point of the standard normal.

    Parameters
    ----------
    table
        Data with observations in rows; or, with `samples`, a `Model` or a covariance matrix.
    alpha
        The level α of each test.
    samples
        The number of observations behind a matrix.
    names
        The variables, if the table does not name them.
    drop_incomplete
        Drop the rows that have missing cells, which are otherwise refused.

    Examples
    --------
    >>> source = ep.recovery.FisherZ([[1, 0.02, 1], [0.02, 1, 1], [1, 1, 3]], samples=500)
    >>> [str(edge) for edge in ep.recover(source).edges]
    ['0 -> 2', '1 -> 2']
    """

    def __init__(
        self,
        table: object,
        alpha: float = ALPHA,
        samples: int | None = None,
        names: Names = None,
        *,
        drop_incomplete: bool = False,
    ) -> None:
        if not isinstance(alpha, float | Real) or not 1e-300 < alpha < 1:
            raise Error(f"alpha (--alpha) must lie between 0 and 1, not {quoted(alpha)}.")
        if samples is None:
            sample = observations(table, names, drop_incomplete)
            labels, samples, S = sample.names, sample.rows, sample.scatter.tolist()
        else:
            samples = whole_number("number of observations (--samples)", samples)
            model = _as_model(table, names)
            labels, S = model.names, model.K.inverse_block(range(model.K.size))
            self.scope = scope_of(model, None)
        if samples < len(labels) + 2:
            raise Error(
                f"Fisher's z test on {len(labels)} variables needs at least {len(labels) + 2} "
                f"observations, and there are {samples}; use fewer variables."
            )
        super().__init__(Graph(vertices=labels))
        self.alpha: float = float(alpha)
        self.samples: int = min(samples, 10**18)
        self._correlation = _correlations(S)
        self.caveat = (
            f"The guarantees hold only if every test was right (Fisher's z at level "
            f"{self.alpha:g}, {samples:,} observations)."
        )
        values, vectors = np.linalg.eigh(self._correlation)
        if values[0] < 1 / COLLINEAR:
            name = quoted(labels[np.abs(vectors[:, 0]).argmax()])
            raise Error(f"The variable {name} is collinear with others; leave it out.")

    def _dependent(self, K: Array, size: int, scale: Array) -> Array:
        """The test of entries of a concentration matrix, against products of its diagonal."""
        z = -NormalDist().inv_cdf(self.alpha / 2) / sqrt(self.samples - size - 1)
        return K**2 > tanh(z) ** 2 * scale

    def _concentration(self, among: Sequence[int] | Sequence[Sequence[int]]) -> Array:
        """On a list of variables, or on each of many."""
        index = np.array(among)
        return np.linalg.inv(self._correlation[index[..., None], index[..., None, :]])

    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        K = self._concentration([u, v, *given])
        return not self._dependent(K[0, 1], len(K), K[0, 0] * K[1, 1])

    def _check_cost(self, questions: int) -> None:
        TESTS.check(questions)

    def _first_separator(self, pair: Pair, sets: Iterator[Sequence[int]]) -> Set[int] | None:
        while batch := [(*pair, *S) for S in islice(sets, _BATCH)]:
            K = self._concentration(batch)
            dependent = self._dependent(K[:, 0, 1], len(K[0]), K[:, 0, 0] * K[:, 1, 1])
            if not dependent.all():
                return set(batch[dependent.argmin()][2:])
        return None

    def blankets(self, among: Sequence[int]) -> Blankets:
        K = self._concentration(among)
        upper = np.triu(self._dependent(K, len(K), np.outer(K.diagonal(), K.diagonal())), 1)
        rows = zip(among, upper | upper.T, strict=True)
        return {v: {among[j] for j in np.flatnonzero(row).tolist()} for v, row in rows}

    def check_partition(self, A: Sequence[int], B: Sequence[int], C: Sequence[int]) -> None:
        # Bonferroni's correction: a true hypothesis is refused with probability at most alpha.
        corrected = copy(self)
        corrected.alpha /= max(1, len(A) * len(B))
        Source.check_partition(corrected, A, B, C)


def is_covariance(table: object) -> bool:
    """A square table is never data, which need more observations than variables."""
    if isinstance(table, Model):
        return True
    try:
        square(table)
    except Error:
        return False
    return True


def may_be_rounded(matrix: object) -> bool:
    """Whether any zeros among correlations may be noise, as still more are close to zero."""
    sizes = np.abs(np.array(matrix, float))
    sizes = sizes[np.triu_indices(len(sizes), 1)]
    return bool(sizes.all() or (sizes == 0).sum() < ((sizes > 0) & (sizes < _WEAK)).sum())


def _as_model(covariance: object, names: Names) -> Model:
    if isinstance(covariance, ModelMatrix) and re.match("precision|partial", covariance.what):
        raise Error(
            f"Covariances are needed, and not the {covariance.what}; give the model itself."
        )
    if not isinstance(covariance, Model):
        covariance = Model.from_covariance(covariance, names, zero_below=0)
    elif names is not None:
        raise Error("A model has its own names; leave out `names`.")
    if not isinstance(covariance.K, RationalMatrix):
        raise Error("Recovery needs numbers; give the graph itself in place of a symbolic model.")
    return covariance


def _correlations(S: Sequence[Sequence[fmpq | int]]) -> Array:
    """Scaled by powers of two before rounding, so that no size of entry overflows."""
    halves = [
        (fmpq(row[v]).p.bit_length() - fmpq(row[v]).q.bit_length()) // 2 for v, row in enumerate(S)
    ]
    scales = [fmpq(2) ** -half for half in halves]
    rounded = np.array(
        [
            [float(a * entry * b) for entry, b in zip(row, scales, strict=True)]
            for row, a in zip(S, scales, strict=True)
        ]
    )
    return np.asarray(rounded / np.sqrt(np.outer(rounded.diagonal(), rounded.diagonal())))
