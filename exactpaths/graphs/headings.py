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
# As in from_node and Child Node, this says nothing of direction.
_NOUN = re.compile(r"(?<=\w\w)(node|vertex|gene|var|variable|id|name)$")


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def role(heading: str) -> str:
    return _NOUN.sub("", letters(heading))


def roles(headings: Iterable[object]) -> str:
    """What the patterns match, from the headings of the tail and the head."""
    return " ".join(role(str(heading)) for heading in headings)
