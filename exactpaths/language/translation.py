"""Translates Python's syntax tree of an expression into terms, and checks the sort of each."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise

from exactpaths.errors import Limit, quoted, unknown
from exactpaths.exact import rational
from exactpaths.language.definitions import FOREIGN, OURS, SPECIAL, WORDS, Definition
from exactpaths.language.expansions import over_pairs, unconditioned, without_traces
from exactpaths.language.powers import constant
from exactpaths.language.source import Expression
from exactpaths.language.substitution import substitute
from exactpaths.language.syntax import (
    CONDITION,
    CONSTANTS,
    EMPTY,
    FUNCTIONS,
    GRAPH,
    GRAPH_CLASSES,
    LOOPS,
    MATRIX,
    NAMES,
    NUMBER,
    ONLY_ON,
    PATH,
    RANGE,
    SET,
    TREK,
    VERTEX,
    Sort,
    Term,
    V,
    name,
    visited,
)

NESTING = Limit("depth of nesting in a statement", 60)
TERMS = Limit("number of terms in a statement with its definitions written out", 20_000)
LOOP_DEPTH = Limit("number of loops inside one another", 4)

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_SET_OPERATIONS = {ast.BitOr: "|", ast.BitAnd: "&", ast.Sub: "without"}
_ORDER = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


@dataclass
class Parsing:
    """What the translators of a statement and of its definitions share.

    While a definition is expanded, a variable of the statement that it mentions goes by another
    name, which no loop can bind. `outer` leads from those names back to the variables.
    """

    on: str
    definitions: Mapping[str, Definition]
    actual: bool = False
    spellings: dict[Term, Term] = field(default_factory=dict)
    outer: dict[str, Term] = field(default_factory=dict)
    depth: int = 0
    terms: int = 0

    def finished(self, term: Term) -> Term:
        """A trace is written out last, as the index of a parameter is not known before."""
        return without_traces(substitute(term, self.outer))


class Translator:
    """Translates one source. In a definition, `parameters` has the sort of each parameter."""

    def __init__(
        self, source: Expression, context: Parsing, parameters: Mapping[str, Sort] | None = None
    ) -> None:
        self.source, self.context, self.parameters = source, context, parameters
        self.fail = source.fail
        self.bound: list[tuple[str, ...]] = []

    def expect(self, node: ast.expr, *sorts: Sort) -> Term:
        """The term, which must have one of the sorts. A vertex may stand for its singleton."""
        wants_vertex = self.context.actual and NUMBER not in sorts and {VERTEX, SET} & {*sorts}
        if wants_vertex and isinstance(node, ast.Constant):
            term = self.actual_vertex(node)
        elif wants_vertex and isinstance(node, ast.Name) and self.is_actual_name(node.id):
            term = Term("vertex", VERTEX, value=node.id)
        else:
            term = self.term(node)
        if wants_vertex and _is_position(term):
            term = Term("position", VERTEX, (term,))
        if term.sort is VERTEX and VERTEX not in sorts and SET in sorts:
            return Term("set", SET, (term,))
        if term.sort not in sorts:
            wanted = " or ".join(sort.value for sort in sorts)
            self.fail(node, f"expected {wanted}, found {term.sort.value}")
        return term

    def is_actual_name(self, word: str) -> bool:
        """Whether a word such as `income` can only be the name of a vertex, without its quotes."""
        is_bound = self.parameters is not None or any(word in words for words in self.bound)
        return not (is_bound or word in (*CONSTANTS, "P") or NAMES.get(word) is VERTEX)

    def actual_vertex(self, node: ast.expr) -> Term:
        value = ast.literal_eval(node)
        if not isinstance(value, str) and not self.source.segment(node).isdigit():
            self.fail(node, "a vertex is a whole number or a name in quotes")
        return Term("vertex", VERTEX, value=value)

    def term(self, node: ast.expr) -> Term:
        self.context.depth += 1
        self.context.terms += 1
        NESTING.check(self.context.depth)
        TERMS.check(self.context.terms)
        term = self.translate(node)
        self.context.depth -= 1
        return term

    def translate(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                written = value if isinstance(value, int) else self.source.segment(node)
                return Term("number", NUMBER, value=rational(written))
            case ast.Name():
                return self.variable(node)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.expect(operand, NUMBER)
            case ast.UnaryOp(ast.USub(), operand):
                return Term("neg", NUMBER, (self.expect(operand, NUMBER),))
            case ast.UnaryOp(ast.Invert(), operand):
                return Term("~", SET, (self.expect(operand, SET),))
            case ast.UnaryOp(ast.Not(), operand):
                return Term("not", CONDITION, (self.expect(operand, CONDITION),))
            case ast.BinOp():
                return self.binary(node)
            case ast.BoolOp(op, values):
                parts = tuple(self.expect(value, CONDITION) for value in values)
                return Term("and" if isinstance(op, ast.And) else "or", CONDITION, parts)
            case ast.Compare(left, ops, rights):
                pairs = zip(ops, pairwise([left, *rights]), strict=True)
                links = tuple(self.comparison(op, *sides) for op, sides in pairs)
                return links[0] if len(links) == 1 else Term("and", CONDITION, links)
            case ast.Set(elements):
                return Term("set", SET, self.vertices(elements))
            case ast.Dict(keys=[]):
                return EMPTY
            case ast.List(elements) if self.context.actual:
                return Term("path", PATH, self.vertices(elements))
            case ast.Subscript():
                return self.subscript(node)
            case ast.Call(ast.Name(word)):
                return self.loop(word, node) if word in LOOPS else self.call(word, node)
        self.fail(
            node, f"{quoted(self.source.segment(node))} is not part of the statement language"
        )

    def vertices(self, nodes: Sequence[ast.expr]) -> tuple[Term, ...]:
        return tuple(self.expect(node, VERTEX) for node in nodes)

    def check_meaning(self, node: ast.expr, word: str) -> None:
        """Refuse a word that has no meaning on this class of graphs."""
        on, classes = self.context.on, ONLY_ON.get(word, tuple(GRAPH_CLASSES))
        if on not in classes:
            graphs = " and ".join(f"{GRAPH_CLASSES[each]}s" for each in classes)
            cure = f"; it is a word for {graphs}"
            cure += "" if self.context.actual else f" (--on {classes[0]})"
            self.fail(node, f"{word} has no meaning on {GRAPH_CLASSES[on]}s{cure}")

    def variable(self, node: ast.Name) -> Term:
        word, term, parameters = node.id, name(node.id), self.parameters or {}
        if term.free <= {each for words in self.bound for each in words}:
            return term
        if word in parameters:
            return replace(term, sort=parameters[word])
        if word == "P" and "pi" in parameters:
            return term
        if word in self.context.definitions and not self.context.definitions[word].parameters:
            return self.expanded(self.context.definitions[word], [])
        if word in SPECIAL or word == "tau":
            self.fail(node, f"{word} is used as in {SPECIAL.get(word, SPECIAL['treks'])}")
        if word in WORDS or word in self.context.definitions:
            self.fail(node, f"{word} is a function and needs arguments")
        if self.context.actual and NAMES.get(word) is VERTEX:
            return Term("letter", NUMBER, value=word)
        if self.context.actual:
            self.fail(node, f'{word} has no value here; write actual vertices, such as 0 or "a"')
        if word not in NAMES:
            known = [*self.context.definitions, *parameters, *CONSTANTS, "pi", "delta"]
            self.fail(node, f"{unknown('variable', word, known)} A vertex or a set is one letter.")
        self.check_meaning(node, word)
        if self.parameters is None:
            return term
        for each in ("pi", "P") if word in ("pi", "P") else (word,):
            self.context.outer[f"outer {each}"] = name(each)
        return replace(term, value=f"outer {word}")

    def binary(self, node: ast.BinOp) -> Term:
        if isinstance(node.op, ast.BitXor):
            self.fail(node, "write a power with **, not ^")
        of_sets = isinstance(node.op, ast.BitOr | ast.BitAnd)
        left = self.expect(node.left, *([SET] if of_sets else [NUMBER, SET]))
        op = (_SET_OPERATIONS if left.sort is SET else _ARITHMETIC).get(type(node.op))
        if left.sort is SET and isinstance(node.op, ast.Add):
            self.fail(node, "+ adds only numbers; a union is written A | B")
        if op is None:
            self.fail(node, "this operation applies only to numbers")
        right = self.expect(node.right, left.sort)
        if op == "**" and (power := constant(right)) is not None and power.denominator != 1:
            self.fail(node.right, "an exponent is an integer; write sqrt(...) for a root")
        return Term(op, left.sort, (left, right))

    def comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> Term:
        if isinstance(op, ast.In | ast.NotIn):
            term = Term("in", CONDITION, (self.expect(left, VERTEX), self.expect(right, SET)))
            return term if isinstance(op, ast.In) else Term("not", CONDITION, (term,))
        if type(op) not in _ORDER:
            self.fail(left, "compare with ==, not with `is`")
        is_equation = isinstance(op, ast.Eq | ast.NotEq)
        first = self.expect(left, NUMBER, SET, VERTEX, *([MATRIX] if is_equation else []))
        second = self.expect(right, first.sort, *([SET] if first.sort is VERTEX else []))
        if second.sort is VERTEX and not is_equation:
            self.fail(left, "vertices have no order; compare them with == or !=")
        if first.sort is not second.sort:
            first = Term("set", SET, (first,))
        return Term(_ORDER[type(op)], CONDITION, (first, second))

    def subscript(self, node: ast.Subscript) -> Term:
        match node.value, node.slice:
            case ast.Name("delta"), vertex if not self.context.actual:
                return Term("delta", NUMBER, self.vertices([vertex]))
            case ast.Call(ast.Name("partial"), [matrix], []), ast.Tuple([_, _] as pair):
                return Term("partial", NUMBER, (self.expect(matrix, MATRIX), *self.vertices(pair)))
            case matrix, ast.Tuple([_, _] as pair):
                return Term("entry", NUMBER, (self.expect(matrix, MATRIX), *self.vertices(pair)))
        args = self.expect(node.value, MATRIX), self.expect(node.slice, SET)
        return Term("submatrix", MATRIX, args)

    def call(self, word: str, node: ast.Call) -> Term:
        self.check_meaning(node, word)
        if word in SPECIAL:
            self.fail(node, f"{word} is used as in {SPECIAL[word]}")
        if word in OURS or word in self.context.definitions:
            return self.defined(OURS.get(word) or self.context.definitions[word], node)
        match word, node.args, node.keywords:
            case "trace", [matrix], []:
                M = (self.expect(matrix, MATRIX),)
                return self.spelled(Term("trace", NUMBER, M), word, M)
            case "trace", _, _:
                self.fail(node, "trace takes a matrix")
            case "weight", [ast.Name("tau") as trek], []:
                return Term("trek_weight", NUMBER, (self.expect(trek, TREK),))
            case "neighbours", [vertices], [] if self.context.on == "dag":
                A = (self.expect(vertices, SET),)
                either = Term("|", SET, (Term("parents", SET, A), Term("children", SET, A)))
                return self.spelled(either, word, A)
            case "min" | "max", [_, _, _, *_], []:
                return self.extreme(word, node)
            case "corr", [_, _, *_], _:
                self.fail(node, "corr takes a matrix; for two vertices, write cor(x, y, C)")
        if word in FOREIGN:
            self.fail(node, f"there is no function {word}; {FOREIGN[word]}")
        if word not in FUNCTIONS:
            self.fail(node, unknown("function", word, [*self.context.definitions, *WORDS]))
        return self.primitive(word, node)

    def primitive(self, word: str, node: ast.Call) -> Term:
        sorts, result = FUNCTIONS[word]
        args = [self.expect(arg, sort) for arg, sort in zip(node.args, sorts, strict=False)]
        if word == "IF" and len(args) == 1 and not node.keywords:
            args.append(Term("~", SET, (args[0],)))
        if word == "separated" and len(args) == 2:
            args.append(EMPTY)
        keywords = list(node.keywords)
        if word in ("weight", "IF", "uncorrelated") and len(args) == len(sorts) - 1:
            named = keywords and keywords[0].arg == "M"
            args.append(self.expect(keywords.pop(0).value, MATRIX) if named else name("Sigma"))
        if keywords or len(args) != len(sorts) or len(node.args) > len(sorts):
            self.fail(node, f"{word} takes {', '.join(sort.value for sort in sorts)}")
        return visited(*args) if word == "visited" else Term(word, result, tuple(args))

    def extreme(self, word: str, node: ast.Call) -> Term:
        """Of many numbers, taken two at a time, so that each further one nests the first deeper."""
        self.context.depth += len(node.args) - 2
        args = [self.expect(arg, NUMBER) for arg in node.args]
        self.context.depth -= len(node.args) - 2
        return reduce(lambda a, b: Term(word, NUMBER, (a, b)), args)

    def defined(self, definition: Definition, node: ast.Call) -> Term:
        word, parameters = definition.word, definition.parameters
        may_omit_last = word in OURS and parameters[-1] == "C"
        least = len(parameters) - 1 if may_omit_last else len(parameters)
        # In var(x | z), the bar is that of a conditional variance, and no union.
        has_bar = word in OURS and any(
            isinstance(arg, ast.BinOp) and isinstance(arg.op, ast.BitOr) and NAMES[each] is VERTEX
            for each, arg in zip(parameters, node.args, strict=False)
        )
        if has_bar or node.keywords or not least <= len(node.args) <= len(parameters):
            self.fail(node, f"{word} is used as in {word}({', '.join(parameters)})")
        args = []
        for parameter, arg in zip(parameters, node.args, strict=False):
            # A user's parameter has the sort of its name, unless it is given a number or the like.
            sorts = [NAMES[parameter]] if parameter in NAMES else [VERTEX, SET]
            if word not in OURS and parameter not in ("pi", "tau"):
                sorts += [NUMBER, MATRIX, CONDITION]
            args.append(self.expect(arg, *sorts))
        return self.expanded(definition, args)

    def expanded(self, definition: Definition, args: Sequence[Term]) -> Term:
        values = dict(zip(definition.parameters, [*args, EMPTY], strict=False))
        inner = Translator(definition.body, self.context, {w: v.sort for w, v in values.items()})
        if definition.word in OURS:
            body = unconditioned(substitute(inner.term(definition.body.tree), values))
        else:
            body = substitute(inner.term(definition.body.tree), values)
            self.context.terms += _size(body)
            TERMS.check(self.context.terms)
        return self.spelled(body, definition.word, args) if body.args else body

    def spelled(self, term: Term, word: str, args: Sequence[Term]) -> Term:
        """The term, noted as what a call of a defined word stands for."""
        if self.parameters is None and not any(term in arg.walk() for arg in args):
            finished = self.context.finished
            call = Term("defined", term.sort, tuple(map(finished, args)), word)
            # Under a loop that hides a variable of the definition, the spelling would mislead.
            hidden = {f"outer {each}" for words in self.bound for each in words}
            if term.free.isdisjoint(hidden):
                self.context.spellings.setdefault(finished(term), call)
        return term

    def loop(self, word: str, node: ast.Call) -> Term:
        match node:
            case ast.Call(args=[ast.GeneratorExp(body, clauses)], keywords=[]):
                return self.clauses(word, body, clauses)
        self.fail(node, f"{word} is used as in {word}(... for v in A)")

    def clauses(self, word: str, body: ast.expr, clauses: list[ast.comprehension]) -> Term:
        if not clauses:
            return self.expect(body, LOOPS[word])
        over = self.range(clauses[0])
        self.bound.append(over.value)
        LOOP_DEPTH.check(len(self.bound))
        tests = [self.expect(test, CONDITION) for test in clauses[0].ifs]
        inner = self.clauses(word, body, clauses[1:])
        self.bound.pop()
        only = [Term("and", CONDITION, tuple(tests))] if len(tests) > 1 else tests
        loop = Term(word, LOOPS[word], (over, inner, *only))
        return over_pairs(loop, self.context.on) if over.op == "graph_edges" else loop

    def range(self, clause: ast.comprehension) -> Term:
        if clause.is_async:
            self.fail(clause.target, "`async` is not part of the statement language")
        match clause.iter:
            case ast.Call(ast.Name("paths" | "treks" as word)):
                self.check_meaning(clause.iter, word)
        match clause.target, clause.iter:
            case ast.Name("pi"), ast.Call(ast.Name("paths"), [x, y, *rest], []) if len(rest) < 2:
                inside = self.expect(rest[0], SET) if rest else V
                return Term("paths", RANGE, (*self.vertices([x, y]), inside), ("pi",))
            case ast.Name("tau"), ast.Call(ast.Name("treks"), [x, y], []):
                return Term("treks", RANGE, self.vertices([x, y]), ("tau",))
            case ast.Name(), ast.Call(ast.Name("paths" | "treks" as word), [_, _], []):
                self.fail(clause.target, f"this loop's variable is named as in {SPECIAL[word]}")
            case target, ast.Call(ast.Name("subsets"), [A], []):
                return Term("subsets", RANGE, (self.expect(A, SET),), (self.binder(target, SET),))
            case ast.Tuple([u, v]), ast.Call(ast.Name("edges"), [of], []):
                words = self.binder(u, VERTEX), self.binder(v, VERTEX)
                if words[0] == words[1]:
                    self.fail(v, "the ends of an edge need different names")
                whole = self.expect(of, PATH, GRAPH)
                return Term(
                    "edges" if whole.sort is PATH else "graph_edges", RANGE, (whole,), words
                )
        inside = self.expect(clause.iter, SET)
        return Term("vertices", RANGE, (inside,), (self.binder(clause.target, VERTEX),))

    def binder(self, node: ast.expr, sort: Sort) -> str:
        word = self.source.segment(node)
        if NAMES.get(word) is sort and word not in ("P", "V"):
            return word
        if sort is SET:
            self.fail(node, "a set in a loop is named by one capital other than G, K, P and V")
        self.fail(node, "a vertex in a loop is named by one small letter")


def _is_position(term: Term) -> bool:
    """Whether a number such as `n - 1` may stand for a vertex."""
    ops = {each.op for each in term.walk()}
    return "letter" in ops and ops <= {"letter", "number", "+", "-", "*"}


def _size(term: Term) -> int:
    return sum(1 for _ in zip(term.walk(), range(TERMS.most + 1), strict=False))
