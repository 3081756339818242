"""Whatever the pieces of an argument say about an instance is true in the second opinion.

An argument's own facts have no instance, so these tests start from an instance, and give the kernel
random facts that are true of it.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, localcontext
from itertools import combinations, product
from random import Random

import pytest

from exactpaths.budget import Budget, Spent
from exactpaths.errors import Error
from exactpaths.kernel.arguments import steps
from exactpaths.kernel.arguments.algebra import Algebra
from exactpaths.kernel.arguments.loops import Loops
from exactpaths.kernel.arguments.terms import plain_signs
from exactpaths.kernel.axioms import axiom_statements
from exactpaths.language import Term, parse, text
from exactpaths.language.parser import parse_part
from exactpaths.language.syntax import CONDITION, MATRIX, NUMBER, PATH, SET, VERTEX, name
from tests.kernel import by_definition
from tests.kernel.by_definition import DIGITS, Undefined, multiplied, sign, subsets, total
from tests.kernel.generator import Generator, one_change_from
from tests.kernel.sampling import models

# Each block is another sample. More of them make a longer search.
BLOCKS = range(2)


def unwrapped(term):
    args = tuple(map(unwrapped, term.args))
    return args[0] if term.op == "whole" else replace(term, args=args)


class Scene:
    """An instance with the names x, y, z, A, B and perhaps pi, and a context that is true of it."""

    def __init__(self, seed):
        rng = self.rng = Random(seed)
        self.on = rng.choice(["undirected"] * 4 + ["dag", "chain"])
        model = self.model = rng.choice([m for m in models(self.on) if 3 <= len(m.V) <= 5])
        self.values = dict(zip("xyz", rng.sample(sorted(model.V), 3), strict=True))
        for A in "AB":
            share = rng.choice([0, 0.3, 0.3, 0.6])
            self.values[A] = frozenset(v for v in model.V if rng.random() < share)
        paths = model.graph.paths(self.values["x"], self.values["y"], model.graph.joined)
        has_path = bool(paths) and self.on == "undirected" and rng.random() < 0.5
        self.values |= {"pi": rng.choice(paths)} if has_path else {}
        self.write = Generator(rng, self.on, has_path=has_path)
        statement = parse(f"size({{x, y, z}} | A | B{' | P' * has_path}) < 0", on=self.on)
        self.setting = steps.Setting(statement, axiom_statements())
        self.context = self.setting.start(Budget(3_000_000))
        self.learn("all(delta[v] != 0 for v in V)")
        for v, A in product("xyz", "AB"):
            if rng.random() < 0.6:
                self.learn(f"{v} in {A}")
        for _ in range(rng.randrange(4)):
            self.learn(self.write.condition(1))

    def term(self, written, sort=NUMBER):
        return parse_part(written, sort, self.on)

    def value(self, term, **more):
        """Of a term or its text; None if it is undefined."""
        written = text(unwrapped(term)).replace("'", "_") if isinstance(term, Term) else term
        with suppress(Undefined):
            return self.model.value(written, self.values | more)
        return None

    def learn(self, written):
        """Adds a condition or its denial, whichever is true, and gives that."""
        if (truth := self.value(written)) is None:
            return None
        fact = self.term(written if truth else f"not ({written})", CONDITION)
        self.context = self.context.assuming([fact])
        return fact

    def defined(self, write):
        """A number that the context knows to be defined, and its value."""
        while (value := self.value(written := write())) is None:
            pass
        self.learn(f"{written} == {written}")
        return self.term(written), value

    def near(self, written, sort, count):
        changed = one_change_from(written)
        for each in self.rng.sample(changed, min(count, len(changed))):
            with suppress(Error):
                if (term := self.term(each, sort)).free <= self.context.words:
                    yield term

    def vertices(self):
        return [*map(name, self.rng.sample("xyz", self.rng.choice([0, 1, 2, 3, 3, 3])))]


def scenes(block, count):
    with localcontext(prec=DIGITS):
        yield from (Scene(f"{block} {i}") for i in range(count))


def are_equal(a, b):
    return not by_definition.add(a, -b) if isinstance(a, Decimal) else a == b


@pytest.mark.parametrize("block", BLOCKS)
def test_the_parser_keeps_the_meaning(block):
    """The other tests go through the parser and the printer, so this one comes first."""
    for scene in scenes(block, 20):
        for written in (scene.write.condition() for _ in range(5)):
            assert scene.value(scene.term(written, CONDITION)) == scene.value(written), written


@pytest.mark.parametrize("block", BLOCKS)
def test_what_a_context_knows_is_true(block):
    seen = Counter()
    for scene in scenes(block, 40):
        written = [scene.write.condition() for _ in range(4)]
        scene.learn(written[0])
        context = scene.context
        assert context.contradiction() is None, written[0]
        asked = [scene.term(each, CONDITION) for each in written]
        for term in (*asked, *scene.near(written[0], CONDITION, 8)):
            truth = scene.value(term)
            if context.is_defined(term):
                assert truth is not None, text(term)
            if truth is not None:
                assert not context.holds(term, not truth), text(term)
                seen[context.holds(term, truth)] += 1
    assert min(seen[True], seen[False]) > 30


@pytest.mark.parametrize("block", BLOCKS)
def test_equal_keys_and_plain_signs(block):
    equal = 0
    for scene in scenes(block, 40):
        term, value = scene.defined(scene.write.number)
        assert sign(value) in plain_signs(term), text(term)
        key = scene.context.venn.key
        for other in scene.near(text(term), NUMBER, 10):
            if key(other) == key(term) and (theirs := scene.value(other)) is not None:
                assert are_equal(value, theirs), (text(term), text(other))
                equal += 1
    assert equal > 3


@pytest.mark.parametrize("block", BLOCKS)
def test_a_loop_equals_its_normal_form(block):
    compared = 0
    for scene in scenes(block, 40):
        write = scene.write
        loop, value = scene.defined(lambda w=write: w.loop(w.pick("sum", "prod"), w.number))
        if loop.op in ("sum", "prod"):
            reference = name(write.pick("Sigma", "K"))
            with suppress(Spent, ZeroDivisionError):
                expanded = Loops(scene.context, reference, scene.vertices()).expanded(loop)
                if (theirs := scene.value(expanded)) is not None:
                    assert are_equal(value, theirs), text(loop)
                    compared += 1
    assert compared > 25


class Point:
    """The values of an algebra's unknowns on an instance."""

    def __init__(self, scene, algebra):
        self.unknowns = []
        for meaning in algebra.unknowns:
            is_root = not isinstance(meaning, Term)
            value = self.polynomial(meaning).sqrt() if is_root else scene.value(meaning)
            by_definition.need(value is not None)
            self.unknowns.append(value)

    def polynomial(self, polynomial):
        return total(
            c * multiplied(self.unknowns[i] ** k for i, k in powers) for c, powers in polynomial
        )

    def quotient(self, quotient):
        constant = Decimal(quotient.constant.numerator) / quotient.constant.denominator
        return constant * multiplied(self.polynomial(f) ** k for f, k in quotient.powers.items())


def compare_polynomials(scene, term, value, vertices):
    """Whether the unknowns of a term had values, so that it could be compared."""
    fact = scene.learn(f"{text(term)} {scene.write.pick('<', '<=', '==')} 0")
    reference = name(scene.write.pick("Sigma", "K"))
    standard = scene.term(scene.write.pick("{}", "A - {x, y, z}"), SET)
    try:
        algebra = Algebra(scene.context, reference, vertices, standard)
        algebra.assume(fact)
        quotient = algebra.value(term)
    except (Spent, ZeroDivisionError):
        return False
    with suppress(Undefined):
        point = Point(scene, algebra)
        assert are_equal(value, point.quotient(quotient)), text(term)
        for polynomial, signs in algebra.signs:
            assert sign(point.polynomial(polynomial)) in signs, text(term)
        return True
    return False


@pytest.mark.parametrize("block", BLOCKS)
def test_polynomials_have_the_values_and_signs_of_their_terms(block):
    compared = [
        compare_polynomials(scene, *scene.defined(scene.write.number), scene.vertices())
        for scene in scenes(block, 60)
    ]
    assert sum(compared) > 45


# Each meets a side condition of a rule that rewrites numbers.
DELICATE = """
sqrt(K[x, y]**2)
sqrt(K[x, y]**2 * delta[x])
sqrt(-delta[x] / delta[y]**3)
sqrt(8 * K[x, x]**3)**3
abs(delta[x]**3 / K[x, x])
sign(delta[x]) + 3 * sign(K[x, y])
sum(partial(Sigma)[x, v] * delta[v] for v in V)
sum(partial(Sigma)[u, v] for u in A for v in B)
K[x, y]**(size(A) - size(A))
K[x, y]**(size(A) + 1)
K[x, y]**(-(-size(A)))
K[x, y]**(-2 * -size(A))
delta[x]**(size(A) * size(B))
delta[x]**(-size(A))
sum(sqrt(delta[v]**2) for v in V)
sum(sqrt(4 * K[v, v]) for v in V)
prod(sqrt(delta[v]**2 * K[v, v]) for v in V)
sum(abs(delta[v] * K[v, x]) for v in V)
sum(delta[v]**9 + delta[v]**-9 + delta[v]**0 + delta[v]**-2 for v in V)
sum(delta[v] for v in A)
sum(delta[v] / K[x, y] for v in A)
sum(delta[v] * var(x, B) for v in A)
sum(delta[v] * sqrt(K[x, y]) for v in A)
sum(delta[v] for v in V if delta[v] > 0)
sum(delta[v] for v in V if v != x and v not in A)
sum(delta[v] for v in V if x in neighbours(v))
sum(cov(v, x, A) for v in V if y != y)
sum(delta[v] for v in V if v == v)
sum(delta[v] for v in V if v in neighbours(v))
sum(delta[v] for v in V if adjacent(v, x))
sum(delta[v] for v in V if {v} == A)
sum(cov(v, x, A) for v in ~A)
sum(given(K, A | {z})[v, v] for v in ~(A | {z}))
prod(2 * delta[v] / K[v, v] for v in A)
det(inflated(given(scaled(K), A)))
det(Sigma[A]) * inv(K[A | {x, y}])[x, y]
IF(A - B, B, corr(K))
"""


@pytest.mark.parametrize("written", DELICATE.strip().splitlines())
def test_delicate_terms(written):
    compared = 0
    for scene in scenes("delicate", 16):
        if scene.value(written) is not None:
            term, value = scene.defined(lambda: written)
            assert compare_polynomials(scene, term, value, scene.vertices()), written
            compared += 1
    assert compared > 2


def applying(scene):
    write = scene.write
    written = write.loop(write.pick("all", "any"), lambda: write.condition(1))
    fact = scene.learn(written)
    sort = name(scene.term(written, CONDITION).args[0].value[0]).sort
    element = {VERTEX: write.vertex, SET: write.set, PATH: write.path}[sort]()
    return fact and steps.Apply(fact, scene.term(element, sort))


def entering(scene):
    written = scene.write.loop("sum", lambda: scene.write.number(1))
    scene.learn(f"{written} > 0")
    return steps.Enter(scene.term(written), name(scene.write.vertex()))


def cutting(scene):
    write = scene.write
    if not write.has_path:
        return None
    with write.binding("uv"):
        body, only = write.number(1), write.pick("", "", f" if {write.condition(0)}")
    written = f"{write.pick('sum', 'prod')}({body} for u, v in edges({write.path()}){only})"
    for each in ("z in P", "P == {x, y}", f"{written} > 0"):
        scene.learn(each)
    return steps.Cut(scene.term(written), write.pick(None, name("z"), name(write.vertex())))


def citing(scene):
    write = scene.write
    id, axiom = scene.rng.choice(sorted(axiom_statements().items()))
    at = dict(
        zip(axiom.names(VERTEX), map(name, write.pick("xyz", "xyz", "yxz", "xxz")), strict=False)
    )
    at |= {A: scene.term(write.pick("{}", lambda: write.set(1)), SET) for A in axiom.names(SET)}
    at |= {"pi": scene.term(write.path(), PATH)} if "pi" in axiom.variables else {}
    at |= {"Sigma": scene.term(write.matrix(), MATRIX)} if scene.rng.random() < 0.4 else {}
    return steps.Cite(id, at)


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize("proposal", [applying, entering, cutting, citing])
def test_the_facts_that_a_step_adds_are_true(proposal, block):
    added = 0
    for scene in scenes(block, 100):
        with suppress(Error):
            if step := proposal(scene):
                for fact in step.taken(scene.context, scene.setting)[1]:
                    # On a DAG, the text `neighbours` means more than in a fact about chain graphs.
                    if scene.on != "dag" or "neighbours" not in text(fact):
                        assert scene.value(fact) is True, text(fact)
                        added += 1
    assert added > 2


def existence(scene):
    """A fact that may say that some element exists."""
    write = scene.write
    over = write.pick(
        "v in <S>", "v in <S>", *["pi in paths(<v>, <v>, <S>)"] * (scene.on == "undirected")
    )
    word = write.pick("sum", "prod")

    def loop():
        clause = write.fill(over)
        with write.binding(**{"vertices": "v"} if over[0] == "v" else {"has_path": True}):
            only = write.pick("", "", f" if {write.condition(0)}")
            return f"{write.pick(word, word, word, 'sum')}({write.number(1)} for {clause}{only})"

    def side():
        several = f"{loop()} {write.pick('*', '-', '+')} {loop()}"
        return write.pick(loop, loop, loop, lambda: f"{write.quantity()} * {loop()}", several)

    comparison = write.pick("==", "<=", ">=", "<")
    return write.pick(
        lambda: write.loop(write.pick("all", "any"), lambda: write.condition(1)),
        lambda: f"{write.set()} {comparison} {write.set()}",
        *[lambda: f"{side()} {comparison} {write.pick('0', '1', side)}"] * 3,
    )


@pytest.mark.parametrize("block", BLOCKS)
def test_what_is_named_exists(block):
    named = 0
    for scene in scenes(block, 60):
        fact, V, graph = scene.learn(existence(scene)), scene.model.V, scene.model.graph
        paths = [path for ends in combinations(V, 2) for path in graph.paths(*ends, graph.joined)]
        choices = {"w": V, "t": V, "D": subsets(V), "pi": paths + [path[::-1] for path in paths]}
        for words in (["w"], ["w", "t"], ["D"], ["pi"]) if fact else ():
            with suppress(Error, ValueError):
                step = steps.Name(fact, [*map(name, words)])
                after, facts = step.taken(scene.context, scene.setting)

                def fits(element, scene=scene, after=after, facts=facts):
                    ends = [scene.value(end) for end in after.ends]
                    path = element.get("pi")
                    is_between = not path or [path[0], path[-1]] == ends
                    return is_between and all(scene.value(each, **element) for each in facts)

                elements = product(*(choices[word] for word in words))
                assert any(fits(dict(zip(words, each, strict=True))) for each in elements), text(
                    fact
                )
                named += 1
    assert named > 4
