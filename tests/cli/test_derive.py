import pytest
import sympy

n, r = sympy.symbols("n r")
CYCLE = ("derive", "cycle:4", "Sigma[0, 1]", "--entries", "equal")


def inverse(size):
    K = sympy.Matrix(
        size, size, lambda u, v: int(u == v) - r * int((u - v) % size in (1, size - 1))
    )
    return K.inv()


def test_json_has_the_expression_and_its_latex(run):
    found = run(*CYCLE, "--json").json
    assert sympy.cancel(sympy.sympify(found["expression"]) - inverse(4)[0, 1]) == 0
    assert run(*CYCLE, "--latex").out == found["latex"] + "\n"


def test_a_formula_in_n(run):
    found = run("derive", "cycle:n", "Sigma[0, 1]", "--entries", "equal", "--json").json
    at = {n: 6, r: sympy.Rational(2, 5)}
    assert sympy.sympify(found["expression"]).subs(at) == inverse(6)[0, 1].subs(at)
    assert (found["least_n"], found["proved"], len(found["recurrences"])) == (3, True, 2)


def test_a_recurrence_is_an_answer(run):
    found = run("derive", "band:n:2", "Sigma[0, 0]", "--json").json
    assert (found["expression"], found["closed_form"]) == ("a(n - 1)/a(n)", None)
    assert found["recurrences"][0]["initial"]["2"] == "(1 - r)*(r + 1)"
    assert r"a{\left(2 \right)} =" in run("derive", "band:n:2", "Sigma[0, 0]", "--latex").out


def test_the_range_of_a_position_is_printed(run):
    assert "for n >= 3, 0 <= k <= n - 1 and" in run("derive", "cycle:n", "Sigma[0, k]").out


def test_a_picture(run, tmp_path):
    picture = tmp_path / "cycle.svg"
    done = run("derive", "cycle:n", "cor(0, k)", "--plot", picture, "--at", "n=7,12", "--at", "k=3")
    assert done.status == 0 and "k = 3, n = 12" in picture.read_text()


def test_a_graph_from_a_file(run, tmp_path):
    (tmp_path / "edges.csv").write_text("from,to\na,b\nb,c\n")
    found = run(
        "derive", tmp_path / "edges.csv", 'partial(Sigma)["a", "b"]', "--entries", "partial"
    )
    assert found.out == "r_a_b\n"


def test_other_forms(run):
    assert run(*CYCLE, "--series", 4).out == "r + 4*r**3 + O(r**4)\n"
    assert run(*CYCLE, "--series", 4, "--code", "r").out == "4*r^3 + r\n"
    assert (
        run(*CYCLE, "--region", "--json").json["region"]["interval"] == "Interval.open(-1/2, 1/2)"
    )
    _, region = run(*CYCLE, "--region", "--latex").out.split(r",\qquad\text{where }")
    assert region.strip() == r"r \in \left(- \frac{1}{2}, \frac{1}{2}\right)"
    assert len(run(*CYCLE, "--minors", "--json").json["minors"]) == 2
    assert r"\det K_" in run(*CYCLE, "--minors", "--latex").out
    assert len(run(*CYCLE, "--paths", "--json").json["paths"]) == 2
    assert r"\frac{r^{3}}" in run(*CYCLE, "--paths", "--latex").out


@pytest.mark.parametrize(
    "arguments",
    [
        (*CYCLE, "--paths", "--minors"),
        (*CYCLE, "--csv"),
        (*CYCLE, "--code", "fortran"),
        (*CYCLE, "--code", "r", "--json"),
        (*CYCLE, "--series", 0),
        ("derive", "cycle:4", "det(K)", "--paths"),
        ("derive", "cycle:n", "det(K)", "--region"),
        ("derive", "cycle:4", "Sigma[x, y]"),
        ("derive", "cycle5", "det(K)"),
        ("derive", "cycle:n", "det(K)", "--at", "n=4"),
        ("derive", "cycle:n", "det(K)", "--plot", "never.png", "--at", "n=four"),
        ("derive", "cycle:4", "det(K)", "--plot", "never.png"),
        ("derive", "complete:15", "det(K)"),
    ],
)
def test_refusals(run, arguments):
    done = run(*arguments)
    assert (done.status, done.out) == (2, "") and done.err
