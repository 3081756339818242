"""What a report says: kinds of failure, patterns, declined cases and remainders."""

import subprocess
import sys

import numpy as np
import pytest

from exactpaths.oracle import FAMILIES, Declined, assert_case, check, family_tests
from tests.oracle.faulty import edges_times_det_sigma, good
from tests.oracle.stable import Routes


@pytest.fixture(autouse=True)
def brief_shrinking(monkeypatch):
    monkeypatch.setattr("exactpaths.oracle.shrinking._SECONDS", 0.3)


def test_each_kind_is_shrunk_and_an_exception_hides_no_wrong_value():
    long_message = "the matrix has only two rows, " * 30 + "and that is all"

    def weight(K, path, given):
        if len(K) == 2:
            raise ValueError(long_message)
        if len(K) == 6:
            raise IndexError(f"index {path[0]} is out of bounds")
        return good.weight(K, path)

    report = check(weight, "partial_weight", max_size=6)
    kinds = [(result.kind, result.case.size) for result in report.simplest]
    assert kinds == [("wrong value", 3), ("exception", 2), ("exception", 6)]
    assert report.shrunk is report.simplest[0]
    assert "`given` is ignored" in report.patterns[0]
    assert long_message in str(report)
    assert [each["test"] for each in report.to_json()["simplest"]] == report.tests
    names = {"weight": weight}
    exec("\n".join(report.tests), names)
    with pytest.raises(AssertionError, match="out of bounds"):
        names["test_partial_weight_regression_3"]()


def test_exceptions_that_never_repeat_are_not_each_a_kind():
    def noisy(K):
        raise ValueError("no" * len(K))

    assert len(check(noisy, "covariance", families=["signs"]).simplest) == 5


def test_the_chain_of_80_in_small_units_is_always_asked():
    report = check(edges_times_det_sigma, "weight", seed=11, sizes=[80], families=["extremes"])
    assert ("not finite", 1e-4) in {(r.kind, r.case.K[0, 0]) for r in report.failures}


def test_overflow_is_not_blamed_on_the_shape_of_its_cases():
    def overflows_on_whole_paths(K, path):
        return edges_times_det_sigma(K, path) if len(path) == len(K) else good.weight(K, path)

    [pattern] = check(overflows_on_whole_paths, "weight", max_size=81).patterns
    assert "overflow" in pattern


@pytest.mark.parametrize("quantity", ["weight", "separation"])
@pytest.mark.parametrize("every", [7, 30, 70])
def test_scattered_failures_have_no_pattern(quantity, every):
    calls = iter(range(1, 10**6))

    def flaky(*arguments):
        return np.nan if next(calls) % every == 0 else getattr(good, quantity)(*arguments)

    report = check(flaky, quantity, max_size=16)
    assert report.failures and not report.patterns


def test_errors_just_over_the_tolerance_are_not_taken_for_a_mistake():
    report = check(
        lambda K: good.covariance(K + 1e-14 * np.diag(np.diag(K))), "covariance", max_size=9
    )
    assert report.failures and not report.patterns


def test_a_pattern_that_a_right_answer_denies_is_not_named():
    def negated_unless_scaled(K):
        return good.covariance(K) * (1 if K[0, 0] > 1e100 else -1)

    report = check(negated_unless_scaled, "covariance", families=["signs", "extremes"], max_size=4)
    assert "wrong sign" not in str(report)


def test_separation_shrinks_to_the_smallest_graph_that_shows_the_fault():
    class Paths(Routes):
        def may_enter(self, w, route):
            return w not in route

    case = check(Paths().separation, "separation", families=["repeats"], sizes=[12]).shrunk.case
    assert (case.n, len(case.lines), len(case.arrows), len(case.given)) == (4, 1, 2, 1)


@pytest.mark.parametrize("answer", [None, "TRUE", 2, [True], np.nan])
def test_separation_takes_only_true_or_false(answer):
    assert_case(lambda *_: np.True_, "separation", 2, [], [], [0], [1], [])
    with pytest.raises(AssertionError, match="wrong shape"):
        assert_case(lambda *_: answer, "separation", 2, [], [], [0], [1], [])


def declining_above(size):
    def covariance(K):
        if len(K) > size:
            raise Declined("too large")
        return good.covariance(K)

    return covariance


def test_declined_cases_are_counted_and_too_many_are_no_pass():
    report = check(declining_above(10), "covariance", max_size=30)
    large = sum(result.case.size > 10 for result in report.results)
    assert report.passed and not report.failures
    assert len(report.declined) == large == sum(report.to_pandas()["declined"]) > 0
    assert f"{large} declined" in report.verdict and f"Declined ({large}): too large" in str(report)

    report = check(declining_above(3), "covariance", max_size=6)
    assert not report.passed and not report.failures
    assert check(declining_above(3), "covariance", max_size=6, max_declined=0.9).passed
    assert not check(declining_above(1), "covariance", max_size=3, max_declined=1).passed
    with pytest.raises(AssertionError, match="declined the case: too large"):
        assert_case(declining_above(1), "covariance", np.eye(2))


def strongest(count, spoil=lambda answer: answer):
    def decomposition(K, x, y):
        ranked = sorted(good.decomposition(K, x, y).items(), key=lambda term: -abs(term[1]))
        listed = dict(ranked[:count])
        return spoil(listed | {"remainder": good.covariance(K)[x, y] - sum(listed.values())})

    return decomposition


def test_a_remainder_stands_for_the_paths_that_are_left_out():
    assert check(strongest(5), "decomposition", max_size=6).passed


def test_a_remainder_that_holds_everything_is_no_pass():
    report = check(strongest(0), "decomposition", max_size=4)
    assert not report.passed and not report.failures


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"remainder": 0}, "wrong remainder"),
        ({"remainder": np.nan}, "wrong remainder"),
        ({"remainder": "small"}, "wrong shape"),
        ({(0, 2): 0.5}, "wrong value"),
        ({(0, 0, 2): 0.0}, "extra paths"),
    ],
)
def test_a_remainder_excuses_nothing_else(change, kind):
    K = np.ones((3, 3)) + 3 * np.eye(3)
    assert_case(strongest(1), "decomposition", K, 0, 2)
    with pytest.raises(AssertionError, match=kind):
        assert_case(strongest(1, lambda answer: answer | change), "decomposition", K, 0, 2)


def test_pytest_collects_a_test_for_each_family(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import numpy as np, exactpaths as ep\n"
        "test_pinv = ep.oracle.family_tests(np.linalg.pinv, 'covariance', max_size=4)\n"
    )
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", tmp_path]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert all(f"test_pinv[{family}]" in printed for family in FAMILIES)
    for line in ("[signs] PASSED", "[scales] FAILED", "[sparse] SKIPPED"):
        assert line in printed


def test_family_tests_judge_declined_cases_over_all_families():
    tolerable = family_tests(declining_above(12), "covariance", max_size=30)
    tolerable("chains")
    with pytest.raises(pytest.skip.Exception, match="too large"):
        tolerable("sparse")
    with pytest.raises(AssertionError, match="Too many cases were declined"):
        family_tests(declining_above(2), "covariance", max_size=30)("sparse")
