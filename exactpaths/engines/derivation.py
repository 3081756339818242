"""A proof that the kernel accepted, told so that a person can follow it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from exactpaths.engines.notation import Notation
from exactpaths.kernel.forms import ONE, SIGNS, Undecided
from exactpaths.kernel.proof import Leaf, read_form
from exactpaths.kernel.reduction import Branch
from exactpaths.kernel.regions import Case
from exactpaths.language import Term, latex, text
from exactpaths.language.printer import latex_text
from exactpaths.language.syntax import CONDITION, NUMBER, SET

_MOST_CASES = 6
_MOST_BRANCHES = 4
_RELATIONS = {-1: "<", 0: "==", 1: ">"}


@dataclass(frozen=True)
class Line:
    """Prose, or a displayed term with `words` as its tag."""

    words: str = ""
    term: Term | None = None


def derivation(leaves: Sequence[Leaf]) -> list[Line]:
    groups = [list(group) for _, group in groupby(leaves, lambda leaf: leaf.case.key)]
    # Cases that read the same are told once.
    told: dict[tuple[Term, tuple[Line, ...]], list[Case]] = {}
    for group in groups[:200]:
        if lines := tuple(_case(group)):
            told.setdefault((group[0].case.goal.conclusion[0], lines), []).append(group[0].case)
    several = len({conclusion for conclusion, _ in told}) > 1
    result, last = [], None
    for (conclusion, lines), cases in list(told.items())[:_MOST_CASES]:
        if several and conclusion != last:
            result += [Line("To show:"), Line("", conclusion)]
        if sum(conclusion == other for other, _ in told) > 1:
            result.append(
                Line(f"Case {' or '.join(map(_placing, cases[:3]))}{' …' * (len(cases) > 3)}.")
            )
        result += lines
        last = conclusion
    if len(told) > _MOST_CASES or len(groups) > 200:
        result.append(Line(f"The certificate has all {len(groups)} cases."))
    return result or [Line("No instance meets the hypotheses.")]


def as_text(lines: Sequence[Line]) -> str:
    width = max((len(line.words) + 2 for line in lines if line.term and line.words), default=0)
    return "\n".join(
        f"    {line.words:{width * bool(line.words)}}{text(line.term)}" if line.term else line.words
        for line in lines
    )


def as_latex(lines: Sequence[Line]) -> str:
    """Needs the amsmath and amssymb packages."""

    def shown(line: Line) -> str:
        words = latex_text(line.words).replace("…", r"\dots{}")
        if line.term is None:
            return f"\n{words}"
        tag = rf" \tag{{{words}}}" if words else ""
        return rf"\[ {latex(line.term)}{tag} \]"

    return "\n".join(map(shown, lines)).strip()


def _placing(case: Case) -> str:
    places = [part.replace(" in ", "\0").split("\0") for part in case.key.split("; ")[1:]]
    words = [f"{v} in {sets.replace(' ', ' and ').replace('none', 'no set')}" for v, sets in places]
    return f"({', '.join(words)})" if words else "(all)"


def _concludes(leaf: Leaf) -> bool:
    term, aliases = leaf.case.goal.conclusion
    with suppress(Undecided):
        return leaf.branch.truth(term, leaf.branch.diagram.scoped(aliases))
    return False


def _case(leaves: list[Leaf]) -> Iterator[Line]:
    live = [leaf for leaf in leaves if leaf.steps or _concludes(leaf)]
    shapes = [list(group) for _, group in groupby(live, lambda leaf: id(leaf.branch.diagram))]
    for group in shapes[:_MOST_BRANCHES]:
        diagram, case = group[0].branch.diagram, group[0].case
        notation = Notation(diagram)
        if diagram != case.diagram:
            yield from _shape(group[0], notation)
        argued = sorted((leaf for leaf in group if leaf.steps), key=lambda leaf: leaf.way)
        yield from _sides((argued or group)[-1], notation)
        arguments = _merged(tuple(_argument(leaf, notation)) for leaf in argued)
        for argument in arguments[:_MOST_BRANCHES]:
            yield from argument
        if len(arguments) > _MOST_BRANCHES:
            yield Line(f"The certificate rules out {len(arguments) - _MOST_BRANCHES} more ways.")
        if not argued:
            whatever = " for each sign that they may have" * (len(group) > 1)
            yield Line(f"The claim can be read off{whatever}.")
        for label, word in notation.legend.items():
            meaning = "a sum over paths" if label.startswith("[") else label.split(" @")[0]
            part = "a part of " * label.rpartition(" @")[2].isdigit()
            yield Line(f"Here {word} stands for {part}{meaning}.")
    if len(shapes) > _MOST_BRANCHES:
        yield Line(f"The certificate has {len(shapes) - _MOST_BRANCHES} more splits by size.")


def _merged(arguments: Iterable[tuple[Line, ...]]) -> list[tuple[Line, ...]]:
    """Arguments that differ only in whether a supposed inequality is strict are told as one."""

    def weak(line: Line) -> Line:
        if line.term and line.term.op in ("==", ">") and line.term.args[1].value != 0:
            return Line(line.words, replace(line.term, op=">="))
        return line

    merged: dict[tuple[Line, ...], tuple[Line, ...]] = {}
    for lines in arguments:
        key = tuple(map(weak, lines))
        pairs = zip(lines, merged.get(key, lines), strict=True)
        merged[key] = tuple(one if one == other else weak(one) for one, other in pairs)
    return list(merged.values())


def _shape(leaf: Leaf, notation: Notation) -> Iterator[Line]:
    """How a branch's diagram is finer than that of its case."""
    before, after = leaf.case.diagram, leaf.branch.diagram
    yield Line("Suppose that")
    for vertex, term in notation.vertices.items():
        if not vertex & before.single:
            yield Line(f"{term.value} is another vertex, in {_sets_of(leaf, vertex)}, and")
    gone = Notation(before).set(before.regions & ~after.regions)
    extra = tuple(term for v, term in notation.vertices.items() if not v & before.single)
    yield Line("", Term("<=", CONDITION, (gone, Term("set", SET, extra))))


def _sets_of(leaf: Leaf, vertex: int) -> str:
    scope = leaf.branch.diagram.scope
    return " and ".join(s for s in "ABCDP" if scope.get(s, 0) & vertex) or "no set"


def _sides(leaf: Leaf, notation: Notation) -> Iterator[Line]:
    """What the sides of the comparisons reduce to, before any sign but a predicate's is known."""
    term, aliases = leaf.case.goal.conclusion
    flags = [each for each in leaf.branch.assumptions if _is_predicate(each[0].symbols())]
    branch = Branch(leaf.branch.diagram, leaf.branch.ledger, tuple(flags))
    lines = []
    for side in dict.fromkeys(_compared(term)):
        with suppress(Undecided):
            reduced = notation.ratio(branch.number(side, branch.diagram.scoped(aliases)))
            if text(reduced) != text(side):
                lines.append(Line("", Term("==", CONDITION, (side, reduced))))
    if lines:
        bound = "".join(f", with {label} for {word}" for word, label in aliases.items())
        yield from [Line(f"In terms of K{bound}:"), *lines]


def _is_predicate(symbols: list[tuple[str, ...]]) -> bool:
    return len(symbols) == 1 and symbols[0][0] == "flag" and symbols[0][1] != "size"


def _compared(term: Term) -> Iterator[Term]:
    for arg in term.args if term.op not in ("all", "any") else ():
        if arg.sort is CONDITION:
            yield from _compared(arg)
        elif arg.sort is NUMBER and arg.op != "number":
            yield arg


def _argument(leaf: Leaf, notation: Notation) -> Iterator[Line]:
    assumed: list[Line] = []
    cited: list[Line] = []
    for step, fact in leaf.steps:
        tag = step.get("axiom", "").split(" ")[0]
        relation = notation.relation(fact.form, fact.relation)
        if leaf.way == "sum":
            times = read_form(step["times"])
            product = notation.form(fact.form)
            if times != ONE:
                product = Term("*", NUMBER, (notation.form(times), product))
            relation = Term(fact.relation, CONDITION, (product, Term("number", NUMBER, value=0)))
        elif step["power"] != "1":
            tag = f"{tag}, power {step['power']}".lstrip(", ")
        if len(step.get("weights", ())) > 1:
            tag = f"{tag}, mean with weights {' '.join(step['weights'])}".lstrip(", ")
        (assumed if "assumption" in step else cited).append(Line(tag, relation))
    # A sign that is not zero matters only through sizes, so both such signs read the same.
    zeros = [
        Line("", notation.relation(form, _RELATIONS[sign]))
        for form, sign in leaf.branch.assumptions
        if not sign and [symbol[0] in SIGNS for symbol in form.symbols()] == [True]
    ]
    yield from [Line("The claim could fail with"), *zeros, *assumed]
    if cited:
        yield from [Line("but"), *cited]
    yield Line(f"and the {leaf.way} of these is a contradiction.")
