"""Numbers as programs write them and papers print them: `-0,35`, `.35`, `−.35***`, `3/8`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import filterfalse

from exactpaths.errors import Error, quoted
from exactpaths.exact import rational

Number = Decimal | Fraction

_SIGNS = str.maketrans("−–‐‑‒－", "------")
_PLAIN = re.compile(r"-?[0-9]++(?:\.[0-9]++)?(?:e[-+]?[0-9]{1,9})?")
_NUMBER = re.compile(
    r"([-+]?)\s?([0-9](?:[0-9.,]|['’\u00a0\u202f ](?=[0-9]{3}(?![0-9])))*+|[.,][0-9]++)"
    r"([eE][-+]?[0-9]{1,9}|\s?/\s?[0-9]++)?\s?[*†‡]*"
)
# Digits under each decimal mark, with or without marks between thousands.
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+)(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}
_TRUTHS = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
_BLANKS = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "?", "-", "--", "---", "—"}


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the usual marks for no value."""
    return len(cell) < 5 and cell.translate(_SIGNS).casefold() in _BLANKS


@lru_cache(maxsize=4096)
def _parts(cell: str) -> tuple[str, str, str] | None:
    """The sign, the digits with their marks, and the exponent or denominator."""
    if cell in _TRUTHS:
        return "", _TRUTHS[cell], ""
    found = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_SIGNS))
    if found and (_DIGITS["."].fullmatch(found[2]) or _DIGITS[","].fullmatch(found[2])):
        return found[1], found[2], found[3] or ""
    return None


def is_number(cell: str) -> bool:
    return _parts(cell) is not None


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_blank(cell)


def numbers(cells: Iterable[str], separator: str) -> dict[str, Number]:
    """The value of each cell that is a number, under the one decimal mark that suits them all."""
    distinct = dict.fromkeys(cells)
    if not any(map(_parts, filterfalse(_PLAIN.fullmatch, distinct))):
        return {cell: Decimal(cell) for cell in filter(_PLAIN.fullmatch, distinct)}
    parts = {cell: found for cell in distinct if (found := _parts(cell))}
    mark = _decimal_mark({found[1]: cell for cell, found in parts.items()}, separator)
    plain = str.maketrans({**dict.fromkeys(".,'’ \u00a0\u202f"), mark: "."})
    texts = {cell: "".join(found).translate(plain) for cell, found in parts.items()}
    return {cell: rational(text) if "/" in text else Decimal(text) for cell, text in texts.items()}


def _decimal_mark(cells: dict[str, str], separator: str) -> str:
    comma = next((cell for digits, cell in cells.items() if "," in digits), None)
    if comma is None and all(digits.count(".") < 2 for digits in cells):
        return "."
    no_point, no_comma = (
        next((cell for digits, cell in cells.items() if not _DIGITS[mark].fullmatch(digits)), None)
        for mark in ".,"
    )
    # A lone 1.234 among decimal commas may be a slip as well as a thousand.
    grouped = any("." in digits and ("," in digits or digits.count(".") > 1) for digits in cells)
    if not no_comma and not grouped:
        no_comma = next((cell for digits, cell in cells.items() if "." in digits), None)
    if no_point and no_comma:
        raise Error(
            f"The numbers mix decimal marks, as in {quoted(no_point)} and {quoted(no_comma)}; "
            "write them all in one way."
        )
    if no_point or no_comma or separator == ";":
        return "." if no_comma else ","
    raise Error(
        f"The comma in {quoted(comma)} may mark decimals or thousands; save the numbers with a "
        "decimal point and no marks between thousands."
    )
