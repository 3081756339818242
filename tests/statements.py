"""Random statements, for tests that try to catch an engine out."""

from dataclasses import replace

from exactpaths.language import Term, parse, text
from exactpaths.language.syntax import SET


class Writer:
    """Writes statements over a few variables, with sides alike enough to be often true."""

    def __init__(self, rng):
        self.rng = rng
        self.sets = rng.choice([["A"], ["A", "B"], ["A", "P"], ["P"]])
        self.vertices = rng.choice([["x", "y"], ["x", "y"], ["x", "y", "z"]])

    def pick(self, *options):
        option = self.rng.choice(options)
        return option() if callable(option) else option

    def vertex(self):
        return self.rng.choice(self.vertices)

    def set(self, depth=1):
        simple = [*self.sets, *self.sets, "V", lambda: f"{{{self.vertex()}}}"]
        if not depth or self.rng.random() < 0.5:
            return self.pick(*simple)
        joined = f"({self.set(depth - 1)} {self.pick('|', '&', '-')} {self.set(depth - 1)})"
        return self.pick(joined, f"~{self.set(depth - 1)}")

    def matrix(self, depth=2):
        if not depth or self.rng.random() < 0.4:
            return self.pick("Sigma", "Sigma", "K")
        M = self.matrix(depth - 1)
        return self.pick(
            f"given({M}, {self.set()})",
            f"{M}[{self.set()}]",
            f"{self.pick('inv', 'corr', 'inflated', 'scaled')}({M})",
        )

    def inside(self, sets, vertices, write):
        outer = self.sets, self.vertices
        self.sets, self.vertices = [*self.sets, *sets], [*self.vertices, *vertices]
        body = write()
        self.sets, self.vertices = outer
        return body

    def loop(self):
        v = self.pick("v", "v", "x")
        body = self.inside([], [v] * 4, lambda: self.quantity(loops=False))
        only = self.pick("", "", "", f" if {v} in {self.set()}", f" if {v} != y")
        on_path = self.inside(["P"] * 2, [], lambda: self.pick(
            f"weight(pi, {self.matrix(1)})", "abs(weight(pi))", self.quantity(loops=False),
            f"weight(pi, {self.matrix(1)}) * {self.quantity(loops=False)}",
        ))  # fmt: skip
        options = [
            f"{self.pick('prod', 'prod', 'sum')}({body} for {v} in {self.set()}{only})",
            f"sum({on_path} for pi in paths(x, y, {self.pick('V', self.set)}))",
        ]
        if "P" in self.sets:
            on_edge = self.inside([], ["u", "v"] * 5, self.entry)
            options.append(f"prod({self.pick('', '-', 'abs')}({on_edge}) for u, v in edges(pi))")
        return self.pick(*options)

    def entry(self):
        M = self.pick(self.matrix, self.matrix, lambda: f"partial({self.matrix(1)})")
        return f"{M}[{self.vertex()}, {self.vertex()}]"

    def quantity(self, loops=True):
        options = [
            self.entry,
            self.entry,
            lambda: f"det({self.matrix()})",
            lambda: f"IF({self.set()})",
            lambda: f"IF({self.set()}, {self.set()}, {self.matrix(1)})",
            lambda: self.pick(f"size({self.set()})", f"delta[{self.vertex()}]"),
        ]
        if "P" in self.sets:
            options += [lambda: f"weight(pi, {self.matrix()})", "phi(pi)"]
        return self.pick(*options, *[self.loop] * 2 * loops)

    def number(self, depth=1):
        if not depth or self.rng.random() < 0.5:
            return self.quantity()
        a = self.number(depth - 1)
        return self.pick(
            lambda: f"({a} {self.pick('*', '*', '/', '+', '-')} {self.number(depth - 1)})",
            lambda: f"{self.pick('min', 'max')}({a}, {self.number(depth - 1)})",
            f"{self.pick('abs', 'abs', 'sign', '-')}({a})",
            f"({a})**{self.pick(2, -1, 3, 0)}",
            f"sqrt(({a})**2)",
            f"(1 - ({a})**2)",
            f"{self.pick('(-1)', 2)}**size({self.set()})",
        )

    def comparison(self):
        left = self.number()
        near = [
            text(term) for term in rewritten(parse(f"{left} == 0").conclusion.args[0], complemented)
        ]
        right = self.pick("0", "1", self.number, f"abs({left})", *near[:4])
        return f"{left} {self.pick('==', '<=', '>=', '<=', '>=', '<', '>', '!=')} {right}"

    def condition(self):
        options = [
            self.comparison,
            lambda: f"{self.set()} {self.pick('<=', '==', '!=', '<')} {self.set()}",
            lambda: f"{self.vertex()} {self.pick('in', 'not in')} {self.set()}",
            lambda: f"size({self.set()}) {self.pick('==', '<=', '>')} {self.pick(0, 1, 2, 3)}",
            lambda: f"separated({{x}}, {self.pick('{y}', self.set)}, {self.set()})",
            lambda: f"uncorrelated({{x}}, {self.pick('{y}', self.set)}, {self.matrix(1)})",
            lambda: self.pick("mtp2(K)", "signed_mtp2(K)", "tree(G)", "not adjacent(x, y)"),
            lambda: self.pick(f"diagonal({self.matrix()})", f"{self.matrix()} == {self.matrix()}"),
        ]
        return self.pick(*options, *["chordless(pi)", "unique(pi)"] * ("P" in self.sets))

    def statement(self):
        conclusion = self.pick(
            *[self.comparison] * 5,
            self.condition,
            lambda: f"{self.pick('iff', 'implies')}({self.condition()}, {self.condition()})",
            lambda: f"{self.condition()} or {self.comparison()}",
            lambda: (
                f"{self.pick('all', 'any')}({self.inside([], ['v'] * 3, self.condition)}"
                f" for v in {self.set()})"
            ),
        )
        return parse(conclusion, self.pick(None, None, self.condition))


def rewritten(term, change):
    """The term with one node replaced by one of `change(node)`."""
    yield from change(term)
    for i, arg in enumerate(term.args):
        for changed in rewritten(arg, change):
            yield replace(term, args=(*term.args[:i], changed, *term.args[i + 1 :]))


def complemented(term):
    if term.op == "~":
        yield term.args[0]
    elif term.op == "name" and term.sort is SET and term.value != "V":
        yield Term("~", SET, (term,))
