import pytest

import exactpaths as ep
from benchmarks.named_vertices import STATEMENTS
from exactpaths import kernel
from exactpaths.budget import Budget
from exactpaths.engines import settle
from exactpaths.engines.prover import Attempt, attempt_proof
from exactpaths.engines.prover.algebra.ring import Ring
from exactpaths.engines.search import Search
from exactpaths.errors import TooLarge
from exactpaths.language import parse
from tests.kernel.sampling import counterexample

# None of these is in the catalogue. A hypothesis follows the semicolon.
THEOREMS = """
IF(A | B | C | D) <= IF(A) * IF(B) * IF(C) * IF(D)
IF(A, B | C) == IF(A, B) * IF(A, C, given(Sigma, B))
IF(A - B) * IF(B - A) <= IF(A) * IF(B)
2 * abs(Sigma[x, y]) < Sigma[x, x] + Sigma[y, y]
IF({x}) >= 1 / (1 - partial(Sigma)[x, y]**2)
Sigma[x, x] + Sigma[y, y] >= given(Sigma, A)[x, x] + given(Sigma, A)[y, y]
IF(A) + IF(B) <= 1 + IF(A) * IF(B)
max(IF(A), IF(B))**2 >= IF(A | B)
sqrt(2) * IF(A) > 1.414
IF(A) <= prod(IF({v}) for v in A)
prod(given(Sigma, B)[v, v] for v in A) <= prod(Sigma[v, v] for v in A)
all(IF({v}) >= 1 for v in A)
abs(Sigma[x, y]) <= sum(abs(weight(pi)) for pi in paths(x, y))
sum(weight(pi, given(Sigma, ~P)) * IF(P) for pi in paths(x, y)) == Sigma[x, y]
given(Sigma, {z})[x, y] == Sigma[x, y] - Sigma[x, z] * Sigma[z, y] / Sigma[z, z]
size(A | B) + size(A & B) == size(A) + size(B)
IF(A, B) <= IF(A, C); separated(A, B, C)
corr(Sigma)[x, y] == corr(Sigma)[x, z] * corr(Sigma)[z, y]; separated({x}, {y}, {z})
weight(pi) == -K[x, y] * det(K[~P]) / det(K); size(P) == 2
det(K[A]) == prod(K[v, v] for v in A); size(A) <= 1
given(Sigma, A)[x, y] == 0; unique(pi) and z in P & A
IF(A) >= IF(B); IF(A) >= IF(C) >= IF(B)
"""


BY_RULE = {
    "cite": """
        independent(A, B, C | D); independent(A, B | D, C) and B & D == {}
        cov(x, y, A | B) == 0; separated(x, y, A)
        sum(K[y, v] * Sigma[v, x] for v in V) == 0
        cor(x, y, A) >= cor(x, y, A | B); mtp2(K)
    """,
    "calculate": """
        cor(x, y) + cor(y, z) - cor(x, z) < 3/2
        cor(x, y, A) * cor(y, z, A) * cor(x, z, A) > -1/8
        cor(x, y, z) < 0; cor(x, y) == 0 and cor(x, z) > 0 and cor(y, z) > 0
        cov(x, y) == 0; cov(x, y, z) == 0 and cov(x, z, u) == 0 and cov(x, u, y) == 0
        slope(y, x, A) == slope(y, x, A | {z}) + slope(y, z, A | {x}) * slope(z, x, A)
    """,
    "name": """
        sum(cov(x, v)**2 for v in A) <= var(x) * sum(var(v) for v in A)
        sum(var(v, B) for v in A) <= sum(var(v) for v in A)
    """,
    "add": """
        sum(cor(u, v) for u in A for v in A) <= size(A)**2
        sum(Sigma[x, v] for v in V) == 1/3; all(sum(K[u, v] for v in V) == 3 for u in V)
        any(weight(pi) < 0 for pi in paths(x, y)); Sigma[x, y] < 0
    """,
    "induct": """
        prod(1 + cor(x, v)**2 for v in A) >= 1 + sum(cor(x, v)**2 for v in A)
    """,
    "copy": """
        IF(C, D)**2 <= IF(A, B) * IF(A, C | D) * \
IF(C, D, given(Sigma, A))**3 * IF(C, D, given(Sigma, B))
    """,
}
# Each needs the way of proof that it is listed under.
BY_METHOD = {
    "an inverse within a double sum": (
        "sum(Sigma[x, u] * K[u, v] * Sigma[v, y] for u in V for v in V) == Sigma[x, y]"
    ),
    "slopes as entries of an inverse": (
        "cov(x, y, A) == cov(x, y) - sum(slope(x, v, A - {v}) * cov(v, y) for v in A)"
    ),
    "ranges that overlap": (
        "sum(var(v) for v in A | B) + sum(var(v) for v in A & B)"
        " == sum(var(v) for v in A) + trace(Sigma[B])"
    ),
    "a quadratic form with the diagonal left out": (
        "sum(K[u, v] for u in A for v in A if u != v) >= -sum(K[v, v] for v in A)"
    ),
    "Cauchy–Schwarz in a matrix and its inverse": (
        "sum(Sigma[u, v] for u in V for v in V) * sum(K[u, v] for u in V for v in V) >= size(V)**2"
    ),
    "a sum over subsets": "sum(det(corr(Sigma)[S]) for S in subsets({x, y})) == 4 - cor(x, y)**2",
    "a chain of bounds": "slope(y, x, A | B | {z}) <= slope(y, x, A); mtp2(K)",
    "an equation whose coefficient has either sign": (
        "cor(x, y)**2 < 1/4; cov(x, y, z) == 0 and cov(x, y, u) == 0 and cov(z, u) == 0"
    ),
    "both of two independent sets": (
        "slope(y, x, A) == slope(y, x, B); independent(x, B, A) and independent(y, A, B | {x})"
    ),
    "neighbours given by a filter": (
        "var(x, z) * K[x, x] == 1; all(v == z for v in V if adjacent(x, v))"
    ),
    "a quadratic form whose vector holds correlations": (
        "(cor(x, u) + cor(y, z))**2 + (cor(x, z) - cor(y, u))**2 <= 4"
    ),
    "the triangle inequality under roots": (
        "sqrt(1 - cor(x, z, A)) <= sqrt(1 - cor(x, y, A)) + sqrt(1 - cor(y, z, A))"
    ),
    "sizes of equal products": ("abs(cor(x, y, A)) <= abs(cor(x, z, A)); separated(x, y, A | {z})"),
    "a quadratic form whose vector holds a sum of correlations": (
        "(cor(x, u) + cor(x, v) + cor(y, u) - cor(y, v))**2 <= 8"
    ),
    "a weight in another matrix": "weight(pi, corr(Sigma)) <= cor(x, y); mtp2(K)",
    "a power with a size for its exponent": "det(K) * size(V)**size(V) <= trace(K)**size(V)",
    "a vector's length in two inverses": (
        "sum(K[u, v] for u in V for v in V) >= sum(inv(Sigma[A])[u, v] for u in A for v in A)"
    ),
    "MTP2 spelled out": "cov(x, y, A) >= 0; all(K[u, v] <= 0 for u, v in edges(G))",
    "independence spelled out": "var(x, A) * K[x, x] == 1; all(K[x, v] == 0 for v in ~(A | {x}))",
    "separation spelled out": "cov(x, y, z) == 0; all(z in P for pi in paths(x, y))",
    "a hypothesis along a path": "weight(pi) > 0; all(K[u, v] < 0 for u, v in edges(pi))",
    "both directions of a lemma": (
        "iff(independent(A, B, C), separated(A, B, C));"
        " mtp2(K) and all(K[u, v] != 0 for u, v in edges(G))"
    ),
    "the divisor of a mean": "sum(cor(u, v) for u in A for v in A) / size(A)**2 <= 1",
    "K and Σ exchanged": "mtp2(inv(K[A])); mtp2(Sigma)",
    "information in sets that overlap": "IF(x, B | C) <= IF(x, B) * IF(x, C); mtp2(K)",
    "a weight among correlations": "abs(weight(pi, corr(Sigma))) < 1; unique(pi)",
    "distances in a tree": "distance(x, y) + 2 > size(P); tree(G)",
    "positive dependence along an edge": "cov(x, y, A) > 0; mtp2(K) and K[x, y] != 0",
}
ON_OTHER_GRAPHS = [
    ("dag", "slope(y, x, parents(x)) == effect(x, y)"),
    ("dag", "coefficient(x, y) == 0; not arrow(x, y)"),
    ("dag", "K[x, y] == 0; not adjacent(x, y) and children(x) & children(y) == {}"),
    ("dag", "independent(x, y, ~{x, y}); not adjacent(x, y) and children(x) == children(y) == {}"),
    ("chain", "cov(x, y, C) == 0; separated(A, B, C) and x in A and y in B"),
    ("dag", "effect(x, x) == 1"),
    ("dag", "var(y) == sum(effect(v, y)**2 * var(v, parents(v)) for v in ancestors(y))"),
    ("dag", "K[x, y] * var(y, parents(y)) == -coefficient(x, y); children(y) == {}"),
    ("dag", "effect(x, y) == coefficient(x, y); children(x) & ancestors(y) <= {y}"),
    ("dag", "effect(x, y) >= 0; all(coefficient(u, v) > 0 for u, v in edges(G))"),
    ("dag", "separated(x, y, parents({x, y})); not adjacent(x, y)"),
    ("dag", "separated(x, {y, z}, C); separated(x, y, C | z) and separated(x, z, C | y)"),
    ("chain", "separated(x, z, C); separated(x, y, C) and separated(x, z, C | y)"),
    ("dag", "separated(A, B); separated(A, B, D) and separated(A, D, B)"),
    ("chain", "any(parents(v) == {} for v in V)"),
    ("chain", "independent(x, y, ancestors({x, y}) - {x, y}); not adjacent(x, y)"),
]


def proved(line, on="undirected"):
    """The certificate of a statement that the kernel and the second opinion both accept."""
    statement, where, *_ = *line.strip().split("; "), None
    certificate = attempt_proof(parse(statement, where, on)).certificate
    assert certificate is not None and kernel.check(certificate)
    assert not counterexample(statement, where, on, tries=2)
    return certificate


@pytest.mark.parametrize("line", THEOREMS.strip().splitlines())
def test_statements_from_no_paper_are_proved(line):
    proved(line)


@pytest.mark.parametrize("line", STATEMENTS)
def test_statements_about_named_vertices_are_proved(line):
    proved(line)


@pytest.mark.parametrize(
    ("rule", "line"),
    [(rule, line.strip()) for rule in BY_RULE for line in BY_RULE[rule].strip().splitlines()],
)
def test_each_rule_proves_something(rule, line):
    assert f"'{rule}':" in str(proved(line))


@pytest.mark.parametrize("method", BY_METHOD)
def test_each_method_proves_something(method):
    proved(BY_METHOD[method])


@pytest.mark.parametrize(
    "statement",
    [
        "sum(Sigma[u, v] for u in A for v in B) >= 0",
        "sum(Sigma[u, v] for u in A for v in A) > 0",
        "sum(Sigma[x, u] * K[u, v] * Sigma[v, y] for u in A for v in V) == Sigma[x, y]",
        "sum(cor(u, v) for u in A for v in A if u != v) == sum(cor(u, v) for u in A for v in A)",
    ],
)
def test_false_neighbours_of_theorems_about_sums_are_not_proved(statement):
    assert counterexample(statement, None, "undirected")
    assert attempt_proof(parse(statement), work=1_000_000).certificate is None


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        ("K[x, y] * var(y, parents(y)) == -coefficient(x, y)", "arrow(x, y)"),
        ("effect(x, y) == coefficient(x, y)", "arrow(x, y)"),
        ("separated(x, y, parents(x))", "not adjacent(x, y)"),
    ],
)
def test_false_neighbours_of_theorems_about_dags_are_not_proved(statement, where):
    assert counterexample(statement, where, "dag")
    assert attempt_proof(parse(statement, where, "dag"), work=1_000_000).certificate is None


def test_a_proof_that_is_too_long_to_check_is_no_proof(monkeypatch):
    def refuse(*_):
        raise TooLarge("too much work")

    monkeypatch.setattr(settle.Settlement, "certified", refuse)
    found = ep.prove("IF(A) >= 1", time=1)
    assert found.verdict == "tested" and "too long to check" in repr(found)


@pytest.mark.parametrize(("on", "line"), ON_OTHER_GRAPHS)
def test_statements_about_arrows_are_proved(on, line):
    proved(line, on)


def test_a_lemma_that_is_offered_goes_into_the_certificate():
    lemma = proved("cor(x, y) + cor(y, z) - cor(x, z) < 3/2")
    corollary = parse("cor(u, v) + cor(v, w) - cor(u, w) < 3/2 or tree(G)")
    certificate = attempt_proof(corollary, lemmas={"mine": lemma}).certificate
    assert "mine" in kernel.check(certificate).lemmas
    certificate["lemmas"][-1]["statement"] = "cor(x, y) + cor(y, z) - cor(x, z) < 1"
    with pytest.raises(kernel.Rejected):
        kernel.check(certificate)


def test_using_names_a_claim_of_the_catalogue():
    found = ep.prove("2 * det(K[A]) > det(K[A])", using=["axiom-positive-minors"])
    assert found.verdict == "proved" and "POS" in found.axioms


def test_no_condition_is_hidden():
    found = ep.prove("all(implies(v not in A, var(v, A) == var(v)) for v in V)", time=1)
    assert found.verdict == "refuted" or "A == {}" in repr(found)


def test_every_axiom_that_is_used_is_listed():
    assert "BLOCK" in ep.prove("inv(given(Sigma, ~A))[x, y] == K[x, y]").axioms


def test_huge_constants_stand_for_themselves():
    statement = parse("(1e4400)**size(A) >= sqrt(2e4400)")
    assert attempt_proof(statement, work=300_000).certificate is None


def test_bounds_that_are_nearly_true_are_not_proved():
    for statement in ("IF(A) >= 1 + 1e-40", "IF(A) > 1", "abs(phi(pi)) < 1 - 1e-40"):
        assert attempt_proof(parse(statement), work=500_000).certificate is None
    proved("IF(A) > 1 - 1e-40")


def test_an_axiom_is_not_proved_from_itself():
    found = ep.prove("Sigma[x, y] == sum(weight(pi) for pi in paths(x, y))", max_vertices=4)
    assert (found.verdict, found.max_vertices, found.axioms) == ("bounded", 4, ())


def test_untested_outranks_a_vacuous_proof():
    assert attempt_proof(parse("det(K) < 0", "x in A - A")).certificate is not None
    assert ep.prove("det(K) < 0", "x in A - A", time=1).verdict == "untested"


def test_a_disagreement_is_an_internal_error(monkeypatch):
    found = settle.sample(parse("IF(A) == 1"), 0)
    monkeypatch.setattr(settle, "sample", lambda *_, **__: Search(None, 0, 0))
    monkeypatch.setattr(settle, "gather", lambda *_, **__: found)
    monkeypatch.setattr(settle, "attempt_proof", lambda *_, **__: Attempt({}))
    with pytest.raises(settle.Disagreement):
        ep.prove("IF(A) == 1")


def test_a_verdict_is_no_truth_value():
    found = ep.prove("IF(A) == 1")
    for each in (found, found.verdict):
        with pytest.raises(ep.Error):
            bool(each)


def test_assert_proved():
    ep.assert_proved("IF(A) >= 1")
    with pytest.raises(AssertionError, match="counterexample on 2 vertices"):
        ep.assert_proved("IF(A) <= 1", at_least="tested")


def test_command_line(run, tmp_path):
    file = tmp_path / "proof.json"
    proved = run("prove", "-IF(A) <= -1", "--certificate", file, "--json")
    assert (proved.status, proved.json["axioms"]) == (0, ["KOT", "MINOR", "POS"])
    assert run("recheck", file).status == 0
    file.write_text(file.read_text().replace("<= -1", "<= -2"))
    assert run("recheck", file).status == 1

    refuted = run("prove", "weight(pi) >= 0", "--where", "x in A", "--where", "y in A", "--json")
    found = refuted.json["counterexample"]
    (a, b), (_, c) = [map(ep.Exact, row) for row in found["precision"]]
    assert refuted.status == 1 and found["assignment"]["A"] == [0, 1]
    assert found["sides"][0]["left"]["exact"] == str(-b / (a * c - b * b))

    assert run("prove", "min(det(K[A]), det(Sigma[A])) > 0", "--time", 0.5).status == 3
    assert run("prove", "IF(A) >=").status == run("recheck", tmp_path / "none.json").status == 2


def test_high_powers_are_not_factored():
    ring = Ring(3, Budget())
    x, y, z = ring.context.gens()
    # xⁿ − yⁿ has a factor for each divisor of n.
    assert len(ring.poly(x**12 - y**12).factored[1]) == 6
    constant, factors = ring.poly(-2 * z**900 * (x**900 - y**900)).factored
    assert (constant, dict(factors)) == (-2, {ring.poly(z): 900, ring.poly(x**900 - y**900): 1})
    assert ep.prove("IF(A)**900 >= 1").verdict == "proved"
