from fractions import Fraction
from random import Random

import pytest

import exactpaths as ep
from exactpaths.language import latex, parse, parse_term, text
from exactpaths.language.conditions import conditions
from tests.statements import Writer


def test_printed_statements_parse_back():
    for seed in range(500):
        term = Writer(Random(seed)).statement().conclusion
        assert parse(text(term)).conclusion == term
        assert latex(term).count(r"\left") == latex(term).count(r"\right")


def test_numbers_mean_the_decimal_written():
    left, right = parse("0.1 == 1e-40").conclusion.args
    assert (left.value, right.value) == (Fraction(1, 10), Fraction(1, 10**40))


def test_defaults_and_layout_do_not_matter():
    plain = parse("IF(A) * weight(pi) >= 0").conclusion
    assert parse("  IF(A, ~A, Sigma)\n\t* weight(pi, M=Sigma) >= 0").conclusion == plain


def test_free_variables():
    assert list(parse("size(P) > 0").variables) == ["x", "y", "pi"]
    assert list(parse("sum(size(P) for pi in paths(u, v, A)) > 0").variables) == ["u", "v", "A"]
    assert list(parse("all(v in B for v in {v})").variables) == ["v", "B"]


def test_conditions_come_from_terms_but_not_from_bodies():
    taken = conditions(parse("weight(pi, given(Sigma, ~A)) / K[x, y] > IF(B, C)"))
    assert [text(each) for each in taken] == ["P <= A", "K[x, y] != 0", "B & C == {}"]
    assert conditions(parse("prod(IF(A, B) for v in C) >= 1")) == []


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("IF(A) >= >= 1", "column 10"),
        ("IF(A) = 1", "column 7"),
        ("wieght(pi) > 0", "did you mean 'weight'"),
        ("det(sigma) > 0", "did you mean 'Sigma'"),
        ("IF(A)", "expected a condition"),
        ("det(A) > 0", "expected a matrix"),
        ("IF(A)^2 > 1", r"\*\*"),
        ("IF(A)**0.5 > 1", "exponent is an integer"),
        ("det(K, K) > 0", "det takes"),
        ("det(partial(Sigma)) > 0", "is used as in"),
        ("IF(A) >= 1 # and IF(B) < 1", "no meaning"),
        ("K < Sigma", "expected a number"),
        ("cor(x, y | z) < 1", r"is used as in cor\(x, y, C\)"),
        ("corr(x, y) < 1", r"write cor\(x, y, C\)"),
        ("var(y, A + x) > 0", r"a union is written A \| B"),
        ("len(A) >= 0", r"write size\(A\)"),
        ("log(det(K)) > 0", "compare products"),
        ("True", "not part of"),
        ("", "column 1"),
        ("1 > 0\0", "null|invalid"),
    ],
)
def test_errors_name_the_place_and_the_cure(statement, message):
    with pytest.raises(ep.Error, match=message):
        parse(statement)


@pytest.mark.parametrize(
    "template",
    ["open('{}', 'w') == 1", "__import__('os').mkdir('{}')", "(lambda: open('{}', 'w'))() > 0"],
)
def test_text_is_never_executed(template, tmp_path):
    with pytest.raises(ep.Error):
        ep.prove(template.format(tmp_path / "made"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("write", "most"),
    [
        (lambda n: "1 > 0".ljust(n), 4000),
        (lambda n: "abs(" * n + "1" + ")" * n + " > 0", 58),
        (lambda n: "sum(1" + " for v in V" * n + ") > 0", 4),
        (lambda n: "min(1" + ", 1" * n + ") > 0", 58),
        (lambda n: f"2**(0 * 1e100**{n}) > 0", 200),
        (lambda n: f"det(K)**{n} > 0", 1000),
        (lambda n: f"(det(K)**10)**({n} * 1) > 0", 100),
    ],
)
def test_limits(write, most):
    assert parse(write(most)).conclusion.op == ">"
    with pytest.raises(ep.TooLarge):
        parse(write(most + 1))


def test_towers_of_powers_are_refused_at_once():
    with pytest.raises(ep.TooLarge):
        parse("9**9**9**9 > 1")


def test_terms_have_actual_vertices():
    assert text(parse_term('weight([0, "a"]) * IF({0})')) == "weight([0, 'a']) * IF({0})"
    with pytest.raises(ep.Error, match="actual vertices"):
        parse_term("Y + 1")
    assert text(parse_term("cov(Y, income)")) == "Sigma['Y', 'income']"
    assert text(parse_term("cov(k, n - 1)**k")) == "Sigma[k, n - 1]**k"
