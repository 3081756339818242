"""From text to the syntax tree. Python's `ast` reads the text; nothing is ever executed."""

import ast
import warnings
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import log10
from typing import NoReturn

from exactpaths.errors import Error, Limit, quoted, unknown
from exactpaths.exact import rational
from exactpaths.exact.rationals import DIGITS
from exactpaths.language.syntax import (
    CONDITION,
    FUNCTIONS,
    LOOPS,
    MATRIX,
    NAMES,
    NUMBER,
    PATH,
    RANGE,
    SET,
    VERTEX,
    Sort,
    Statement,
    Term,
    name,
)

LENGTH = Limit("number of characters in a statement", 4_000)
NESTING = Limit("depth of nesting in a statement", 60)
LOOP_DEPTH = Limit("number of loops inside one another", 4)
EXPONENT = Limit("size of an exponent, multiplied over nested powers,", 1_000)

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_SET_OPERATIONS = {ast.BitOr: "|", ast.BitAnd: "&", ast.Sub: "without"}
_ORDER = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_INDEXED = {
    "partial": "partial(M)[x, y]",
    "delta": "delta[v]",
    "paths": "sum(... for pi in paths(x, y))",
    "edges": "prod(... for u, v in edges(pi))",
}


def parse(statement: str, where: str | None = None) -> Statement:
    """A statement with its hypotheses."""
    conclusion = _Parser(statement, actual=False).read(CONDITION)
    hypotheses = []
    if where is not None and (not isinstance(where, str) or where.strip()):
        hypotheses = _Parser(where, actual=False).read(CONDITION).conjuncts()
    return Statement(conclusion, tuple(hypotheses), statement, where)


def parse_term(term: str) -> Term:
    """A number written over actual vertices, such as `Sigma[0, 2]` or `weight(["a", "b"])`."""
    return _Parser(term, actual=True).read(NUMBER)


class _Parser:
    def __init__(self, source: str, actual: bool) -> None:
        if not isinstance(source, str):
            raise Error(f"A statement is text, and {quoted(source)} is not.")
        LENGTH.check(len(source))
        # One line, so that a column is a position in the text.
        line = "".join(" " if c.isspace() else c for c in source)
        self.source = line.lstrip()
        self.indent = len(line) - len(self.source)
        self.actual = actual
        self.bound: list[tuple[str, ...]] = []
        self.depth = 0

    def read(self, sort: Sort) -> Term:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.source, mode="eval").body
        except SyntaxError as error:
            self.fail_at((error.offset or len(self.source) + 1) - 1, error.msg.split(" (")[0])
        except (ValueError, RecursionError, MemoryError):
            raise Error("The statement is nested too deeply or holds invalid characters.") from None
        end = len(self.source.encode()[: tree.end_col_offset].decode())
        if "#" in self.source[end:]:
            self.fail_at(self.source.index("#", end), "# has no meaning here; write size(A)")
        term = self.expect(tree, sort)
        _degree(term)
        return term

    def fail_at(self, column: int, cause: str) -> NoReturn:
        start = max(0, column - 60)
        excerpt = "".join(c if c.isprintable() else "?" for c in self.source[start : column + 30])
        pointer = f"\n  {excerpt}\n  {' ' * (column - start)}^"
        cause = cause if cause.endswith((".", "?")) else f"{cause}."
        raise Error(f"At column {self.indent + column + 1}: {cause}{pointer}")

    def fail(self, node: ast.expr, cause: object) -> NoReturn:
        self.fail_at(len(self.source.encode()[: node.col_offset].decode()), str(cause))

    def expect(self, node: ast.expr, *sorts: Sort) -> Term:
        if self.actual and sorts == (VERTEX,) and isinstance(node, ast.Constant):
            if not isinstance(node.value, str) and not self.segment(node).isdigit():
                self.fail(node, "a vertex is a whole number or a name in quotes")
            return Term("vertex", VERTEX, value=node.value)
        term = self.term(node)
        if term.sort not in sorts:
            wanted = " or ".join(sort.value for sort in sorts)
            self.fail(node, f"expected {wanted}, found {term.sort.value}")
        return term

    def term(self, node: ast.expr) -> Term:
        self.depth += 1
        NESTING.check(self.depth)
        term = self.translate(node)
        self.depth -= 1
        return term

    def translate(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                written = value if isinstance(value, int) else self.segment(node)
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
                return Term("set", SET)
            case ast.List(elements) if self.actual:
                return Term("path", PATH, self.vertices(elements))
            case ast.Subscript():
                return self.subscript(node)
            case ast.Call(ast.Name(word)):
                return self.loop(word, node) if word in LOOPS else self.call(word, node)
        self.fail(node, f"{quoted(self.segment(node))} is not part of the statement language")

    def segment(self, node: ast.expr) -> str:
        return self.source.encode()[node.col_offset : node.end_col_offset].decode()

    def vertices(self, nodes: Sequence[ast.expr]) -> tuple[Term, ...]:
        return tuple(self.expect(node, VERTEX) for node in nodes)

    def variable(self, node: ast.Name) -> Term:
        term = name(node.id)
        if term.free <= {word for words in self.bound for word in words}:
            return term
        if node.id in _INDEXED:
            self.fail(node, f"{node.id} is used as in {_INDEXED[node.id]}")
        if node.id in FUNCTIONS or node.id in LOOPS:
            self.fail(node, f"{node.id} is a function and needs arguments")
        if self.actual:
            self.fail(node, f'{node.id} has no value here; write actual vertices, such as 0 or "a"')
        if node.id not in NAMES:
            self.fail(node, unknown("variable", node.id, [*NAMES, "delta"]))
        return term

    def binary(self, node: ast.BinOp) -> Term:
        if isinstance(node.op, ast.BitXor):
            self.fail(node, "write a power with **, not ^")
        left = self.expect(node.left, NUMBER, SET)
        op = (_SET_OPERATIONS if left.sort is SET else _ARITHMETIC).get(type(node.op))
        if op is None:
            self.fail(node, f"this operation does not apply to {left.sort.value}")
        right = self.expect(node.right, left.sort)
        if op == "**" and (power := _constant(right)) is not None and power.denominator != 1:
            self.fail(node.right, "an exponent is an integer; write sqrt(...) for a root")
        return Term(op, left.sort, (left, right))

    def comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> Term:
        if isinstance(op, ast.In | ast.NotIn):
            term = Term("in", CONDITION, (self.expect(left, VERTEX), self.expect(right, SET)))
            return term if isinstance(op, ast.In) else Term("not", CONDITION, (term,))
        if type(op) not in _ORDER:
            self.fail(left, "compare with ==, not with `is`")
        unordered = (VERTEX, MATRIX) if isinstance(op, ast.Eq | ast.NotEq) else ()
        first = self.expect(left, NUMBER, SET, *unordered)
        return Term(_ORDER[type(op)], CONDITION, (first, self.expect(right, first.sort)))

    def subscript(self, node: ast.Subscript) -> Term:
        match node.value, node.slice:
            case ast.Name("delta"), vertex if not self.actual:
                return Term("delta", NUMBER, self.vertices([vertex]))
            case ast.Call(ast.Name("partial"), [matrix], []), ast.Tuple([_, _] as pair):
                return Term("partial", NUMBER, (self.expect(matrix, MATRIX), *self.vertices(pair)))
            case matrix, ast.Tuple([_, _] as pair):
                return Term("entry", NUMBER, (self.expect(matrix, MATRIX), *self.vertices(pair)))
        args = self.expect(node.value, MATRIX), self.expect(node.slice, SET)
        return Term("submatrix", MATRIX, args)

    def call(self, word: str, node: ast.Call) -> Term:
        if word in _INDEXED:
            self.fail(node, f"{word} is used as in {_INDEXED[word]}")
        if word not in FUNCTIONS:
            self.fail(node, unknown("function", word, [*FUNCTIONS, *LOOPS, *_INDEXED]))
        sorts, result = FUNCTIONS[word]
        if word in ("min", "max") and len(node.args) > 2:
            return self.extreme(word, node)
        args = [self.expect(arg, sort) for arg, sort in zip(node.args, sorts, strict=False)]
        if word == "IF" and len(args) == 1 and not node.keywords:
            args.append(Term("~", SET, (args[0],)))
        keywords = list(node.keywords)
        if word in ("weight", "IF", "uncorrelated") and len(args) == len(sorts) - 1:
            named = keywords and keywords[0].arg == "M"
            args.append(self.expect(keywords.pop(0).value, MATRIX) if named else name("Sigma"))
        if keywords or len(args) != len(sorts) or len(node.args) > len(sorts):
            self.fail(node, f"{word} takes {', '.join(sort.value for sort in sorts)}")
        return Term(word, result, tuple(args))

    def extreme(self, word: str, node: ast.Call) -> Term:
        """Of many numbers, taken two at a time, so that each further one nests the first deeper."""
        if node.keywords:
            self.fail(node, f"{word} takes only numbers")
        self.depth += len(node.args) - 2
        args = [self.expect(arg, NUMBER) for arg in node.args]
        self.depth -= len(node.args) - 2
        return reduce(lambda a, b: Term(word, NUMBER, (a, b)), args)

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
        tests = tuple(self.expect(test, CONDITION) for test in clauses[0].ifs)
        inner = self.clauses(word, body, clauses[1:])
        self.bound.pop()
        only = (Term("and", CONDITION, tests),) if len(tests) > 1 else tests
        return Term(word, LOOPS[word], (over, inner, *only))

    def range(self, clause: ast.comprehension) -> Term:
        if clause.is_async:
            self.fail(clause.target, "`async` is not part of the statement language")
        match clause.target, clause.iter:
            case ast.Name("pi"), ast.Call(ast.Name("paths"), [x, y, *rest], []) if len(rest) < 2:
                inside = self.expect(rest[0], SET) if rest else name("V")
                return Term("paths", RANGE, (*self.vertices([x, y]), inside), ("pi",))
            case ast.Tuple([u, v]), ast.Call(ast.Name("edges"), [path], []):
                words = self.binder(u), self.binder(v)
                if words[0] == words[1]:
                    self.fail(v, "the ends of an edge need different names")
                return Term("edges", RANGE, (self.expect(path, PATH),), words)
        inside = self.expect(clause.iter, SET)
        return Term("vertices", RANGE, (inside,), (self.binder(clause.target),))

    def binder(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name) and len(node.id) == 1 and "a" <= node.id <= "z":
            return node.id
        self.fail(node, "a vertex in a loop is named by one small letter")


def _constant(term: Term) -> Fraction | None:
    """The value of a plainly written number, such as `-3` or `1/2`."""
    if term.op not in ("neg", "+", "-", "*", "/", "**"):
        return term.value if term.op == "number" else None
    values = [value for arg in term.args if (value := _constant(arg)) is not None]
    DIGITS.check(max(map(_digits, values), default=0))
    match term.op, values:
        case "neg", [a]:
            return -a
        case "+" | "-", [a, b]:
            return a + b if term.op == "+" else a - b
        case "*" | "/", [a, b] if b:
            return a * b if term.op == "*" else a / b
        case "**", [a, b] if a:
            EXPONENT.check(abs(int(b)))
            DIGITS.check(_digits(a) * abs(int(b)))
            return a ** int(b)
    return None


def _digits(value: Fraction) -> float:
    return log10(max(abs(value.numerator), value.denominator))


def _degree(term: Term) -> int:
    """The largest product of nested exponents, which is held to its limit."""
    degree = max(map(_degree, term.args), default=1)
    if term.op == "**":
        degree *= max(1, abs(int(_constant(term.args[1]) or 1)))
        EXPONENT.check(degree)
        # A power of plain numbers is also held to the limit on digits.
        _constant(term)
    return degree
