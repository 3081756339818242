"""What is known of one statement once the engines have had their turns."""

from __future__ import annotations

import html
import json
import os
from dataclasses import dataclass, field
from typing import Any

from exactpaths import kernel
from exactpaths.engines import witness
from exactpaths.engines.derivation import Line, as_latex, as_text, derivation
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.errors import Error
from exactpaths.kernel.axioms import AXIOMS, axiom_stated
from exactpaths.language import Instance, Statement, text
from exactpaths.language.conditions import conditions
from exactpaths.writing import write_file


@dataclass(frozen=True, repr=False, kw_only=True)
class Settlement(Finding):
    statement: Statement
    certificate: dict[str, Any] | None = field(default=None, compare=False)
    axioms: tuple[str, ...] = ()
    counterexample: Instance | None = None

    @staticmethod
    def certified(certificate: Any, instances: int = 0) -> Settlement:
        """The only way to `proved` and `refuted`: the kernel accepts a certificate, or raises."""
        checked = kernel.check(certificate)
        if found := checked.counterexample:
            size = f"{found.size} vertices" if found.size > 1 else "one vertex"
            verdict, evidence = Verdict.REFUTED, f"exact counterexample on {size}"
        else:
            verdict, evidence = Verdict.PROVED, f"for every graph, by {', '.join(checked.axioms)}"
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
        return [text(each) for each in conditions(self.statement)]

    def _lines(self) -> list[Line]:
        if self.verdict != Verdict.PROVED:
            return []
        return derivation(kernel.check(self.certificate))

    @property
    def derivation(self) -> str:
        """The proof as text; empty unless the statement is proved."""
        return as_text(self._lines())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, which `recheck` reads."""
        if self.certificate is None:
            raise Error(f"A statement that is only {self.verdict} has no certificate.")
        write_file(path, json.dumps(self.certificate, separators=(",", ":")) + "\n")

    def to_json(self) -> dict[str, Any]:
        result: dict[str, Any] = {
            "statement": self.statement.text,
            "where": self.statement.where,
            "conditions": self.conditions,
            "verdict": str(self.verdict),
            "evidence": self.evidence,
            "axioms": list(self.axioms),
            "max_vertices": self.max_vertices,
            "instances": self.instances,
        }
        if found := self.counterexample:
            sides = [each.to_json() for each in witness.sides(self.statement, found)]
            result["counterexample"] = {**found.to_json(), "sides": sides}
        elif self.verdict == Verdict.PROVED:
            result["derivation"] = self.derivation
        return result

    def to_latex(self) -> str:
        lines = [Line("Claim:"), Line("", self.statement.conclusion)]
        if assumed := [*self.statement.hypotheses, *conditions(self.statement)]:
            lines += [Line("where"), *(Line("", each) for each in assumed)]
        lines.append(Line(f"Verdict: {self.verdict} ({self.evidence})."))
        if found := self.counterexample:
            shown = "\n".join(witness.described(self.statement, found))
            plain = shown.replace("–", "--").replace("≈", "~")
            return f"{as_latex(lines)}\n\\begin{{verbatim}}\n{plain}\n\\end{{verbatim}}"
        return as_latex(lines + self._lines())

    def __repr__(self) -> str:
        where = (
            [f"  where {' '.join(self.statement.where.split())}"] if self.statement.where else []
        )
        defined = [f"  defined where {' and '.join(self.conditions)}"] if self.conditions else []
        claim = " ".join(self.statement.text.split())
        parts = ["\n".join([claim, *where, *defined]), f"{self.verdict}: {self.evidence}"]
        if found := self.counterexample:
            parts.append(
                "\n".join(f"    {line}" for line in witness.described(self.statement, found))
            )
        elif self.verdict == Verdict.PROVED:
            legend = "\n".join(f"{name}: {AXIOMS[name].says}" for name in self.axioms)
            parts += [self.derivation, legend]
        elif name := axiom_stated(self.statement):
            parts.append(f"This is the axiom {name}, which is not proved from itself but in prose.")
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
