"""The ways of proving a statement, from the quickest to the slowest."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from exactpaths import kernel
from exactpaths.budget import Budget, Spent
from exactpaths.engines.prover.arguing import HARDEST, Arguer, Offer
from exactpaths.engines.prover.auxiliary import suits_cases
from exactpaths.engines.prover.cases import find_cases
from exactpaths.engines.prover.copies import by_copies
from exactpaths.engines.prover.cues import Cue, cues_of
from exactpaths.engines.prover.induction import inductions
from exactpaths.engines.prover.library import (
    AS_REGRESSIONS,
    AXIOM_CUES,
    EQUATIONS,
    FOR_ANY_DELTA,
    LEMMAS,
    Lemma,
)
from exactpaths.engines.prover.probes import Probes
from exactpaths.engines.prover.restating import in_the_inverse, plainer_parts
from exactpaths.engines.prover.state import State
from exactpaths.engines.prover.writing import write_steps
from exactpaths.errors import Error
from exactpaths.kernel.arguments.context import Context
from exactpaths.kernel.arguments.instances import names_no_graph
from exactpaths.kernel.arguments.reading import read_steps
from exactpaths.kernel.arguments.steps import Cite, Setting, Step
from exactpaths.kernel.axioms import AXIOMS_FOR_ANY_DELTA, axiom_statements
from exactpaths.language import Statement, Term, parse, text
from exactpaths.language.definedness import definedness
from exactpaths.language.parser import parse_part
from exactpaths.language.syntax import ONLY_ON, SET, name

# A `proof` or an `argument`, or a whole lemma, as a certificate holds it.
Evidence = dict[str, Any]
_JOINING_WORK, _LEAST_FOR_PARTS = 1_000_000, 2_000_000


def statement_of(entry: Evidence) -> Statement:
    return _parsed(entry["statement"], entry["where"], entry["on"], tuple(entry["let"]))


@cache
def _parsed(statement: str, where: str | None, on: str, let: tuple[str, ...]) -> Statement:
    return parse(statement, where, on, let)


@cache
def _cues(written: tuple[str, ...], on: str) -> list[Cue]:
    return [Cue.read(each, on) for each in written]


class Attempts:
    def __init__(
        self,
        statement: Statement,
        entries: Mapping[str, Evidence],
        budget: Budget,
        offered: Sequence[str] = (),
        prefix: str = "",
    ) -> None:
        """`entries` holds the lemmas that may be cited, and `offered` those to try first."""
        self.statement, self.budget, self._entries = statement, budget, entries
        self._offered, self._cases_were_cut_short, self._failures = offered, False, set[Hashable]()
        lemmas = dict(axiom_statements())
        lemmas |= {id: statement_of(entry) for id, entry in entries.items()}
        written = {id: (lemma.level, tuple(lemma.cues)) for id, lemma in LEMMAS.items()}
        offers = [Offer(id, cues_of(lemmas[id]), 0) for id in offered]
        offers += [
            Offer(id, _cues(cues, lemmas[id].on), level)
            for id, (level, cues) in (AXIOM_CUES | written).items()
            if id in lemmas and _may_apply(lemmas[id], statement)
        ]
        self._structural = [each for each in offers if _is_structural(each, lemmas[each.id])]
        offers = [each for each in offers if each.id not in EQUATIONS or each.id in offered]
        self.setting, self.arguer = (
            Setting(statement, lemmas, FOR_ANY_DELTA | AXIOMS_FOR_ANY_DELTA),
            Arguer(lemmas, offers, Probes(statement, budget), prefix),
        )

    @cached_property
    def _context(self) -> Context:
        return self.setting.start(self.budget)

    @property
    def entries(self) -> dict[str, Evidence]:
        return {**self._entries, **self.arguer.auxiliaries}

    def found(self) -> Evidence | None:
        evidence = self._within_budget()
        if evidence is None and self._cases_were_cut_short:
            with suppress(Spent):
                return self._by_cases(Budget(self.budget.limit, self.budget.deadline))
        return evidence

    def _within_budget(self) -> Evidence | None:
        ways: list[tuple[float, Callable[[], Evidence | None]]] = [
            (0.1, lambda: self._argued(top=0)),
            (0.25, lambda: self._by_cases(self.budget)),
            (0.85, self._by_parts),
            (0.45, lambda: self._argued(top=1)),
            (0.75, self._by_the_inverse),
            (0.4, self._by_copies),
            (0.3, self._by_induction),
            (0.95, lambda: self._argued(top=HARDEST)),
        ]
        if any(term.op in ("coefficient", "effect") for term in self.statement.walk()):
            by_equations = partial(self._by_equations, 0.45 * self.budget.left)
            # Just before or after the argument of level 1, which reasons by regressions.
            ways.insert(3 if _suits_equations(self.statement) else 4, (1, by_equations))
        if not suits_cases(self.statement):
            ways.append(ways.pop(1))
        for share, way in ways:
            with (
                self.budget.at_most(share * self.budget.left),
                suppress(ArithmeticError, RecursionError, Error),
            ):
                if (evidence := way()) is not None:
                    return evidence
        return None

    def sketched(self, lemma: Lemma) -> Evidence | None:
        measure = parse_part(lemma.induction, SET, lemma.on) if lemma.induction else None
        self.arguer.is_for_any_delta = lemma.is_for_any_delta
        with self.budget.at_most(self.budget.left):
            return self._argued(
                HARDEST, read_steps(list(lemma.sketch), lemma.on, self.budget), measure
            )
        return None

    def _by_cases(self, budget: Budget) -> Evidence | None:
        self._cases_were_cut_short = True
        proof = find_cases(self.statement, budget)
        self._cases_were_cut_short = False
        return None if proof is None else {"proof": proof}

    def _start(self, measure: Term | None = None) -> State:
        setting = replace(self.setting, measure=measure)
        return State(self._context, setting, self._failures)

    def _argued(
        self, top: int, sketch: Sequence[Step] = (), measure: Term | None = None
    ) -> Evidence | None:
        state = self._start(measure)
        shown = self.arguer.hidden_conditions(state, definedness(self.statement))
        return _argument(self.arguer.complete(state, [*shown, *sketch], top), measure)

    def _by_equations(self, work: float) -> Evidence | None:
        """Reading coefficients and effects as slopes would bury their algebra in regressions.

        This search shares few steps with the others, so its work is not taken from theirs.
        """
        usual, self.arguer.offers = self.arguer.offers, self._structural
        try:
            with self.budget.uncounted(), self.budget.at_most(work):
                return self._argued(top=1)
        finally:
            self.arguer.offers = usual
        return None

    def _by_parts(self) -> Evidence | None:
        if self.budget.left < _LEAST_FOR_PARTS or not (parts := plainer_parts(self.statement)):
            return None
        # A proof in one piece reads better.
        with self.budget.at_most(self.budget.left / 5):
            if (evidence := self._argued(top=1)) is not None:
                return evidence
        return self._citing(parts, {})

    def _by_the_inverse(self) -> Evidence | None:
        exchanged = in_the_inverse(self.statement)
        # A statement with both matrices may seem better exchanged either way.
        if exchanged is None or in_the_inverse(exchanged):
            return None
        return self._citing([exchanged], {"Sigma": name("K")})

    def _citing(self, statements: Sequence[Statement], at: Mapping[str, Term]) -> Evidence | None:
        """Proves some statements as lemmas, and then this one from them."""
        sketch = []
        for each in statements:
            prefix = f"{self.arguer.next_id}, "
            own = Attempts(each, self._entries, self.budget, self._offered, prefix)
            if (evidence := own._within_budget()) is None:
                return None
            self._entries, id = own.entries, self.arguer.adopt(each, evidence)
            sketch.append(Cite(id, {**{word: name(word) for word in each.variables}, **at}))
        with self.budget.uncounted(), self.budget.at_most(_JOINING_WORK):
            return self._argued(0, sketch)
        return None

    def _by_copies(self) -> Evidence | None:
        return _argument(by_copies(self._start(), self.arguer))

    def _by_induction(self) -> Evidence | None:
        for measure, sketch in inductions(self._start()):
            with self.budget.at_most(self.budget.left / 2), suppress(kernel.Rejected):
                if (evidence := self._argued(1, sketch, measure)) is not None:
                    return evidence
        return None


def _suits_equations(statement: Statement) -> bool:
    """Regressions seldom help with sums, or with a hypothesis on every arrow."""
    has_loops = any(each.operations & {"sum", "all"} for each in statement.hypotheses)
    return has_loops or "sum" in statement.conclusion.operations


def _is_structural(offer: Offer, lemma: Statement) -> bool:
    return offer.id not in AS_REGRESSIONS and (lemma.on != "undirected" or not offer.level)


def _may_apply(lemma: Statement, statement: Statement) -> bool:
    def is_about_matrices(each: Statement) -> bool:
        return all(map(names_no_graph, (each.conclusion, *each.hypotheses)))

    if lemma.on == "undirected" and is_about_matrices(lemma):
        return True
    if statement.on == "undirected" and is_about_matrices(statement):
        return False
    if lemma.on != "chain":
        return lemma.on == statement.on
    # Of what is true of all chain graphs, a DAG has no use for lines, nor other graphs for arrows.
    useless = {"undirected": set(ONLY_ON), "dag": {"neighbours"}, "chain": set()}[statement.on]
    return useless.isdisjoint(term.op for term in lemma.walk())


def _argument(steps: Sequence[Step] | None, measure: Term | None = None) -> Evidence | None:
    if steps is None:
        return None
    return {"argument": {"induction": measure and text(measure), "steps": write_steps(steps)}}


def certified(
    statement: Statement, evidence: Evidence, entries: Mapping[str, Evidence]
) -> Evidence:
    """The certificate, with every lemma that the evidence rests on."""
    lemmas: dict[str, Evidence] = {}

    def include(citing: Evidence) -> None:
        for id in _cited(citing.get("argument", {}).get("steps", ())):
            if id in entries and id not in lemmas:
                include(entries[id])
                lemmas[id] = entries[id]

    include(evidence)
    own = {kind: evidence[kind] for kind in ("proof", "argument") if kind in evidence}
    return kernel.certificate(
        statement, **own, **({"lemmas": [*lemmas.values()]} if lemmas else {})
    )


def _cited(steps: Sequence[Evidence]) -> Iterator[str]:
    for step in steps:
        if "cite" in step:
            yield step["cite"]
        elif "show" in step:
            yield from _cited(step["by"])
