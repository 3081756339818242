"""Numbers that may be no measurements: codes for missing values, dates, labels, derived columns."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name
from exactpaths.inputs.checks import listing
from exactpaths.inputs.decimals import Array
from exactpaths.matrices.floating import is_definite_by

IDENTIFIER = re.compile(
    r"(?i:unnamed: 0(\.\d)?|\.\.\.\d|([efips]|row|user|record|object|.*[ ._])?id|row[ ._]?names?|#|"
    r"(subj(ect)?|participant|respondent|id)[ ._]?(id|n[or]\.?|num(ber)?|#)?|seqn|mrn|"
    r"(patient|student|person|animal|sample|case)[ ._]?(id|n[or]\.?|#)|s[lr]?\. ?no\.?)|"
    r".*[a-z]I[Dd]"
)
# These may as well be variables, so they name the rows only if they increase or count.
ROW_NUMBER = re.compile(
    r"(?i:index|level_0|row|obs|case([ ._]?number)?|(lfd\.? ?)?nr\.?|s[lr]? ?no\.?|code|vpn|"
    r"nummer|n[°º]|n[uú]m[eé]ro|serial)|[Nn]o\.?"
)
R_ROWS = re.compile(r"X(\.\d)?")
# Under these headings, pandas and R keep the numbers that the rows once had.
OLD_ROWS = re.compile(f"index|level_0|{R_ROWS.pattern}")
_MONTH = re.compile(r"(1[0-2]|0?[1-9])/(19|20)\d\d|(19|20)\d\d/\d+")
_PRESSURE = re.compile(r"([6-9]|[12]\d)\d/([3-9]|1[0-4])\d")
_USUAL = [sign * (10**k - less) for sign in (1, -1) for k in range(1, 8) for less in (1, 2, 3)]
_USUAL += [0, -1, 77, 88, 777, 888, -77, -88, -777, -888]
_LARGE = [code for code in _USUAL if abs(code) > 50]
_MOST_REMARKS = 6
# A value of any size is remarked on if it lies this many times the others' range beyond them.
_FAR = 20
# So many times are enough for a code below values that are all positive.
_NEAR = 0.25
# A correlation matrix with an eigenvalue below this counts as singular.
SINGULAR = 1e-9


def is_rising(numbers: Array) -> bool:
    """Whether they are whole and each greater than the last. Fewer than ten may be so by chance."""
    return len(numbers) >= 10 and not (numbers % 1).any() and bool((np.diff(numbers) > 0).all())


def are_like_labels(numbers: Array) -> bool:
    """Whether they are whole and seldom repeat, as row numbers are in tables that were stacked."""
    return not (numbers % 1).any() and len(np.unique(numbers)) >= max(10, len(numbers) / 4)


def check_no_old_rows(name: str, header: list[str], numbers: Array, is_from_r: bool) -> None:
    """Refuse a first column that may hold the row numbers from before a filter or a sample."""
    if _may_be_old_rows(name, header, numbers, is_from_r):
        raise Error(
            f"Column {quoted(name)} may only number the rows; leave it out with --ignore {name}, "
            "or keep it with --columns."
        )


def _may_be_old_rows(name: str, header: list[str], numbers: Array, is_from_r: bool) -> bool:
    are_distinct = len(np.unique(numbers)) == len(numbers)
    if name in ("index", "level_0"):
        # pandas also keeps those of tables that were stacked.
        return (numbers.min() == 0 or are_distinct) and are_like_labels(numbers)
    # R heads them X, or X.1 if there is an X. Beside a Y, a Z or one other column, X is a variable.
    has_partner = sum(map(bool, header)) < 3 or any(re.fullmatch(r"[YZ]\d*", x) for x in header)
    is_named_so = not has_partner if name == "X" else "X" in header and R_ROWS.fullmatch(name)
    if not (is_named_so and are_distinct and are_like_labels(numbers) and numbers.min() > 0):
        return False
    steps = np.diff(numbers)
    are_doses = np.median(steps) > 1 and (np.diff(steps) >= 0).all()
    are_years = numbers.min() >= 1800 and numbers.max() < 2200
    # Numbers that are far apart and in no order are like any measurement.
    is_telling = is_from_r or is_rising(numbers) or numbers.max() <= 2 * len(numbers)
    return bool(is_telling and not are_doses and not are_years)


def are_dates_or_pressures(cells: Sequence[object] | Array) -> bool:
    """Whether they are all months such as 1/2021, seasons such as 10/11, or blood pressures."""
    return len(cells) > 0 and any(
        all(isinstance(cell, str) and test(cell) for cell in cells)
        for test in (_MONTH.fullmatch, _is_season, _PRESSURE.fullmatch)
    )


def _is_season(text: str) -> bool:
    return bool(re.fullmatch(r"\d\d/\d\d", text)) and (int(text[:2]) + 1) % 100 == int(text[3:])


def collinear(R: Array) -> list[int]:
    """The variables of one relation that makes a correlation matrix singular, or very nearly."""
    if is_definite_by(R, SINGULAR):
        return []
    relation = np.abs(np.linalg.eigh(R)[1][:, 0])
    return list(map(int, np.flatnonzero(relation > relation.max() / 100)))


def ends_in_code(column: Array) -> bool:
    """Whether the least or the greatest value is one of the usual codes."""
    return any(float(f"{end:.12g}") in _USUAL for end in (column.min(), column.max()))


def far_values(columns: Iterable[tuple[Name, Array]], cure: str) -> Iterator[str]:
    """A remark on each value that lies so far from the rest of its column that it may be a code.

    In the `cure`, {} stands for the value.
    """
    found: dict[float, list[Name]] = {}
    for name, column in columns:
        for far in dict.fromkeys([*_far(column), *_below_zero(column), *_after_ratings(column)]):
            found.setdefault(far, []).append(name)
    for far, names in list(found.items())[:_MOST_REMARKS]:
        yield (
            f"The value {far:.12g} lies far from the others in {listing(names)}; if it marks a "
            f"missing value, {cure.format(f'{far:.12g}')}."
        )


def _far(column: Array) -> Iterator[float]:
    for end in (column.min(), column.max()):
        value = float(f"{end:.12g}")
        is_suspect = column == end
        if value in _USUAL:
            # Codes come in families, such as 77, 88 and 99, and at both ends.
            is_suspect |= np.isin(column.round(6), _LARGE)
        others = column[~is_suspect]
        if len(others) < 5 or not np.ptp(others):
            continue
        low, high, least = others.min(), others.max(), _least_gap(value, others, len(column))
        family = np.unique(column[is_suspect])
        # From the inside out, since a suspect that lies near the others is one of them.
        for code in family[family > high] if end > high else family[family < low][::-1]:
            if max(low - code, code - high) > (high - low) * least:
                yield float(f"{code:.12g}")
            else:
                low, high = min(low, code), max(high, code)


def _least_gap(value: float, others: Array, rows: int) -> float:
    """How many times the others' range a value must lie beyond them to be remarked on."""
    if value == 0:
        is_rare, has_steps = len(others) >= 0.95 * rows, len(np.unique(others[:1000])) < 12
        return _NEAR if is_rare and others.min() > 0 and not has_steps else _FAR
    if value not in _USUAL:
        return _FAR
    return _NEAR if value < 0 < others.min() else 1


def _below_zero(column: Array) -> list[float]:
    """The few negative values of a column, if they are all codes such as −1, −8 and −99."""
    if len(column) < 20 or not 0 < (is_negative := column < 0).mean() < 0.25:
        return []
    codes, counts = np.unique(column[is_negative].round(6), return_counts=True)
    if not all(code in _USUAL or code in range(-9, 0) for code in codes.tolist()):
        return []
    steps = np.unique(column[column > 0][:1000])
    # Measurements that reach below zero pass through it, and a scale skips nothing but 0.
    is_apart = counts.max() > 2 and (steps.min(initial=np.inf) > 10 or (steps % 1).any())
    are_ratings = len(steps) < 12 and 0 not in column and codes[0] != -len(codes)
    return [code for code in codes.tolist() if code in _LARGE or is_apart or are_ratings]


def _after_ratings(column: Array) -> list[float]:
    """Any 8 or 9, and a 7 beside them, that a gap parts from a scale such as 1 to 5."""
    if len(column) < 20 or column.max() not in (8, 9) or column.min() < 1 or (column % 1).any():
        return []
    is_code = column >= (8 if 6 in column else 7)
    ratings, codes = column[~is_code], np.unique(column[is_code])
    steps = np.unique(ratings)
    if len(steps) < 3 or (np.diff(steps) > 1).any():
        return []
    # Counts crowd at the lower end, and their thin tail has gaps of its own.
    may_be_count = 3 * (np.median(ratings) - steps[0]) < np.ptp(steps)
    return codes.tolist() if codes[0] - steps[-1] > (3 if may_be_count else 1) else []
