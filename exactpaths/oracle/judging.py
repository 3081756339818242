"""Whether an answer is right, and if not, why."""

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactpaths.errors import quoted
from exactpaths.graphs.paths import Path
from exactpaths.oracle.cases import PRECISIONS, Case
from exactpaths.oracle.minors import Doubles


class Fault(Exception):
    """What stands in place of a usable answer: a `kind`, and a `cause` for the reader."""

    def __init__(self, kind: str, cause: str) -> None:
        super().__init__(kind, cause)
        self.kind, self.cause = kind, cause


@dataclass(frozen=True, eq=False)
class Result:
    """How one case went. A pass has no `kind` and no `cause`."""

    case: Case
    kind: str = ""
    cause: str = ""
    values: Doubles | None = None
    """The answer, laid out as `case.values`, if it has that form."""
    paths: Mapping[Path, float] | None = None
    """A decomposition as it was answered."""
    error: float | None = None
    """The worst, as a fraction of the case's scale, if every number is finite."""
    ulps: float | None = None

    @property
    def passed(self) -> bool:
        return not self.kind


def judge(case: Case, answer: object) -> Result:
    if isinstance(answer, Fault):
        return Result(case, answer.kind, answer.cause)
    paths = None
    try:
        if case.quantity == "decomposition":
            paths = _weights_by_path(answer)
            _check_paths(case, paths)
            values = np.array([paths[path] for path in case.expected])
        else:
            values = _numbers(_in_order(answer, case), case.values.shape)
    except Fault as fault:
        return Result(case, fault.kind, fault.cause, paths=paths)
    if not np.isfinite(values).all():
        cause = _comparison(case, values, int(np.isfinite(values).argmin()))
        return Result(case, "not finite", cause, values, paths)
    errors = relative_errors(case, values, case.values)
    error = float(errors.max(initial=0))
    with np.errstate(over="ignore"):
        bits = PRECISIONS[case.precision].bits
        ulps = float(np.ldexp(errors * np.frexp(case.scale)[0].clip(0.5), bits).max(initial=0))
    if error <= case.tolerance:
        return Result(case, "", "", values, paths, error, ulps)
    cause = _comparison(case, values, int(errors.argmax()))
    if math.isfinite(error):
        cause += f", an error of {error:.3g} where {case.tolerance:.2g} is allowed"
    return Result(case, "wrong value", cause, values, paths, error, ulps)


def relative_errors(case: Case, values: Doubles, reference: Doubles) -> Doubles:
    """Where the scale is zero, only zero is right."""
    with np.errstate(all="ignore"):
        return np.where(values == reference, 0, abs(values - reference) / case.scale)


def _comparison(case: Case, values: Doubles, worst: int) -> str:
    where = ""
    if case.quantity == "covariance":
        where = f" at {list(divmod(worst, case.size))}"
    elif case.quantity == "betweenness":
        where = f" for vertex {worst}"
    elif case.quantity == "decomposition":
        where = f" for the path {quoted(list(case.expected)[worst])}"
    return f"gave {values.flat[worst]}{where} instead of {case.values.flat[worst]}"


def _in_order(answer: object, case: Case) -> object:
    """Betweenness may come as a mapping from every vertex, as `Model.betweenness` gives it."""
    by_vertex = case.quantity == "betweenness" and isinstance(answer, Mapping)
    if by_vertex and set(answer) == set(range(case.size)):  # type: ignore[call-overload]
        return [answer[v] for v in range(case.size)]  # type: ignore[index]
    return answer


def _numbers(answer: Any, shape: tuple[int, ...]) -> Doubles:
    """Arrays of any library are read through `tolist`, and numbers through `float`."""
    wanted = f"an array of shape {shape}" if shape else "a number"
    try:
        plain = answer.toarray() if hasattr(answer, "toarray") else answer
        array = np.asarray(plain.tolist() if hasattr(plain, "tolist") else plain)
        if array.dtype.kind == "O":
            array = np.reshape([_double(number) for number in array.flat], array.shape)
        array = array.astype(float, casting="same_kind")
    except Exception:
        raise Fault("wrong shape", f"gave {_shown(answer)} instead of {wanted}") from None
    if array.shape != shape:
        given = f"an array of shape {array.shape}" if array.shape else "a number"
        raise Fault("wrong shape", f"gave {given} instead of {wanted}")
    return array


def _double(number: Any) -> float:
    if isinstance(number, str | bytes):
        raise TypeError
    try:
        return float(number)
    except OverflowError:
        return math.inf


def _weights_by_path(answer: object) -> dict[Path, float]:
    if not isinstance(answer, Mapping):
        cause = f"gave {_shown(answer)} instead of a mapping from paths to weights"
        raise Fault("wrong shape", cause)
    for key in answer:
        if not isinstance(key, tuple) or not all(hasattr(v, "__index__") for v in key):
            raise Fault("wrong shape", f"gave the path {_shown(key)}, which is no tuple of indices")
    return {
        tuple(map(operator.index, key)): float(_numbers(weight, ()))
        for key, weight in answer.items()
    }


def _check_paths(case: Case, paths: Mapping[Path, float]) -> None:
    missing = [path for path in case.expected if path not in paths]
    extra = [path for path in paths if path not in case.expected]
    causes = []
    if missing:
        count = f"{len(missing)} of {len(case.expected)}"
        causes.append(f"left out the path {quoted(missing[0])} ({count} missing)")
    if extra:
        ends = f"from {case.arguments['x']} to {case.arguments['y']}"
        causes.append(f"listed {quoted(extra[0])}, which is no path {ends} ({len(extra)} extra)")
    if causes:
        kind = "mislabelled" if missing and extra else "missing" if missing else "extra"
        raise Fault(f"{kind} paths", " and ".join(causes))


def _shown(answer: object) -> str:
    return " ".join(quoted(answer).split())
