"""Chooses the instances of lemmas that may bear on the facts.

A lemma has cues: lists of patterns that must all be seen. A pattern that begins with `+` must be
known to hold, and one with `-` to fail. Variables that no pattern binds take every named vertex,
or every set that something is conditioned on. A lemma is only cited where its hypotheses are known
to hold, unless the cue begins with `?`. A cue that begins with `!` is for what calculation finds
by itself on named vertices; it counts only where the lemma's sets differ by other vertices.

Besides the parts of the facts, the prover sees `given(Sigma, C)` for each set C that something is
conditioned on, and `Sigma[B]` for what is left of such a set without the named vertices. A loop
matches any loop of its kind whose body contains the pattern's body.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, permutations, product

from exactpaths.engines.prover.sights import (
    SIGMA,
    K,
    different,
    is_about_sets,
    parts,
    set_atoms,
    simplest,
    tidy,
    truth,
    unnamed,
)
from exactpaths.engines.prover.state import Move, State
from exactpaths.errors import Error, TooLarge
from exactpaths.kernel.arguments.definitions import block
from exactpaths.kernel.arguments.instances import instance, names_no_graph
from exactpaths.kernel.arguments.steps import Cite
from exactpaths.kernel.arguments.terms import make
from exactpaths.language.conditions import conditions
from exactpaths.language.parser import parse_part
from exactpaths.language.substitution import substitute
from exactpaths.language.syntax import (
    CONDITION,
    EMPTY,
    LOOPS,
    MATRIX,
    NUMBER,
    PATH,
    SET,
    VERTEX,
    Statement,
    Term,
    name,
)

Binding = Mapping[str, Term]
_MOST_TRIALS, _MOST_INSTANCES = 1_500, 60
_ARITHMETIC = ("+", "-", "*", "/", "**", "neg", "abs", "sqrt", "sign", "min", "max", "number")
_SYMMETRIC = {"entry": 1, "partial": 1, "IF": 0, "uncorrelated": 0, "separated": 0, "adjacent": 0}


@dataclass(frozen=True)
class Cue:
    patterns: Sequence[tuple[Term, bool | None]]
    """Each with the truth that it must be known to have, if any."""
    is_eager: bool = False
    needs_sets: bool = False

    @property
    def distance(self) -> int:
        """A lemma that spells out what is denied leads no farther from the statement."""
        return int(not self.patterns or self.patterns[0][1] is not False)

    @staticmethod
    def read(written: str, on: str) -> Cue:
        patterns = []
        for each in filter(None, map(str.strip, written.lstrip("?!").split(";"))):
            known = {"+": True, "-": False}.get(each[0])
            patterns.append((_parsed(each.lstrip("+-"), on), known))
        return Cue(patterns, written.startswith("?"), written.startswith("!"))


def _parsed(pattern: str, on: str) -> Term:
    for sort in (CONDITION, NUMBER, MATRIX, PATH):
        try:
            return parse_part(pattern, sort, on)
        except Error:
            continue
    return parse_part(pattern, SET, on)


def cues_of(statement: Statement) -> list[Cue]:
    """For a lemma that has none written: any of the quantities and predicates that it speaks of."""
    terms = parts([statement.conclusion, *statement.hypotheses])
    atoms = [t for t in terms if t.sort is NUMBER and t.op not in _ARITHMETIC]
    atoms += [
        t for t in parts([statement.conclusion]) if t.sort is CONDITION and t.op in _SYMMETRIC
    ]
    ranked = sorted(dict.fromkeys(atoms), key=lambda term: -len(term.free))
    return [Cue([(term, None)], is_eager=True) for term in ranked[:4]] or [Cue([], is_eager=True)]


class Scene:
    """What the cues are matched with."""

    def __init__(self, state: State, farthest: int, is_wide: bool) -> None:
        self.state, self.context, self.is_wide = state, state.context, is_wide
        self.region = self.context.venn.region
        self.vertices = different(self.context)
        self.distances: dict[Term, int] = {}
        self._seen: dict[Term, list[Term]] = {}
        for fact in sorted(state.facts(farthest), key=state.distance):
            for term in parts([fact.term]):
                self.distances.setdefault(term, state.distance(fact))

    @cached_property
    def conditionings(self) -> list[Term]:
        sets: list[Term] = []
        for term, distance in self.distances.items():
            if distance == 0 and term.op in ("entry", "partial"):
                sets.append(_given_in(term))
            elif distance == 0 and term.op == "det":
                index, given, _ = block(term.args[0], SIGMA)
                sets += [given, make("|", given, unnamed(self.context, index))]
            elif distance == 0 and term.op == "IF":
                given = block(term.args[2], SIGMA).given
                A, B = (unnamed(self.context, S) for S in term.args[:2])
                sets += [make("|", given, S) for S in (EMPTY, A, B, make("|", A, B))]
            elif term.op == "uncorrelated" and truth(self.context, term):
                sets.append(block(term.args[2], SIGMA).given)
        sets = self._distinct(sets)
        # The named vertices of one set, with the rest of a smaller one.
        rests = self._distinct([unnamed(self.context, S) for S in sets])
        named = make("set", *self.vertices)
        sets += [
            make("|", rest, make("&", S, named))
            for S in sets
            for rest in rests
            if truth(self.context, make("<=", rest, S))
        ]
        sets = self._distinct(sets)
        if self.is_wide:
            alone = [make("set", v) for v in self.vertices]
            sets += [make(op, S, v) for S in sets for v in alone for op in ("|", "without")]
        return self._distinct(sets)[:24]

    @cached_property
    def bases(self) -> list[Term]:
        sets = self._distinct([unnamed(self.context, S) for S in self.conditionings])
        joins = ("&", "|") if self.is_wide else ("&",)
        return self._distinct(
            [*sets, *(make(op, *ST) for ST in combinations(sets, 2) for op in joins)]
        )

    @cached_property
    def has_sets(self) -> bool:
        return (
            any(self.region(unnamed(self.context, t)) for t in self.distances if t.sort is SET)
            or len(self.bases) > 1
        )

    def _distinct(self, sets: Sequence[Term]) -> list[Term]:
        found = {self.region(S): S for S in reversed(sets)}
        return [simplest(self.context, found[r]) for r in dict.fromkeys(map(self.region, sets))]

    def seen(self, pattern: Term) -> list[Term]:
        if pattern not in self._seen:
            self._seen[pattern] = self._sought(pattern)
        return self._seen[pattern]

    def _sought(self, pattern: Term) -> list[Term]:
        if pattern == name("P"):
            return [pattern] if "pi" in self.context.words else []
        if pattern.sort is MATRIX:
            sets = self.conditionings if pattern.op == "given" else self.bases
            return [make(pattern.op, SIGMA, S) for S in sets]
        is_entry = pattern.op in ("entry", "partial")
        found = {
            self.context.venn.key(term): term
            for term, distance in reversed(self.distances.items())
            if (term.op, term.sort) == (pattern.op, pattern.sort)
            or (is_entry and term.op == "partial")
            if distance == 0 or not (is_entry or term.op in ("sum", "prod"))
        }
        return [*reversed(found.values())]

    def citations(self, id: str, lemma: Statement, cue: Cue) -> Iterator[Move]:
        if (cue.needs_sets and not self.has_sets) or not self._has_changed(id, lemma, cue):
            return
        is_general = all(map(names_no_graph, (lemma.conclusion, *lemma.hypotheses)))
        rules = [each for each in (*lemma.hypotheses, *conditions(lemma)) if is_about_sets(each)]
        matcher = _Matcher(self, is_general and lemma.on == "undirected", rules)
        trials = (
            (at, distance)
            for binding, distance in matcher.all(cue.patterns, {})
            for at in self._completed(lemma, binding)
            if matcher.agree(binding, at)
        )
        found = (self._cited(id, lemma, cue, *trial) for trial in islice(trials, _MOST_TRIALS))
        yield from islice(filter(None, found), _MOST_INSTANCES)

    def _has_changed(self, id: str, lemma: Statement, cue: Cue) -> bool:
        """Whether a cue may give other instances than when it was last tried."""
        context, seen = self.context, []
        for pattern, wanted in cue.patterns:
            terms = self.seen(pattern)
            seen.append(tuple(t for t in terms if wanted is None or truth(context, t) == wanted))
            if not seen[-1]:
                return False
        cued = {pattern.op for pattern, wanted in cue.patterns if wanted}
        waits = any(not is_about_sets(each) and each.op not in cued for each in lemma.hypotheses)
        known = len(context.facts) if waits and not cue.is_eager else 0
        return self.state.is_new("cued", id, context.venn, context.words, known, *seen)

    def _completed(self, lemma: Statement, binding: Binding) -> Iterator[dict[str, Term]]:
        known = {word: binding[word] for word in (*lemma.variables, "Sigma") if word in binding}
        if "pi" in lemma.variables:
            if "pi" not in self.context.words:
                return
            known.setdefault("pi", name("pi"))
            known |= dict(zip("xy", self.context.ends_of(known["pi"]), strict=True))
        words = [word for word in lemma.names(VERTEX) if word not in known]
        taken = {self.region(value) for value in known.values() if value.sort is VERTEX}
        free = [v for v in self.vertices if self.region(v) not in taken]
        open_sets = [word for word in lemma.names(SET) if word not in known]
        pool: list[Term] = []
        if open_sets:
            pool = self._distinct([*set_atoms(self.distances), *self.conditionings, EMPTY])
        for vertices in permutations(free, len(words)):
            for sets in product(pool, repeat=len(open_sets)):
                self.context.sets.budget.charge(10)
                yield known | dict(zip([*words, *open_sets], [*vertices, *sets], strict=True))

    def _cited(
        self, id: str, lemma: Statement, cue: Cue, at: Binding, distance: int
    ) -> Move | None:
        context, state = self.context, self.state
        key = "cited", id, frozenset(at.items())
        rests = {self.region(unnamed(context, S)) for S in at.values() if S.sort is SET}
        if key in state.tried or (cue.needs_sets and len(rests) < 2):
            return None
        if "Sigma" not in at:
            for hypothesis in sorted(lemma.hypotheses, key=lambda each: not is_about_sets(each)):
                context.sets.budget.charge(60)
                known = truth(context, substitute(hypothesis, at))
                if known is False or (
                    not known and (is_about_sets(hypothesis) or not cue.is_eager)
                ):
                    return None
        context.sets.budget.charge(300)
        try:
            fact, _ = instance(lemma, at, context, state.setting.statement.on)
        except TooLarge:
            raise
        except Error:
            return None
        if lemma.hypotheses and not cue.is_eager and not truth(context, fact.args[0]):
            return None
        state.tried.add(key)
        conclusion = fact.args[1] if lemma.hypotheses else fact
        said = context.venn.key(conclusion if not cue.is_eager else fact)
        if truth(context, fact) or not state.is_new("said", context.venn, said):
            return None
        return Cite(
            id, {word: tidy(context, value) for word, value in at.items()}
        ), distance + cue.distance


class _Matcher:
    """Binds variables. What it cannot solve for, it compares once all variables have values."""

    def __init__(self, scene: Scene, is_general: bool, rules: Sequence[Term]) -> None:
        """`rules` are the lemma's hypotheses about sets."""
        self.scene, self.is_general, self.rules = scene, is_general, rules

    def _is_allowed(self, binding: Binding, before: Binding) -> bool:
        if "Sigma" in binding:
            return True
        ready = [
            r
            for r in self.rules
            if r.free <= binding.keys() and "pi" not in r.free and not r.free <= before.keys()
        ]
        self.scene.context.sets.budget.charge(30 + 40 * len(ready))
        return all(self.scene.context.why(substitute(r, binding)) is not None for r in ready)

    def all(
        self, patterns: Sequence[tuple[Term, bool | None]], binding: Binding
    ) -> Iterator[tuple[Binding, int]]:
        if not patterns:
            yield binding, 0
            return
        (pattern, wanted), *others = patterns
        for term in self.scene.seen(pattern):
            self.scene.context.sets.budget.charge(30)
            if wanted is None or truth(self.scene.context, term) == wanted:
                for extended in self._match(pattern, term, binding):
                    if not self._is_allowed(extended, binding):
                        continue
                    for whole, distance in self.all(others, extended):
                        yield whole, max(distance, self.scene.distances.get(term, 0))

    def agree(self, binding: Binding, at: Binding) -> bool:
        deferred = (value.args for word, value in binding.items() if word.startswith("="))
        region = self.scene.region
        return all(region(substitute(pattern, at)) == region(term) for pattern, term in deferred)

    def _match(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if pattern.sort in (SET, VERTEX, PATH) and not (pattern.op == term.op in _COMPUTED):
            yield from self._match_set(pattern, term, binding)
        elif pattern.sort is MATRIX:
            yield from self._match_matrix(pattern, term, binding)
        elif pattern.op in LOOPS:
            if (pattern.op, pattern.args[0].op) == (term.op, term.args[0].op):
                yield from self._match_loop(pattern, term, binding)
        elif pattern.op in ("entry", "partial") and term.op in ("entry", "partial"):
            M, u, v = term.args
            if pattern.args[0].op == "given":
                M = make("given", SIGMA, _given_in(term))
            elif term.op != pattern.op:
                M = make("inv", M)
            if pattern.args[0] == K and not block(M, SIGMA).inverted:
                return
            for ends in dict.fromkeys([(u, v), (v, u)]):
                yield from self._each(pattern.args, (M, *ends), binding)
        elif pattern.op == term.op and len(pattern.args) == len(term.args):
            yield from self._each(pattern.args, term.args, binding)
            if pattern.op in _SYMMETRIC:
                yield from self._each(pattern.args, (*term.args[1::-1], *term.args[2:]), binding)

    def _each(
        self, patterns: Sequence[Term], terms: Sequence[Term], binding: Binding
    ) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        for extended in self._match(patterns[0], terms[0], binding):
            yield from self._each(patterns[1:], terms[1:], extended)

    def _match_set(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        scene = self.scene
        key = scene.context.venn.key
        if not term.free <= scene.context.words:
            # It varies in a loop, and so tells nothing.
            yield binding
        elif pattern.op == "name" and pattern.value not in ("V", "P"):
            if key(binding.get(pattern.value, term)) == key(term):
                yield {pattern.value: term, **binding}
        elif pattern.op == "set" and len(pattern.args) == 1:
            for v in scene.vertices:
                if key(v) == key(term):
                    yield from self._match_set(pattern.args[0], v, binding)
        elif pattern.sort is not PATH:
            deferred = {**binding, f"={len(binding)}": make("==", pattern, term)}
            sets = [word for word in pattern.free if name(word).sort is SET and word not in binding]
            if len(sets) == 1:
                # A lone set is likely what the named vertices leave of the term, or nearly.
                fewer = [make("without", term, make("set", v)) for v in scene.vertices]
                guesses = [term, *fewer, unnamed(scene.context, term)]
                guesses += [
                    make("~", each) for each in guesses if "~" in {t.op for t in pattern.walk()}
                ]
                yield from ({**deferred, sets[0]: S} for S in {key(S): S for S in guesses}.values())
            else:
                yield deferred

    def _match_matrix(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if not term.free <= self.scene.context.words:
            return
        if pattern.op == "name":
            M = term if pattern == SIGMA else _inverse(term)
            if M == binding.get("Sigma", SIGMA):
                yield binding
            elif self.is_general and "Sigma" not in binding:
                yield {**binding, "Sigma": M}
        elif pattern.op == "given" and pattern.args[0] == SIGMA:
            _, given, inverted = block(term, SIGMA)
            if not inverted:
                yield from self._match_set(pattern.args[1], given, binding)
        elif pattern.op == term.op:
            yield from self._each(pattern.args, term.args, binding)

    def _match_loop(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        bound = {word for each in term.walk() if each.op in LOOPS for word in each.args[0].value}
        hidden = {word: Term("name", name(word).sort, value=f"{word}'") for word in bound}
        body = pattern.args[1]
        inner = [
            substitute(t, hidden)
            for part in term.args[1:]
            for t in part.walk()
            if t.sort is body.sort
        ]
        over = pattern.args[0]
        ranges = [(p, t) for p, t in zip(over.args, term.args[0].args, strict=True) if p.free]
        for ranged in self._each([p for p, _ in ranges], [t for _, t in ranges], binding):
            if body.op == "number":
                yield ranged
                continue
            for each in dict.fromkeys(inner):
                yield from self._match(body, each, ranged)


_COMPUTED = ("parents", "children", "ancestors", "descendants", "neighbours", "subpath", "visited")


def _given_in(entry: Term) -> Term:
    """The set that the covariance behind an entry is conditioned on."""
    index, given, inverted = block(entry.args[0], SIGMA)
    if inverted == (entry.op == "partial"):
        return given
    return make("without", make("|", given, index), make("set", *entry.args[1:]))


def _inverse(M: Term) -> Term:
    return {K: SIGMA, SIGMA: K}.get(M) or (M.args[0] if M.op == "inv" else make("inv", M))
