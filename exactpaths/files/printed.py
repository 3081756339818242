"""Undoing what a console does to a table: brackets, frames, prompts and aligned columns."""

import re
from itertools import pairwise

import numpy as np

from exactpaths.errors import Error
from exactpaths.files.aligned import aligned_cells, blocks

# These stand for a separator, a line end and a quote within a cell, and for an empty cell.
SEPARATOR, LINE_END, QUOTE, NOTHING = "\1", "\2", "\3", "\4"
# Text that is pasted from the web brings these along, and nobody sees them.
INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))

# Rows in brackets, as Python and Mathematica print them, and as MATLAB sets them apart.
_ROW = r"[\[({]([^\[\](){}]*+)[\])}]"
_NESTED = re.compile(
    rf"(?m)(?:^|(?<=[=:]))[ \t]*+(?:[\w.]++\()?[\[{{]\s*+((?:{_ROW}[\s,.]*+)++)[\]}}]"
    r"(?:,\s*dtype=[\w.]+)?[);, ]*$"
)
_MATLAB = re.compile(r"(?m)(?:^|(?<==))[ \t]*+\[((?:\s*+[-+.\deE]++,?){2,}+;[-+.\deE\s,;]++)\];?$")
# Or each row in brackets of its own.
_LISTED = re.compile(rb"(?:\[[-+.\deE, ]+\d\.? *\],?\n){2}")
# knitr and reprex begin every line of output so, and e-mail every line that it quotes.
_PREFIXES = rb"#[#>]", rb">(?!\S)"
_FRAME = {code: "|" if chr(code) in "│┆┃" else "-" for code in range(0x2500, 0x2580)}
# A command after its prompt, or a comment after a number.
_REMARK = re.compile(
    r"^(?:(?:>+|(?:In |Out)\[\d+\]:)(?: +[^\W\d].*| *)$|\. (?:cor|pwcor|mat|list|spearman).*)|"
    r"(?<=\d)\s+#\s.*"
)
# pandas and NumPy print dots for what they leave out, data.table a rule, and R says so.
_CUT_SHORT = re.compile(
    r"(?m)(?:\s(?:\.\.\.|…|⋮)\s++-?\d|^\.\.\.?\s++\.\.\.|^ *\d+:.*\n *--- *\n *\d+:)|"
    r"[│┆] … |\d more (?:rows|variables)|reached (?:getOption|'max')"
)
# MATLAB prints a common factor above the numbers.
_SCALED = re.compile(r"(?m)^ *(1\.0e[-+]\d+) \*$")
# SPSS and jamovi give each variable a row for every statistic, and its name on the first.
_STATISTIC = re.compile(r"Pearson(?:'s r| Correlation\b)|Spearman's rho|Kendall's [Tt]au(?: B)?")
_TEST = re.compile(r"^ *(p-value|Sig\.|(?:N|df)(?= +[\d—]))")
# These are one cell each: a label such as `2. Low mood`, a sign and its number, and those names.
_PHRASE = re.compile(
    r"^\(?\d+[.)](?: (?!Pearson|Spearman)(?:[^\W\d_]|&)\S*)+|< (?=0?\.\d)|Sig\. \(\d-tailed\)|"
    + _STATISTIC.pattern
)
# tibble and data.table print types under the header, and data.table prints both again at the foot.
_TYPES = re.compile(r"(?m)^(.*)\n(\*?(?: ++<(?!NA>)[A-Za-z][\w+]++>)++) *+\n( *+\d)?")
# psych prints the last block of a triangle without its names, if that is one cell.
_LAST_DIAGONAL = re.compile(r"(?m)^(?P<row>(?P<label>\S++) [-\d. ]++\n)\[1\] ++(?P<one>1\.0++) *+$")
_POLARS_TYPES = re.compile(r"(?m)^(?:\| --- ++)++\|\n.*")


def unprefixed(content: bytes) -> bytes:
    """Without a prefix that every line has."""
    for prefix in _PREFIXES:
        if re.fullmatch(rb"(?:\s*+%s.*+)++\s*+" % prefix, content):
            return re.sub(rb"(?m)^%s ?" % prefix, b"", content)
    return content


def unwrapped(content: bytes) -> bytes:
    """Without the brackets, frames or prefixes that surround the rows of a printed table."""
    start = content[:2_000]
    content = unprefixed(content)
    if b"{" in content:
        # NetworkX ends each edge with a dictionary.
        content = re.sub(
            rb"([ ,;|\t])\{(?:'weight': (?:np\.float\d+\()?([^ (){}]+)\)?)?\}", rb"\1\2", content
        )
    if re.search("─|│".encode(), start):
        check_whole(content[:100_000].decode(errors="ignore"))
        content = _POLARS_TYPES.sub("\n", content.decode().translate(_FRAME)).encode()
    if re.search(rb"[\[{]\s*+[\[({]|(?:^|= ?)\[[^]]*;", start):
        text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", content.decode())
        text = _NESTED.sub(lambda found: _rows(re.findall(_ROW, found[1]), found[1]), text)
        content = _MATLAB.sub(lambda found: _rows(found[1].split(";"), found[1]), text).encode()
    elif _LISTED.match(start):
        content = re.sub(rb"(?m)^\[|\],?$", b"", content)
    return content


def _rows(rows: list[str], printed: str) -> str:
    check_whole(printed.replace("...,", "...").replace("[", " "))
    lines = (" ".join(row.replace(",", " ").replace("'", '"').split()) for row in rows)
    return "\n" + "\n".join(lines)


def check_whole(text: str) -> None:
    """Refuse printed text that does not show the numbers as they are."""
    if _CUT_SHORT.search(text):
        raise Error("The table was cut short when it was printed; save it as CSV.")
    if scaled := _SCALED.search(text):
        raise Error(
            f"MATLAB has divided these numbers by {scaled[1]} and rounded them; save them with "
            "writematrix(x, 'x.csv')."
        )


def single_blanks(content: bytes, remarks: list[str], shifted: set[int]) -> bytes:
    """Cells with one blank between them. Commands and comments are moved to the `remarks`.

    The `shifted` lines have lost their quotes, so their cells no longer line up.
    """
    # A long table ends in lines of plain numbers, which need not be looked at one by one.
    plain = len(content.rstrip(b"0123456789.eE+- \n"))
    cut = content.find(b"\n", plain + 100_000) + 1 or len(content)
    rest = np.frombuffer(content, np.uint8)[cut - 1 :]
    tail = bytes(rest[1:][(rest[1:] != ord(" ")) | (rest[:-1] > ord(" "))]).replace(b" \n", b"\n")
    if tail.count(b" ") % (tail.rstrip().count(b"\n") + 1):
        # Some rows are short, and only their places show which cells they lack.
        cut, tail = len(content), b""
    return _single_blanks(content[:cut].decode(), remarks, shifted).encode() + tail


def _single_blanks(text: str, remarks: list[str], shifted: set[int]) -> str:
    if " ** " in text:
        # Elsewhere, one star alone marks a missing value.
        text = re.sub(r"(?<=\d) +(?=\*)", "", text)
    if ">" in text and _TYPES.search(text):
        text = _TYPES.sub(_without_types, text)
        text = re.sub(r"(?m)^( *+\d++):", r"\1 ", text)
    text = _LAST_DIAGONAL.sub(r"\g<row>    \g<label>\n\g<label> \g<one>", text)
    lines = text.split("\n")
    for i, line in enumerate(lines):
        if (line[:1] in ">.IO" or "#" in line) and (remark := _REMARK.search(line)):
            remarks.append(remark[0])
            lines[i] = line[: remark.start()]
    if _STATISTIC.search(text[:5_000]):
        lines = [_TEST.sub(rf"{NOTHING} \1", line) for line in lines]
    for top, stop in blocks(lines):
        if shifted.isdisjoint(range(top, stop)):
            lines[top:stop] = _with_phrases(lines[top].rstrip(" \\"), lines[top + 1 : stop])
    lines = list(map(_cells, lines))
    if any(map(_PHRASE.search, lines[:200])):
        lines = [_PHRASE.sub(lambda found: _joined(found[0]), line) for line in lines]
    return "\n".join(lines)


def _without_types(found: re.Match[str]) -> str:
    """Above rows that are not numbered, the types stay, and are skipped as units are."""
    header, types, number = found.groups()
    if number:
        return f"\n{_typed(header, types)}\n{number}"
    is_foot = f"{header}\n{types}" in found.string[: found.start()]
    return "\n\n" if is_foot else found[0]


def _typed(header: str, types: str) -> str:
    """The header with one word for each type, all in their places. Backticks are quotes."""
    header = re.sub("`([^`]*)`", lambda name: f" {name[1].replace(' ', SEPARATOR)} ", header)
    ends = [found.end() for found in re.finditer(">", types)]
    if len(header.split()) == len(ends):
        return header
    # data.table has no quotes, and ends each name where its type ends.
    if len(header.rstrip()) == ends[-1] and all(
        re.match(r"\S(?!\S)", header[j - 1 :]) for j in ends
    ):
        return "".join(_joined(header[a:b]) for a, b in pairwise([0, *ends]))
    raise Error(
        f"The header has {len(header.split())} words above the types of {len(ends)} columns; put "
        "each name that has a blank in backticks, or save the table as CSV."
    )


def _with_phrases(header: str, rows: list[str]) -> list[str]:
    """Make one cell of each name with blanks in it, if wider gaps or alignment show the columns."""
    phrases = re.split(r"\s\s+", header.strip())
    if len(phrases) > 1 and {len(row.split()) for row in rows[:100]} == {len(phrases)}:
        return [" ".join(map(_joined, phrases)), *rows]
    cells = aligned_cells(header, rows)
    if cells is None:
        return [header, *rows]
    lines = (" ".join(_joined(cell) or NOTHING for cell in row) for row in cells)
    return [line.rstrip(f" {NOTHING}") for line in lines]


def _joined(text: str) -> str:
    return re.sub(r"(?<=\S) (?=\S)", SEPARATOR, text) if " " in text else text


def _cells(line: str) -> str:
    cells = line.split()
    if "|" in line or "\\" in line:
        # Stata draws a bar after the labels, and pandas marks a line that it has wrapped.
        corner = [NOTHING] if cells[0] == "|" else []
        cells = corner + [cell for cell in cells if cell not in ("|", "\\")]
    return " ".join(cells)
