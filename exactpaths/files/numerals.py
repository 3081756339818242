"""Numbers as programs write them and papers print them: `-0,35`, `.35`, `−.35***`, `3/8`.

`scan` reads the plain numbers of a whole file in NumPy. The few other cells are read one by one.
"""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.exact import rational
from exactpaths.inputs.decimals import Array, Decimals

# The kinds of cell. From NUMBER on they are numbers, and from WHOLE on `scan` has their values.
# POINT_3 and COMMA_3 look like 1.234 and 1,234, whose mark may also set off thousands.
EMPTY, MISSING, SYMBOLS, WORD, NUMBER, WHOLE, POINT, POINT_3, COMMA, COMMA_3 = range(10)

UNIT = re.compile(
    r"[(\[<].*[)\]>]|\W*|°?[cf]|[kcmµμnpu]?([gmls]|mol)(/\w+)?|mm ?hg|h|min|sec|yrs?|usd|eur|bpm|"
    r"(year|month|week|day|hour|minute|second|point|unit)s?|kcal|[fiu](32|64)",
    re.I,
)
_SIGNS = str.maketrans("−–‐‑‒－", "------")
_NUMBER = re.compile(
    r"([-+]?)\s?([0-9](?:[0-9.,]|['’\u00a0\u202f ](?=[0-9]{3}(?![0-9])))*+|[.,][0-9]++)"
    r"((?:[eE][-+]?|D[-+])[0-9]{1,9}|\s?/\s?[0-9]++)?\s?(?:[*∗⁎†‡ᵃᵇᶜ]*|\(\*+\)|n\.?s\.?)"
)
# Digits under each decimal mark, with or without marks between thousands.
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+)(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}
_TRUTHS = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
_NO_VALUE = re.compile(
    r"na|n/a|n\.a\.|<na>|nan|null|none|\.[a-z]?|[?*—]|-{1,3}|#(n/a|null!|div/0!|value!|num!)", re.I
)
# A formula, an infinity, 1.2e3x and .35a are bad values, which must not pass for headings.
_WORD = re.compile(
    r"(?!=|[-+]?inf(inity)?$|[-+<>]?[\d.]+e[-+]?\d|[-−]?0?\.\d+ ?[a-z]$).*?[^\W\d_]", re.I | re.S
)
_DIGITS_AND_BLANKS = bytes(c if c in b"0123456789" else ord(" ") for c in range(256))
_CHUNK, _THREADS = 2**19, 2


class Scan(NamedTuple):
    """For each cell of a file: where it ends, its kind if it is a plain number, and its value."""

    ends: Array
    kinds: Array
    numbers: Decimals


def scan(content: bytes, separator: int, check: Callable[[int], None]) -> Scan:
    """`content` ends in a line end, and `check` may refuse its number of cells.

    Cells that are not plain numbers get the kind WORD. One more cell, an empty one, comes last.
    """
    bounds = [0]
    while bounds[-1] < len(content):
        bounds.append(content.find(b"\n", bounds[-1] + _CHUNK) + 1 or len(content))
    text = np.frombuffer(content, np.uint8)
    chunks = [text[start:stop] for start, stop in pairwise(bounds)]
    counts = [np.count_nonzero((chunk == separator) | (chunk == ord("\n"))) for chunk in chunks]
    firsts = [0, *accumulate(map(int, counts))]
    check(firsts[-1])
    types = np.int32, np.uint8, np.uint64, np.int16, np.bool_
    arrays: list[Array] = [np.zeros(firsts[-1] + 1, each) for each in types]

    def fill(k: int) -> None:
        ends, *others = _scan_lines(chunks[k], separator)
        for array, part in zip(arrays, (ends + bounds[k], *others), strict=True):
            array[firsts[k] : firsts[k + 1]] = part

    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(fill, range(len(chunks))))
    ends, kinds, digits, exponents, negative = arrays
    return Scan(ends, kinds, Decimals(digits, exponents, negative, kinds < WHOLE))


def _scan_lines(text: Array, separator: int) -> tuple[Array, ...]:
    """Follow `-12.5e-3` through all cells at once, from each byte that is no digit to the next."""
    places = np.flatnonzero(text - np.uint8(ord("0")) > 9)
    signs = text[places]
    last = np.flatnonzero((signs == separator) | (signs == ord("\n")))
    signs[last] = ord("\n")
    ends = places[last]
    starts, at = np.append(0, ends[:-1] + 1), np.append(0, last[:-1] + 1)

    negative = text[starts] == ord("-")
    at += negative
    mark, mark_place = signs[at], places[at]
    has_comma = mark == ord(",")
    has_mark = has_comma | (mark == ord("."))
    at += has_mark
    stop = places[at]
    exponents = mark_place + has_mark - stop
    is_plain = stop - starts > negative.view(np.uint8) + has_mark

    powered = np.flatnonzero(is_plain & (signs[at] | 32 == ord("e")))
    sign = text[stop[powered] + 1]
    is_signed = (sign == ord("-")) | (sign == ord("+"))
    at[powered] += 1 + is_signed
    length = ends[powered] - stop[powered] - 1 - is_signed
    is_plain &= (at == last) & (exponents > -400)
    is_plain[powered] &= (length > 0) & (length < 4)
    powered, sign = powered[is_plain[powered]], sign[is_plain[powered]]

    if not is_plain.all():
        text = text * np.repeat(is_plain, ends - starts + 1)
    # Each plain cell gives one run of digits, and a second if it has an exponent.
    marks = b"." if separator == ord(",") else b".,"
    runs = np.fromstring(text.tobytes().translate(_DIGITS_AND_BLANKS, marks), np.uint64, sep=" ")
    counts = is_plain.astype(np.intp)
    counts[powered] = 2
    first = np.minimum(counts.cumsum() - counts, len(runs) - 1)
    digits = runs[first] * is_plain
    powers = runs[first[powered] + 1].astype(np.intp)
    exponents[powered] += np.where(sign == ord("-"), -powers, powers)
    # A run that is too long for 64 bits has become the largest such number.
    is_plain &= digits < 10**19

    may_be_grouped = has_mark & (exponents == -3) & (digits >= 1_000) & (digits < 1_000_000)
    may_be_grouped[powered] = False
    kinds = WHOLE + has_mark.view(np.uint8) + 2 * has_comma.view(np.uint8) + may_be_grouped
    kinds = np.where(is_plain, kinds, np.uint8(WORD)) * (ends > starts)
    return ends, kinds, digits * is_plain, exponents, negative


def kind_of(cell: str) -> int:
    if not cell:
        return EMPTY
    if len(cell) > 5 and cell[0].isalpha() and cell.casefold() != "infinity":
        return WORD
    if is_number(cell):
        return NUMBER
    if len(cell) < 8 and _NO_VALUE.fullmatch(cell.translate(_SIGNS)):
        return MISSING
    # R heads the columns of a matrix without names [,1], [,2] and so on.
    return WORD if _WORD.match(cell) or cell.startswith("[,") else SYMBOLS


def is_number(cell: str) -> bool:
    return _parts(cell) is not None


@lru_cache(maxsize=4096)
def _parts(cell: str) -> tuple[str, str, str] | None:
    """The sign, the digits with their marks, and the exponent or denominator."""
    if cell in _TRUTHS:
        return "", _TRUTHS[cell], ""
    found = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_SIGNS))
    if found and (_DIGITS["."].fullmatch(found[2]) or _DIGITS[","].fullmatch(found[2])):
        return found[1], found[2], (found[3] or "").replace("D", "e")
    return None


def value(cell: str, mark: str) -> Decimal | Fraction:
    """The number in a cell, under a decimal mark that suits it."""
    plain = str.maketrans({**dict.fromkeys(".,'’ \u00a0\u202f"), mark: "."})
    text = "".join(_parts(cell) or ()).translate(plain)
    return rational(text) if "/" in text else Decimal(text)


def _digits(digits: str, ending: str) -> str:
    """A lone mark before an exponent is decimal, and a leading zero rules out the other reading."""
    is_scientific = ending.lower().startswith("e") and re.fullmatch("[0-9]+[.,][0-9]+", digits)
    return f"0{digits}" if is_scientific else digits


def decimal_mark(cells: Iterable[str], given: str | None, usual: str | None) -> str:
    """The one decimal mark that suits all these numbers.

    `usual` is the mark to assume if all their marks are that one and might also set off thousands.
    """
    written = {_digits(*found[1:]): cell for cell in cells if (found := _parts(cell))}
    against = {
        mark: next((cell for digits, cell in written.items() if not fits.fullmatch(digits)), None)
        for mark, fits in _DIGITS.items()
    }
    if given and against[given]:
        raise Error(f"The number {quoted(against[given])} does not suit --decimal {given}.")
    marked = {mark: cell for mark in ".," for digits, cell in written.items() if mark in digits}
    if given or not marked:
        return given or "."
    possible = [mark for mark in ".," if not against[mark]]
    # A lone 1.234 among decimal commas may be a slip as well as a thousand.
    is_grouped = any("." in d and ("," in d or d.count(".") > 1) for d in written)
    if not possible or (possible == [","] and "." in marked and not is_grouped):
        raise Error(
            f"The numbers mix decimal marks, as in {quoted(against['.'])} and "
            f"{quoted(against[','] or marked['.'])}; write them all in one way"
            f"{', or give --decimal , if the point sets off thousands' if possible else ''}."
        )
    if len(possible) == 1:
        return possible[0]
    if usual and list(marked) == [usual]:
        return usual
    raise Error(
        f"The mark in {quoted(marked.popitem()[1])} may set off decimals or thousands; "
        "name the decimal mark with --decimal . or --decimal ,"
    )
