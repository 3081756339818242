"""What the code computes instead of the quantity. A mistake is named only if no case denies it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from exactpaths.oracle.cases import MatrixCase, SeparationCase, diagonal_scale, unit_diagonal
from exactpaths.oracle.judging import Result, relative_errors
from exactpaths.oracle.minors import Doubles
from exactpaths.oracle.places import ENOUGH, is_ordinary

_GIVEN_IS_IGNORED = "The argument `given` is ignored"

# The values that a mistake leads to, or None where it says nothing of a case.
Mistake = Callable[[MatrixCase], Doubles | None]


class _Answer(NamedTuple):
    case: MatrixCase
    values: Doubles
    passed: bool

    @property
    def is_far_off(self) -> bool:
        """An answer that only just fails is as near to the truth as to any mistake."""
        return not _close(self.case, self.values, self.case.values)


def mistakes(results: Sequence[Result]) -> list[str]:
    """At most one explanation of the wrong values, and one of the wrong lists of paths."""
    searches = [_in_numbers(results), _in_separation(results), _in_paths(results)]
    return [story for search in searches if (story := next(search, None))]


# Numbers


def _lengths(case: MatrixCase) -> Doubles:
    """The number of edges of the path behind each value; 0 where there is none."""
    lengths = np.array([len(path) - 1 for path in case.paths] or [0])
    return lengths if case.quantity == "decomposition" else lengths[0]


def _flipped(case: MatrixCase) -> Doubles | None:
    flipped = replace(case, K=2 * np.diag(case.K.diagonal()) - case.K)
    return flipped.values if flipped.is_fair() and is_ordinary(flipped) else None


def _with_given(choose: Callable[[MatrixCase], list[int]], case: MatrixCase) -> Doubles | None:
    if not case.path:
        return None
    return replace(case, quantity="partial_weight", given=choose(case)).values


def _off_the_path(case: MatrixCase) -> list[int]:
    return [v for v in range(case.size) if v not in case.path]


def _as_quantity(quantity: str, case: MatrixCase) -> Doubles | None:
    other = replace(case, quantity=quantity)
    return other.values if other.inputs.keys() == case.inputs.keys() else None


def _with_diagonal(diagonal: float, sign: int, case: MatrixCase) -> Doubles:
    return np.where(np.eye(case.size, dtype=bool), diagonal, sign * case.values)


def _of_partial_correlations(case: MatrixCase, mistake: Mistake) -> Doubles | None:
    return mistake(case) if case.quantity == "partial_correlation" else None


_IN_PARTIAL_CORRELATIONS: dict[str, Mistake] = {
    "The signs off the diagonal are wrong: the inverse is scaled, but not negated.": (
        partial(_with_diagonal, 1, -1)
    ),
    "The diagonal is −1, and should be 1.": partial(_with_diagonal, -1, 1),
    "The diagonal is 0, and should be 1.": partial(_with_diagonal, 0, 1),
    "The answers are the correlations, with nothing given.": lambda case: unit_diagonal(case.K),
    "The covariance matrix is taken for the concentration matrix: it is never inverted.": (
        lambda case: 2 * np.eye(case.size) - unit_diagonal(case.K)
    ),
}

_IN_NUMBERS: dict[str, Mistake] = {
    "Every answer has the wrong sign.": lambda case: -case.values,
    "Every answer is the absolute value of the right one.": lambda case: abs(case.values),
    **{
        story: partial(_of_partial_correlations, mistake=mistake)
        for story, mistake in _IN_PARTIAL_CORRELATIONS.items()
    },
    "The sign is wrong for paths of even length in vertices (an odd number of edges), "
    "as when κ_uv is taken for −κ_uv.": lambda case: case.values * (-1.0) ** _lengths(case),
    "The sign is wrong for paths of even length in edges (an odd number of vertices).": (
        lambda case: case.values * np.where(_lengths(case) % 2, 1, -1)
    ),
    "The answers are right for the matrix with the signs off its diagonal flipped, "
    "as when I + R is taken for I − R.": _flipped,
    "The answers are the weights in the covariance, with no scaling.": (
        partial(_as_quantity, "weight")
    ),
    f"{_GIVEN_IS_IGNORED}: the answers are the weights with nothing given.": (
        partial(_with_given, lambda case: [])
    ),
    "Only the first vertex of `given` is used.": partial(_with_given, lambda case: case.given[:1]),
    "The answers are the partial weights given every vertex off the path.": (
        partial(_with_given, _off_the_path)
    ),
    "The answers are right for K scaled to a unit diagonal: the scale is never put back.": (
        lambda case: replace(case, K=unit_diagonal(case.K)).values
    ),
    "The answers are on the scale of correlations, not covariances.": (
        lambda case: replace(case, K=case.K * diagonal_scale(case.inverse)).values
    ),
    "The answers are the weights in the correlation.": partial(_as_quantity, "correlation_weight"),
    "The answers are the inflated weights.": partial(_as_quantity, "inflated_weight"),
    "Every answer is the reciprocal of the right one.": lambda case: 1 / case.values,
}


def _close(case: MatrixCase, values: Doubles, reference: Doubles) -> bool:
    if values.shape != reference.shape:
        return False
    floor = 0 if case.is_relative else abs(reference).max() * case.tolerance
    return np.allclose(values, reference, rtol=2 * case.tolerance, atol=floor)


def _explains(mistake: Mistake, easy: list[_Answer], others: list[_Answer]) -> bool:
    """Whether it gives every easy answer, and every other answer that was right.

    A hard case that fails in another way may show a second fault, and so denies nothing.
    """
    explained = 0
    for answer in [*easy, *(answer for answer in others if answer.passed)]:
        try:
            reference = mistake(answer.case)
        except (ZeroDivisionError, OverflowError):
            continue
        if reference is not None:
            if not _close(answer.case, answer.values, reference):
                return False
            explained += answer.is_far_off
    return explained >= max(ENOUGH, sum(not answer.passed for answer in easy) / 4)


def _in_numbers(results: Sequence[Result]) -> Iterator[str]:
    finite = [
        _Answer(result.case, result.values, result.passed)
        for result in results
        if isinstance(result.case, MatrixCase) and result.error is not None
        if result.values is not None and result.values.size
    ]
    is_easy = [case.size <= 10 and is_ordinary(case) for case, *_ in finite]
    if not any(is_easy):
        is_easy = [i < 20 for i in range(len(finite))]
    easy = [answer for answer, own in zip(finite, is_easy, strict=True) if own]
    others = [answer for answer, own in zip(finite, is_easy, strict=True) if not own]
    wrong = [(answer.case, answer.values) for answer in easy if answer.is_far_off]
    if len(wrong) < ENOUGH:
        return
    case, values = min(wrong, key=lambda each: each[0].tolerance)
    if all((answer.values == values.flat[0]).all() for answer in finite):
        yield f"Every answer is {values.flat[0]:g}."
    yield from (story for story, mistake in _IN_NUMBERS.items() if _explains(mistake, easy, others))
    if _given_changes_nothing(easy):
        yield f"{_GIVEN_IS_IGNORED}: changing it leaves the answer as it was."
    largest = abs(case.values).argmax()
    factor = float(values.flat[largest] / case.values.flat[largest])
    if _explains(lambda case: factor * case.values, easy, []):
        offset = f"1 {'+' if factor > 1 else '−'} {abs(factor - 1):.3g}"
        shown = offset if abs(factor - 1) < 1e-4 else f"{factor:.6g}"
        yield f"Every answer is the right one times a constant factor of {shown}."
    if all(_close(c, np.sort(v, axis=None), np.sort(c.values, axis=None)) for c, v in wrong):
        yield "The right values appear under other labels, as when they are sorted without them."
    worst = max(relative_errors(c, v).max() / c.condition for c, v in wrong)
    if case.precision == "double" and 5e-9 < worst < 2e-6 and len(wrong) > len(easy) / 2:
        yield 'The errors are of the size of single precision; if that is meant, ask for "single".'


def _given_changes_nothing(answers: list[_Answer]) -> bool:
    """Whether cases that differ only in `given` have one answer, whatever else is wrong with it."""
    alike = defaultdict(list)
    for case, values, _ in answers:
        if case.quantity == "partial_weight":
            alike[case.K.tobytes(), *case.path].append((float(case.values), float(values)))
    groups = [group for group in alike.values() if len({true for true, _ in group}) >= ENOUGH]
    return bool(groups) and all(len({answer for _, answer in group}) == 1 for group in groups)


# Separation

_IN_SEPARATION: dict[str, Callable[[SeparationCase], object]] = {
    "Every answer is True.": lambda case: True,
    "Every answer is False.": lambda case: False,
    "Every answer is the opposite of the right one: True must mean separated.": (
        lambda case: not case.expected
    ),
    f"{_GIVEN_IS_IGNORED}: the answers are right with nothing given.": (
        lambda case: replace(case, given=[]).expected
    ),
    "Only the first vertex of `given` is used.": (
        lambda case: replace(case, given=case.given[:1]).expected
    ),
    "Only the first vertices of X and Y are used.": (
        lambda case: replace(case, X=case.X[:1], Y=case.Y[:1]).expected
    ),
    "Arrows are taken for lines.": (
        lambda case: replace(case, lines=case.lines + case.arrows, arrows=[]).expected
    ),
    "Arrows are read from head to tail.": (
        lambda case: replace(case, arrows=[(v, u) for u, v in case.arrows]).expected
    ),
    "Lines are ignored.": lambda case: replace(case, lines=[]).expected,
    "Arrows are ignored.": lambda case: replace(case, arrows=[]).expected,
}


def _in_separation(results: Sequence[Result]) -> Iterator[str]:
    answers = [
        (result.case, bool(result.values))
        for result in results
        if isinstance(result.case, SeparationCase) and result.values is not None
    ]
    if sum(case.expected != answer for case, answer in answers) >= ENOUGH:
        for story, mistake in _IN_SEPARATION.items():
            if all(mistake(case) == answer for case, answer in answers):
                yield story


# Which paths are listed


def _in_paths(results: Sequence[Result]) -> Iterator[str]:
    answers = [
        (dict(zip(result.case.paths, result.case.values.tolist(), strict=True)), result.paths)
        for result in results
        if isinstance(result.case, MatrixCase) and result.paths is not None
    ]
    wrong = [(true.keys(), paths.keys()) for true, paths in answers if paths.keys() != true.keys()]
    if not wrong:
        return
    if all({path[::-1] for path in paths} == true for true, paths in wrong):
        yield "The right paths appear under other labels: they run from y to x."
    if all({tuple(v - 1 for v in path) for path in paths} == true for true, paths in wrong):
        yield "The right paths appear under other labels: vertices are counted from 1, not from 0."
    kept = [(path, abs(w)) for true, paths in answers for path, w in true.items() if path in paths]
    lost = [(p, abs(w)) for true, paths in answers for p, w in true.items() if p not in paths]
    if not kept or any(paths - true for true, paths in wrong):
        return
    longest = max(len(path) for path, _ in kept)
    if longest < min(len(path) for path, _ in lost):
        yield f"Only long paths are left out: none of over {longest - 1} edges appears."
    most = max(len(paths) for _, paths in answers)
    if most == min(len(paths) for _, paths in wrong):
        yield f"Paths are left out once {most} have been listed."
    strongest = max(size for _, size in lost)
    if strongest < min(size for _, size in kept):
        yield f"Only weak paths are left out: those of weight {strongest:.2g} or less in size."
