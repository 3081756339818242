"""Ancestors, and the Markov properties that follow from them, in DAGs and chain graphs."""

from exactpaths.engines.prover.library.dags import LAST_VERTEX
from exactpaths.engines.prover.library.lemma import Lemma, choose, cite, induct, show

_FIRST = "any(parents(v) & {0} == {{}} for v in {0})"
_APART = "not adjacent(x, y) and parents(x) | parents(y) <= C <= ancestors(x) | ancestors(y)"
_OF_A_PAIR = (
    "?separated({x}, {y}, C)",
    "?-adjacent(x, y); cov(x, y, C)",
    "?-independent({x}, {y}, C)",
)

LEMMAS = (
    Lemma(
        "first-vertex",
        "Of any variables, one has no parent among them.",
        _FIRST.format("A"),
        "A != {}",
        on="chain",
        cues=["?any(parents(s) != {} for s in A)", "?all(parents(s) != {} for s in A)"],
        level=0,
        induction="A",
        sketch=[
            cite("axiom-last-vertex", A="A"),
            choose("z", LAST_VERTEX),
            show("A != {z}"),
            induct(A="A - {z}"),
            choose("y", _FIRST.format("(A - {z})")),
            show("z not in parents(y)"),
        ],
    ),
    Lemma(
        "no-ancestor-of-a-set",
        "What is no ancestor of a set has no descendant in it.",
        "descendants(y) & A == {}",
        "y not in ancestors(A)",
        on="chain",
        cues=["=ancestors(A)"],
        level=0,
        sketch=[
            choose("z", "descendants(y) & A != {}"),
            cite("axiom-relatives-of-sets", y="y", A="A"),
        ],
    ),
    Lemma(
        "ancestors-of-a-pair",
        "The ancestors of two variables are those of either.",
        "ancestors({x, y}) == ancestors(x) | ancestors(y)",
        on="chain",
        cues=["=ancestors({x, y})"],
        level=0,
        sketch=[
            choose("z", "ancestors({x, y}) != ancestors(x) | ancestors(y)"),
            cite("axiom-relatives-of-sets", y="z", A="{x, y}"),
        ],
    ),
    Lemma(
        "parents-of-a-pair",
        "The parents of two variables are the others that are parents of either.",
        "parents({x, y}) == (parents(x) | parents(y)) - {x, y}",
        on="chain",
        cues=["=parents({x, y})"],
        level=0,
        sketch=[
            choose("z", "parents({x, y}) != (parents(x) | parents(y)) - {x, y}"),
            cite("axiom-relatives-of-sets", y="z", A="{x, y}"),
        ],
    ),
    Lemma(
        "later-of-two",
        "Ancestors that hold all parents separate a variable from one that is no descendant.",
        "separated(x, y, C)",
        f"{_APART} and y not in descendants(x)",
        on="dag",
        sketch=[
            show("C & descendants(x) == {}", choose("z", "C & descendants(x) != {}")),
        ],
    ),
    Lemma(
        "pairwise-markov-in-a-dag",
        "Two variables with no edge are separated by any of their ancestors that hold all parents.",
        "separated(x, y, C)",
        _APART,
        on="dag",
        cues=_OF_A_PAIR,
        sketch=[
            cite("later-of-two", x="x", y="y", C="C"),
            cite("later-of-two", x="y", y="x", C="C"),
        ],
    ),
    Lemma(
        "pairwise-markov-in-a-chain-graph",
        "In a chain graph those ancestors must hold their neighbours too.",
        "separated(x, y, C)",
        f"{_APART} and neighbours(x) | neighbours(y) <= C",
        on="chain",
        cues=_OF_A_PAIR,
        sketch=[
            cite("ancestors-of-a-pair", x="x", y="y"),
            cite("axiom-local-markov", x="x", A="{y}"),
            cite("axiom-local-markov", x="y", A="{x}"),
            choose("z", "children(x) & ancestors({x, y}) != {}"),
            choose("w", "children(y) & ancestors({x, y}) != {}"),
        ],
    ),
    Lemma(
        "local-markov-in-a-chain-graph",
        "Its parents and neighbours separate a variable from all that does not descend from it.",
        "separated(x, ~(descendants(x) | parents(x)), parents(x) | neighbours(x))",
        on="chain",
        cues=["neighbours(x); parents(x)"],
        level=0,
        sketch=[
            show(
                "children(x) & ancestors(~descendants(x) | {x}) == {}",
                choose("y", "children(x) & ancestors(~descendants(x) | {x}) != {}"),
                cite("axiom-relatives-of-sets", y="y", A="~descendants(x) | {x}"),
                choose("z", "any(y in ancestors(v) for v in ~descendants(x) | {x})"),
            ),
            cite("axiom-local-markov", x="x", A="~descendants(x)"),
        ],
    ),
)
