import warnings
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy

import exactpaths as ep
from exactpaths import Model
from exactpaths.inputs import entries

K = [[2, -1, 0], [-1, 2, -0.5], [0, -0.5, 1]]
SIGMA = sympy.Matrix(K).applyfunc(sympy.Rational).inv()
ABC = ["a", "b", "c"]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        lambda K: np.array(K, np.float32),
        lambda K: np.array(K, np.longdouble),
        lambda K: np.array(K, str),
        lambda K: [np.array(row) for row in K],
        pd.DataFrame,
        scipy.sparse.csr_array,
        scipy.sparse.coo_matrix,
        scipy.sparse.dok_array,
        sympy.Matrix,
        lambda K: [[Decimal(x) for x in row] for row in K],
        lambda K: [[ep.Exact(x) for x in row] for row in K],
        lambda K: Model.from_precision(K).precision(),
    ],
)
def test_every_container_gives_the_same_model(convert):
    model = Model.from_precision(convert(K))
    assert model.graph == ep.Graph([(0, 1), (1, 2)])
    assert sympy.Matrix(model.covariance().tolist()) == SIGMA


def test_text_is_decimal_and_a_float_is_binary():
    assert Model.from_precision([["0.1"]]).covariance(0, 0) == 10
    assert Model.from_precision([[0.1]]).covariance(0, 0) == 1 / Fraction(0.1)


def test_a_frame_is_matched_by_name():
    frame = pd.DataFrame(K, ABC, ABC)[["c", "a", "b"]]
    assert Model.from_precision(frame).precision() == Model.from_precision(K, ABC).precision()
    assert Model.from_precision(frame, names=["c", "b", "a"]).precision("c", "c") == 1
    assert Model.from_precision(frame, names=["x", "y", "z"]).precision("z", "z") == 1
    assert Model.from_precision(pd.DataFrame(K, columns=ABC)).names == tuple(ABC)


@pytest.mark.parametrize("diagonal", [0, 1, -1])
def test_partial_correlations_keep_their_signs(diagonal):
    model = Model.from_partial_correlations([[diagonal, "0.3"], ["0.3", diagonal]])
    assert model.correlation(0, 1) == Fraction(3, 10)


def test_a_weighted_network():
    network = nx.Graph([("a", "b", {"weight": "-1/4"})])
    network.add_node("c")
    model = Model.from_partial_correlations(network)
    assert (model.names, model.partial_correlation("a", "b")) == (tuple(ABC), Fraction(-1, 4))


def test_symbols_give_a_symbolic_model():
    r = sympy.Symbol("r")
    by_partial = Model.from_partial_correlations(sympy.Matrix([[0, r], [r, 0]]), ["a", "b"])
    assert sympy.simplify(by_partial.inflated_correlation("a", "b") - r / (1 - r**2)) == 0
    assert sympy.simplify(Model.from_covariance([[1, r], [r, 1]]).weight([0, 1]) - r) == 0
    frame = pd.DataFrame([[r, 1], [2, r]], ["a", "b"], ["b", "a"])
    assert Model.from_precision(frame).precision("b", "b") == 2


@pytest.mark.parametrize(
    ("matrix", "names", "cause"),
    [
        ([[1, 0, 0], [0, 1, 0]], None, "not square"),
        ([[1, 0], [0]], None, "not square"),
        (np.ones(3), None, "shape"),
        ([], None, "empty"),
        (None, None, "not a matrix"),
        ("k.csv", None, "read_model"),
        (np.array([[1, np.nan], [np.nan, 1]]), ["a", "b"], "row 'a', column 'b': nan"),
        (np.ma.masked_equal([[1, 7], [7, 1]], 7), None, "row 0, column 1"),
        ([[1, None], [None, 1]], None, "row 0, column 1"),
        ([[np.inf]], None, "finite"),
        (np.array([[1j]]), None, "rational"),
        ([[ep.Exact(2).sqrt()]], None, "irrational"),
        ([[1, 0, 2], [0, 1, 0], [2, 0, 1]], ABC, "not positive definite, already on 'a' and 'c'"),
        ([[1, 1], [1, 1]], None, "not positive definite"),
        ([[1, 0], [0, -1]], ["a", "b"], "diagonal entry of 'b'"),
        (K, ["a", "b"], "2 names for 3"),
        (K, ["a", "b", "a"], "'a' is used 2 times"),
        (K, "abc", "as a list"),
        (K, [[0], [1], [2]], "cannot be the name"),
        (pd.DataFrame(K, ABC, ["a", "b", "z"]), None, "Row 'c' has no column"),
    ],
)
def test_refusals(matrix, names, cause):
    for build in (Model.from_precision, Model.from_covariance):
        with pytest.raises(ep.Error, match=cause):
            build(matrix, names)


def test_symmetry_is_judged_on_the_scale_of_correlations():
    with pytest.warns(ep.Notice, match="averaged"):
        model = Model.from_precision([[10**6, 101], [100, 1]])
    assert model.precision(1, 0) == Fraction(201, 2)
    with pytest.raises(ep.Error, match=r"row 0, column 1 has 101\.001"):
        Model.from_precision([[10**6, "101.001"], [100, 1]])


NOISY = [[4, 1, "1e-13"], [1, 4, 1], ["1e-13", 1, 4]]


def test_tiny_entries_of_a_precision_matrix_are_kept_unless_asked():
    with pytest.warns(ep.Notice, match="1 edge at the level of rounding"):
        assert len(Model.from_precision(NOISY).edges()) == 3
    with warnings.catch_warnings(action="error"):
        assert len(Model.from_precision(NOISY, zero_below=0).edges()) == 3
        assert len(Model.from_precision(NOISY, zero_below=1e-9).edges()) == 2
        assert Model.from_precision(NOISY, graph="path:3").precision(0, 2) == 0
    with pytest.raises(ep.Error, match="does not join 1 and 2"):
        Model.from_precision(NOISY, graph="0--1, 2")


def test_the_threshold_is_a_partial_correlation_as_written():
    scaled = [[100, -1], [-1, 1]]
    assert len(Model.from_precision(scaled, zero_below=0.1).edges()) == 1
    assert len(Model.from_precision(scaled, zero_below="0.1001").edges()) == 0
    for threshold in (-1, 1, "small", float("nan")):
        with pytest.raises(ep.Error):
            Model.from_precision(scaled, zero_below=threshold)


def test_a_rounded_covariance_matrix_is_ambiguous():
    S = np.array(SIGMA, float) / 3 * [1, 1.1, 1.3] * [[1], [1.1], [1.3]]
    S = (S + S.T) / 2
    with pytest.raises(ep.Error, match="ambiguous"):
        Model.from_covariance(S)
    assert len(Model.from_covariance(S, zero_below=1e-9).edges()) == 2
    assert Model.from_covariance(S, zero_below=0).covariance(0, 2) == S[0, 2]
    assert Model.from_covariance(SIGMA).precision().tolist() == K


def test_a_long_chain_with_wild_scales():
    size = 1000
    scales = 2.0 ** np.where(np.arange(size) % 2, 330, -330)
    chain = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(size, size))
    model = Model.from_precision(chain * scales * scales[:, None])
    assert model.correlation(0, size - 1) == Fraction(1, size)


def test_the_limit_on_entries(monkeypatch):
    monkeypatch.setattr(entries, "ENTRIES", ep.errors.Limit("size", 7))
    for convert in (list, np.array, scipy.sparse.csr_array):
        assert len(Model.from_precision(convert(K)).edges()) == 2
        with pytest.raises(ep.TooLarge):
            Model.from_precision(convert((np.eye(3) + 1).tolist()))
