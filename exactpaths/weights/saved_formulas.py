"""SymPy expressions as JSON trees, since SymPy reads its own text by executing it.

A tree is a fraction as text, a symbol as an object, or a list of an operation and its operands.
"""

import sympy

from exactpaths.errors import Error, quoted
from exactpaths.exact import rational
from exactpaths.language.powers import EXPONENT

_FUNCTIONS = ("Abs", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_CONSTANTS = {"Pi": sympy.pi, "Exp1": sympy.E}
_SIGNS = ("real", "positive", "negative", "nonnegative", "nonpositive", "nonzero", "integer")
_DEEPEST = 50


def tree(value: sympy.Expr) -> object:
    written = _tree(value)
    # What could not be read back is refused now.
    expression(written)
    return written


def _tree(value: sympy.Expr) -> object:
    if value.is_Rational or value.is_Float:
        return str(sympy.Rational(value))
    if value.is_Symbol:
        return {"symbol": value.name, "is": [key for key in _SIGNS if value.assumptions0.get(key)]}
    return [type(value).__name__, *map(_tree, value.args)]


def expression(saved: object, power: int = 1, depth: int = 0) -> sympy.Expr:
    """`power` is the product of the exponents above this part, which bounds the work."""
    match saved:
        case _ if depth > _DEEPEST:
            raise Error("A saved formula is nested too deeply.")
        case str():
            return sympy.Rational(rational(saved))
        case {"symbol": str(name), "is": list(facts)} if all(fact in _SIGNS for fact in facts):
            try:
                return sympy.Symbol(name, **dict.fromkeys(facts, True))
            except ValueError:
                raise Error(f"The symbol {quoted(name)} has assumptions that conflict.") from None
        case [str(name)] if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ["Add" | "Mul" as name, *operands]:
            return getattr(sympy, name)(*(expression(x, power, depth + 1) for x in operands))
        case ["Pow", base, exponent]:
            exponent = expression(exponent, power, depth + 1)
            power *= max([1, *(abs(number.p) for number in exponent.atoms(sympy.Rational))])
            EXPONENT.check(power)
            return expression(base, power, depth + 1) ** exponent
        case [str(name), operand] if name in _FUNCTIONS:
            operand = expression(operand, power, depth + 1)
            # SymPy would work out exp(k·log(2)) as a power, however large k is.
            if name != "exp" or not operand.has(sympy.log):
                return getattr(sympy, name)(operand)
    raise Error(
        f"{quoted(saved)} cannot be part of a saved formula, which has numbers, symbols, sums, "
        f"products, powers and the functions {', '.join(_FUNCTIONS)}."
    )
