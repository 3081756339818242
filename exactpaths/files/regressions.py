"""A DAG as regressions such as `y ~ a + b`, in lavaan's syntax or as formulas of R."""

import re

from exactpaths.errors import Error, quoted
from exactpaths.files.networks import ListedEdge, ListedGraph, listed
from exactpaths.files.options import FileReading
from exactpaths.graphs.edge_text import EDGES
from exactpaths.inputs.checks import listing

_NAME = r"(?:\.?[^\W\d][\w.]*+|`[^`\n]++`)"
_NUMBER = r"-?(?:\d++\.?\d*+|\.\d++)"
# The R code around a model: a call of ggdag or ggm, or the quotes of lavaan.
_CODE = re.compile(
    r"(?:library\(\w++\)\s*+)*+(?:[\w.]++ *+(?:<-|=)\s*+)?"
    r"(?:(?:\w++::)?(?:dagify|DAG)\((?P<call>.*)\)"
    r"""|'(?P<single>[^']*+)'|"(?P<double>[^"]*+)")""",
    re.S,
)
_REGRESSION = re.compile(rf"{_NAME}(?: *+\+ *+{_NAME})*+ *+=?~++ *+(?:`|[-\w.]++ *+(?:[-+*:(]|$))")
# Definitions of lavaan and arguments of ggdag, which leave the graph as it is.
_ASIDE = re.compile(r"[\w.]++ *+:=|(?:exposure|outcome|latent|labels|coords|order) *+=[^=~]")
_NO_INTERCEPT = re.compile(r"- *+1(?![\w.])(?! *+\*)")
# Functions that only change the scale of a variable, unlike `lag`. Quoted names are passed over.
_RESCALED = re.compile(
    r"(`[^`\n]*+`)|(?<![\w.])(?:log(?:2|10|1p)?|exp|sqrt|scale|(?:as\.)?factor|poly|I)"
    rf"\(({_NAME})(?:[,^] *+\d++)?\)"
)
# What lavaan writes before a variable and a star, but for a label.
_MODIFIER = re.compile(rf"({_NUMBER})|NA|(?:start|label|equal)\([^()]*+\)")


def regressions_in(reading: FileReading, text: str) -> ListedGraph | None:
    """The DAG of a text without comments, if that begins with a regression."""
    code = _CODE.fullmatch(text)
    body = code[code.lastgroup or 0] if code else text
    statements = _split(re.sub(r"(?<=[+~])\n|\n(?=\+)", " ", body), ",;\n")
    if not _REGRESSION.match(_RESCALED.sub(r"\1\2", statements[0] if statements else "")):
        return None
    EDGES.check(body.count("~") + body.count("+"))
    if asides := list(filter(_ASIDE.match, statements)):
        reading.skipped.append(f"the words {listing(asides)}")
    if rescaled := [found[0] for found in _RESCALED.finditer(body) if found[2]]:
        reading.assumed.append(f"the variable itself was taken for {listing(rescaled)}")
    regressions = [each for each in statements if not _ASIDE.match(each)]
    is_call = bool(code and code["call"])
    is_r = is_call or bool(rescaled or _NO_INTERCEPT.search(body))
    # A formula of R is one regression, so several within one pair of quotes are lavaan's.
    is_lavaan = not is_call and (
        bool(code and len(regressions) > 1)
        or bool(re.search(r":=|~~|[~+] *+(?:[-\d.]++|NA) *+\*", body))
    )
    dialect = None if is_r == is_lavaan else "R" if is_r else "lavaan"
    return listed([edge for each in regressions for edge in _edges(each, dialect)])


def _edges(regression: str, dialect: str | None) -> list[ListedEdge]:
    """Its arrows, after a row without a head for each variable that may have none."""
    left, _, right = _RESCALED.sub(r"\1\2", regression).partition("~")
    responses = [_variable(name, regression) for name in _split(left, "+")]
    terms = _split(_NO_INTERCEPT.sub("+ 0", right.removeprefix("~")), "+")
    if not responses or not terms or right.endswith("+"):
        raise _no_regression(regression)
    edges = []
    for term in terms:
        predictors, weight = _term(term, regression, dialect)
        if not right.startswith("~"):
            edges += [ListedEdge(x, y, "->", weight) for y in responses for x in predictors]
        elif predictors == responses or weight == 0:
            # A variance is no edge, nor is a covariance that is fixed at zero.
            edges += [ListedEdge(x, "") for x in predictors]
        else:
            raise _no_regression(regression)
    return edges + [ListedEdge(y, "") for y in responses]


def _term(term: str, regression: str, dialect: str | None) -> tuple[list[str], int | None]:
    """The variables of a term, and 0 if its coefficient is fixed at that."""
    *factors, last = _split(term, "*") or [""]
    names = [] if last in ("0", "1") else _split(last, ":")
    weight = None
    for factor in factors:
        if modifier := _MODIFIER.fullmatch(factor):
            weight = 0 if modifier[1] and not float(modifier[1]) else weight
        elif not re.fullmatch(_NAME, factor):
            raise _no_regression(regression)
        elif dialect == "R":
            names.append(factor)
        elif dialect is None:
            raise Error(
                f"In {quoted(term)}, {quoted(factor)} may be a label, as in lavaan, or a variable, "
                "as in R; leave a label out, or write + for the star."
            )
    return [_variable(name, regression) for name in names], weight


def _variable(name: str, regression: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise _no_regression(regression)
    return name.strip("`")


def _split(text: str, marks: str) -> list[str]:
    """The parts between those marks that stand outside brackets and quotes."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf'`[^`\n]*+`|"[^"\n]*+"|[(){re.escape(marks)}]', text):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if not depth and found[0] in marks:
            parts.append(text[start : found.start()])
            start = found.end()
    return list(filter(None, map(str.strip, [*parts, text[start:]])))


def _no_regression(text: str) -> Error:
    return Error(
        f"{quoted(text)} is no plain regression such as y ~ a + b; name each predictor, and write "
        "a factor or a residual covariance as regressions on a vertex of its own."
    )
