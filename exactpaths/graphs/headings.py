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
    "independent|exogenous|exposure|upstream|term|covariate|regressor|explanatory|rhs|sender|"
    "origin|dependson|(caused|influenced|regulated)by|ursache|von|origen)s?"
)
_HEADS = re.compile(
    "(to|target|dst|dest(ination)?|head|child(ren)?|successor|effect|outcome|response|criterion|"
    "regulated|dv|dependent|endogenous|downstream|lhs|receiver|consequence|wirkung|nach|destino)s?"
)
# As in from_node and Child Node, this says nothing of direction.
_NOUN = re.compile(r"(?<=\w\w)(node|vertex|gene|var|variable|id|name)+$")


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
    return bool(_HEADS.fullmatch(one) or _TAILS.fullmatch(other))


def may_be_arrows(first: object, second: object) -> bool:
    """Whether two headings, in either order, are known for the ends of arrows."""
    orders = roles([first, second]), roles([second, first])
    return any(kind.fullmatch(pair) for kind in (ARROWS, EITHER) for pair in orders)
