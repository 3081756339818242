"""The kernel's blocks and symbols as terms of the statement language, for people to read."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from exactpaths.graphs.paths import members
from exactpaths.kernel.forms import ONE, SIGNS, Form, Monomial, Ratio, Rational, Symbol
from exactpaths.kernel.regions import Diagram
from exactpaths.kernel.rules import ordered
from exactpaths.language.conditions import EMPTY, V, complement
from exactpaths.language.syntax import (
    CONDITION,
    FUNCTIONS,
    MATRIX,
    NUMBER,
    RANGE,
    SET,
    VERTEX,
    Term,
    name,
)

K, SIGMA = name("K"), name("Sigma")
# Loop variables that no statement has free.
_S, _T = name("s"), name("t")
_MOST_TERMS = 24


def _number(value: Rational) -> Term:
    return Term("number", NUMBER, value=Fraction(value))


def _apply(op: str, *args: Term) -> Term:
    return Term(op, FUNCTIONS[op][1] if op in FUNCTIONS else NUMBER, args)


def _joined(op: str, terms: list[Term], empty: int) -> Term:
    return reduce(lambda a, b: _apply(op, a, b), terms) if terms else _number(empty)


def _union(S: Term, T: Term) -> Term:
    if S.op == T.op == "set":
        return Term("set", SET, S.args + T.args)
    if S.op == "|" and S.args[1].op == T.op == "set":
        return _union(S.args[0], _union(S.args[1], T))
    if S.op == T.op == "~":
        return complement(_intersection(S.args[0], T.args[0]))
    return Term("|", SET, (S, T))


def _intersection(S: Term, T: Term) -> Term:
    if S.op == T.op == "~":
        return complement(_union(S.args[0], T.args[0]))
    if S.op == "~" or T.op == "~":
        kept, gone = (S, T) if T.op == "~" else (T, S)
        return Term("without", SET, (kept, gone.args[0]))
    return Term("&", SET, (S, T))


class Notation:
    def __init__(self, diagram: Diagram) -> None:
        self.V = diagram.scope["V"]
        named = {S: word for word, S in diagram.scope.items() if name(word).sort is VERTEX}
        unnamed = [1 << b for b in members(diagram.single) if 1 << b not in named]
        named |= {v: f"v{i}" for i, v in enumerate(unnamed, 1)}
        self.vertices = {v: name(word) for v, word in named.items()}
        sets = [(S, name(word)) for word, S in diagram.scope.items() if word in tuple("ABCDP")]
        sets += [(v, Term("set", SET, (term,))) for v, term in self.vertices.items()]
        self._sets = sets + [(self.V & ~S, complement(term)) for S, term in sets]
        self._names: dict[Symbol, tuple[str, str]] = {}
        self._not_negative: set[Symbol] = set()

    @property
    def legend(self) -> list[str]:
        """A sentence for each quantity that had to be given a name."""
        return [
            f"Here {word} is {meaning}{', which is not negative' * (key in self._not_negative)}."
            for key, (word, meaning) in self._names.items()
        ]

    def _named(self, key: Symbol, meaning: str) -> Term:
        word, _ = self._names.setdefault(key, (f"t{len(self._names) + 1}", meaning))
        return replace(name(word), sort=NUMBER)

    def set(self, S: int, within: int | None = None) -> Term:
        """A short expression that agrees with the mask on the blocks `within`."""
        within = self.V if within is None else within
        S &= within
        if S in (0, within):
            return V if S else EMPTY
        useful = [(L & within, term) for L, term in self._sets if L & within not in (0, within)]
        for L, term in useful:
            if L == S:
                return term
        # Peel off the set that leaves the fewest blocks to be told apart.
        inside = [(within & ~L, term, _union) for L, term in useful if not L & ~S]
        around = [(L, term, _intersection) for L, term in useful if not S & ~L]
        if inside or around:
            left, term, join = min(inside + around, key=lambda each: each[0].bit_count())
            return join(term, self.set(S, left))
        L = useful[0][0]
        return _union(self.set(S & L, within), self.set(S & ~L, within))

    def ratio(self, value: Ratio) -> Term:
        above = self.form(value.above)
        return above if value.below == ONE else _apply("/", above, self.form(value.below))

    def form(self, form: Form) -> Term:
        if len(form.terms) > _MOST_TERMS:
            return self._named(("form", form), f"a sum of {len(form.terms)} such products")
        total = None
        terms = [term for each in ordered(form) for term in each.terms.items()]
        for powers, c in sorted(terms, key=lambda term: term[1] < 0):
            term = self._monomial(powers, max(c, -c))
            if total is None:
                total = term if c > 0 else _apply("neg", term)
            else:
                total = _apply("+" if c > 0 else "-", total, term)
        return total or _number(0)

    def relation(self, form: Form, op: str) -> Term:
        """`form op 0`, with each term on the side where it is positive, and no quotient."""
        match form.symbols():
            case [("flag", kind, *args)] if kind not in ("size", "term") and len(form.terms) == 1:
                predicate = self._predicate(kind, args)
                return Term("not", CONDITION, (predicate,)) if op == "==" else predicate
            case [symbol] if form == Form.symbol(*symbol) and symbol[0] in SIGNS:
                return Term(op, CONDITION, (self._quantity(symbol[1:]), _number(0)))
        positive = [symbol for symbol in form.symbols() if symbol[0] not in SIGNS]
        least = {s: min(dict(powers).get(s, 0) for powers in form.terms) for s in positive}
        form /= Form([(frozenset((s, k) for s, k in least.items() if k), 1)])
        left = Form(term for term in form.terms.items() if term[1] > 0)
        return Term(op, CONDITION, (self.form(left), self.form(left - form)))

    def _monomial(self, monomial: Monomial, coefficient: Rational) -> Term:
        powers: dict[Symbol, list[Rational]] = defaultdict(lambda: [0, 0])
        for symbol, power in sorted(monomial, key=repr):
            is_sign = symbol[0] in SIGNS
            powers[symbol[is_sign:]][is_sign] = power
            self._not_negative.update([symbol[1:]] * (symbol[0] == "flag"))
        # Products over regions that differ in nothing else are shown as one.
        merged: dict[tuple[Symbol, Rational, Rational], int] = defaultdict(int)
        for (kind, *args), (size, sign) in powers.items():
            if kind in ("G", "parity"):
                merged[(kind, 0, *args[1:]), size, sign] |= 1 << args[0]
            else:
                merged[(kind, *args), size, sign] = 0
        above = [_number(coefficient)] * (coefficient != 1)
        below: list[Term] = []
        for (symbol, size, sign), blocks in merged.items():
            factor = self._quantity(symbol, blocks)
            if symbol[0] == "parity":
                above.append(factor)
                continue
            if symbol[0] in ("rho", "path", "delta", "term") and (size - sign) % 2:
                above += [_apply("sign", factor)] * (sign == 1)
                factor = _apply("abs", factor)
            elif not size:
                factor, size = _apply("sign", factor), sign
            (above if size > 0 else below).append(_power(factor, abs(Fraction(size))))
        top = _joined("*", above, 1)
        return _apply("/", top, _joined("*", below, 1)) if below else top

    def _quantity(self, symbol: Symbol, blocks: int = 0) -> Term:
        match symbol:
            case "D", S if S in self.vertices:
                return _apply("entry", K, self.vertices[S], self.vertices[S])
            case "D", S:
                return _apply(
                    "det", K if S == self.V else Term("submatrix", MATRIX, (K, self.set(S)))
                )
            case "G", _, S:
                others = Term("without", SET, (self.set(S), Term("set", SET, (_T,))))
                M = _apply("given", K, others if S & blocks else self.set(S)) if S else K
                return self._over(blocks, _apply("entry", M, _T, _T))
            case "rho", x, y, T:
                given = self.set(self.V & ~(T | x | y))
                return _correlation(given if T else None, self.vertices[x], self.vertices[y])
            case "path", T:
                given = complement(_union(self.set(T), Term("set", SET, (_S, _T))))
                edges = Term("edges", RANGE, (name("pi"),), ("s", "t"))
                return _apply("prod", edges, _correlation(given if T else None, _S, _T))
            case "delta", r if 1 << r in self.vertices:
                return _apply("delta", self.vertices[1 << r])
            case "delta", r:
                return self._over(1 << r, _apply("delta", _T))
            case "size", r:
                return _apply("size", self.set(1 << r))
            case "parity", r:
                return _apply("**", _number(-1), _apply("size", self.set(blocks or 1 << r)))
            case "power", p, q, r:
                return _apply("**", _number(Fraction(p, q)), _apply("size", self.set(1 << r)))
            case "number", p, q:
                return _number(Fraction(p, q))
            case "side", v:
                vertex = self.vertices[v].value
                return self._named(symbol, f"the sign of {vertex} that makes the model MTP2")
        label = str(symbol[-1])
        if label.startswith("["):
            return self._named(symbol, "a sum over paths, or its excess over the size of its total")
        term, *places = label.split(" @")
        part = "the part, on one region, of " * (places[-1:] != [] and places[-1].isdigit())
        return self._named(symbol, part + term)

    def _over(self, blocks: int, body: Term) -> Term:
        return _apply("prod", Term("vertices", RANGE, (self.set(blocks),), ("t",)), body)

    def _predicate(self, kind: str, args: list[int]) -> Term:
        if kind == "adjacent":
            return _apply(kind, *(self.vertices[v] for v in args))
        subject = {"tree": name("G"), "mtp2": K, "signed_mtp2": K}.get(kind, name("pi"))
        return _apply(kind, *([self.set(S) for S in args] or [subject]))


def _correlation(given: Term | None, x: Term, y: Term) -> Term:
    """Given a set, or given all other vertices."""
    if given is None:
        return _apply("partial", SIGMA, x, y)
    M = SIGMA if given == EMPTY else _apply("given", SIGMA, given)
    return _apply("entry", _apply("corr", M), x, y)


def _power(base: Term, exponent: Fraction) -> Term:
    if exponent.denominator == 2:
        return _apply("sqrt", _power(base, 2 * exponent))
    return base if exponent == 1 else _apply("**", base, _number(exponent))
