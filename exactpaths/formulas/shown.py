"""What every formula can do: be printed, turned into code, and given values."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import sympy

from exactpaths.errors import Error
from exactpaths.formulas.code import code
from exactpaths.inputs.symbolic import replacements
from exactpaths.matrices.symbolic_printing import latex, plain, readable
from exactpaths.matrices.symbols import Expression, Replacements, substituted
from exactpaths.tables.one_row import OneRow

_ENTRIES = {
    "generic": "a symbol for each entry of K",
    "partial": "K = I − R and a symbol for each edge",
    "equal": "K = I − R and equal entries r",
    "classes": "K = I − R and a symbol for each class of edges",
    "arrows": "path coefficients and variances",
    "given": "the entries that were given",
}
_LONGEST_GRAPH = 100


class Subject(NamedTuple):
    """What a formula is of. Its JSON has the same keys, but for an empty condition."""

    term: str
    graph: str
    entries: str
    condition: str = ""
    """What the model was given or set, such as "given 3"."""

    @property
    def facts(self) -> dict[str, str]:
        return {key: x for key, x in self._asdict().items() if x or key != "condition"}

    @property
    def title(self) -> str:
        graph = self.graph
        if len(graph) > _LONGEST_GRAPH:
            graph = f"{graph[:_LONGEST_GRAPH].rsplit(', ', 1)[0]}, ..."
        term = f"{self.term} {self.condition}".rstrip()
        return f"{term} on {graph}, with {_ENTRIES[self.entries]}"


class Shown(OneRow):
    """A formula for SymPy, a paper, a program or a notebook."""

    subject: Subject
    """The `term`, the `graph` and the kind of `entries`, and a `title` that says all three."""

    @property
    @abstractmethod
    def expression(self) -> Expression:
        """The formula as a SymPy expression."""

    @property
    def text(self) -> str:
        """The expression as SymPy prints it."""
        return plain(self.expression)

    @property
    def latex(self) -> str:
        """The expression in LaTeX, for math mode."""
        return latex(self.expression)

    def code(self, language: str = "numpy") -> str:
        """The formula as one expression of a programming language.

        If rounding can spoil it, a line of comment that says so comes first.

        Parameters
        ----------
        language
            "numpy" or "r". A name such as `lambda` becomes `lambda_`.

        Examples
        --------
        >>> ep.derive("path:2", "Sigma[0, 1]", "equal").code("r")
        'r/((1 - r)*(r + 1))'
        """
        return code(self.expression, language)

    def subs(
        self, values: Mapping[Any, object] | str | Expression, value: object = None
    ) -> Expression:
        """The expression at exact values, which are refused where it is known not to hold.

        Parameters
        ----------
        values
            A mapping from symbols, or their names, to numbers or expressions; or one symbol.
        value
            The value of that one symbol.

        Examples
        --------
        >>> ep.derive("cycle:n", "Sigma[0, k]").subs({"n": 6, "k": 3, "r": "0.4"})
        80/189
        """
        found = self._at(replacements(self._known_symbols(), values, value))
        if found.has(sympy.zoo, sympy.nan):
            raise Error("A denominator of the formula is zero at these values.")
        return found

    def _at(self, given: Replacements) -> Expression:
        return substituted(self.expression, given)

    def _known_symbols(self) -> list[Expression]:
        return list(self.expression.free_symbols)

    def _text(self) -> str:
        """The formula for a reader, with rising powers."""
        return readable(self.expression)

    def to_json(self) -> dict[str, Any]:
        """Plain data, with the `term`, `graph` and `entries`, the `expression` and its `latex`.

        Examples
        --------
        >>> ep.derive("path:3", "det(K)", "equal").to_json()["expression"]
        '1 - 2*r**2'
        """
        return {**self.subject.facts, "expression": self.text, "latex": self.latex}

    def _latex(self) -> str:
        """The formula and what its names stand for, for math mode."""
        return self.latex

    def _sympy_(self) -> Expression:
        return self.expression

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.to_latex()}$"


class Series(Shown):
    """The first terms of a power series."""

    def __init__(self, expression: Expression, subject: Subject) -> None:
        self._expression, self.subject = expression, subject

    @property
    def expression(self) -> Expression:
        return self._expression

    def code(self, language: str = "numpy") -> str:
        # Near zero, where a series is used, its first term outweighs the rest.
        return code(self.expression.removeO(), language, as_it_is=True)
