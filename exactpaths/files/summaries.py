"""Rows of totals, means and the like among observations, known by their labels or their values."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Set
from fractions import Fraction

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.files.numerals import EMPTY, NUMBER
from exactpaths.files.sheet import Grid, Sheet, runs
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.names import is_counting
from exactpaths.inputs.observations import Observations, in_last_digits

# What is printed beside or below the values to describe them.
SUMMARY = re.compile(
    r"(m|n|α|ω|sd|s\.d|se|sem|st(an)?d?(ard)?\.? ?(dev(iation)?s?(\.?[ps])?|err(or)?)|std|sum|"
    r"count|range|\d\d%|alpha|(cronbach|mcdonald)\S* (alpha|omega|α|ω)|"
    r"min(imum)?|max(imum)?|median|variance|skew(ness)?|"
    r"kurtosis|(grand |sub|overall )?(totals?|means?|average|avg)( \(.*\))?|iqr|"
    r"cv ?\(?%\)?|% ?cv|% ?rsd|geo(metric )?mean|(% ?|n )missing|"
    r"durchschnitt|mittelwert|summe|(ins)?gesamt|moyenne|promedio|média|totale|totaal|gemiddelde|"
    r"m ?\(sd\)|m(ean)? ?± ?sd)[.:]?",
    re.I,
)
# These may as well be names, so a last row that has one is refused.
MAY_BE_SUMMARY = re.compile(
    r"ave|cr|msv|icc( ?\(.*\)|\d)?|vif|tolerance|r[²2]|omega|reliability|missing( .*)?|prevalence|"
    r"mode|cv|correlation|p.?value|q[13]|\d\d ?% ?ci",
    re.I,
)
_ANYWHERE = re.compile("total|sum|mean|median|average|avg", re.I)
_AT_FOOT = re.compile(r"sum|avg|iqr|%|(?-i:SEM|sem)|.{4}|\bm\ns[de]|min\nmax|max\nmin", re.I)
_OF_A_GROUP = re.compile(
    r"(mean|median|average|avg)[ _]\w+|\w+[ _](mean|median|average|avg)|"
    r"overall|pooled|combined|world|(?-i:All( [a-z]+)?)|EU[ -]?2[578]|european union|euro area",
    re.I,
)
_QUANTILE = re.compile(r"Q[013]$|.*(%|\bCI|(?i:percentile|qua[nr]tile|cut.?off))")
# Summaries are sought in so many of the last rows.
_FOOT = 12
_STATISTICS = ("means", "medians", "standard deviations", "standard errors", "variances", "counts")
# A value matches a statistic within so many standard deviations: anywhere, in the last two rows,
# and in a row that is set apart.
_CLOSE, _NEAR, _LOOSE = 0.01, 0.03, 0.1
# A row that is set apart is no observation if it lies so many standard deviations from the rest.
_FAR = 4
# Fewer rows than this say too little of their spread.
_FEWEST = 8
# A scale of ratings has at most so many values.
_RATINGS = 11
# A row is taken for totals if it is less likely than this to match them by chance.
_BY_CHANCE = 0.002
_HUGE = Fraction(10**99)


def labelled_summaries(sheet: Sheet, body: Grid) -> Array:
    """Which rows are labelled as summaries. A block such as Mean, SD and N goes as a whole."""
    rows = np.flatnonzero(sheet.are_text(body[:, 0]))
    labels, found = np.full(len(body), "", object), np.zeros(len(body), bool)
    labels[rows] = sheet.texts(body[rows, 0])
    for label in filter(SUMMARY.fullmatch, set(labels[rows])):
        # In many rows or in neighbouring ones it is a group, as Average is beside Low and High.
        at = np.flatnonzero(labels == label)
        found[at] = len(at) <= max(2, len(body) / 4) and 1 not in np.diff(at)
    for start, stop in runs(found):
        # Max may be a person and SD a state, and Alpha or Range a name anywhere but at the foot.
        sure = _AT_FOOT if stop == len(body) else _ANYWHERE
        found[start:stop] = bool(sure.search("\n".join(labels[start:stop])))
    # A few rows such as Low, Mean and High are cases to predict for.
    if (len(body) <= 3 and found.all()) or (len(body) <= 5 and not found[-1]):
        found[:] = False
    is_subtotal = [label.casefold().startswith("sub") for label in labels[found]]
    if found.any() and not found[-1] and not any(is_subtotal):
        first = int(found.argmax())
        if len(body) - first <= min(_FOOT, first):
            raise Error(
                f"The rows below {quoted(labels[first])} on line {sheet.lines(body[first])} may be "
                "observations or further summaries; delete the summaries."
            )
    return found


def check_labels(sheet: Sheet, name: str, cells: Array) -> None:
    """Refuse a label such as Mean WT or World, or a word at either end of numbered labels."""
    ends, middle = np.append(cells[:1], cells[-_FOOT // 2 :]), cells[1 : -_FOOT // 2]
    odd = cells[:1000][[bool(_OF_A_GROUP.fullmatch(x)) for x in sheet.texts(cells[:1000])]]
    forms = {re.sub(r"\d+", "0", label) for label in sheet.texts(middle[:1000])}
    if len(middle) > 3 and len(forms) == 1:
        may_sum_up = r"\D*$" if _QUANTILE.match(min(forms)) else rf"\D*$|{_QUANTILE.pattern}"
        # chrX is numbered as chr1 is.
        lettered = {min(forms).replace("0", letter) for letter in "XY"}
        odd = ends[[bool(re.match(may_sum_up, x)) and x not in lettered for x in sheet.texts(ends)]]
    elif not len(odd) and _ends_in_statistic(sheet.texts(cells[-1000:])):
        odd = cells[-1:]
    if len(odd) and (name or not sheet.reading.columns):
        cure = f"--ignore {shlex.quote(name)}" if name else "the variables named in --columns"
        raise Error(
            f"The label {quoted(sheet.texts(odd)[0])} on line {sheet.lines(odd[:1])} is unlike the "
            f"others, so its row may be no observation; delete it, or keep it with {cure}."
        )


def _ends_in_statistic(labels: list[str]) -> bool:
    """Whether the last label may name one. Among codes of its own shape, CV or Q1 is a code."""
    *shapes, last = (re.sub(r"\d", "0", re.sub("[A-Z]", "A", label)) for label in labels)
    return bool(MAY_BE_SUMMARY.fullmatch(labels[-1])) and 2 * shapes.count(last) < len(shapes)


def check_unlabelled(sheet: Sheet, body: Grid) -> None:
    """Refuse last rows of numbers that lack the number or name which all above them have."""
    is_bare = sheet.kinds[body[:, 0]] == EMPTY
    first = int(is_bare.argmax())
    if first < max(_FEWEST, len(body) - _FOOT) or not is_bare[first:].all():
        return
    labels = sheet.texts(body[:first, 0][:1000])
    are_names = sheet.text_columns(body[:first, 0]) and len(set(labels)) == len(labels)
    if (are_names or is_counting(labels)) and (sheet.kinds[body[first]] >= NUMBER).sum() > 1:
        raise Error(
            f"From line {sheet.lines(body[first])} on, the rows have no label and may sum up the "
            "others; delete them, or label them if they are observations."
        )


def rows_set_apart(sheet: Sheet, body: Grid) -> frozenset[int]:
    """Those of the last rows that alone follow an empty line, or have a label such as Max."""
    foot = np.arange(1, len(body))[-_FOOT:]
    after_gap = foot[sheet.lines(body[foot]) > sheet.lines(body[foot - 1]) + 1].tolist()
    labels = sheet.texts(body[-1000:, 0])
    rare = {x for x in labels[-_FOOT:] if SUMMARY.fullmatch(x) and labels.count(x) == 1}
    labelled = [row for row in foot.tolist() if labels[row - len(body)] in rare]
    return frozenset(labelled + (after_gap if len(after_gap) == 1 else []))


def summary_row(table: Observations, set_apart: Set[int]) -> tuple[int, str] | None:
    """A row that sums up all below it, or at the foot all above it, and what it holds of them.

    Extremes may well be observed, so they count only in rows that are `set_apart`.
    """
    if table.parts.dtype == object or table.rows < 5 or len(table.names) < 2:
        return None
    if _numbers_columns(table):
        return 0, "the numbers of the columns"
    for row in (0, *range(max(4, table.rows // 2), table.rows)[-_FOOT:]):
        may_be = {"totals", *(_STATISTICS if len(table.names) > 2 else ())}
        is_apart = table.kept[row] in set_apart
        may_be |= {"minima", "maxima"} if is_apart else set()
        tolerance = _LOOSE if is_apart else _NEAR if row >= table.rows - 2 else _CLOSE
        # Among ratings a row may match by chance, but then all its values occur in the others.
        has_new_value = False
        for column, scale in zip(in_last_digits(table), table.scales, strict=True):
            others, unit = column[:row] if row else column[1:], float(min(scale, _HUGE))
            may_be &= _held(column[row], others, unit, tolerance)
            if not may_be:
                break
            has_new_value |= column[row] not in others
        if may_be and (has_new_value or is_apart):
            return row, f"the {min(may_be)} of the others"
        if 0 < row < table.rows - 1 and _are_extremes(table, row):
            return row, "one extreme of every column, and the next row the other"
        if row >= _FEWEST and row >= table.rows - 1 - is_apart and _is_far(table, row, is_apart):
            return row, "values far from the others"
    return _total(table) or _subtotal(table)


def _total(table: Observations) -> tuple[int, str] | None:
    """A row, anywhere but second, that holds the totals of some columns. Others may hold rates."""
    chances: dict[int, float] = defaultdict(lambda: 1.0)
    for column in in_last_digits(table):
        row = int(column.argmax())
        # Each value may have been rounded on its own.
        miss = abs(column.sum() - 2 * column[row])
        if row != 1 and miss**2 <= len(column) and np.sort(column)[-2] < 0.9 * column[row]:
            step = float(np.gcd.reduce(column.astype(np.int64))) if column[row] < 2**53 else 1
            chances[row] *= min(1, len(table.names) * (2 * miss + step) / column[row])
    found = (row for row, chance in chances.items() if chance < _BY_CHANCE)
    return next(((row, "totals of the others") for row in found), None)


def _subtotal(table: Observations) -> tuple[int, str] | None:
    """A row that sums up a first block, if one at the foot sums up a last block likewise."""
    for what in ("totals", "means") if len(table.names) > 2 else ("totals",):
        size = _block_size(((x[:-1], x[1:]) for x in in_last_digits(table)), what)
        if size is None:
            continue
        # A grand total may follow the last subtotal.
        for foot in (table.rows - 1, table.rows - 2):
            upwards = ((x[size + 1 : foot][::-1], x[foot]) for x in in_last_digits(table))
            if _block_size(upwards, what):
                return size, f"the {what} of the rows above it"
    return None


def _block_size(columns: Iterable[tuple[Array, Array]], what: str) -> int | None:
    """The least k for which, in every column, a candidate is the total or mean of k first values.

    A column comes with a candidate for each k, or one for all. Ratings may match by chance, so in
    some column the candidate must be none of the k values.
    """
    sizes, seen = None, []
    for values, candidates in columns:
        sizes = np.arange(3, len(values) + 1) if sizes is None else sizes
        candidates, sums = np.broadcast_to(candidates, len(values)), values.cumsum()[sizes - 1]
        if what == "totals":
            sizes = sizes[np.isclose(candidates[sizes - 1], sums, rtol=1e-12)]
        elif len(sizes):
            close = min(_CLOSE * values.std(), max(0.5, 1e-9 * np.abs(values).max()))
            sizes = sizes[np.abs(candidates[sizes - 1] - sums / sizes) <= close]
        if not len(sizes):
            return None
        seen.append((values, candidates))
    assert sizes is not None
    k = int(sizes[0])
    return k if any(candidates[k - 1] not in values[:k] for values, candidates in seen) else None


def _are_extremes(table: Observations, row: int) -> bool:
    """Whether two rows are the minima and maxima of those above. Of ratings, any two may be."""
    for column in in_last_digits(table):
        if sorted(column[row : row + 2]) != [column[:row].min(), column[:row].max()]:
            return False
    return any(len(np.unique(x)) > _RATINGS for x in in_last_digits(table))


def _is_far(table: Observations, row: int, is_apart: bool) -> bool:
    """Whether a row lies far from those above it: in half the columns, if it is set apart.

    Otherwise in all, and towards zero as rates and spreads do, since data may be sorted by size.
    """
    stands_out = _lies_far if is_apart else _is_far_smaller
    found = (stands_out(column[row], column[:row]) for column in in_last_digits(table))
    size = len(table.names)
    return sum(found) >= max(2, size / 2) if is_apart else size > 2 and all(found)


def _lies_far(value: float, others: Array) -> bool:
    return bool(abs(value - others.mean()) > _FAR * others.std(ddof=1))


def _is_far_smaller(value: float, others: Array) -> bool:
    return _FAR * abs(value) < np.abs(others).min() and _lies_far(value, others)


def odd_ends(table: Observations) -> list[int]:
    """The first and the last row, if they may be no observations, though a series may begin so.

    Rates are far smaller than the other values in several columns. The most points on offer are
    one value throughout, and above all others.
    """
    if table.parts.dtype == object or table.rows <= _FEWEST or len(table.names) < 3:
        return []
    found = []
    for row, others in (0, slice(1, None)), (table.rows - 1, slice(-1)):
        small, ceilings = 0, set()
        for column, scale in zip(in_last_digits(table), table.scales, strict=True):
            value, rest = column[row], column[others]
            ceilings.add(Fraction(value) * scale if value > rest.max() else 0)
            small += value != 0 and _is_far_smaller(value, rest)
        if small > 1 or (len(ceilings) == 1 and min(ceilings) >= _RATINGS - 1):
            found.append(row)
    return found


def _numbers_columns(table: Observations) -> bool:
    """Whether the first row is 1, 2, 3 and so on, and unlike the others."""
    firsts = (Fraction(x[0]) * s for x, s in zip(in_last_digits(table), table.scales, strict=True))
    return all(x == j for j, x in enumerate(firsts, 1)) and 0 in odd_ends(table)


def _held(value: float, others: Array, unit: float, tolerance: float) -> set[str]:
    """What a value is of the others, but for rounding. Both are multiples of the `unit`."""
    spread, digits = others.std(ddof=1), f"{value:.0f}"
    last_digit = 10.0 ** (len(digits) - len(digits.rstrip("0")))
    close = min(spread * tolerance, max(last_digit / 2, abs(value) * 1e-9))
    statistics = {
        "totals": [others.sum()],
        "means": [others.mean()],
        "standard deviations": [spread, spread * (1 - 1 / len(others)) ** 0.5],
        "standard errors": [spread / len(others) ** 0.5],
        "variances": [spread**2 * unit, spread**2 * unit * (1 - 1 / len(others))],
        # A rating may well equal a small count.
        "counts": [len(others) / unit] if unit and len(others) >= _RATINGS else [],
        "medians": [np.median(others)],
        "minima": [others.min()],
        "maxima": [others.max()],
    }
    return {kind for kind, each in statistics.items() if any(abs(x - value) <= close for x in each)}
