"""Between SymPy's expressions, which users read and write, and FLINT's rational functions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, cmp_to_key
from math import prod
from typing import Any

import sympy
from flint import fmpq, fmpz_mpoly

from exactpaths.errors import Error, Limit, quoted
from exactpaths.exact import rational
from exactpaths.language.parser import EXPONENT
from exactpaths.matrices.symbolic_printing import latex
from exactpaths.polynomials import Radical, RationalFunction, Region, variables
from exactpaths.polynomials.factors import Factor
from exactpaths.polynomials.layout import LATEX, TEXT, Product, Summand, layout, written

SYMPY_TERMS = Limit(
    "number of terms in a SymPy expression", 400_000, "ask `derive` for its text or named minors"
)
# Past so many terms SymPy's simplifying constructors and its printers are too slow to use.
FEW_TERMS, PRINTABLE_TERMS = 40, 1_000

Expression = Any


class Symbols:
    """The `atoms`, SymPy's symbols as a rule, for which the `variables` of one ring stand."""

    def __init__(self, atoms: Sequence[Expression]) -> None:
        self.atoms, self.variables = tuple(atoms), variables(len(atoms))
        self._converted: dict[Factor, Expression] = {}
        self._variable = dict(zip(self.atoms, self.variables, strict=True))

    @cached_property
    def signs(self) -> dict[int, int]:
        """The signs that the atoms' assumptions give them, wherever they are not zero."""
        signs = (1 if x.is_nonnegative else -1 if x.is_nonpositive else 0 for x in self.atoms)
        return {v: sign for v, sign in enumerate(signs) if sign}

    def region(self, interior: Mapping[int, int] | None = None) -> Region:
        """What the assumptions allow."""
        weak = [v for v in self.signs if not self.atoms[v].is_nonzero]
        return Region(self.signs, interior, weak=weak)

    def function(self, value: object) -> RationalFunction:
        """A number, or an expression in the atoms."""
        if not isinstance(value, sympy.Expr):
            return RationalFunction.of(rational(value))
        if value.is_Rational or value.is_Float:
            return RationalFunction.of(rational(sympy.Rational(value)))
        if value.is_Add:
            return sum(map(self.function, value.args), RationalFunction.of(0))
        if value.is_Mul:
            return prod(map(self.function, value.args), start=RationalFunction.of(1))
        if value.is_Pow and value.exp.is_Integer:
            EXPONENT.check(abs(int(value.exp)))
            return self.function(value.base) ** int(value.exp)
        if value not in self._variable:
            raise Error(f"{quoted(value)} is not one of the symbols of this model.")
        return self._variable[value]

    def expression(self, number: Radical) -> Expression:
        summands = layout(number)
        SYMPY_TERMS.check(terms(summands))
        return expression(summands, self.polynomial)

    def text(self, number: Radical, printer: Callable[[Expression], str] = str) -> str:
        if _printable(summands := layout(number)):
            return printer(expression(summands, self.polynomial))
        return written(summands, [_enclosed(x, str(x), "({})") for x in self.atoms], TEXT)

    def latex(self, number: Radical) -> str:
        if _printable(summands := layout(number)):
            return latex(expression(summands, self.polynomial))
        return written(
            summands, [_enclosed(x, latex(x), LATEX.brackets) for x in self.atoms], LATEX
        )

    def polynomial(self, polynomial: fmpz_mpoly) -> Expression:
        if (key := Factor(polynomial)) not in self._converted:
            self._converted[key] = self._convert(polynomial)
        return self._converted[key]

    def _convert(self, polynomial: fmpz_mpoly) -> Expression:
        """What `Add` and `Mul` would build, but without their slow search for like terms."""
        keys = [
            [(-1, c)] * (c != 1) + [power for power in enumerate(exponents) if power[1]]
            for exponents, c in polynomial.terms()
        ]
        parts = {
            (v, k): sympy.Integer(int(k)) if v < 0 else self.atoms[v] ** int(k)
            for v, k in {key for term in keys for key in term}
        }
        if len(keys) <= FEW_TERMS or not all(atom.is_Symbol for atom in self.atoms):
            return sympy.Add(*(sympy.Mul(*map(parts.get, term)) for term in keys))
        # SymPy orders products by their length, and then by their ordered factors.
        ordered = sorted(parts, key=lambda key: _CANONICAL(parts[key]))
        rank, factors = {key: i for i, key in enumerate(ordered)}, [parts[key] for key in ordered]
        ranked = sorted((len(term), sorted(map(rank.__getitem__, term))) for term in keys)
        products = (sympy.Mul(*(factors[i] for i in term), evaluate=False) for _, term in ranked)
        return sympy.Add(*products, evaluate=False)


_CANONICAL = cmp_to_key(sympy.Basic.compare)


def atoms(value: object) -> Iterator[Expression]:
    """What an expression is a rational function of: its symbols, and parts such as exp(a)."""
    if not isinstance(value, sympy.Expr) or value.is_Rational or value.is_Float:
        return
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        for part in value.args:
            yield from atoms(part)
    elif value is sympy.nan or value.is_real is False or not value.is_commutative:
        raise Error(f"An entry holds {quoted(value)}, which is not a finite real number.")
    else:
        yield value


def terms(summands: Sequence[Summand]) -> int:
    return sum(len(p) for summand in summands for part in summand[:3] for p, _ in part.powers)


def _printable(summands: Sequence[Summand]) -> bool:
    """Whether SymPy can print it soon. Python refuses to print integers of 4,300 digits."""
    parts = [part for summand in summands for part in summand[:3]]
    return terms(summands) <= PRINTABLE_TERMS and all(
        bits < 10_000
        for part in parts
        for bits in (part.coefficient.height_bits(), *(Factor(p).bits for p, _ in part.powers))
    )


def expression(
    summands: Sequence[Summand], polynomial: Callable[[fmpz_mpoly], Expression]
) -> Expression:
    small = terms(summands) <= 5 * FEW_TERMS

    def power(base: Expression, exponent: Expression) -> Expression:
        return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=small or base.is_Atom)

    def product(part: Product, *more: Expression) -> Expression:
        factors = [*(power(polynomial(p), e) for p, e in part.powers), *more]
        number = to_rational(part.coefficient)
        if small:
            return sympy.Mul(number, *factors)
        ordered = sorted((factor for factor in factors if factor != 1), key=_CANONICAL)
        return sympy.Mul(*[number] * (number != 1), *ordered, evaluate=False)

    def summand(term: Summand) -> Expression:
        bars = [power(sympy.Abs(polynomial(p), evaluate=small), e) for p, e in term.absolute.powers]
        half = sympy.Rational(-1 if term.root_below else 1, 2)
        return product(term.plain, *bars, power(product(term.root), half))

    return sympy.Add(*map(summand, summands))


def to_rational(number: fmpq) -> Expression:
    return sympy.Rational(int(number.p), int(number.q))


def _enclosed(atom: Expression, text: str, brackets: str) -> str:
    return text if atom.is_Symbol else brackets.format(text)
