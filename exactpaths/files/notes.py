"""The titles, notes and comments among a list of edges, which may head several networks."""

import re
from collections import defaultdict
from collections.abc import Iterable

from exactpaths.errors import Error, quoted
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
_HEADING = re.compile(rb"(?m)^(?:#|//)(?=[^\n]*\w)[^\n]*+(?=\s++[^#/])")
_TIME = re.compile(
    r"[#/][\W_]*+((wave|time)[ _]?\d|(before|after|pre|post)\b|(at )?(baseline|follow.up))",
    re.I,
)
_ABSENT = re.compile(
    r"((edge|arc|arrow|path|link)s? )?(removed|deleted|dropped|rejected|excluded|forbidden|"
    r"blacklist(ed)?|absent|unused)( (edge|arc|arrow|path|link)s?)?"
)
_PART = re.compile(
    "nodes|vertices|edges|isolated|positive|negative|within|between|bridges?|confounders|"
    "mediators|colliders"
)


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
    by_word, distinct = defaultdict(list), dict.fromkeys(map(str.strip, comments))
    for text in distinct:
        if found := _NETWORK.match(text):
            by_word[(found[1] or "").casefold()].append(text)
    if len(named := max(by_word.values(), key=len, default=[])) > 1:
        raise _several_networks(named)
    # Without weights, they may only put the arrows of one DAG in order.
    times = list(filter(_TIME.match, distinct))
    if has_weights and len(times) > 1:
        raise _several_networks(times)
    headings = [found.decode().strip() for found in _HEADING.findall(content)]
    titles = [" ".join(re.findall(r"\w+", heading.casefold())) for heading in headings]
    # A comment above all the edges names the file, which may be a blacklist.
    start = int(content.lstrip().startswith((b"#", b"//")))
    for heading, title in zip(headings[start:], titles[start:], strict=True):
        if _ABSENT.fullmatch(title):
            raise Error(
                f"The edges under {quoted(heading)} may be no part of the network; delete them, "
                "or that line if they are."
            )
    if len(headings) < 2:
        return
    # A graph may be typed path by path.
    are_paths = any(re.search(r"\bpaths?\b", title) for title in titles)
    shares_edge = len(set(pairs)) < len(pairs)
    # Single words above weights, such as summer and winter, are likely to name groups.
    are_groups = not any(" " in title or _PART.fullmatch(title) for title in titles)
    if (shares_edge and not are_paths) or (are_groups and has_weights):
        raise _several_networks(headings)


def _several_networks(titles: list[str]) -> Error:
    return Error(
        f"The lines {listing(titles)} may head several networks; give each its own file, or "
        "delete those lines if it is one."
    )
