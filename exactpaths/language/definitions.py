"""Words that are defined by others: ours, and those that a user gives with `let`.

The parser expands each of them, so that neither the kernel nor an engine knows them.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from exactpaths.errors import Error, Limit, quoted
from exactpaths.language.source import LENGTH, Expression
from exactpaths.language.syntax import CONSTANTS, FUNCTIONS, LOOPS

DEFINITIONS = Limit("number of definitions in a statement", 100)

# A last parameter C may be left out, and is then empty.
_OURS = (
    "cov(x, y, C) = given(Sigma, C)[x, y]",
    "var(x, C) = given(Sigma, C)[x, x]",
    "cor(x, y, C) = corr(given(Sigma, C))[x, y]",
    "slope(y, x, C) = cov(y, x, C) / var(x, C)",
    "r2(y, A) = 1 - var(y, A) / var(y)",
    "independent(A, B, C) = uncorrelated(A, B, given(Sigma, C))",
)
# Words that are not called as plain functions, each with an example.
SPECIAL = {
    "partial": "partial(M)[x, y]",
    "delta": "delta[v]",
    "paths": "sum(... for pi in paths(x, y))",
    "edges": "prod(... for u, v in edges(G))",
    "subsets": "any(... for S in subsets(A))",
    "treks": "sum(weight(tau) for tau in treks(x, y))",
}
# What users bring from other languages, each with what to write in its place.
FOREIGN = {
    **dict.fromkeys(("log", "ln", "log2", "exp"), "compare products, such as det(M) or IF(A, B)"),
    **dict.fromkeys(("len", "length", "card"), "write size(A)"),
    **dict.fromkeys(("pcor", "pcorr"), "write cor(x, y, C), or partial(Sigma)[x, y]"),
    "sd": "write sqrt(var(x))",
    "degree": "write size(neighbours(x))",
}
_WORD = r"[^\W\d]\w*"
_HEAD = re.compile(rf"\s*({_WORD})\s*(?:\(\s*((?:{_WORD}\s*,\s*)*{_WORD})?\s*\))?\s*=(?!=)")


@dataclass(frozen=True)
class Definition:
    word: str
    parameters: tuple[str, ...]
    body: Expression


def _definition(text: object) -> Definition:
    if isinstance(text, str):
        LENGTH.check(len(text))
    if not isinstance(text, str) or not (head := _HEAD.match(text)):
        example = "bias(C) = slope(y, x, C) - slope(y, x)"
        raise Error(f"{quoted(text)} is not a definition; write one as in '{example}'.")
    word, parameters = head[1], tuple(re.findall(_WORD, head[2] or ""))
    for parameter in parameters:
        if parameter in (*CONSTANTS, "P") or parameters.count(parameter) > 1:
            raise Error(f"The parameter {parameter} of {word} needs a name of its own.")
    # Blanks in place of the head keep the columns of the body as they were typed.
    body = Expression(" " * head.end() + text[head.end() :], f"the definition of {word}")
    return Definition(word, parameters, body)


OURS = {each.word: each for each in map(_definition, _OURS)}
WORDS = (*FUNCTIONS, *OURS, "trace", *LOOPS, *SPECIAL)


def read_definitions(let: Sequence[str]) -> dict[str, Definition]:
    """A user's definitions, which may use one another in any order, but not in a circle."""
    DEFINITIONS.check(len(let))
    found: dict[str, Definition] = {}
    for each in map(_definition, let):
        if each.word in (*WORDS, *CONSTANTS, "P", "pi", "tau", *found):
            raise Error(f"{each.word} already has a meaning; give the definition another name.")
        found[each.word] = each
    try:
        TopologicalSorter({word: _uses(each) for word, each in found.items()}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        raise Error(
            f"The definition of {circle[0]} is recursive: {' uses '.join(circle)}."
        ) from None
    return found


def _uses(definition: Definition) -> set[str]:
    nodes = list(ast.walk(definition.body.tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names} - bound - set(definition.parameters)
