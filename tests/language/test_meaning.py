"""Expected values are from SymPy's matrices, or worked by hand on a triangle."""

from fractions import Fraction
from itertools import combinations

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths.language import Arithmetic, Evaluator, Instance, parse, parse_term
from exactpaths.matrices.arithmetic import FlintArithmetic

TRIANGLE = Instance(((0, 1), (0, 2), (1, 2)), ((2, 1, 1), (1, 2, 1), (1, 1, 2)), (1, -1, 2), {})
VALUES = {"x": 0, "y": 1, "z": 2, "pi": (0, 1), "A": frozenset({0, 1}), "B": frozenset()}
both = pytest.mark.parametrize("arithmetic", [Arithmetic(), FlintArithmetic()])


@both
@given(entries=st.lists(st.integers(-4, 4), min_size=16, max_size=16))
def test_matrices_agree_with_sympy(arithmetic, entries):
    root = sympy.Matrix(4, 4, entries)
    K = root * root.T + sympy.eye(4)
    S = K.inv()
    rows = [[arithmetic.entry(int(x)) for x in row] for row in K.tolist()]
    model = Evaluator(arithmetic, ep.Graph(combinations(range(4), 2)), rows)
    residual = S[:2, :2] - S[:2, 2:] * S[2:, 2:].inv() * S[2:, :2]
    for term, expected in {
        "given(Sigma, {2, 3})[0, 1]": residual[0, 1],
        "inv(Sigma[{0, 1, 2}])[0, 2]": S[:3, :3].inv()[0, 2],
        "corr(Sigma)[0, 3]": S[0, 3] / sympy.sqrt(S[0, 0] * S[3, 3]),
        "det(inflated(Sigma)[{0, 1}])": S[:2, :2].det() * K[0, 0] * K[1, 1],
        "weight([0, 1, 2])": K[0, 1] * K[1, 2] * K[3, 3] / K.det(),
        "IF({0}, {1, 2})": S[0, 0] * S[1:3, 1:3].det() / S[:3, :3].det(),
    }.items():
        found = sympy.sympify(model.value(parse_term(term), {}))
        assert found * abs(found) == expected * abs(expected)


@both
@pytest.mark.parametrize(
    "statement",
    [
        "weight(pi) == -1/2 and weight(pi, given(Sigma, ~P)) == -1/3 and IF(P) == 3/2",
        "partial(Sigma)[x, y] == -1/2 and partial(Sigma)[x, x] == 0 and phi(pi) == -1/2",
        "scaled(Sigma)[y, z] == 1/2 and det(K[B]) == 1",
        "sum(size(P) for pi in paths(x, y)) == 5 and sum(1 for pi in paths(x, x)) == 0",
        "sum(1 for pi in paths(x, y, P)) == 1 and sum(1 for x in V - {x}) == 2",
        "sum(1 / size(A & {v}) for v in V if v in A) == 2",
        "chordless(pi) and not unique(pi) and not tree(G) and not separated({x}, {y}, {z})",
        "mtp2(Sigma) and not mtp2(K) and not signed_mtp2(K) and signed_mtp2(K[A])",
        "diagonal(K[{x}]) and not uncorrelated({x}, {y}) and K[A] != K and inv(Sigma) == K",
        "sqrt(2) + sqrt(8) == sqrt(18) and min(3, 1, 2) == 1 and 0**0 == 1",
    ],
)
def test_on_a_triangle(arithmetic, statement):
    model = TRIANGLE.evaluator(arithmetic)
    assert model.holds(parse(statement), VALUES) is True
    assert model.holds(parse(f"not ({statement})"), VALUES) is False


@pytest.mark.parametrize(
    "term",
    ["1 / 0", "0**-1", "sqrt(-1)", "K[A][x, z]", "IF(A, P)", "weight(pi, K[{x}])",
     "det(given(K[A], {z}))", "sum(1 / size(A & {v}) for v in V)"],
)  # fmt: skip
def test_one_undefined_term_excludes_the_instance(term):
    assert TRIANGLE.evaluator().holds(parse(f"1 == 1 or {term} > 0"), VALUES) is None


@pytest.mark.parametrize("term", ["sqrt(sqrt(2))", "2**(size(V) / 2)", "2**(size(V) * 400)"])
def test_what_cannot_be_exact_is_refused(term):
    with pytest.raises(ep.Error):
        TRIANGLE.evaluator().holds(parse(f"{term} > 0"), VALUES)


def test_limit_on_paths():
    def count(size):
        unit = [[Fraction(u == v) for v in range(size)] for u in range(size)]
        model = Evaluator(Arithmetic(), ep.Graph(combinations(range(size), 2)), unit)
        return len(model.paths(0, 1, model.V))

    assert count(10) == 109_601
    with pytest.raises(ep.TooLarge):
        count(11)
