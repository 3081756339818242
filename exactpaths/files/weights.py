"""Choosing the weights among the named columns, or the attributes, of a network's edges."""

import re
import shlex
from collections.abc import Collection
from itertools import groupby

from exactpaths.errors import Error, quoted
from exactpaths.files.directions import EFFECTS
from exactpaths.files.numerals import WHOLE
from exactpaths.files.sheet import Sheet
from exactpaths.graphs import Lookup
from exactpaths.graphs.headings import letters
from exactpaths.inputs.checks import listing
from exactpaths.inputs.decimals import Array

Columns = dict[str, Array]

# These match the `letters` of a heading.
PARTIAL = re.compile("partialcorrelations?|pcorr?")
WEIGHT = re.compile(
    r"(edge)?(weights?|w|value)|size|estimate|coef(ficient)?|partial.*|pcorr?|freq|0|[vx]?3|"
    r"r|rho|corr?(elation)?|cov(ariance)?|precision"
)
_GROUPS = re.compile(
    ".*group|sex|gender|network|graph|model|wave|time(point)?|condition|sample|cohort|study|"
    "diagnosis|arm|site|country|dataset|geschlecht|sex[eo]|gruppe|groupe|grupp?o|tissue|organ|"
    "celltype|species|strain|genotype|treatment|population|batch|visit|session|occasion|season|"
    "(disease|health)?stat(us|e)|disease|phenotype|stage|phase"
)

_TEST = re.compile("se|stderr(or)?|z(value)?|pvalue|ci(lower|upper)")
_FLAG = re.compile("true|false|yes|no|na", re.I)
_OF_SIGNS = re.compile("(sign|negative|positive)$")
_NEGATIVE = re.compile("[-−]|neg|inhibit|repress|decreas|down|inverse|.*red|dashed", re.I)
POLARITY = re.compile(
    r"[-+−]|[-+]?1|(pos|neg)(.tiv.?)?|(activat|inhibit|repress|[di][en]creas).*|up|down|inverse|"
    r"direct|higher|lower|(dark)?(red|green|blue)|dashed",
    re.I,
)


def weights_among(
    sheet: Sheet, columns: Columns, weighted: bool, leading: Collection[str] = ()
) -> str | None:
    """The name of the weights, if there are any. The other columns are reported as skipped.

    The `leading` columns stand before the ends, as the name of a network does in a joined list.
    """
    texts = {name: list(filter(None, sheet.texts(cells))) for name, cells in columns.items()}
    for name, cells in texts.items():
        are_blocks = name in leading and len(list(groupby(cells))) == len(set(cells)) < len(cells)
        # bootnet heads its weights `sample`.
        is_sample = name == "sample" and sheet.kinds[columns[name]].max() > WHOLE
        is_weight = name == sheet.reading.weight or WEIGHT.fullmatch(letters(name)) or is_sample
        if (are_blocks or _GROUPS.fullmatch(letters(name))) and not is_weight:
            _check_constant(name, cells)
    weight = _chosen(sheet, columns, weighted)
    if weighted and weight is None:
        for column in columns.values():
            sheet.check_values(column[:, None])
    unused = [name for name in columns if name != weight]
    for name in unused:
        if weight is None and all(map(_FLAG.fullmatch, texts[name])):
            _check_constant(name, texts[name])
        kinds = set(texts[name])
        if len(kinds) == 1 or all(kind.casefold() in EFFECTS for kind in kinds):
            sheet.reading.words += sorted(kinds)
    if unused:
        sheet.reading.skipped.append(f"what stands under {listing(unused)}")
    return weight


def check_no_neighbours(sheet: Sheet, columns: Columns, ends: Array) -> None:
    """Refuse a further column that mostly holds vertices, in a list without weights."""
    if sheet.reading.weight or any(WEIGHT.fullmatch(letters(name)) for name in columns):
        return
    tails, heads = map(sheet.texts, ends.T)
    vertices = {*tails, *heads}
    for name, cells in columns.items():
        texts = sheet.texts(cells[: len(ends)])
        names = set(texts) - {""}
        holds_vertices = len(names) > 1 and 2 * len(names & vertices) > len(names)
        if holds_vertices and texts not in (tails, heads) and sheet.text_columns(cells):
            raise Error(
                f"Column {quoted(name)} holds vertices too, as in an adjacency list; write one "
                "edge on each line, under the headings from and to."
            )


def _check_constant(name: str, texts: list[str]) -> None:
    if len(set(texts)) > 1:
        raise Error(
            f"Column {quoted(name)} may tell which rows form a network; keep only those, "
            "or use them all by leaving the column out with --ignore."
        )


def _chosen(sheet: Sheet, columns: Columns, weighted: bool) -> str | None:
    """Refuses where the other columns leave room for doubt."""
    if sheet.reading.weight is not None:
        return str(Lookup(list(columns), "column of weights").name(sheet.reading.weight))
    texts = {name: sheet.texts(cells[:1000]) for name, cells in columns.items()}

    def holding(pattern: re.Pattern[str]) -> set[str]:
        return {name for name in columns if all(map(pattern.fullmatch, filter(None, texts[name])))}

    named = {name for name in columns if WEIGHT.fullmatch(letters(name))}
    numbers = {name for name, cells in columns.items() if not sheet.text_columns(cells)}
    numbers, signs = (numbers - holding(_FLAG)) | named, holding(POLARITY)
    signs = {name for name in signs if any(map(_NEGATIVE.match, texts[name]))}
    sure = [name for name in columns if PARTIAL.fullmatch(letters(name))]
    minuses = {name: [bool(_NEGATIVE.match(x)) for x in texts[name]] for name in named | signs}
    positive = {name for name in named if not any(minuses[name])}
    # A column that only repeats the signs of the weights leaves no doubt.
    echoes = {name for name in signs - named if any(minuses[name] == minuses[x] for x in named)}
    numbers, signs = numbers - echoes, signs - echoes
    has_signs = signs or any(_OF_SIGNS.search(letters(name)) for name in columns)
    if sure and not (sure[0] in positive and has_signs):
        return sure[0]
    if len(named) == 1 and positive:
        # Beside weights that are all positive, any column of two values may hold their signs.
        signs |= {name for name, x in texts.items() if len(set(x)) == 2 < len(x)} - named
    if not sure and len(named) == 1 and numbers | signs == named:
        return named.pop()
    if not weighted:
        _check_all_edges(sheet, {name: columns[name] for name in columns if name in numbers})
        return None
    if not numbers:
        return None
    choices = listing([name for name in columns if name in numbers | signs], "or")
    cure = "put any signs before the weights, and " if signs else ""
    raise Error(f"The weights may be under {choices}; {cure}name their column with --weight.")


def _check_all_edges(sheet: Sheet, numbers: Columns) -> None:
    """A graph needs no weights, unless a zero may say that a pair is no edge."""
    if {"strength", "direction"} <= numbers.keys():
        raise Error(
            "These are the frequencies of arcs in a bootstrap, and no graph; in bnlearn, save "
            "arcs(averaged.network(x))."
        )
    # Columns that together describe an estimate say nothing of which pairs are edges.
    tests = [name for name in numbers if _TEST.fullmatch(letters(name))]
    telling = (name for name in numbers if name not in tests or len(tests) == 1)
    if doubtful := [name for name in telling if sheet.are_zero(numbers[name]).any()]:
        raise Error(
            f"A 0 under {listing(doubtful, 'or')} may mean that a pair is no edge, or be a p-value "
            f"or the like; keep every row with --ignore {shlex.quote(','.join(doubtful))}, or, "
            "only if its zeros are no edges, name a column with --weight."
        )
