"""The names that a list of edges may hold without quotes."""

import re
from collections.abc import Container
from unicodedata import category

_UNIT = r"(?!\d++\.)[\w°%$€£][-\w°%$€£ /.^·'+]*+"
BRACKETS = rf"\({_UNIT}\)|\[{_UNIT}\]"
_WORD = rf"""
    (?: [\w°∆] | \.[^\W\d] )
    (?: [-\w°'’′] | {BRACKETS}          # IL-6, Crohn's, X[1]
      | [+%] (?!\w)                      # CD4+, but not a+b
      | [/&^$#·–‑−] (?=\w)               # Na/K, R&D
      | (?<=\d) : (?=\d)                 # C18:1
      | \.[^\W\d]\w*+\. (?!\S)           # U.S.
      | \. (?=\S)                        # pm2.5, but no full stop
    )*+
"""
_LATER_WORD = rf"(?! (?i:and|or)[ ] | 0\.\d ) (?: {_WORD} | {BRACKETS} | %$ )"
_ABBREVIATION = r"[A-Z][a-z]{1,3}\.[ ]"
_NAME = re.compile(
    rf"(?:{BRACKETS}|{_ABBREVIATION})? {_WORD} (?: [ ] {_LATER_WORD} )*+ | {BRACKETS}", re.X
)
# The end of a name that may as well be a remark or a weight.
_REMARK = re.compile(rf" ?(?:{BRACKETS})$|[ :]\d++(?:\.\d++%?|%)$")
# Words of a sentence around an edge, as in "Also age -> bmi" and "salt -> bp strongly".
_OF_SENTENCE = re.compile(
    r"(also|and|but|then|maybe|perhaps|possibly|probably|finally|so|hence|thus) .+|"
    r".+ ((strong|weak|(in)?direct|positive|negative|possib|probab|slight)ly|too|also|maybe)",
    re.I,
)


def is_plain(name: str) -> bool:
    """Whether a name is words with one blank between each two, perhaps with a unit or an index."""
    # Many scripts write vowels as marks on a letter, which `\w` does not match.
    letters = (x for x in name if category(x) not in ("Mn", "Mc", "Cf"))
    return name.isalnum() or bool(_NAME.fullmatch("".join(letters)))


def other_reading(name: str, vertices: Container[str]) -> str | None:
    """What else a plain name may be, if it is made of the names of other vertices."""
    if (remark := _REMARK.search(name)) and name[: remark.start()] in vertices:
        return "a vertex with a remark after it; leave the remark out"
    if _OF_SENTENCE.fullmatch(name):
        return "a vertex with a word of a sentence; leave that word out"
    first, *others = name.split(" ")
    if others and first in vertices and others[-1] in vertices:
        return "several vertices; put them in braces, as in {a b} -> c"
    return None
