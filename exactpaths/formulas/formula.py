"""A term's formula on one graph, in the forms that people use."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from textwrap import indent
from typing import TYPE_CHECKING, Any

import sympy

from exactpaths.errors import Error, Limit
from exactpaths.formulas.code import code
from exactpaths.formulas.evaluation import FormulaEvaluator, MinorMatrix
from exactpaths.formulas.named import NamedMinor, in_minors
from exactpaths.formulas.series import series
from exactpaths.inputs.symbolic import replacements, symbolic_matrix
from exactpaths.language import Term
from exactpaths.language.printer import latex_text
from exactpaths.language.syntax import name
from exactpaths.matrices.symbolic_printing import latex, readable
from exactpaths.matrices.symbols import Expression, Symbols
from exactpaths.polynomials import Radical
from exactpaths.weights import Model
from exactpaths.weights.region import DefiniteRegion

if TYPE_CHECKING:
    from exactpaths.weights.decomposition import Decomposition

TABLE_TERMS = Limit(
    "estimated number of terms in a table of paths", 1_000_000, "derive the weight of one path"
)


class Shown(ABC):
    """A formula for SymPy, a paper, a program or a notebook."""

    @property
    @abstractmethod
    def expression(self) -> Expression: ...

    @property
    def text(self) -> str:
        """The expression as SymPy prints it."""
        return str(self.expression)

    @property
    def latex(self) -> str:
        return latex(self.expression)

    def code(self, language: str = "numpy") -> str:
        """An expression for "numpy" or "r"."""
        return code(self.expression.removeO(), language)

    def subs(self, values: Any, value: object = None) -> Expression:
        """The expression with values for symbols, given as to `Model.subs`."""
        given = replacements(self._known_symbols(), values, value)
        self._check(given)
        found = self.expression.xreplace(given)
        if found.has(sympy.zoo, sympy.nan):
            raise Error("A denominator of the formula is zero at these values.")
        return found

    def _check(self, given: dict[Expression, Expression]) -> None:  # noqa: B027
        """Refuses values at which the formula is known not to hold."""

    def _known_symbols(self) -> list[Expression]:
        return list(self.expression.free_symbols)

    def to_json(self) -> dict[str, Any]:
        return {"expression": self.text, "latex": self.latex}

    def to_latex(self) -> str:
        return self.latex

    def _sympy_(self) -> Expression:
        return self.expression

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.to_latex()}$"

    def __repr__(self) -> str:
        return readable(self.expression)


class Plain(Shown):
    """Any SymPy expression."""

    def __init__(self, expression: Expression) -> None:
        self._expression = expression

    @property
    def expression(self) -> Expression:
        return self._expression


class _OfRadical(Shown):
    """Its text and LaTeX do not go through SymPy when it is large."""

    def __init__(self, symbols: Symbols, number: Radical) -> None:
        self._symbols, self._number = symbols, number

    @cached_property
    def expression(self) -> Expression:
        return self._symbols.expression(self._number)

    @property
    def text(self) -> str:
        return self._symbols.text(self._number)

    @property
    def latex(self) -> str:
        return self._symbols.latex(self._number)

    def _known_symbols(self) -> list[Expression]:
        return list(self._symbols.atoms)

    def __repr__(self) -> str:
        return self._symbols.text(self._number, readable)


class Formula(_OfRadical):
    """It holds wherever K is positive definite and the term is defined."""

    def __init__(self, model: Model, term: Term) -> None:
        self.model, self.term, K = model, term, symbolic_matrix(model.K)
        number = FormulaEvaluator(model.graph, MinorMatrix.of(K)).number(term)
        super().__init__(K.source.symbols, number)

    def _check(self, given: dict[Expression, Expression]) -> None:
        if all(symbol in given and given[symbol].is_Rational for symbol in self.model.symbols):
            self.model.subs(given)

    @cached_property
    def region(self) -> DefiniteRegion:
        return self.model.definite_region()

    def series(self, order: int = 6) -> Expression:
        """The terms of total degree below `order`, about the point where every symbol is zero."""
        return series(self._symbols, self._number, order)

    def in_minors(self) -> NamedFormula:
        return NamedFormula(self.model, self.term)

    def by_paths(self) -> Decomposition:
        """An association as a table with a row for each path."""
        Sigma, args = name("Sigma"), self.term.args
        measures = {
            Sigma: "covariance",
            Term("corr", Sigma.sort, (Sigma,)): "correlation",
            Term("inflated", Sigma.sort, (Sigma,)): "inflated",
        }
        if self.term.op != "entry" or args[0] not in measures:
            raise Error("Only an entry of Sigma, corr(Sigma) or inflated(Sigma) splits by path.")
        spelled = {str(vertex): vertex for vertex in self.model.names}
        x, y = (spelled[str(end.value)] for end in args[1:])
        table = self.model.decompose(x, y, measures[args[0]])
        # The weight, the inflation factor and the share each repeat the minors of the total.
        K = symbolic_matrix(self.model.K)
        TABLE_TERMS.check(len(table) * 3 * K.minor(range(K.size)).terms)
        return table


class NamedFormula(_OfRadical):
    """A formula in the entries of K and in `minors`, which are never multiplied out."""

    def __init__(self, model: Model, term: Term) -> None:
        self.model = model
        symbols, number, self.minors = in_minors(model.graph, symbolic_matrix(model.K), term)
        super().__init__(symbols, number)

    def to_json(self) -> dict[str, Any]:
        minors = {
            str(symbol): {side: list(map(str, names)) for side, names in minor._asdict().items()}
            for symbol, minor in self.minors.items()
        }
        return {**super().to_json(), "minors": minors}

    def to_latex(self) -> str:
        def listed(minor: NamedMinor) -> str:
            sides = (", ".join(map(latex_text, side)) for side in dict.fromkeys(minor))
            return ",".join(rf"\{{\text{{{side}}}\}}" for side in sides)

        legend = (rf"{latex(D)} = \det K_{{{listed(minor)}}}" for D, minor in self.minors.items())
        return ",\\quad\n".join([self.latex, *legend])

    def __repr__(self) -> str:
        def listed(minor: NamedMinor) -> str:
            return ", ".join(f"{{{', '.join(map(str, side))}}}" for side in dict.fromkeys(minor))

        legend = (f"  {D} = det K[{listed(minor)}]" for D, minor in self.minors.items())
        return "\n".join([super().__repr__(), *legend])


@dataclass(frozen=True)
class WithRegion:
    """A formula or a table, shown together with the region on which it holds."""

    result: Any
    region: DefiniteRegion

    def to_json(self) -> dict[str, Any]:
        return {**self.result.to_json(), "region": self.region.to_json()}

    def to_latex(self) -> str:
        return f"{self.result.to_latex()}\n{self.region.to_latex()}"

    def __repr__(self) -> str:
        return f"{self.result}\nK is positive definite where\n{indent(str(self.region), '  ')}"
