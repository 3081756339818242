"""Matches the patterns of a cue with the terms in sight."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from exactpaths.engines.prover.scene import Scene, given_in
from exactpaths.engines.prover.sights import (
    SIGMA,
    K,
    truth,
    unnamed,
)
from exactpaths.kernel.arguments.definitions import block
from exactpaths.kernel.arguments.terms import inverse, make
from exactpaths.language.substitution import substitute
from exactpaths.language.syntax import (
    COMPARISONS,
    EMPTY,
    LOOPS,
    MATRIX,
    PATH,
    SET,
    VERTEX,
    Term,
    name,
)

Binding = Mapping[str, Term]
_ANY_VERTEX = ("s", "t", "u", "v")
_SYMMETRIC = ("IF", "uncorrelated", "separated", "adjacent", "distance")
_ALIKE = {"==": {"=="}, "<=": {"<", "<=", ">=", ">"}}
_COMPUTED = ("parents", "children", "ancestors", "descendants", "neighbours", "subpath", "visited")


class Matcher:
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
                matches = self._match(pattern, term, binding)
                # Of what is to be shown, one reading is enough.
                is_symmetric_goal = wanted is False and pattern.op in ("uncorrelated", "separated")
                for extended in islice(matches, 1 if is_symmetric_goal else None):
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
            if pattern.op == term.op and pattern.args[0].op == term.args[0].op:
                yield from self._match_loop(pattern, term, binding)
        elif pattern.op in ("entry", "partial") and term.op in ("entry", "partial"):
            M, u, v = term.args
            if pattern.args[0].op == "given":
                M = make("given", SIGMA, given_in(term))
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
            # It varies in a loop, and so tells nothing; but it is none of the named vertices.
            if pattern.sort is not VERTEX or pattern.value in _ANY_VERTEX:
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
                # A lone set is likely what the named vertices or the other sets leave of the term.
                taken = [make("set", v) for v in scene.vertices]
                taken += [binding[w] for w in sorted(pattern.free - {*sets}) if name(w).sort is SET]
                fewer = [make("without", term, S) for S in taken]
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
            M = term if pattern == SIGMA else inverse(term)
            if M == binding.get("Sigma", SIGMA):
                yield binding
            elif self.is_general and "Sigma" not in binding:
                yield {**binding, "Sigma": M}
        elif pattern.op == "given" and pattern.args[0] == SIGMA:
            _, given, inverted = block(term, SIGMA)
            if not inverted:
                yield from self._match_set(pattern.args[1], given, binding)
        elif pattern.op == "inv" and pattern.args[0].args[:1] == (SIGMA,):
            index, given, inverted = block(term, SIGMA)
            if inverted:
                whole = index if given == EMPTY else make("|", given, index)
                yield from self._match_set(pattern.args[0].args[1], whole, binding)
        elif pattern.op == term.op:
            yield from self._each(pattern.args, term.args, binding)

    def _match_loop(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        bound = {word for each in term.walk() if each.op in LOOPS for word in each.args[0].value}
        hidden = {word: Term("name", name(word).sort, value=f"{word}'") for word in bound}
        body = pattern.args[1]
        if body.op in _ALIKE and _ALIKE[body.op].isdisjoint(each.op for each in term.walk()):
            return
        body = body.args[0] if body.op in COMPARISONS else body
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
