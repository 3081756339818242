"""What is known of one statement once the engines have had their turns."""

from __future__ import annotations

import html
import json
import os
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

from exactpaths import kernel
from exactpaths.engines import witness
from exactpaths.engines.derivation import Line, as_latex, as_text, derivation
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.engines.search import Search
from exactpaths.errors import Error
from exactpaths.kernel.axioms import AXIOMS, axiom_stated
from exactpaths.language import Instance, Statement
from exactpaths.language.conditions import ZERO
from exactpaths.language.definedness import definedness, worded
from exactpaths.language.syntax import GRAPH_CLASSES
from exactpaths.tables import (
    Table,
    Tabular,
    cell_text,
    for_terminal,
    headings,
    significant_digits,
    to_json,
)
from exactpaths.writing import write_result

_ASCII = str.maketrans({"–": "--", "→": "->", "≈": "~"})


@dataclass(frozen=True, repr=False, kw_only=True)
class Settlement(Finding, Tabular):
    """What `prove` gives: a `verdict` with its `evidence`, and a proof or a counterexample if any.

    `certificate` is plain data for `recheck`, and `axioms` names what a proof rests on. A
    `counterexample` has `edges`, `arrows`, the concentration matrix `precision`, and the variables
    in `assignment`. If the statement is neither proved nor refuted, `search` says how hard the
    search looked, and `lacked` why the prover failed.

    Examples
    --------
    >>> found = ep.prove("cor(x, y) >= 0")
    >>> found.verdict, found.counterexample.size
    ('refuted', 2)
    """

    statement: Statement
    certificate: dict[str, Any] | None = field(default=None, compare=False)
    axioms: tuple[str, ...] = ()
    counterexample: Instance | None = None
    search: Search | None = field(default=None, compare=False)
    lacked: str = ""

    @staticmethod
    def certified(certificate: Any, instances: int = 0) -> Settlement:
        """The only way to `proved` and `refuted`: the kernel accepts a certificate, or raises.

        Parameters
        ----------
        certificate
            The data that `save` writes as JSON.
        instances
            How many instances are known to meet the hypotheses.

        Examples
        --------
        >>> ep.Settlement.certified(ep.prove("IF(A) >= 1").certificate).verdict
        'proved'
        """
        checked = kernel.check(certificate)
        if found := checked.counterexample:
            size = f"{found.size} vertices" if found.size > 1 else "one vertex"
            verdict, evidence = Verdict.REFUTED, f"exact counterexample on {size}"
        else:
            on = checked.statement.on
            verdict = Verdict.PROVED
            evidence = f"for every {'graph' if on == 'undirected' else GRAPH_CLASSES[on]}"
            evidence += f", by {', '.join(checked.axioms)}" if checked.axioms else ""
        return Settlement(
            verdict,
            evidence,
            instances,
            statement=checked.statement,
            certificate=certificate,
            axioms=checked.axioms,
            counterexample=found,
        )

    @property
    def conditions(self) -> list[str]:
        """What the terms need in order to be defined, which is part of what was shown."""
        return worded(self.statement)

    def _lines(self) -> list[Line]:
        if self.verdict != Verdict.PROVED:
            return []
        return derivation(kernel.check(self.certificate))

    @property
    def derivation(self) -> str:
        """The proof as text; empty unless the statement is proved."""
        return as_text(self._lines())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, which `recheck` reads.

        Parameters
        ----------
        path
            The JSON file to write.

        Examples
        --------
        >>> ep.prove("IF(A) >= 1").save("proof.json")
        """
        if self.certificate is None:
            raise Error(f"A statement that is only {self.verdict} has no certificate.")
        write_result(path, json.dumps(self.certificate, separators=(",", ":")) + "\n", ".json")

    def to_json(self) -> dict[str, Any]:
        """The statement, the verdict and all that comes with it, as plain data.

        Examples
        --------
        >>> ep.prove("cor(x, y, C) < 1").to_json()["conditions"]
        ['x, y not in C']
        """
        result: dict[str, Any] = {
            "statement": self.statement.text,
            "where": self.statement.where,
            "on": self.statement.on,
            "let": list(self.statement.let),
            "conditions": self.conditions,
            "verdict": str(self.verdict),
            "evidence": self.evidence,
            "axioms": list(self.axioms),
            "max_vertices": self.max_vertices,
            "instances": self.instances,
        }
        if found := self.counterexample:
            sides = [each.to_json() for each in witness.sides(self.statement, found)]
            result["counterexample"] = {**witness.as_json(found), "sides": sides}
        elif self.verdict == Verdict.PROVED:
            result["derivation"] = self.derivation
        elif self.search:
            result |= {"largest_graph": self.search.largest, "lacked": self.lacked}
            result |= {"axiom": axiom_stated(self.statement), "smallest_slack": None}
            if self.search.tightest:
                (size, _, left, right), instance = self.search.tightest
                values = to_json({"slack": size, "left": left, "right": right})
                result["smallest_slack"] = {**values, "instance": witness.as_json(instance)}
        return result

    def to_latex(self, digits: int | None = None) -> str:
        """The claim, the verdict and any proof or counterexample. It needs amsmath and amssymb.

        Parameters
        ----------
        digits
            Significant digits; 6 by default.

        Examples
        --------
        >>> "Verdict: proved" in ep.prove("IF(A) >= 1").to_latex()
        True
        """
        statement = self.statement
        lines = [Line(f"Let {' '.join(each.split())}.") for each in statement.let]
        about = "" if statement.on == "undirected" else f", on {GRAPH_CLASSES[statement.on]}s"
        lines += [Line(f"Claim{about}:"), Line("", statement.spelled(statement.conclusion))]
        if assumed := [*statement.hypotheses, *definedness(statement)]:
            lines += [Line("where"), *(Line("", statement.spelled(each)) for each in assumed)]
        lines.append(Line(f"Verdict: {self.verdict} ({self.evidence})."))
        with significant_digits(digits):
            details = self._details()
        if details:
            plain = "\n".join(details).translate(_ASCII).encode("ascii", "replace").decode()
            return f"{as_latex(lines)}\n\\begin{{verbatim}}\n{plain}\n\\end{{verbatim}}"
        return as_latex(lines + self._lines())

    def table(self) -> Table:
        columns = headings("statement", "where", "on", "verdict", "evidence")
        typed = self.statement.text, self.statement.where, self.statement.on
        return Table(columns, [(*typed, str(self.verdict), self.evidence)])

    def to_text(self, digits: int | None = None, width: int | None = None) -> str:
        with significant_digits(digits):
            lines = self._text().split("\n")
        return "\n".join(
            lines
            if width is None
            else (fill(line, width, break_long_words=False) for line in lines)
        )

    def _text(self) -> str:
        statement = self.statement
        head = [statement.text, *(f"let {each}" for each in statement.let)]
        if statement.on != "undirected":
            head.append(f"on {GRAPH_CLASSES[statement.on]}s")
        if statement.where:
            head.append(f"where {statement.where}")
        if conditions := self.conditions:
            head.append(f"defined where {' and '.join(conditions)}")
        parts = ["\n  ".join(" ".join(line.split()) for line in head)]
        parts.append(f"{self.verdict}: {self.evidence}")
        if details := self._details():
            parts.append("\n".join(f"    {line}" for line in details))
        if self.verdict == Verdict.PROVED:
            legend = "\n".join(f"{name}: {AXIOMS[name].says}" for name in self.axioms)
            parts += [self.derivation, legend]
        elif not self.counterexample and (name := axiom_stated(statement)):
            parts.append(f"This is the axiom {name}, which is not proved from itself but in prose.")
        elif self.lacked:
            parts.append(f"Not proved: {self.lacked}")
        return "\n\n".join(filter(None, parts))

    def _details(self) -> list[str]:
        """The counterexample, or how hard the search looked for one."""
        if self.counterexample:
            return witness.described(self.statement, self.counterexample)
        if not self.search:
            return []
        if self.verdict == Verdict.BOUNDED:
            largest = self.search.largest
            return [f"also sampled: {self.instances:,} instances of up to {largest} vertices"]
        lines = [
            f"instances that met the hypotheses: {self.instances:,} of {self.search.tried:,} tried",
            f"largest graph among them: {self.search.largest} vertices",
        ]
        if self.search.tightest:
            (size, comparison, left, right), instance = self.search.tightest
            kind = "" if ZERO in comparison.args else ", relative to the larger side"
            sides = f"{cell_text(left)} {comparison.op} {cell_text(right)}"
            lines.append(f"smallest slack: {size:.3g}{kind}, in {sides}, at")
            lines += [
                f"  {line}" for line in witness.model_lines(self.statement, instance, cell_text)
            ]
        return lines

    def __repr__(self) -> str:
        return for_terminal(self.to_text())

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.to_text())}</pre>"
