"""An argument, told as numbered facts, each beside its reasons.

The kernel only records which steps a step relied on. So the argument is gone through again here,
in a context where the source of each fact is the line that states it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from exactpaths.budget import Budget
from exactpaths.engines.derivation.calculations import Calculation
from exactpaths.engines.derivation.cases import told_cases
from exactpaths.engines.derivation.deductions import Deduction, Numbering, every, needed
from exactpaths.engines.derivation.lines import Line, Sentence, indented, listed
from exactpaths.engines.derivation.wording import Wording, conjuncts
from exactpaths.engines.prover.sights import condition as condition_of
from exactpaths.engines.prover.sights import tidy
from exactpaths.errors import Limit
from exactpaths.kernel import Checked
from exactpaths.kernel.arguments import steps
from exactpaths.kernel.arguments.context import Context, Fact
from exactpaths.kernel.arguments.sets import Sets
from exactpaths.kernel.arguments.terms import make, negation, stripped
from exactpaths.kernel.arguments.venn import Venn
from exactpaths.kernel.axioms import AXIOM_OF, axiom_statements
from exactpaths.language import Statement, Term
from exactpaths.language.conditions import needs
from exactpaths.language.substitution import substitute
from exactpaths.language.syntax import COMPARISONS, LOOPS, SET, VERTEX, name

_WORK = Limit("work of telling an argument", 5_000_000)
_AUXILIARY = re.compile(r"(.*, )?step \d+")
_INDUCTION = "induction"
_MOST_SET_FACTS = 12


def told_argument(checked: Checked) -> list[Line]:
    return _Teller(checked).lines()


class _Teller:
    def __init__(self, checked: Checked) -> None:
        self.checked, self.worded = checked, Wording(checked.statement)
        self._cited: dict[Deduction, str] = {}
        self._applied: set[Deduction] = set()
        self._plain: set[Deduction] = set()
        """The facts that follow from others at a glance."""

    def lines(self) -> list[Line]:
        statement, start = self.checked.statement, self.checked.records[0].before
        context = replace(start, venn=Venn(Sets(Budget(_WORK))), relied=set(), facts=())
        context = self._blank = context.assuming(_understood(start, statement))
        context, hypotheses = self._supposed(context, statement.hypotheses, "hypothesis")
        if (lines := self._by_reduction(context)) is not None:
            return [Line("Proof."), *lines]
        before = context
        context, denial = self._supposed(context, [negation(statement.conclusion)], "supposed")
        block = self._block(context, self.checked.records)
        wanted = needed([*hypotheses, *denial, *block])
        self._merge_citations(block, wanted)

        end, others = block[-1], [each for each in every(block[:-1]) if each in wanted]
        denies_sets = before.venn is not context.venn
        is_direct = not any(used in denial for each in others for used in each.uses)
        rest = [each for each in end.uses if each not in denial]
        if end in self._plain and is_direct and rest and not denies_sets:
            end.uses, end.closing, denial = rest, ("The claim follows from ", "", "."), []
        for first in denial[:1]:
            first.opening = [Line("Suppose that the claim fails.")]
            wanted.update(denial)
        wanted.update(hypotheses)
        lines = Numbering(wanted).lines([*hypotheses, *denial, *block])
        return [*self._preamble(wanted), *lines]

    def _by_reduction(self, context: Context) -> list[Line] | None:
        """The proof of an identity whose sides only have to be worked out."""
        first, conclusion = self.checked.records[0], self.checked.statement.conclusion
        if isinstance(first.step, steps.Calculate) and negation(conclusion) in first.step.facts:
            calculation = Calculation(first.step, first.before, partial(self._shown, context))
            if calculation.has_equal_sides(conclusion):
                return calculation.reduction(conclusion, "Both sides come to")
        return None

    def _preamble(self, wanted: set[Deduction]) -> Iterator[Line]:
        statements = axiom_statements() | {id: c.statement for id, c in self.checked.lemmas.items()}
        for id in dict.fromkeys(id for each, id in self._cited.items() if each in wanted):
            kind = f"Axiom {AXIOM_OF[id]}" if id in AXIOM_OF else f"Lemma {id}"
            yield from _stated(kind, statements[id])
        if (measure := self.checked.measure) is not None:
            yield Line(("Proof, by induction on the size of ", self.worded(measure), "."))
        else:
            yield Line("Proof.")

    def _merge_citations(self, block: Sequence[Deduction], wanted: set[Deduction]) -> None:
        """An implication or a general fact gets no line if it only serves to draw conclusions."""
        users = [each for each in every(block) if each in wanted]
        for cited in self._cited:
            if cited.term is not None and cited.term.op in ("implies", "iff"):
                own = (each for each in users if cited in each.uses)
                cited.is_silent = all(each in self._plain and each.term for each in own)
        for general in (*self._cited, *self._applied):
            if general.term is not None and general.term.op == "all" and not general.is_kept:
                own = (each for each in users if general in each.uses)
                general.is_silent = all(each in self._applied and each.term for each in own)

    def _shown(self, context: Context, term: Term) -> Term:
        return self.worded(_without_idle_loops(context, tidy(context, term)))

    def _supposed(
        self, context: Context, conditions: Iterable[Term], role: str
    ) -> tuple[Context, list[Deduction]]:
        found = []
        for part in (part for condition in conditions for part in conjuncts(condition)):
            found.append(Deduction(self.worded(part), role=role, is_kept=True))
            context = context.assuming([part], found[-1])
        return context, found

    def _added(
        self, context: Context, facts: Iterable[Term], model: Deduction
    ) -> tuple[Context, list[Deduction]]:
        """A deduction like `model` for each part of the facts that is news."""
        found, before = [], context
        for part in (part for fact in facts for part in conjuncts(fact)):
            if (known := _why(context, part)) is not None and len(known) <= 1:
                found.append(Deduction(uses=known, is_silent=True))
            else:
                found.append(replace(model, term=self._shown(before, part)))
            after = context.assuming([part], found[-1])
            # What a fact says of sets is used without a trace.
            found[-1].is_kept = after.venn is not context.venn
            context = after
        return context, found

    def _block(self, context: Context, records: Sequence[steps.Record]) -> list[Deduction]:
        """The deductions of some steps, of which the last is a contradiction."""
        block: list[Deduction] = []
        for record, following in pairwise(records):
            step, after = record.step, following.before
            if isinstance(step, steps.Calculate):
                return [*block, *self._calculated(context, step, record.before)]
            named = replace(context, words=after.words, vertices=after.vertices, ends=after.ends)
            context, found = self._taken(named, record)
            block += found
        reasons = _deductions(context.contradiction())
        reasons += self._about_sets(context, lambda each: each.contradiction() is not None)
        reasons = list(dict.fromkeys(reasons))
        closing: Sentence = ("This is impossible, by what is known of the sets.",)
        if reasons:
            closing = ("So ", "", " cannot all hold." if reasons[1:] else " is impossible.")
        if len(reasons) == 2:
            closing = ("But ", "", " contradict each other.")
        block.append(Deduction(uses=reasons, closing=closing))
        self._plain.add(block[-1])
        return block

    def _about_sets(self, context: Context, follows: Callable[[Context], bool]) -> list[Deduction]:
        """Few facts about sets from which something follows, if there are few to choose from."""
        own = [fact for fact in context.facts if _is_about_sets(fact)]
        others = tuple(fact for fact in context.facts if not _is_about_sets(fact))

        def are_enough(facts: Sequence[Fact]) -> bool:
            blank = replace(context, venn=self._blank.venn, facts=self._blank.facts)
            known = blank.assuming(map(condition_of, facts))
            return follows(replace(known, facts=known.facts + others))

        if not 0 < len(own) <= _MOST_SET_FACTS or are_enough([]) or not are_enough(own):
            return []
        for fact in list(own):
            if are_enough(fewer := [each for each in own if each is not fact]):
                own = fewer
        return _deductions(fact.source for fact in own)

    def _calculated(self, context: Context, step: steps.Calculate, at: Context) -> list[Deduction]:
        sources = [_why(context, fact) or [] for fact in step.facts]
        calculation = Calculation(step, at, partial(self._shown, context))
        return calculation.deductions(sources)

    def _taken(self, context: Context, record: steps.Record) -> tuple[Context, list[Deduction]]:
        match step := record.step:
            case steps.Show():
                return self._show(context, step.condition, record.inner)
            case steps.Cite() | steps.Induct():
                return self._cite(context, step, *record.facts)
            case steps.Apply():
                model = Deduction(uses=_why(context, step.fact) or [])
                context, found = self._added(context, record.facts, model)
                self._applied.update(found)
                return context, found
            case steps.Enter():
                model = Deduction(role="as the terms have values")
                context, found = self._added(context, needs(*record.facts), model)
                return context.assuming(record.facts), found
            case steps.Name():
                closing = ("By ", "", ", choose ", *listed(step.names), " as follows.")
                choice = Deduction(uses=_why(context, step.fact) or [], closing=closing)
            case steps.Copy():
                choice = Deduction(closing=_copy(step, context))
            case _:
                role = "along the path" if isinstance(step, steps.Cut) else "for equal arguments"
                return self._added(context, record.facts, Deduction(role=role))
        choice.is_kept = True
        context, found = self._added(context, record.facts, Deduction(uses=[choice], role="chosen"))
        if all(each.is_silent for each in found):
            choice.closing = (*choice.closing[:-1], ".")
        return context, [choice, *found]

    def _show(
        self, context: Context, condition: Term, records: Sequence[steps.Record]
    ) -> tuple[Context, list[Deduction]]:
        if (known := _why(context, condition)) is not None:
            return self._added(context, [condition], Deduction(uses=known))
        shown = self._shown(context, condition)
        for earlier in _deductions(fact.source for fact in context.facts):
            if earlier.term == shown:
                return context.assuming([condition], earlier), []
        denied, supposed = self._added(context, [negation(condition)], Deduction(role="supposed"))
        block = self._block(denied, records)
        if len(records) == 1:
            uses = [each for each in block[-1].uses if each not in supposed]
            model = Deduction(uses=uses, role="" if uses else "from the sets")
            context, found = self._added(context, [condition], model)
            self._plain.update(found)
            return context, found
        for each in supposed:
            each.is_kept = True
        inner = [Deduction(closing=("Suppose that",)), *supposed, *block]
        fact = Deduction(shown, role="by contradiction", inner=inner)
        after = context.assuming([condition], fact)
        fact.is_kept = after.venn is not context.venn
        return after, [fact]

    def _cite(
        self, context: Context, step: steps.Cite | steps.Induct, fact: Term
    ) -> tuple[Context, list[Deduction]]:
        uses: list[Deduction] = []
        if fact.op == "implies" and (known := _why(context, fact.args[0])) is not None:
            premise, fact = fact.args
            uses = known + self._about_sets(context, lambda each: each.why(premise) is not None)
        id = step.lemma if isinstance(step, steps.Cite) else _INDUCTION
        lemma = self.checked.lemmas.get(id)
        if lemma is not None and lemma.leaves and _AUXILIARY.fullmatch(id):
            lines = [
                line.mapped(lambda term: self.worded(substitute(term, step.at)))
                for line in told_cases(lemma)
            ]
            proof = Deduction(uses=uses, opening=indented(lines))
            return self._in_place(proof, context, fact)
        context, found = self._added(
            context, [fact], Deduction(uses=uses, rule=AXIOM_OF.get(id, id))
        )
        if isinstance(step, steps.Cite):
            self._cited |= {each: id for each in found if not each.is_silent}
        return context, found

    def _in_place(
        self, proof: Deduction, context: Context, fact: Term
    ) -> tuple[Context, list[Deduction]]:
        opening = (
            ("The next fact follows from ", "", ".")
            if proof.uses
            else ("The next fact is proved in place.",)
        )
        lead = Deduction(uses=proof.uses, closing=opening)
        proof.uses = [lead]
        context, found = self._added(context, [fact], Deduction(uses=[proof], role="as shown"))
        return context, [lead, proof, *found]


def _understood(start: Context, statement: Statement) -> list[Term]:
    """What goes without saying: the named vertices differ, and every term has a value."""
    vertices = start.vertices
    facts = [make("!=", u, v) for i, u in enumerate(vertices) for v in vertices[:i]]
    facts += [make("in", end, name("P")) for end in start.ends]
    facts += [make("iff", each, each) for each in (*statement.hypotheses, statement.conclusion)]
    return [*facts, make("!=", name("V"), make("set"))]


def _is_about_sets(fact: Fact) -> bool:
    compares = fact.term.op in (*COMPARISONS, "in") and fact.term.args[0].sort in (SET, VERTEX)
    return compares and isinstance(fact.source, Deduction)


def _deductions(reasons: Iterable[object] | None) -> list[Deduction]:
    return [each for each in reasons or () if isinstance(each, Deduction)]


def _why(context: Context, condition: Term) -> list[Deduction] | None:
    for fact in context.facts:
        if (fact.term, fact.truth) == stripped(condition):
            return _deductions([fact.source])
    reasons = context.why(condition)
    return None if reasons is None else _deductions(reasons)


def _stated(title: str, statement: Statement) -> Iterator[Line]:
    worded = Wording(statement)
    if statement.hypotheses:
        yield Line(f"{title}. If")
        yield Line("", worded(make("and", *statement.hypotheses)))
    yield Line("then" if statement.hypotheses else f"{title}.")
    yield Line("", worded(statement.conclusion))


def _copy(step: steps.Copy, context: Context) -> Sentence:
    original, over = tidy(context, step.original), tidy(context, step.over)
    return (
        *("By COPY, add new variables ", step.copy, " that have the same joint law with ", over),
        *(" as ", original, " has, and given that set are independent of all others", "."),
    )


def _without_idle_loops(context: Context, term: Term) -> Term:
    """A sum or a product over one vertex is its only term."""
    if term.op not in LOOPS:
        return replace(term, args=tuple(_without_idle_loops(context, arg) for arg in term.args))
    over, body, *only = term.args
    match over.op, over.args:
        case "vertices", (Term("set", args=(v,)),) if v.sort is VERTEX:
            body, *only = (substitute(part, {over.value[0]: v}) for part in (body, *only))
            if all(context.why(test) == frozenset() for test in only):
                return _without_idle_loops(context, body)
    if context.words.isdisjoint(over.value):
        return replace(
            term, args=(over, _without_idle_loops(context, term.args[1]), *term.args[2:])
        )
    return term
