"""From terms to forms, and from conditions to the signs of forms, within one branch of a proof.

A form need only be right where its term is defined, since the statement speaks of nothing else.
A term that the rules cannot reduce becomes a symbol of its own.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from exactpaths.graphs.paths import members
from exactpaths.kernel import loops
from exactpaths.kernel.forms import (
    MOST_BITS,
    ONE,
    SIGNS,
    ZERO,
    Form,
    Ratio,
    Symbol,
    Undecided,
    Unsupported,
    product,
)
from exactpaths.kernel.ledger import Ledger
from exactpaths.kernel.minors import (
    CHORDLESS,
    HALF,
    MTP2,
    SEPARATED,
    SIGNED_MTP2,
    TREE,
    UNIQUE,
    Derived,
    Minors,
)
from exactpaths.kernel.regions import Diagram, Scope, mask, outside
from exactpaths.language import Term
from exactpaths.language.meaning import ORDER
from exactpaths.language.parser import EXPONENT
from exactpaths.language.syntax import CONDITION, LOOPS, MATRIX, NUMBER, SET, VERTEX, name

# A form, and its sign in this branch.
Assumption = tuple[Form, int]
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Branch(Minors):
    def __init__(
        self, diagram: Diagram, ledger: Ledger, assumptions: tuple[Assumption, ...] = ()
    ) -> None:
        known = {s: sign for form, sign in assumptions if (s := _sign_symbol(form))}
        super().__init__(diagram, known, ledger)
        self.assumptions = assumptions
        self._signs: dict[Form, int] = {}
        for form, sign in assumptions:
            if (settled := form.with_signs(known)).terms:
                factor, primitive = settled.primitive()
                self._signs[primitive] = sign * factor

    def assuming(self, form: Form, sign: int) -> Branch:
        return Branch(self.diagram, self.ledger, (*self.assumptions, (form, sign)))

    def within(self, diagram: Diagram) -> Branch:
        """For the body of a loop, where symbols mean other things; only MTP2 carries over."""
        self.ledger.charge(25)
        kept = [(Form.symbol(*s), self.known[s]) for s in (MTP2, SIGNED_MTP2) if s in self.known]
        return Branch(diagram, self.ledger, tuple(kept))

    def signs(self, form: Form) -> set[int]:
        """The signs that a form may have."""
        form = form.with_signs(self.known)
        possible = form.plain_signs()
        if len(possible) > 1 and self._signs:
            factor, primitive = form.primitive()
            if primitive in self._signs:
                return {factor * self._signs[primitive]}
        return possible

    def decide(self, value: Ratio, test: Callable[[int], int]) -> int:
        """What `test` makes of the value's sign, if the branch leaves it no choice."""
        above, below = self.signs(value.above), self.signs(value.below) - {0} or {1}
        answers = {test(s * t) for s in above for t in below}
        if len(answers) > 1:
            raise Undecided((value.above if len(above) > 1 else value.below).with_signs(self.known))
        return answers.pop()

    def compare(self, form: Form | Ratio, op: str) -> bool:
        value = form if isinstance(form, Ratio) else Ratio(form)
        return bool(self.decide(value, lambda sign: ORDER[op](sign, 0)))

    def flag(self, *symbol: object) -> bool:
        return self.compare(Form.symbol(*symbol), ">")

    def matrix(self, term: Term, scope: Scope) -> Derived:
        if term.op == "name":
            return Derived(scope["V"], inverted=term.value == "Sigma")
        M = self.matrix(term.args[0], scope)
        if term.op == "given" or (term.op == "inv" and term.args[0].op != "name"):
            self.axioms.add("BLOCK")
        if term.op in ("submatrix", "given"):
            S = mask(term.args[1], scope)
            return M.submatrix(S) if term.op == "submatrix" else M.schur(S)
        if term.op == "inv":
            return M.inverse()
        self.axioms.add("SCALE")
        if term.op == "inflated":
            return M.inverse().corr().inverse()
        return M.corr() if term.op == "corr" else M.scaled()

    def number(self, term: Term, scope: Scope) -> Ratio:
        try:
            if term.op in LOOPS:
                value = loops.number(self, term, scope)
            elif term.args and term.args[0].sort is NUMBER:
                value = self.arithmetic(term.op, *(self.number(arg, scope) for arg in term.args))
            else:
                value = Ratio(self._quantity(term, scope))
        except Unsupported:
            value = Ratio(Form.signed("sign", "term", loops.label(term, scope)))
        self.ledger.charge(len(value.above.terms) + len(value.below.terms))
        return value

    def _quantity(self, term: Term, scope: Scope) -> Form:
        masks = [mask(arg, scope) for arg in term.args if arg.sort in (SET, VERTEX)]
        matrices = [self.matrix(arg, scope) for arg in term.args if arg.sort is MATRIX]
        match term.op, matrices, masks:
            case "number", _, _:
                return Form.constant(term.value)
            case "size", _, [A]:
                return self.size(A)
            case "delta", _, [v]:
                return self.delta(v)
            case "det", [M], _:
                return self.det(M)
            case "IF", [M], [A, B]:
                return self.inflation_factor(A, B, M)
            case "entry", [M], [u, v]:
                self.axioms.update(["BLOCK"] * (u != v and (M.inverted or M.given > 0)))
                return self.entry(M, u, v)
            case "partial", [M], [u, v]:
                self.axioms.update(["BLOCK", "SCALE"])
                return ZERO if u == v else -self.entry(M.inverse().corr(), u, v)
            case "weight", [M], _:
                self.axioms.update(["BLOCK"] * (M.index != scope["V"] or not M.inverted))
                return self.weight(M)
            case "phi", _, _:
                self.axioms.add("SCALE")
                return self.det(Derived(scope["V"] & ~self.P).corr()) * self.path(0)
        raise Unsupported

    def arithmetic(self, op: str, a: Ratio, b: Ratio | None = None) -> Ratio:
        if b is not None:
            if op in ("min", "max"):
                return a if self.compare(a - b, "<=") == (op == "min") else b
            if op == "**":
                return self._power(a, b.form())
            value: Ratio = _ARITHMETIC[op](a, b)
            return Ratio(self.folded(value.above), value.below)
        if op == "neg":
            return -a
        if op == "sqrt":
            return Ratio(a.form() ** HALF) if a.above.terms else a
        if a.is_monomial:
            return Ratio(abs(a.above) if op == "abs" else a.above.sign_part())
        if op == "abs":
            return a if self.compare(a, ">=") else -a
        return Ratio(Form.constant(self.decide(a, int)))

    def _power(self, base: Ratio, exponent: Form) -> Ratio:
        """The exponent is an integer plus integer multiples of the sizes of regions."""
        sizes = {self.size(1 << r): 1 << r for r in members(self.diagram.regions)}
        result = Ratio(ONE)
        for powers, count in exponent.terms.items():
            region = sizes.get(Form([(powers, 1)]), 0)
            if count.denominator != 1 or abs(int(count)) > EXPONENT.most or (powers and not region):
                raise Unsupported
            factor = Ratio(self.to_the_size(base.form(), region)) if region else base
            result = result * factor ** int(count)
        return result

    def to_the_size(self, base: Form, blocks: int) -> Form:
        """A constant to the power of the number of vertices in some blocks."""
        c = base.as_constant()
        if not c or (c.numerator * c.denominator).bit_length() > MOST_BITS:
            raise Unsupported
        regions = [] if abs(c) == 1 else members(blocks & self.diagram.regions)
        powers = product(Form.symbol("power", abs(c.numerator), c.denominator, r) for r in regions)
        singles = abs(base) ** (blocks & self.diagram.single).bit_count()
        return powers * singles * (self.parity(blocks) if c < 0 else ONE)

    def truth(self, term: Term, scope: Scope) -> bool:
        self.ledger.charge(1)
        parts = [partial(self.truth, arg, scope) for arg in term.args if arg.sort is CONDITION]
        with suppress(Unsupported):
            match term.op:
                case "not":
                    return not parts[0]()
                case "and" | "or":
                    return self.some(term.op == "or", parts)
                case "implies":
                    return self.some(True, [lambda: not parts[0](), parts[1]])
                case "iff":
                    return parts[0]() == parts[1]()
                case "all" | "any":
                    return loops.truth(self, term, scope)
            if term.op in ORDER or term.op == "in":
                return self._comparison(term, scope)
            return self._predicate(term, scope)
        return self.flag("flag", "term", loops.label(term, scope))

    def some(self, wanted: bool, parts: Iterable[Callable[[], bool]]) -> bool:
        """`wanted` if some part has that truth, and its opposite if all have the opposite."""
        question = None
        for part in parts:
            try:
                if part() == wanted:
                    return wanted
            except Undecided as undecided:
                question = question or undecided
        if question:
            raise question
        return not wanted

    def _comparison(self, term: Term, scope: Scope) -> bool:
        left, right = term.args
        if left.sort is NUMBER:
            return self.compare(self.number(left, scope) - self.number(right, scope), term.op)
        if left.sort is MATRIX:
            if self.matrix(left, scope) != self.matrix(right, scope):
                raise Unsupported
            self.axioms.add("BLOCK")
            return term.op == "=="
        if (empty := outside(term, scope)) is not None:
            return self.compare(self.size(empty), "==")
        # What is left is !=, < and >: the sets differ, and for the last two one lies in the other.
        differ = self.compare(self.size(mask(left, scope) ^ mask(right, scope)), ">")
        inside = Term(f"{term.op}=", CONDITION, term.args)
        return differ and (term.op == "!=" or self.truth(inside, scope))

    def _predicate(self, term: Term, scope: Scope) -> bool:
        masks = [mask(arg, scope) for arg in term.args if arg.sort in (SET, VERTEX)]
        if term.op in ("uncorrelated", "diagonal"):
            self.axioms.add("EQ")
            M = self.matrix(term.args[-1], scope)
            if masks:
                return self.compare(self.inflation_factor(masks[0], masks[1], M) - ONE, "==")
            return self.compare(self.diagonal(M, M.index) - self.det(M), "==")
        if term.op in ("unique", "chordless"):
            if self.is_only_path(scope["V"] if term.op == "unique" else self.P):
                self.axioms.add("PATH")
                return True
            return self.flag(*(UNIQUE if term.op == "unique" else CHORDLESS))
        if term.op == "separated":
            return not (masks[0] and masks[1]) or self.flag(*SEPARATED, *masks)
        if term.op == "adjacent":
            if masks[0] == masks[1] or set(masks) in map(set, self.edges()):
                return masks[0] != masks[1]
            return self.flag("flag", "adjacent", *sorted(masks))
        if term.op == "tree":
            return self.flag(*TREE)
        if term.args != (name("K"),):
            raise Unsupported
        return bool(self.known.get(MTP2)) or self.flag(
            *(MTP2 if term.op == "mtp2" else SIGNED_MTP2)
        )


def _sign_symbol(form: Form) -> Symbol | None:
    """The symbol, if the form is just one sign or flag."""
    symbols = form.symbols()
    if len(symbols) == 1 and symbols[0][0] in SIGNS and form == Form.symbol(*symbols[0]):
        return symbols[0]
    return None
