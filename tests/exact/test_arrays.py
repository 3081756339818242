import math

import numpy as np
import pytest

import exactpaths as ep
from exactpaths import Exact

ROOT = Exact("1/3").sqrt()


@pytest.mark.parametrize(
    "function",
    [np.log, np.sqrt, np.arctanh, np.isfinite, np.sign, lambda x: np.round(x, 2), np.linspace],
)
def test_numpy_takes_the_nearest_double(function):
    count = 2 if function is np.linspace else 1
    assert np.array_equal(function(*[ROOT] * count), function(*[math.sqrt(1 / 3)] * count))


def test_lists_and_matrices_work_too():
    assert np.log([ROOT, Exact(1)]).tolist() == [math.log(float(ROOT)), 0]
    assert np.isclose(ROOT, 0.5773503) and np.allclose(0.5773503, ROOT)
    model = ep.read_model("diet-women")
    assert np.allclose(np.matmul(model.precision(), model.inflated_correlation()), np.eye(13))
    assert np.linalg.eigvalsh(model.correlation()).min() > 0


def test_arithmetic_with_numpy_stays_exact():
    assert np.int64(3) * ROOT == ROOT * np.int64(3) == Exact(3).sqrt()
    assert (np.array([3, 6]) * ROOT).tolist() == [Exact(3).sqrt(), Exact(12).sqrt()]
    assert np.sum([ROOT, ROOT]) == 2 * ROOT and np.abs(-ROOT) == ROOT
    assert np.float64(1 / 3) != Exact("1/3")


def test_a_long_number_shows_its_digits_and_that_it_is_exact():
    value = (1 + Exact("1/7") ** 100) / 3
    assert repr(value) == "<Exact 0.333333333333…, held exactly>"
    assert Exact(str(value)) == value
    assert repr(Exact("1/3")) == "Exact(1/3)"
