"""The titles, notes and comments among a list of edges, which may head several networks."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from exactpaths.errors import Error
from exactpaths.files.options import FileReading
from exactpaths.inputs.checks import listing

_NOTE = re.compile(r"[.:] |^\W*$|^(\S+ ){3}|^```|^NULL$")
# A capital and a blank make a title only where no other vertex is named so.
_TITLE = re.compile(r"[A-Z(*]\S* ")
_NETWORK = re.compile(
    r"[#/][\W_]*+(?:(model|graph|network|dag|group|sample|study|version|scenario)[ _]?"
    r"(?:\d++|(?-i:[A-Z]))\b|(?:(?:wo)?men|(?:fe)?males?|controls|patients|cases)\W*+$)",
    re.I,
)
# The last comment above a line that is none.
_HEADING = re.compile(rb"(?m)^((?:#|//)(?=[^\n]*\w)[^\n]*+)(?=\s++[^#/])")
_PARTS = {"nodes", "vertices", "edges", "isolated", "positive", "negative", "within", "between"}
_PARTS |= {"bridge", "bridges", "confounders", "mediators", "colliders"}


def notes_among(reading: FileReading, alone: Iterable[str], joined: Iterable[str]) -> set[str]:
    """Words alone on a line are a vertex without edges, unless they read as a title or a note."""
    notes = [text for text in dict.fromkeys(alone) if _NOTE.search(text) or _TITLE.match(text)]
    names = set(joined) if notes else set()
    if any(map(_TITLE.match, names)):
        notes = list(filter(_NOTE.search, notes))
    if notes := [text for text in notes if text not in names]:
        reading.skipped.append(f"the words {listing(notes)}")
        reading.words += notes
    stems = [re.sub(r" (\d+|[A-Z]):?$", "", text) for text in notes]
    if len(set(stems)) < len(stems):
        raise _several_networks(notes)
    return set(notes)


def check_one_network(
    comments: list[str], content: bytes, pairs: list[tuple[str, str]], has_weights: bool
) -> None:
    """Refuse comments that may head several networks. Others may name the parts of one."""
    by_word = defaultdict(list)
    for text in dict.fromkeys(map(str.strip, comments)):
        if found := _NETWORK.match(text):
            by_word[(found[1] or "").casefold()].append(text)
    if len(named := max(by_word.values(), key=len, default=[])) > 1:
        raise _several_networks(named)
    _, *parts = _HEADING.split(content)
    headings = [found.decode().strip() for found in parts[::2]]
    if len(headings) < 2:
        return
    titles = [re.findall(r"\w+", heading.casefold()) for heading in headings]
    words = {word for title in titles for word in title}
    # A graph may be typed path by path.
    if len(set(pairs)) < len(pairs) and words.isdisjoint(("path", "paths")):
        raise _several_networks(headings)
    if has_weights and words.isdisjoint(_PARTS):
        # Groups have vertices in common. Single words, such as summer and winter, need only one.
        shared = _shared_vertices(parts[1::2], {name for pair in pairs for name in pair})
        if shared >= (1 if max(map(len, titles)) == 1 else 2):
            raise _several_networks(headings)


def _shared_vertices(blocks: list[bytes], vertices: set[str]) -> int:
    """The most vertices that one block of edges has in common with the next."""
    cells = (re.split(r'[,;:|"\t\n\r]|--+', block.decode()) for block in blocks)
    named = [
        vertices & {x for cell in each for x in (cell.strip(), *cell.split())} for each in cells
    ]
    return max(len(one & other) for one, other in pairwise(named))


def _several_networks(titles: list[str]) -> Error:
    return Error(
        f"The lines {listing(titles)} may head several networks; give each its own file, or "
        "delete those lines if it is one."
    )
