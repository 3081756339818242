"""The limit of a closed form as n grows, with r fixed where K stays definite."""

from fractions import Fraction

from flint import fmpz

from exactpaths.formulas.closed_forms import ClosedForms
from exactpaths.polynomials import Radical, RationalFunction
from exactpaths.polynomials.line import between
from exactpaths.polynomials.minors import ONE

# The exponents of m and of each base^m, signed so that a larger one means slower decay.
Growth = tuple[int, ...]


def limit(number: Radical, forms: ClosedForms, r: tuple[Fraction, Fraction]) -> Radical | None:
    """For r in an open interval; None unless the dominant terms show a finite limit."""
    low, high = (-1, 1) if forms.in_t else r
    region = between(forms.parameter, low, high)
    # 1 for a base whose powers grow, −1 if they vanish, and 0 if they do neither throughout.
    rates = [(base.variables <= {0} and region.sign(base**2 - 1)) or 0 for base in forms.bases]
    total = Radical(region, [])
    for coefficient, radicand in number.terms:
        a, p = _dominant(coefficient, rates), _dominant(radicand, rates)
        if a is None or p is None:
            return None
        power, *exponentials = (2 * i + j for i, j in zip(a[1], p[1], strict=True))
        if any(e > 0 for e in exponentials) or (power > 0 and not any(exponentials)):
            return None
        if not (power or any(exponentials)):
            total += Radical.of(region, a[0], p[0])
    return total


def _dominant(
    function: RationalFunction, rates: list[int]
) -> tuple[RationalFunction, Growth] | None:
    """The coefficient and the growth of what the function comes to for large n."""
    leading, growth = ONE.of(function.coefficient), [0] * (1 + len(rates))
    for factor, exponent in function.factored().powers.items():
        if any(not rate and 2 + i in factor.variables for i, rate in enumerate(rates)):
            return None
        groups: dict[Growth, dict[tuple[int, ...], fmpz]] = {}
        for (k, m, *powers), c in factor.polynomial.terms():
            key = (*(int(e) * rate for e, rate in zip(powers, rates, strict=False)), int(m))
            groups.setdefault(key, {})[k, *[0] * (1 + len(powers))] = c
        *top, m = fastest = max(groups)
        if any(e > most for key in groups for e, most in zip(key, top, strict=False)):
            return None
        leading *= ONE.of(factor.polynomial.context().from_dict(groups[fastest])) ** exponent
        growth = [total + exponent * e for total, e in zip(growth, (m, *top), strict=True)]
    return leading, tuple(growth)
