"""Power series of a formula about the point where every symbol is zero."""

from collections.abc import Sequence
from math import prod

import sympy
from flint import fmpq, fmpz, fmpz_mpoly

from exactpaths.budget import Budget
from exactpaths.errors import Error, Limit, whole_number
from exactpaths.matrices.symbols import Expression, Symbols, to_rational
from exactpaths.polynomials import Radical, RationalFunction
from exactpaths.polynomials.layout import Summand, layout
from exactpaths.polynomials.minors import ONE, ZERO

ORDER = Limit("order of a series", 200)
_CURE = "take a lower order or fewer symbols"
TERMS = Limit("number of terms in a series", 10_000, _CURE)
PRODUCTS = Limit("number of products of terms for a series", 10_000_000, _CURE)

# The parts of degree 0, 1, ...
Parts = Sequence[RationalFunction]


def series(symbols: Symbols, number: Radical, order: int) -> Expression:
    """The terms of total degree below `order`, and O(r^order) if there is one symbol."""
    order = whole_number("order of a series", order, 1)
    ORDER.check(order)
    if not all(atom.is_Symbol for atom in symbols.atoms):
        raise Error("A series needs entries that are rational in their symbols; use SymPy's own.")
    work = Budget(PRODUCTS)
    total = sympy.Add(*(_summand(symbols, summand, order, work) for summand in layout(number)))
    if len(symbols.atoms) != 1:
        return total
    # SymPy cannot tell the order of a term such as |r|³, and need not.
    terms = sympy.Add.make_args(total) if total else ()
    return sympy.Add(
        *terms, sympy.Order(symbols.atoms[0] ** order), evaluate=not total.has(sympy.Abs)
    )


def _summand(symbols: Symbols, summand: Summand, order: int, work: Budget) -> Expression:
    half = fmpq(-1 if summand.root_below else 1, 2)
    fronts: list[Expression] = []
    whole: list[Parts] = []
    powers: list[tuple[Parts, fmpq]] = []
    degree = fmpq()
    for part, unit in zip(summand[:3], (fmpq(1), fmpq(1), half), strict=True):
        fronts.append(to_rational(part.coefficient))
        for polynomial, exponent in part.powers:
            least, parts = _by_degree(polynomial)
            degree += least * exponent * unit
            if not least or len(polynomial) == 1:
                # Its first term goes in front of a series that begins with 1.
                fronts[-1] *= _expanded(symbols, parts[0]) ** exponent
                powers.append(([each / parts[0] for each in parts], exponent * unit))
            elif part is summand.plain and exponent > 0:
                whole += [parts] * exponent
            else:
                raise Error(
                    "The formula has no series about the point where all symbols are zero; "
                    "use partial or equal entries."
                )
    length = max(0, int((order - degree).ceil()))
    result: Parts = [ONE, *[ZERO] * length][:length]
    for factor in (*whole, *(_power(base, exponent, length, work) for base, exponent in powers)):
        result = [_dot(factor, result[k::-1], work) for k in range(length)]
    TERMS.check(sum(_terms(part) for part in result if part))
    front = fronts[0] * abs(fronts[1]) * fronts[2] ** to_rational(half)
    terms = (sympy.Add.make_args(_expanded(symbols, part)) for part in result)
    return sympy.Add(*(front * term for some in terms for term in some))


def _by_degree(polynomial: fmpz_mpoly) -> tuple[int, list[RationalFunction]]:
    """The least degree, and the homogeneous parts from that degree on."""
    parts: dict[int, dict[tuple[int, ...], fmpz]] = {}
    for exponents, coefficient in polynomial.terms():
        parts.setdefault(int(sum(exponents)), {})[exponents] = coefficient
    ring, degrees = polynomial.context(), range(min(parts), max(parts) + 1)
    return min(parts), [RationalFunction.of(ring.from_dict(parts.get(k, {}))) for k in degrees]


def _terms(part: RationalFunction) -> int:
    return prod(len(factor.polynomial) for factor in part.powers)


def _dot(a: Parts, b: Parts, work: Budget) -> RationalFunction:
    pairs = [(x, y) for x, y in zip(a, b, strict=False) if x and y]
    work.charge(sum(_terms(x) * _terms(y) for x, y in pairs))
    return sum((x * y for x, y in pairs), ZERO)


def _power(f: Parts, exponent: fmpq, length: int, work: Budget) -> Parts:
    """g = f^exponent for an f that begins with 1, from f·g′ = exponent·f′·g."""
    g = [ONE]
    for k in range(1, length):
        weighted = [part * (exponent * j - k + j) for j, part in enumerate(f[1 : k + 1], 1)]
        g.append(_dot(weighted, g[::-1], work) / k)
    return g


def _expanded(symbols: Symbols, part: RationalFunction) -> Expression:
    above = (part / part.coefficient).numerator() if part else 0
    if not isinstance(above, fmpz_mpoly):
        return to_rational(part.coefficient)
    return to_rational(part.coefficient) * symbols.polynomial(above)
