"""Each rejection of the kernel, on a corrupted certificate."""

import ast
import re
from pathlib import Path

import pytest

import exactpaths as ep
from exactpaths import kernel
from exactpaths.engines.prover import find_proof
from exactpaths.kernel import Rejected, certificate, check
from exactpaths.kernel.regions import cases
from exactpaths.language import parse

# IF(A) - 1, on the diagram where region 1 is A and region 0 is the rest.
EXCESS = [["1", [["D", 1], "1"], [["D", 2], "1"], [["D", 3], "-1"]], ["-1"]]
DENIAL = {"assumption": 0, "weights": ["1"], "power": "1"}
FISCHER = {"axiom": "KOT", "sets": [1, 2], "weights": ["1"], "power": "1"}
OVER_DET = [["1", [["D", 3], "-1"]]]
WITNESS = {
    "vertices": [0, 1],
    "edges": [[0, 1]],
    "precision": [["2", "-1"], ["-1", "2"]],
    "delta": ["1", "1"],
    "assignment": {"x": 0, "y": 1, "A": [0], "pi": [0, 1]},
}


def tree(node, statement="IF(A) >= 1"):
    parsed = parse(statement)
    return certificate(parsed, proof={case.key: node for case in cases(parsed)})


def closing(leaf):
    return tree({"sign": EXCESS, "-": leaf, "0": "evaluate", "+": "evaluate"})


def product(denial=None, fischer=None):
    return closing({"product": [{**DENIAL, **(denial or {})}, {**FISCHER, **(fischer or {})}]})


def summed(times):
    return closing({"sum": [{"assumption": 0, "times": [["1"]]}, {**FISCHER, "times": times}]})


def witness(statement="weight(pi) < size(A) / 3", where=None, **changes):
    return certificate(parse(statement, where), counterexample={**WITNESS, **changes})


def assigned(**changes):
    return witness(assignment={**WITNESS["assignment"], **changes})


def with_constant(number, power):
    """A proof that supposes a constant to be below 1."""
    leaf = {"product": [DENIAL]}
    return tree({"sign": [["1", [number, power]], ["-1"]], "-": leaf, "0": leaf, "+": leaf})


def test_the_certificates_are_valid_before_they_are_corrupted():
    assert check(product()).axioms == check(summed(OVER_DET)).axioms == ("KOT", "MINOR", "POS")
    assert check(witness()).counterexample.size == 2


CORRUPTED = {
    "its format is not": {**product(), "format": "exactpaths-certificate/3"},
    "its statement was edited": {**product(), "statement": "IF(A) >= 1.0"},
    "it needs one kind of evidence": {**product(), "counterexample": WITNESS},
    "an axiom is never proved from itself": certificate(
        parse("Sigma[x, y] == sum(weight(pi) for pi in paths(x, y))"),
        proof={"1; x in none; y in none": "evaluate"},
    ),
    "it is malformed": closing({"product": [{"axiom": "KOT"}]}),
    "its cases are not the statement's": {**product(), "proof": {}},
    "evaluation does not settle case": tree("evaluate"),
    "it splits what is no region": tree({"region": 2, "empty": "evaluate", "occupied": "evaluate"}),
    "a sign is left without a proof": tree({"sign": EXCESS, "0": "evaluate", "+": "evaluate"}),
    "a node of the proof is of no known kind": tree("trust me"),
    "it reverses an inequality": product(fischer={"reversed": True}),
    "a number is not written as p/q": product({"power": 1.0}),
    "a symbol is malformed": tree({"sign": [["1", [["D", 1.0], "1"]]]}),
    "a sign has a power but 1 or 2": tree({"sign": [["1", [["sign", "path", 0], "-1"]]]}),
    "it cites an assumption that was not made": product({"assumption": -1}),
    "a set is outside the diagram": product(fischer={"sets": [1, 6]}),
    "EDGE needs a path": product(fischer={"axiom": "EDGE", "sets": [0]}),
    "ZERO needs a separation": product(fischer={"axiom": "ZERO", "sets": [1, 2, 0, 1, 2, 0]}),
    "no axiom": product(fischer={"axiom": "INGLETON"}),
    "an axiom needs distinct vertices": product(fischer={"axiom": "TWO", "sets": [1, 2, 0]}),
    "a product is taken of terms whose signs are not known": tree(
        {"sign": [["1", [["sign", "t"], "1"]], ["-2"]], "-": {"product": [DENIAL]}}
    ),
    "a fact is not a bound on one term": product({"weights": ["1/2", "1/2"]}),
    "the weights of a mean are not shares of 1": product({"weights": ["2"]}),
    "an inequality is raised to a power that is not positive": product({"power": "-1"}),
    "a constant is not positive": with_constant(["number", -2, 1], "1"),
    "the symbols of a product do not cancel": product(fischer={"power": "2"}),
    "the constants of a product are too long": with_constant(["number", 3, 1], "10000000"),
    "a product gives no contradiction": with_constant(["number", 1, 2], "1"),
    "a multiplier is not known to be positive": summed([["-1", [["D", 3], "-1"]]]),
    "a sum gives no contradiction": summed([["2", [["D", 3], "-1"]]]),
    "the instance breaks a hypothesis or leaves a term undefined": witness(where="size(A) == 2"),
    "the statement is true of the instance": witness("weight(pi) <= size(A) / 3"),
    "the vertices are not 0, 1, ...": witness(vertices=[1, 2]),
    "a vertex is unknown": assigned(A=[2]),
    "a vertex is repeated": assigned(y=0),
    "the matrix has the wrong shape": witness(precision=[["2", "-1"], ["-1"]]),
    "delta is not a non-zero number for each vertex": witness(delta=["1", "0"]),
    "the matrix is not symmetric": witness(precision=[["2", "-1"], ["-3", "2"]]),
    "the matrix is not zero off the edges": witness(edges=[]),
    "the matrix is not positive definite": witness(precision=[["1", "-2"], ["-2", "1"]]),
    "the variables are not the statement's": assigned(B=[]),
    "pi is not a path from x to y": assigned(pi=[1, 0]),
}


@pytest.mark.parametrize("reason", CORRUPTED)
def test_rejection(reason):
    with pytest.raises(Rejected, match=re.escape(reason)):
        check(CORRUPTED[reason])


def test_no_rejection_is_without_a_test():
    for file in Path(kernel.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "require":
                words = ast.unparse(node.args[1])
                assert any(reason in words for reason in CORRUPTED), words


# Each false statement, beside a true one whose proof a shortcut would carry over to it.
TRAPS = [
    (("IF(P - {z}) == IF(P)", None), ("IF(P - {z}) == IF(P)", "z not in P")),
    (
        ("Sigma[A][x, y] == sum(weight(pi, Sigma[A]) for pi in paths(x, y, A))", None),
        (
            "given(Sigma, ~A)[x, y] == sum(weight(pi, given(Sigma, ~A)) for pi in paths(x, y, A))",
            None,
        ),
    ),
    (
        ("det(K[A & B]) == 1", "prod(IF(A, B) for v in C) >= 1"),
        ("det(K[A & B]) == 1", "IF(A, B) >= size(C)"),
    ),
    (
        ("weight(pi) == -K[x, y] * det(K[~P]) / det(K)", "chordless(pi)"),
        ("weight(pi) == -K[x, y] * det(K[~P]) / det(K)", "P == {x, y}"),
    ),
    (
        ("weight(pi, scaled(Sigma)) == abs(delta[x] * delta[y]) * weight(pi)", None),
        ("weight(pi, scaled(Sigma)) == delta[x] * delta[y] * weight(pi)", None),
    ),
]


@pytest.mark.parametrize(("false", "true"), TRAPS)
def test_traps(false, true):
    proof = ep.prove(*true).certificate["proof"]
    with pytest.raises(Rejected, match=r"cases are not|does not settle"):
        check(certificate(parse(*false), proof=proof))
    assert find_proof(parse(*false)) is None
    assert ep.prove(*false).verdict == "refuted"


def test_a_vertex_off_the_path_does_not_stand_for_one_on_it():
    with pytest.raises(Rejected, match="z in P"):
        check(tree("evaluate", "IF(P - {z}) == IF(P)"))


def nested(depth):
    if not depth:
        return "evaluate"
    return {"region": 0, "empty": "evaluate", "occupied": nested(depth - 1)}


def test_limits():
    assert check(tree(nested(64), "det(K) > 0")).leaves

    def diagonal(size, entry="1", statement="det(K) < 0"):
        K = [[entry if u == v else "0" for v in range(size)] for u in range(size)]
        data = {"vertices": list(range(size)), "edges": [], "precision": K, "delta": ["1"] * size}
        return witness(statement, **data, assignment={})

    loops = "any(u != u for u in V for v in V for w in V for z in V)"
    for within in (
        diagonal(64),
        diagonal(1, "1e5000", "det(K)**70 < 0"),
        diagonal(12, "1e5000"),
        diagonal(23, statement=loops),
    ):
        assert check(within).counterexample
    for past in (
        tree(nested(65), "det(K) > 0"),
        diagonal(65),
        diagonal(1, "1e5000", "det(K)**110 < 0"),
        diagonal(30, statement="prod(1e5000 for u in V for v in V) < 0"),
        diagonal(13, "1e5000"),
        diagonal(24, statement=loops),
        tree(
            "evaluate",
            "prod(det(K[A | B | C | D]) for u in V for v in V for w in V for z in V) > 1",
        ),
    ):
        with pytest.raises(ep.TooLarge):
            check(past)
