"""Ask an implementation every case, and judge it."""

from collections.abc import Callable, Iterable
from typing import Any

from exactpaths.errors import Error, quoted
from exactpaths.oracle.cases import make_case, true_value
from exactpaths.oracle.implementations import Function, Implementation
from exactpaths.oracle.judging import judge
from exactpaths.oracle.patterns import patterns
from exactpaths.oracle.report import Report
from exactpaths.oracle.shrinking import shrink
from exactpaths.oracle.suite import Suite
from exactpaths.progress import track

Code = Callable[..., object] | Implementation


def check(
    function: Code,
    quantity: str,
    precision: str = "double",
    *,
    seed: int = 0,
    families: Iterable[str] | None = None,
    sizes: Iterable[int] | None = None,
    max_size: int | None = None,
) -> Report:
    """Hold a function, a `Command` or a file of `Answers` to the true values of a quantity.

    `sizes` replaces each family's own numbers of variables, and `max_size` drops the larger ones.
    """
    implementation = _implementation(function)
    suite = Suite(quantity, precision, seed=seed, families=families, sizes=sizes, max_size=max_size)
    answers = track(implementation.answers(suite.cases), "Checking", len(suite.cases))
    results = [judge(case, answer) for answer, case in zip(answers, suite.cases, strict=False)]
    failures = [result for result in results if not result.passed]
    shrunk = shrink(failures[0], implementation) if failures else None
    return Report(suite, results, patterns(results), shrunk, implementation)


def assert_passes(function: Code, quantity: str, precision: str = "double", **options: Any) -> None:
    """`check` for a test: an `AssertionError` carries the whole report."""
    __tracebackhide__ = True
    if not (report := check(function, quantity, precision, **options)):
        raise AssertionError(repr(report))


def assert_case(
    function: Code, quantity: str, K: Any, *arguments: Any, precision: str = "double"
) -> None:
    """Judge one case of your own, or one that a report has shrunk."""
    __tracebackhide__ = True
    implementation, case = _implementation(function), make_case(quantity, K, arguments, precision)
    true_value(case)
    if not case.is_fair():
        raise Error(
            f"This case cannot be judged in {precision} precision, which must hold K exactly, have "
            f"room for the answer, and bear a condition number of {case.condition:.1g}."
        )
    result = judge(case, next(implementation.answers([case])))
    if not result.passed:
        raise AssertionError(f"{result.kind}: {implementation.source} {result.cause}")


def _implementation(code: Code) -> Implementation:
    if isinstance(code, Implementation):
        return code
    if not callable(code):
        raise Error(f"{quoted(code)} is not a function; for a program, give a Command([...]).")
    return Function(code)
