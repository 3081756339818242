"""Short names for the unknowns of a calculation, and its polynomials as terms."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from exactpaths.engines.derivation.lines import Line, letter
from exactpaths.kernel.arguments.algebra import Algebra
from exactpaths.kernel.arguments.polynomials import Polynomial, Quotient
from exactpaths.kernel.arguments.terms import ONE, ZERO, make, number
from exactpaths.language import Term, text
from exactpaths.language.substitution import fresh
from exactpaths.language.syntax import LOOPS, VERTEX, name

_MOST_TERMS = 24
# An unknown that takes no more characters than this needs no name.
_SHORT = 10
_MATRIX_LETTERS = "abcdefgh"


def total(terms: Sequence[tuple[Fraction, Sequence[Term]]]) -> Term:
    """The sum of rationals times products, with the positive ones first."""
    result = None
    for c, factors in sorted(terms, key=lambda term: term[0] < 0):
        product = _product(factors if abs(c) == 1 else [number(abs(c)), *factors])
        if result is None:
            result = product if c > 0 else make("neg", product)
        else:
            result = make("+" if c > 0 else "-", result, product)
    return result or ZERO


def _product(factors: Sequence[Term]) -> Term:
    return reduce(partial(make, "*"), factors) if factors else ONE


class Unknowns:
    """r_xy is a correlation, s_x a standard deviation, and a_xy a covariance in those units."""

    def __init__(self, algebra: Algebra, shown: Callable[[Term], Term]) -> None:
        self.algebra, self.shown = algebra, shown
        self._symbols: dict[int, Term] = {}
        self._meanings: dict[Term, Term | str] = {}
        self._long: dict[Hashable, Term] = {}
        self._bases: dict[int, str] = {algebra.context.venn.region(algebra.standard): "r"}
        self._counted = 0

    def legend(self, terms: Iterable[Term]) -> list[Line]:
        """What the names in the terms stand for."""
        used = {part for term in terms for part in term.walk() if part in self._meanings}
        # A meaning holds only names that were given before it.
        for symbol, meaning in reversed(self._meanings.items()):
            if symbol in used and isinstance(meaning, Term):
                used.update(part for part in meaning.walk() if part in self._meanings)
        lines, remarks = [], []
        for symbol in sorted(used, key=lambda each: (each.value[0] not in "rs", each.value)):
            if isinstance(meaning := self._meanings[symbol], Term):
                lines.append(Line("", make("==", symbol, meaning)))
            else:
                remarks.append(Line((symbol, f" is {meaning}.")))
        return [Line("Write"), *lines, *remarks] if lines else remarks

    def is_about_a_size(self, polynomial: Polynomial) -> bool:
        """Whether its sign goes without saying: it is |p|, or |p|² − p², for an unknown p."""
        monomials = [powers for _, powers in polynomial]
        if len(monomials) > 2 or any(len(powers) != 1 for powers in monomials):
            return False
        symbols = [self._symbol(powers[0][0]) for powers in monomials]
        return any(each.op == "abs" for each in symbols)

    def quotient(self, value: Quotient) -> Term:
        c, above, below = value.constant, list[Term](), list[Term]()
        for factor, power in value.powers.items():
            # A minus sign goes into the first sum that can take it.
            sign = -1 if c < 0 and power % 2 and len(factor.terms) > 1 else 1
            c *= sign
            (above if power > 0 else below).append(
                self.power(self.polynomial(factor, sign), abs(power))
            )
        top = total([(c, above)] if c else [])
        return make("/", top, _product(below)) if below else top

    def polynomial(self, polynomial: Polynomial, sign: int = 1) -> Term:
        if (count := len(polynomial.terms)) > _MOST_TERMS:
            if (polynomial, sign) not in self._long:
                meaning = f"a polynomial of {count} terms, which is too long to print"
                self._long[polynomial, sign] = self._named(f"q_{len(self._long) + 1}", meaning)
            return self._long[polynomial, sign]
        return total(
            [
                (Fraction(sign * c), [self.power(self._symbol(i), k) for i, k in powers])
                for c, powers in polynomial
            ]
        )

    @staticmethod
    def power(base: Term, exponent: int) -> Term:
        return base if exponent == 1 else make("**", base, number(exponent))

    def _symbol(self, i: int) -> Term:
        if i not in self._symbols:
            self._symbols[i] = self._new_symbol(self.algebra.unknowns[i])
        return self._symbols[i]

    def _new_symbol(self, meaning: Term | Polynomial) -> Term:
        match meaning:
            case Polynomial():
                square = self.polynomial(meaning)
                is_square = square.op == "**" and square.args[1] == number(2)
                if is_square:
                    return make("abs", square.args[0])
                return self._shortened(make("sqrt", square))
            case Term("sqrt", args=(Term("entry", args=(_, v, _)),)):
                return self._deviation(v)
            case Term("/", args=(Term("entry", args=(M, u, v)) as entry, Term("sqrt"))):
                if (symbol := self._scaled_entry(entry, M, u, v)) is not None:
                    return symbol
        return self._shortened(self.shown(_with_plain_names(meaning, self.algebra.context.words)))

    def _shortened(self, shown: Term) -> Term:
        if len(text(shown)) <= _SHORT:
            return shown
        self._counted += 1
        return self._named(f"t_{self._counted}", shown)

    def _deviation(self, v: Term) -> Term:
        M = make("given", self.algebra.reference, self.algebra.standard)
        return self._named(f"s_{v.value}", self.shown(make("sqrt", make("entry", M, v, v))))

    def _scaled_entry(self, entry: Term, M: Term, u: Term, v: Term) -> Term | None:
        base = self.algebra.context.venn.region(M.args[1])
        if base not in self._bases and len(self._bases) > len(_MATRIX_LETTERS):
            return None
        word = self._bases.get(base) or _MATRIX_LETTERS[len(self._bases) - 1]
        self._bases[base] = word
        u, v = sorted((u, v), key=self.algebra.vertices.index)
        if word == "r":
            meaning = self.shown(make("entry", make("corr", M), u, v))
        else:
            s, t = self._deviation(u), self._deviation(v)
            scale = self.power(s, 2) if u == v else make("*", s, t)
            meaning = make("/", self.shown(make("entry", M, u, v)), scale)
        return self._named(f"{word}_{u.value}{v.value}", meaning)

    def _named(self, word: str, meaning: Term | str) -> Term:
        self._meanings[letter(word)] = meaning
        return letter(word)


def _with_plain_names(term: Term, taken: frozenset[str]) -> Term:
    """The kernel marks the names of loops with primes; here they get letters that are free."""
    if term.op == "whole":
        return _with_plain_names(term.args[0], taken)
    if term.op in LOOPS and term.args[0].op != "paths":
        for old in (word for word in term.args[0].value if "'" in word):
            inside = {part.value for part in term.walk() if part.op == "name"}
            new = fresh(name(old[0]).sort if old[1] == "'" else VERTEX, {*taken, *inside})
            term, taken = _renamed(term, old, new), taken | {new}
    return replace(term, args=tuple(_with_plain_names(arg, taken) for arg in term.args))


def _renamed(term: Term, old: str, new: str) -> Term:
    value = term.value
    if isinstance(value, tuple):
        value = tuple(new if word == old else word for word in value)
    args = tuple(_renamed(arg, old, new) for arg in term.args)
    return replace(term, args=args, value=new if value == old else value)
