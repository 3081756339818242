"""What the signs, titles and further columns of a file say of the direction of its edges."""

import re

_VERBS = ("activates", "inhibits", "represses", "regulates", "causes", "affects", "influences")
EFFECTS = (*_VERBS, "activation", "inhibition", "repression")
SIGNS = {
    **dict.fromkeys(("--", "---", "-", "—", "–", "line", "undirected", "false", "no", "0"), "--"),
    **dict.fromkeys(("->", "-->", "--->", "→", "arrow", "arc", "forward", "directed"), "->"),
    **dict.fromkeys(("true", "yes", "1", "to", *EFFECTS), "->"),
    **dict.fromkeys(("<-", "<--", "<---", "←", "~", "reverse", "back", "backward", "from"), "<-"),
    # As GeneNet writes them.
    "1to2": "->",
    "2to1": "<-",
    # Cytoscape's usual kinds of edge.
    "pp": "--",
    "interacts with": "--",
    "pd": "->",
}
# The `letters` of the heading above a column of signs.
DIRECTION = re.compile("(edge|arc|arrow|causal)?(dir|directions?|orientation)|arrows?")

# An edge in one cell, as bootnet and Cytoscape name it, and as papers do.
_WHOLE_EDGE = re.compile(
    r"(?![-(\[]*\d*\.\d)(.+?)(?: ?(<?--?>|<--?|---?) ?| \((pp|pd|interacts with)\) )(.+)"
)
_DASHED = re.compile(r"([^–—→←]+?) ?([–—→←]) ?([^–—→←]+)|(.+?) (-) (.+)|([^-]+)(-)([^-\d][^-]*)")
_OF_ARROWS = re.compile(r"(?<![-\w])(?<!no )(?<!not )(directed|dag|digraph|arcs|arrows)\b", re.I)
_OF_LINES = re.compile("undirected|skeleton|moral|partial|pcor", re.I)
_ARE = r"(?: are| is| ?[=:]) ?(?:the )?"
_TO = r" ?(?:->|→|to|causes?|affects?|(?:is a )?parent of) ?(?:the )?"
_COLUMN_FIRST = re.compile(
    rf"\brows?{_ARE}(to\b|child|effect|target|outcome|response|dependent|(caus|affect)ed)|"
    rf"\bcol(umn)?s?{_ARE}(from|parent|cause\b|causes|source|predictor|regulator)|"
    rf"\bcol(umn)?s?( \w{{1,20}})?{_TO}row|\bj{_TO}i\b|\b(rows?|i) ?(<-|←) ?(col|j\b)|j, ?i[)\]]",
    re.I,
)


def whole_edge(cell: str, by_dash: bool = False) -> tuple[str, str, str] | None:
    """The ends and the sign of an edge in one cell. `by_dash` lets a single dash join them."""
    if found := _WHOLE_EDGE.fullmatch(cell):
        return found[1], found[4], found[2] or found[3]
    if by_dash and (found := _DASHED.fullmatch(cell)):
        tail, sign, head = filter(None, found.groups())
        return tail, head, sign
    return None


def sign_between(tail: str, head: str, cell: str) -> str:
    """The sign that a cell gives to its row. It may spell out the edge, from either end."""
    if cell.casefold() in SIGNS or not (edge := whole_edge(cell, by_dash=True)):
        return cell
    sign = SIGNS.get(edge[2], edge[2])
    turned = {"->": "<-", "<-": "->"}.get(sign, sign)
    return {(tail, head): sign, (head, tail): turned}.get(edge[:2], cell)


def speak_of_arrows(words: list[str]) -> bool:
    """Whether titles, comments or kinds of edge suggest that a list without signs holds arrows."""
    text = "\n".join(words)
    has_effects = any(word.casefold() in EFFECTS for word in words)
    return bool(has_effects or _OF_ARROWS.search(text)) and not _OF_LINES.search(text)


def other_coding(words: list[str]) -> str | None:
    """A title or comment which may say that the arrows of a matrix go from column to row."""
    return next((text.strip() for text in words if _COLUMN_FIRST.search(text)), None)
