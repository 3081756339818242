"""Minimise a statement's slack in floating point, from many starting points at once.

Every number is an array with one place for each matrix of a batch. What is found is only a
proposal, which the search rounds and evaluates exactly.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactpaths.budget import Budget
from exactpaths.engines.goals import Goal
from exactpaths.engines.search.layouts import Layout
from exactpaths.engines.work import Metered
from exactpaths.instances.graphs import edges_of
from exactpaths.instances.matrices import frozen
from exactpaths.language import Arithmetic, Instance, Term, Undefined
from exactpaths.language.conditions import ZERO
from exactpaths.language.meaning import Assignment
from exactpaths.language.syntax import NUMBER

Array = NDArray[np.float64]

_BATCH = 320
# A margin above _MARGIN is no rounding error while variances inflate by less than _INFLATION.
_MARGIN, _INFLATION = 1e-6, 1e8
_DIFFERENCE = 1e-6
_STEPS = np.array([8, 3, 1, 0.4, 0.12, 0.03, 0.005, 0.0005])


class _Batches(Arithmetic):
    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def entry(self, value: Fraction | int) -> Any:
        return np.float64(max(-1e300, min(1e300, value)))

    def number(self, entry: Array) -> Array:
        return entry

    def sqrt(self, number: Array) -> Array:
        self.budget.charge(15)
        return np.sqrt(number)

    def sign(self, number: Array) -> int:
        signs = np.sign(number)
        if signs.min() != signs.max():
            raise Undefined("a condition differs within the batch")
        return int(signs.min())

    def is_zero(self, number: Array) -> bool:
        return not np.any(number)

    def integer(self, number: Array) -> int:
        self.sign(number - np.max(number))
        return int(np.max(number))

    def _stacked(self, rows: Any) -> Array:
        self.budget.charge(10 + 6 * len(rows) + len(rows) ** 3 / 4)
        return np.array(rows)

    def schur(self, rows: Any, count: int) -> Any:
        M = self._stacked(rows)
        for _ in range(count):
            M = M[1:, 1:] - M[1:, :1] * (M[:1, 1:] / M[0, 0])
        return M

    def det(self, rows: Any) -> Any:
        M, result = self._stacked(rows), self.entry(1)
        while len(M):
            result, M = result * M[0, 0], M[1:, 1:] - M[1:, :1] * (M[:1, 1:] / M[0, 0])
        return result

    def inv(self, rows: Any) -> Any:
        """The sweep operator on every variable, which leaves minus the inverse."""
        M = self._stacked(rows)
        self.budget.charge(len(M) ** 3)
        for k in range(len(M)):
            pivot, ratios = M[k, k].copy(), M[k] / M[k, k]
            M -= M[:, k, None] * ratios
            M[k], M[:, k] = ratios, ratios
            M[k, k] = -1 / pivot
        return -M


class _Margins(Metered):
    def _abs(self, number: Array) -> Array:
        return np.abs(number)

    def _sign(self, number: Array) -> Array:
        return np.sign(number)

    def _sqrt(self, number: Array) -> Array:
        return np.sqrt(number)

    def _min(self, a: Array, b: Array) -> Array:
        return np.minimum(a, b)

    def _max(self, a: Array, b: Array) -> Array:
        return np.maximum(a, b)

    def _addends(self, term: Term, sign: int, scope: Assignment) -> Iterator[Array]:
        if term.op in ("+", "-"):
            yield from self._addends(term.args[0], sign, scope)
            yield from self._addends(term.args[1], sign if term.op == "+" else -sign, scope)
        else:
            yield sign * self.value(term, scope)

    def _excess(self, left: Term, right: Term, scope: Assignment) -> Array:
        """Has the sign of left - right; as far as possible, no change of scale affects it."""
        if left.op == "entry" and right == ZERO:
            M, u, v = (self.value(arg, scope) for arg in left.args)
            return np.asarray(M.corr.entry(u, v))
        if left.op == "partial" and right == ZERO:
            return np.asarray(self.value(left, scope))
        addends = [*self._addends(left, 1, scope), *self._addends(right, -1, scope)]
        above, below = (sum(np.maximum(s * a, 0) for a in addends) for s in (1, -1))
        one_sided = np.sign(above - below) * (1000 + np.log1p(above + below))
        return np.where((above > 0) & (below > 0), np.log(above) - np.log(below), one_sided)

    def margin(self, goal: Goal, scope: Assignment) -> Any:
        """Positive where the goal is met with room to spare."""
        term, truth = goal
        if term.op == "not":
            return self.margin(Goal(term.args[0], not truth), scope)
        if term.op in ("all", "any", "and", "or"):
            looped = term.op in ("all", "any")
            scopes = self.scopes(term, scope) if looped else [scope]
            parts = term.args[1:2] if looped else term.args
            margins = [self.margin(Goal(part, truth), each) for each in scopes for part in parts]
            every = truth == (term.op in ("all", "and"))
            return (np.min if every else np.max)(
                np.broadcast_arrays(*margins, 1e4 if every else -1e4), axis=0
            )
        if term.op in ("uncorrelated", "diagonal"):
            *sets, M = (self.value(arg, scope) for arg in term.args)
            pairs = product(*sets) if sets else combinations(M.index, 2)
            total = sum(abs(M.corr.entry(u, v)) for u, v in pairs)
            return 2 * _MARGIN - total if truth else total
        if goal.relation and term.args[0].sort is NUMBER:
            excess = self._excess(term.args[0], term.args[1], scope)
            signed = {
                "==": 2 * _MARGIN - abs(excess),
                "!=": abs(excess),
                "<": -excess,
                "<=": -excess,
            }
            return signed.get(goal.relation, excess)
        return 1.0 if self.value(term, scope) == truth else -1.0


class _Landscape:
    """The slack over all definite matrices on one layout.

    The coordinates are the entries of a unit-triangular Cholesky factor at the edges, which fix
    the other entries, and then a scale for each vertex and for delta.
    """

    def __init__(self, layout: Layout, goals: list[Goal], rng: Random, budget: Budget) -> None:
        self.layout, self.budget, size = layout, budget, layout.size
        self.edges = edges_of(layout.graph.masks)
        self.dimension = len(self.edges) + 2 * size
        signed = [g for g in goals if g.truth and g.term.op in ("mtp2", "signed_mtp2")]
        self.goals = [goal for goal in goals if goal not in signed]
        self.signed = bool(signed)
        flips = all(goal.term.op == "signed_mtp2" for goal in signed)
        self.signs = [rng.choice((1, -1)) if flips else 1 for _ in range(size)]
        self.delta_signs = np.array([[rng.choice((1, -1))] for _ in range(size)])
        # Most bounds are tight at independence, which draws in every descent unless discounted.
        self.discounted = rng.random() < 0.5

    def model(self, points: Array) -> tuple[Array, Array]:
        """K and delta, with the points along the last axis."""
        size, coordinates = self.layout.size, points.T
        self.budget.charge(40 + 4 * size**2 + size**3 / 2)
        free = dict(zip(self.edges, np.sinh(coordinates[: len(self.edges)]), strict=True))
        L, K = np.zeros((2, size, size, len(points)))
        for u in range(size):
            so_far = np.einsum("vkb,kb->vb", L[u:, :u], L[u, :u])
            L[u, u], K[u, u] = 1, 1 + so_far[0]
            for v in range(u + 1, size):
                if (u, v) in free:
                    t, sign = free[u, v], self.signs[u] * self.signs[v]
                    K[u, v] = K[v, u] = -sign * abs(t) if self.signed else t + so_far[v - u]
            L[u + 1 :, u] = K[u, u + 1 :] - so_far[1:]
        scales, delta = np.split(np.exp(coordinates[len(self.edges) :].clip(-60, 60)), 2)
        scales /= np.sqrt(K.diagonal().T)
        return K * (scales * scales[:, None]), delta * self.delta_signs

    def __call__(self, points: Array) -> tuple[Array, NDArray[np.bool_]]:
        """The loss at each point, and whether it seems to meet the goals."""
        K, delta = self.model(points)
        evaluator = _Margins(self.budget, _Batches(self.budget), self.layout.graph, [*K], [*delta])
        evaluator.term_cost = 8
        self.budget.charge(100 + 60 * len(self.goals))
        loss, residual, room = np.zeros(len(points)), np.zeros(len(points)), np.inf
        # Equations are solved exactly afterwards, for which the other goals must leave room.
        wanted = 1e-3 if any(goal.is_equation for goal in self.goals) else 10 * _MARGIN
        for goal in self.goals:
            margin = evaluator.margin(goal, self.layout.assignment)
            if goal.is_equation:
                residual += np.maximum(-margin, 0)
            else:
                loss += np.maximum(wanted - margin, 0) * (1 if goal is self.goals[-1] else 3)
                room = np.minimum(room, margin)
        loss, met = loss + residual, (room > _MARGIN + 3 * residual) & (residual < 1e-3)
        inflation = K.diagonal() * np.array(evaluator.K.inv.rows).diagonal()
        reliable = (inflation.min(axis=1) > 0.5) & (inflation.max(axis=1) < _INFLATION)
        if self.discounted:
            loss /= 1e-3 + np.log(inflation).sum(axis=1)
        return np.where(reliable & np.isfinite(loss), loss, np.inf), met & reliable

    def instance(self, point: Array) -> Instance:
        K, delta = self.model(point[None])
        rows = frozen(map(Fraction, row) for row in K[:, :, 0].tolist())
        return Instance(self.edges, rows, tuple(map(Fraction, delta[:, 0])), self.layout.assignment)


class _Found(Exception):
    pass


def _descend(loss: Any, points: Array, iterations: int) -> None:
    """BFGS from each of the points, with gradients by differences and a line search in a batch."""
    chains, dimension = points.shape
    identity, each = np.eye(dimension), np.arange(chains)
    inverse_hessian = np.tile(identity, (chains, 1, 1))
    offsets = np.vstack([np.zeros(dimension), _DIFFERENCE * identity])
    step, gradient, best, idle = np.zeros_like(points), np.zeros_like(points), np.inf, 0
    for _ in range(iterations):
        around = loss(points[:, None] + offsets)
        here, earlier = around[:, 0], gradient
        gradient = np.nan_to_num((around[:, 1:] - here[:, None]) / _DIFFERENCE, posinf=0, neginf=0)
        change = gradient - earlier
        curvature = (step * change).sum(axis=1)
        weight = np.where(curvature > 1e-14, 1 / curvature, 0)[:, None, None]
        left = identity - weight * step[:, :, None] * change[:, None]
        inverse_hessian = (
            left @ inverse_hessian @ left.mT + weight * step[:, :, None] * step[:, None]
        )
        direction = -np.einsum("cij,cj->ci", inverse_hessian, gradient)
        length = np.linalg.norm(direction, axis=1, keepdims=True)
        trials = (direction / np.maximum(length, 1))[:, None] * _STEPS[:, None]
        losses = loss(points[:, None] + trials)
        chosen = losses.argmin(axis=1)
        better = losses[each, chosen] < here
        step = np.where(better[:, None], trials[each, chosen], 0)
        inverse_hessian[~better] = identity
        points = points + step
        idle = 0 if losses.min() < 0.98 * best else idle + 1
        best = losses.min() if not idle else best
        if idle > 12 or not better.any():
            return


def propose(layout: Layout, goals: list[Goal], rng: Random, budget: Budget) -> Instance | None:
    """A matrix that seems to meet the goals on this layout, with the exact values of doubles."""
    landscape = _Landscape(layout, goals, rng, budget)
    generator = np.random.default_rng(rng.getrandbits(64))
    found: list[Instance] = []
    # Coordinates that do not affect the loss, often all the scales, stay at zero.
    moving: Any = np.ones(landscape.dimension, dtype=bool)

    def loss(points: Array) -> Array:
        full = np.zeros((points[..., 0].size, landscape.dimension))
        full[:, moving] = points.reshape(len(full), -1)
        losses, met = landscape(full)
        if met.any():
            found.append(landscape.instance(full[np.where(met, losses, np.inf).argmin()]))
            raise _Found
        return losses.reshape(points.shape[:-1])

    with np.errstate(all="ignore"), suppress(_Found, Undefined):
        shape = (landscape.dimension + 1, landscape.dimension)
        probes = loss(generator.normal(0, 0.4, (4, 1, shape[1])) + np.eye(*shape, -1) / 2)
        moving = (abs(probes[:, 1:] - probes[:, :1]) > 1e-9 * probes[:, :1] + 1e-12).any(axis=0)
        if moving.any():
            spreads = generator.choice([0.3, 0.6, 1, 2], (_BATCH, 1))
            starts = spreads * generator.normal(size=(_BATCH, moving.sum()))
            chains = max(3, _BATCH // max(len(_STEPS), moving.sum() + 1))
            ranked = loss(starts).argsort()
            chosen = [
                *ranked[: chains // 3],
                *generator.choice(ranked[: -_BATCH // 4], chains - chains // 3),
            ]
            _descend(loss, starts[chosen], 40 + 4 * moving.sum())
    return found[0] if found else None
