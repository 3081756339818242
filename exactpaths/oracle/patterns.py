"""Simple explanations of a set of failures. Each is offered only if no case contradicts it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from exactpaths.oracle.cases import PRECISIONS, Case, diagonal_scale, unit_diagonal
from exactpaths.oracle.judging import Result, relative_errors
from exactpaths.oracle.minors import Doubles

# Fewer failures than this fit too many stories.
_ENOUGH = 3
# Below this condition number, rounding cannot blur a pattern.
_EASY = 1e3


def patterns(results: Sequence[Result]) -> list[str]:
    failures = [result for result in results if not result.passed]
    if not failures:
        return []
    with np.errstate(all="ignore"):
        explanations = [_wrong_values(results), _wrong_paths(results), _where(results, failures)]
        found = [next(each, "") for each in explanations]
    # A formula that gives the answers says more than a description of where they go wrong.
    return list(filter(None, found[:2])) or list(filter(None, found))


# What was computed instead


def _lengths(case: Case) -> Doubles:
    """The number of edges of the path behind each value; 0 where there is none."""
    if case.quantity == "decomposition":
        return np.array([len(path) - 1 for path in case.expected])
    return np.asarray(len(case.arguments.get("path", [0])) - 1)


def _flipped(case: Case) -> Doubles | None:
    flipped = replace(case, K=2 * np.diag(case.K.diagonal()) - case.K)
    return flipped.values if flipped.is_fair() and flipped.condition < _EASY else None


def _unconditioned(case: Case) -> Doubles | None:
    if "given" not in case.arguments:
        return None
    return replace(case, arguments={**case.arguments, "given": []}).values


def _given_all(case: Case) -> Doubles | None:
    if "path" not in case.arguments:
        return None
    path = case.arguments["path"]
    arguments = {"path": path, "given": [v for v in range(case.size) if v not in path]}
    return replace(case, quantity="partial_weight", arguments=arguments).values


def _correlations(case: Case) -> Doubles:
    return replace(case, K=case.K * diagonal_scale(Case("covariance", case.K, {}).values)).values


# Each gives the values that a mistake leads to, or None where it says nothing of a case.
_MISTAKES: dict[str, Callable[[Case], Doubles | None]] = {
    "Every answer has the wrong sign.": lambda case: -case.values,
    "Every answer is the absolute value of the right one.": lambda case: abs(case.values),
    "The sign is wrong for paths of even length in vertices (an odd number of edges), "
    "as when κ_uv is taken for −κ_uv.": lambda case: case.values * (-1.0) ** _lengths(case),
    "The sign is wrong for paths of even length in edges (an odd number of vertices).": (
        lambda case: case.values * np.where(_lengths(case) % 2, 1, -1)
    ),
    "The answers are right for K with the signs off its diagonal flipped, "
    "as when I + R is taken for I − R.": _flipped,
    "The argument `given` is ignored: the answers are the weights with nothing given.": (
        _unconditioned
    ),
    "The answers are the partial weights given every vertex off the path.": _given_all,
    "The answers are right for K scaled to a unit diagonal: the scale is never put back.": (
        lambda case: replace(case, K=unit_diagonal(case.K)).values
    ),
    "The answers are on the scale of correlations, not covariances.": _correlations,
    "Every answer is the reciprocal of the right one.": lambda case: 1 / case.values,
}


def _close(case: Case, values: Doubles, reference: Doubles) -> bool:
    if values.shape != reference.shape:
        return False
    near = np.isclose(values, reference, rtol=2 * case.tolerance, atol=0)
    # Entries of Σ, and betweenness, may be small beside the rest.
    floor = case.quantity in ("covariance", "betweenness") and abs(reference).max() * case.tolerance
    return bool(np.all(near | (abs(values - reference) <= floor)))


def _is_easy(case: Case) -> bool:
    return case.size <= 10 and case.condition < _EASY and not _determinant_out_of_range(case)


def _wrong_values(results: Sequence[Result]) -> Iterator[str]:
    finite = [
        (result.case, result.values, result.passed)
        for result in results
        if result.error is not None and result.values is not None and result.values.size
    ]
    easy = [each for each in finite if _is_easy(each[0])] or finite[:20]
    wrong = [(case, values) for case, values, passed in easy if not passed]
    if len(wrong) < _ENOUGH:
        return

    def explains(mistake: Callable[[Case], Doubles | None]) -> bool:
        explained = 0
        for case, values, passed in easy:
            if (reference := mistake(case)) is not None:
                if not _close(case, values, reference):
                    return False
                explained += not passed
        return explained >= max(_ENOUGH, len(wrong) / 4)

    yield from (story for story, mistake in _MISTAKES.items() if explains(mistake))
    case, values = min(wrong, key=lambda each: each[0].tolerance)
    largest = abs(case.values).argmax()
    factor = float(values.flat[largest] / case.values.flat[largest])
    if explains(lambda case: factor * case.values):
        offset = f"1 {'+' if factor > 1 else '−'} {abs(factor - 1):.3g}"
        shown = offset if abs(factor - 1) < 1e-4 else f"{factor:.6g}"
        yield f"Every answer is the right one times a constant factor of {shown}."
    if all(_close(c, np.sort(v, axis=None), np.sort(c.values, axis=None)) for c, v in wrong):
        yield "The right values appear under other labels, as when they are sorted without them."
    worst = max(relative_errors(c, v, c.values).max() / c.condition for c, v in wrong)
    if case.precision == "double" and 1e-8 < worst < 2e-6 and len(wrong) > len(easy) / 4:
        yield 'The errors are of the size of single precision; if that is meant, ask for "single".'


# Which paths are listed


def _wrong_paths(results: Sequence[Result]) -> Iterator[str]:
    listed = [(result.case, result.paths) for result in results if result.paths is not None]
    wrong = [(case, paths) for case, paths in listed if paths.keys() != case.expected.keys()]
    if not wrong:
        return
    if all({path[::-1] for path in paths} == case.expected.keys() for case, paths in wrong):
        yield "The right paths appear under other labels: they run from y to x."
    if all({tuple(v - 1 for v in p) for p in paths} == c.expected.keys() for c, paths in wrong):
        yield "The right paths appear under other labels: vertices are counted from 1, not from 0."
    if any(paths.keys() - case.expected.keys() for case, paths in wrong):
        return
    kept = [path for _, paths in listed for path in paths]
    lost = [path for case, paths in wrong for path in case.expected.keys() - paths.keys()]
    if kept and max(map(len, kept)) < min(map(len, lost)):
        yield f"Only long paths are left out: none of over {max(map(len, kept)) - 1} edges appears."
    if (most := max(len(paths) for _, paths in listed)) == min(len(paths) for _, paths in wrong):
        yield f"Paths are left out once {most} have been listed."
    sizes = [(p in paths, abs(w)) for case, paths in listed for p, w in case.expected.items()]
    strongest_lost = max(size for is_kept, size in sizes if not is_kept)
    if kept and strongest_lost < min(size for is_kept, size in sizes if is_kept):
        yield f"Only weak paths are left out: those of weight {strongest_lost:.2g} or less in size."


# Where the failures are


def _omitted(case: Case) -> set[int]:
    """For each path, how many vertices are neither on it nor given."""
    own = [case.arguments[name] for name in ("path", "A") if name in case.arguments]
    paths = case.expected if case.quantity == "decomposition" else own
    return {case.size - len(path) - len(case.arguments.get("given", [])) for path in paths}


def _determinant_out_of_range(case: Case) -> bool:
    """Whether det K leaves the normal range, or the minors beside it may."""
    widest = -np.finfo(PRECISIONS[case.precision].dtype).minexp
    exponents = np.log2(case.K.diagonal())
    unit = np.linalg.slogdet(unit_diagonal(case.K))[1] / np.log(2)
    return bool(max(exponents.clip(0).sum(), -unit - exponents.clip(None, 0).sum()) > 0.8 * widest)


_PLACES: dict[str, Callable[[Case], bool]] = {
    "a path or set that omits exactly one vertex": lambda case: 1 in _omitted(case),
    "a path or set that takes in every vertex": lambda case: 0 in _omitted(case),
    "a path that crosses a zero of K, whose weight is 0": lambda case: case.crosses_zero,
    "two vertices that no path joins": lambda case: not case.values.size,
    "determinants or products that overflow or underflow; scale K to a unit diagonal "
    "and add logarithms": _determinant_out_of_range,
}


def _where(results: Sequence[Result], failures: Sequence[Result]) -> Iterator[str]:
    passes = [result.case for result in results if result.passed]
    failed = [result.case for result in failures]
    if not passes:
        return
    if len(failed) > 1 and (least := min(c.size for c in failed)) > max(c.size for c in passes):
        yield f"Every case of {least} variables or more fails, and every smaller one passes."
    for place, holds in _PLACES.items():
        if all(map(holds, failed)) and sum(map(holds, passes)) < len(passes) / 2:
            yield f"Every failure has {place}."
    if len(failed) >= _ENOUGH and (least_condition := min(c.condition for c in failed)) > 100:
        yield f"Every failure has a condition number of {least_condition:.1g} or more."
