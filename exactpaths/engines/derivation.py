"""A proof that the kernel accepted, told so that a person can follow it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from exactpaths.engines.notation import Notation
from exactpaths.kernel import Checked
from exactpaths.kernel.forms import ONE, SIGNS, Undecided
from exactpaths.kernel.ledger import Ledger
from exactpaths.kernel.proof import Leaf, read_form
from exactpaths.kernel.reduction import Assumption, Branch
from exactpaths.kernel.regions import Case
from exactpaths.language import Term, latex, text
from exactpaths.language.conditions import ZERO, conditions
from exactpaths.language.printer import latex_text
from exactpaths.language.syntax import CONDITION, LOOPS, NUMBER, name

_MOST_CASES = 6
_CASES_READ = 60
_MOST_BRANCHES = 4


@dataclass(frozen=True)
class Line:
    """Prose, or a displayed term with `words` as its tag."""

    words: str = ""
    term: Term | None = None


Lines = tuple[Line, ...]


def derivation(checked: Checked) -> list[Line]:
    statement = checked.statement
    stated = {*statement.hypotheses, *conditions(statement)}
    groups = [list(group) for _, group in groupby(checked.leaves, lambda leaf: leaf.case.key)]
    # Cases that read the same are told once.
    told: dict[tuple[Lines, Lines], list[Case]] = {}
    for group in groups[:_CASES_READ]:
        if lines := tuple(_case(group, stated)):
            told.setdefault((tuple(_goal(group[0].case, stated)), lines), []).append(group[0].case)
    result: list[Line] = []
    last: Lines = (Line("To show:"), Line("", statement.conclusion))
    for (goal, lines), cases in list(told.items())[:_MOST_CASES]:
        result += goal * (goal != last)
        if sum(goal == other for other, _ in told) > 1:
            places = " or ".join(map(_placing, cases[:3]))
            result.append(Line(f"Case {places}{', and others' * (len(cases) > 3)}."))
        result += lines
        last = goal
    if len(told) > _MOST_CASES or len(groups) > _CASES_READ:
        result.append(Line(f"The certificate has all {len(groups)} cases."))
    return result or [Line("In every case a hypothesis or a premise is false.")]


def as_text(lines: list[Line]) -> str:
    width = max((len(line.words) + 2 for line in lines if line.term and line.words), default=0)
    return "\n".join(
        f"    {line.words:{width * bool(line.words)}}{text(line.term)}" if line.term else line.words
        for line in lines
    )


def as_latex(lines: list[Line]) -> str:
    """Needs the amsmath and amssymb packages."""

    def shown(line: Line) -> str:
        words = latex_text(line.words)
        if line.term is None:
            return f"\n{words}"
        tag = rf" \tag{{{words}}}" if words else ""
        return rf"\[ {latex(line.term)}{tag} \]"

    return "\n".join(map(shown, lines)).strip()


def _renamed(term: Term, aliases: Mapping[str, str]) -> Term:
    if term.op == "name":
        return name(aliases.get(term.value, term.value))
    bound = term.args[0].value if term.op in LOOPS else ()
    inner = {word: label for word, label in aliases.items() if word not in bound}
    args = (_renamed(arg, inner if i else aliases) for i, arg in enumerate(term.args))
    return replace(term, args=tuple(args))


def _displayed(words: str, terms: Iterable[Term]) -> list[Line]:
    lines = [Line("", term) for term in dict.fromkeys(terms)]
    return [Line(words), *lines] if lines else []


def _goal(case: Case, stated: set[Term]) -> list[Line]:
    premises = (_renamed(*clause) for clause in case.goal.hypotheses)
    supposed = _displayed("supposing that", (each for each in premises if each not in stated))
    return _displayed("To show:", [_renamed(*case.goal.conclusion)]) + supposed


def _placing(case: Case) -> str:
    places = [part.split(" in ") for part in case.key.split("; ")[1:]]
    words = [f"{v} in {sets.replace(' ', ' and ').replace('none', 'no set')}" for v, sets in places]
    return f"({', '.join(words)})"


def _concludes(leaf: Leaf) -> bool:
    term, aliases = leaf.case.goal.conclusion
    with suppress(Undecided):
        return leaf.branch.truth(term, leaf.branch.diagram.scoped(aliases))
    return False


def _predicates(leaf: Leaf) -> tuple[Assumption, ...]:
    """What the branch assumes of the graph and of MTP2, which changes what terms reduce to."""
    return tuple(
        (form, sign)
        for form, sign in leaf.branch.assumptions
        if [s[0] == "flag" and s[1] not in ("size", "term") for s in form.symbols()] == [True]
    )


def _case(leaves: list[Leaf], stated: set[Term]) -> Iterator[Line]:
    live = (leaf for leaf in leaves if leaf.steps or _concludes(leaf))
    alike = groupby(live, lambda leaf: (leaf.branch.diagram, _predicates(leaf)))
    groups = [list(group) for _, group in alike]
    for group in groups[:_MOST_BRANCHES]:
        first = group[0]
        notation = Notation(first.branch.diagram)
        yield from _shape(first, notation)
        flags = (
            notation.relation(form, ">" if sign else "==") for form, sign in _predicates(first)
        )
        yield from _displayed("Suppose that", (each for each in flags if each not in stated))
        yield from _sides(first, notation)
        argued = sorted((leaf for leaf in group if leaf.steps), key=lambda leaf: leaf.way)
        arguments = _merged(tuple(_argument(leaf, notation)) for leaf in argued)
        for argument in arguments[:_MOST_BRANCHES]:
            yield from argument
        if len(arguments) > _MOST_BRANCHES:
            yield Line(f"The certificate rules out {len(arguments) - _MOST_BRANCHES} more ways.")
        if not argued:
            whatever = ", whatever the signs of its factors" * (len(group) > 1)
            yield Line(f"The claim can be read off{whatever}.")
        yield from map(Line, notation.legend)
    if len(groups) > _MOST_BRANCHES:
        yield Line(f"The certificate has {len(groups) - _MOST_BRANCHES} more such branches.")


def _merged(arguments: Iterable[Lines]) -> list[Lines]:
    """Arguments that differ only in whether a supposed inequality is strict are told as one."""

    def weak(line: Line) -> Line:
        if line.term and line.term.op in ("==", ">") and line.term.args[1] != ZERO:
            return Line(line.words, replace(line.term, op=">="))
        return line

    merged: dict[Lines, Lines] = {}
    for lines in arguments:
        key = tuple(map(weak, lines))
        pairs = zip(lines, merged.get(key, lines), strict=True)
        merged[key] = tuple(one if one == other else weak(one) for one, other in pairs)
    return list(merged.values())


def _shape(leaf: Leaf, notation: Notation) -> Iterator[Line]:
    """How a branch's diagram is finer than that of its case."""
    before, after = leaf.case.diagram, leaf.branch.diagram
    named = {v: term for v, term in notation.vertices.items() if not v & before.single}
    for v, term in named.items():
        sets = " and ".join(s for s in "ABCDP" if after.scope.get(s, 0) & v) or "no set"
        yield Line(f"Let {term.value} be another vertex, in {sets}.")
    if gone := before.regions & ~after.regions:
        others = notation.set(after.single & ~before.single)
        emptied = Term("<=", CONDITION, (Notation(before).set(gone), others))
        yield from _displayed("Suppose that", [emptied])


def _sides(leaf: Leaf, notation: Notation) -> list[Line]:
    """What the sides of the comparisons reduce to, before any sign but a predicate's is known."""
    term, aliases = leaf.case.goal.conclusion
    branch = Branch(leaf.branch.diagram, Ledger(), _predicates(leaf))
    equations = []
    for side in dict.fromkeys(_compared(term)):
        with suppress(Undecided):
            reduced = notation.ratio(branch.number(side, branch.diagram.scoped(aliases)))
            if text(reduced) != text(side := _renamed(side, aliases)):
                equations.append(Term("==", CONDITION, (side, reduced)))
    return _displayed("In terms of K:", equations)


def _compared(term: Term) -> Iterator[Term]:
    for arg in term.args if term.op not in LOOPS else ():
        if arg.sort is CONDITION:
            yield from _compared(arg)
        elif arg.sort is NUMBER and arg.op != "number":
            yield arg


def _argument(leaf: Leaf, notation: Notation) -> Iterator[Line]:
    assumed: list[Line] = []
    cited: list[Line] = []
    for step, fact in leaf.steps:
        tags = [step["axiom"].split()[0]] if "axiom" in step else []
        if leaf.way == "sum":
            times, product = read_form(step["times"]), notation.form(fact.form)
            if times != ONE:
                product = Term("*", NUMBER, (notation.form(times), product))
            relation = Term(fact.relation, CONDITION, (product, ZERO))
        else:
            relation = notation.relation(fact.form, fact.relation)
            tags += [f"power {step['power']}"] * (step["power"] != "1")
            tags += [f"mean with weights {' '.join(step['weights'])}"] * (len(step["weights"]) > 1)
        (assumed if "assumption" in step else cited).append(Line(", ".join(tags), relation))
    # Signs that are not zero are written into the facts; those that are zero leave no trace there.
    zeros = [
        Line("", notation.relation(form, "=="))
        for form, sign in leaf.branch.assumptions
        if not sign and [s[0] in SIGNS for s in form.symbols()] == [True]
        if (form, sign) not in _predicates(leaf)
    ]
    if zeros or assumed:
        yield from [Line("The claim could fail with"), *zeros, *assumed]
    if cited:
        yield from [
            Line("but" if zeros or assumed else "With signs that would deny the claim,"),
            *cited,
        ]
    yield Line(f"and the {leaf.way} of these is a contradiction.")
