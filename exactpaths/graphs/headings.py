"""What the headings of the two ends of a list of edges say of direction."""

import re
from collections.abc import Iterable

ARROWS = re.compile(
    "tail head|(parents?|predecessors?|dependson|(caused|influenced)by) (child|node|variable)|"
    "(parents?|node) children|(predecessors?|node) successors?|predictors? targets?|"
    "causes? (effect|outcome)s?|(regulator|tf)s? (targets?|regulated)|"
    "iv dv|independent dependent|exogenous endogenous|upstream downstream|ursache wirkung|"
    "(exposure|predictor|treatment)s? (outcome|response)s?"
)
LINES = re.compile(
    r"row col(umn)?|x y|u v|v w|i j|level0 level1|"
    r"(?P<end>v|x|var|[a-z]{4,})(1 (?P=end)2|a (?P=end)b)"
)
EITHER = re.compile(
    "from to|source target|src dst|lhs rhs|lval rval|subject object|von nach|origen destino"
)
_TAILS = re.compile(
    "(from|source|src|tail|parent|predecessor|cause|predictor|regulator|tf|transcriptionfactor|iv|"
    "independent|exogenous|exposure|upstream|term|covariate|regressor|explanatory|rhs|rval|sender|"
    "input|origin|dependson|(caused|influenced|regulated)by|ursache|von|origen)s?"
)
_HEADS = re.compile(
    "(to|target|dst|dest(ination)?|head|child(ren)?|successor|effect|outcome|response|criterion|output|"
    "regulated|dv|dependent|endogenous|downstream|lhs|lval|receiver|consequence|wirkung|nach|destino)s?"
)
# As in from_node and Child Node, this says nothing of direction.
_NOUN = re.compile(r"(?<=\w\w)(node|vertex|gene|var|variable|id|name){1,2}$")


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def role(heading: str) -> str:
    return _NOUN.sub("", letters(heading))


def roles(headings: Iterable[object]) -> str:
    """What the patterns match, from the headings of the tail and the head."""
    return " ".join(role(str(heading)) for heading in headings)


def is_head_first(first: object, second: object) -> bool:
    """Whether an arrow would go from under the second heading, as in `response, term`."""
    one, other = role(str(first)), role(str(second))
    if _TAILS.fullmatch(one) or _HEADS.fullmatch(other):
        return False
    return bool(_HEADS.fullmatch(one) or _TAILS.fullmatch(other) or _is_known(f"{other} {one}"))


def may_be_arrows(first: object, second: object) -> bool:
    """Whether two headings, in either order, are known for the ends of arrows."""
    return _is_known(roles([first, second])) or _is_known(roles([second, first]))


def _is_known(pair: str) -> bool:
    return bool(ARROWS.fullmatch(pair) or EITHER.fullmatch(pair))


def sign_under(headings: Iterable[object]) -> str | None:
    """The sign of edges under the headings of their tails and heads, or None if that is open."""
    pair = roles(headings)
    # R heads any two columns V1 and V2, even those of a directed graph.
    if LINES.fullmatch(pair) and pair != "v1 v2":
        return "--"
    return "->" if ARROWS.fullmatch(pair) else None
