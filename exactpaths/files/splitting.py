"""From the text of a file to cells that one byte sets apart, without quotes or comments."""

import csv
import re
from typing import NamedTuple

from exactpaths.errors import Error, Limit, quoted
from exactpaths.files import printed
from exactpaths.files.numerals import UNIT, is_number
from exactpaths.files.printed import LINE_END, NOTHING, QUOTE, SEPARATOR
from exactpaths.graphs.headings import may_be_arrows

CELLS = Limit(
    "number of cells in a table",
    12_000_000,
    "write a sparse network as an edge list, or give data as an array in Python",
)

# Commas also mark decimals and blanks also part words, so they need more evidence.
_SEPARATORS = {"\t": 6, ";": 6, "|": 6, ",": 3, " ": 2}
_WORDS_AS_ZEROS = bytes(ord(" ") if x <= ord(" ") else ord("0") for x in range(256))
_COMMENT = re.compile(rb"#(?<![^\n]#)#*(?:[ \t].*)?(?=\n)")
_UNIT_OR_NAME = re.compile(r"\w|(year|month|week|day|hour|min|sec|point|unit)\w*", re.I)
# Under the first row of a table, one dash in each cell is enough for a rule.
_MARKDOWN_RULE = re.compile(
    rb"(?m)((?:\A|^[^|\n]*+\n)[^|\n]*+\|.*+\n)(?: *+:?-++:? *+\|)++ *+:?-*+:? *+$"
)


class Split(NamedTuple):
    content: bytes
    separator: str
    comments: list[str]
    has_quotes: bool = False


def split(content: bytes) -> Split:
    """Every line keeps its place, so that a refusal can name it."""
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not content.isascii():
        content = content.replace("\u00a0".encode(), b" ")
    content = printed.unwrapped(content)
    content = content if content.endswith(b"\n") else content + b"\n"
    sample = _COMMENT.sub(b"", content[:100_000]).decode(errors="ignore")
    whole_lines = [line for line in sample.split("\n") if line.strip()][:40]
    lines = [line[:240] for line in whole_lines]
    separator = _separator(lines)
    comments: list[str] = []
    if separator == " ":
        if len(content) > 2 * CELLS.most:
            CELLS.check(content.translate(_WORDS_AS_ZEROS).count(b"0 "))
        printed.check_whole((content[:100_000] + b"\n" + content[-2_000:]).decode(errors="ignore"))
    if b"#" in content and lines:
        content = _without_comments(content, separator, lines, comments)
    shifted: set[int] = set()
    if has_quotes := b'"' in content:
        if separator == " ":
            shifted = {i for i, line in enumerate(content.split(b"\n")) if b'"' in line}
        if b'="' in content[:1_000]:
            # Stata's esttab writes every cell as a formula that gives text.
            content = re.sub(rb'(?<![^,;\n])="', b'"', content)
        content = _unquoted(content, separator)
    if separator == " ":
        content = printed.single_blanks(content, comments, shifted)
    elif separator == "\t" and lines and _is_lined_up(whole_lines):
        content = re.sub(rb"\t\t+", b"\t", content)
    elif separator == "," and lines and all(line.endswith(";") for line in lines):
        # A spreadsheet that expected semicolons has added empty cells.
        content = re.sub(rb"(?<!;);++\n", b"\n", content)
    elif separator == "|":
        # Markdown has bars at both ends of a row, and sets names in bold.
        CELLS.check(content.count(b"|") - content.count(b"\n"), is_part=True)
        content = re.sub(rb"(?m)^ *\|(?=.*\| *$)", b"", content)
        content = _MARKDOWN_RULE.sub(rb"\1---", content[:100_000]) + content[100_000:]
        content = re.sub(rb"\*\*([^*|\n]+)\*\*", rb"\1", content)
    if separator != " " and b" " in content:
        # Blanks around a number would hide that it is a plain one.
        mark = re.escape(separator).encode()
        tight = separator.encode()
        # One blank is usual, and far quicker to replace than a pattern.
        for padded in (tight + b" ", b" " + tight):
            content = content.replace(padded, tight)
        if tight + b" " in content:
            content = re.sub(mark + b" +", tight, content)
        if b" " + tight in content or b" \n" in content:
            content = re.sub(rb" (?<!  ) *+(?=%s|\n)" % mark, b"", content)
    return Split(content, separator, comments, has_quotes)


def joined(rows: list[list[str]]) -> Split:
    """Cells that a workbook has already set apart."""
    lines = (",".join([cell.replace(",", SEPARATOR) for cell in row]) for row in rows)
    text = "\n".join([" ".join(line.splitlines()) for line in lines])
    return Split(f"{text}\n".encode(), ",", [])


def _separator(lines: list[str]) -> str:
    # Stata draws such a rule, R prints such labels, and both set columns apart with blanks.
    if any(re.match(r"\s*(-+\+-+\s*$|1\. \| |\[1,\] |\[,1\] )", line) for line in lines):
        return " "
    if _has_even_commas(lines):
        return ","
    best = max(_SEPARATORS, key=lambda each: _SEPARATORS[each] * _evidence(lines, each))
    return " " if best == "\t" and _mixes_tabs_and_blanks(lines) else best


def _has_even_commas(lines: list[str]) -> bool:
    """Whether commas part names alike on every line, so that any semicolons stand within cells."""
    text = "\n".join(lines)
    if len(lines) < 2 or ";" not in text or re.search(r"\d,\d", text):
        return False
    widths = {len(_cells(line, ",")) for line in lines}
    return len(widths) == 1 < min(widths) and not re.search(r"[;|\t]", lines[0].rstrip(";"))


def _mixes_tabs_and_blanks(lines: list[str]) -> bool:
    """Whether words make even rows, tabs do not, and a blank stands where no name has one."""
    has_even_words = len({len(line.split()) for line in lines}) == 1
    has_even_tabs = len({line.count("\t") for line in lines[1:]}) == 1
    has_gap = any(re.search(r"\d [-\d]|\S  +\S", line) for line in lines[1:])
    return len(lines) > 3 and has_even_words and not has_even_tabs and has_gap


def _is_lined_up(lines: list[str]) -> bool:
    """Whether rows have unlike numbers of tabs only to line up, since none lacks a cell."""
    header, *rows = (line.split("\t") for line in lines)
    # An empty corner stands above the labels of the rows.
    width = len([cell for cell in header if cell.strip()]) + (not header[0])
    are_full = all(len([cell for cell in row if cell.strip()]) == width for row in rows)
    return are_full and len(set(map(len, rows))) > 1 and not is_number(header[-1])


def _evidence(lines: list[str], separator: str) -> int:
    """How many lines a separator splits, and how many digits it leaves standing as numbers."""
    total = 0
    for line in lines:
        cells = _cells(line, separator)
        numbers = list(filter(is_number, cells))
        words = "".join(cell for cell in cells if not is_number(cell) and cell[:1] != "[")
        # Among words, a comma says that blanks are no separator, and digits say nothing.
        is_prose = separator == " " and 2 * len(numbers) < len(cells)
        is_hidden = separator == " " and 2 * len(numbers) <= len(cells) and '"' not in line
        if len(cells) > 1 and not (is_hidden and re.search("[,;|]", words)):
            total += 1 if is_prose else 1 + len(re.findall(r"\d", "".join(numbers)))
    return total


def _cells(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _without_comments(content: bytes, separator: str, lines: list[str], found: list[str]) -> bytes:
    """A comment is kept if it is a header, as NumPy writes one above the first row."""
    top = len(re.match(rb"(?:(?:#+(?:[ \t].*)?|[ \t]*)\n)*", content)[0])  # type: ignore[index]
    first = _cells(content[top : content.find(b"\n", top)].decode(), separator)
    width = len(_cells(lines[-1], separator))
    last = content.rfind(b"\n", 0, max(top - 1, 0)) + 1
    units = _cells(content[last:top].decode().lstrip("# \t").rstrip(), separator)
    header_end = last if last and len(units) == len(first) and _are_units(units) else top

    def replacement(comment: re.Match[bytes]) -> bytes:
        text = comment[0].decode()
        cells = _cells(text.lstrip("# \t"), separator)
        if comment.end() + 1 == header_end and len(cells) == len(first) > 1:
            heads_edges = cells[0].casefold() in ("from", "source", "tail", "parent")
            if heads_edges or may_be_arrows(*cells[:2]) or all(map(is_number, first)):
                return comment[0].lstrip(b"# \t")
        is_row = len(cells) == width > 1 and is_number(cells[-1]) and not is_number(cells[0])
        if is_row and separator != " ":
            raise Error(
                f"The line that begins {quoted(text.split(separator)[0])} may be a row or a "
                "comment; put the name in quotes, or delete the line."
            )
        found.append(text)
        return b""

    return _COMMENT.sub(replacement, content)


def _are_units(cells: list[str]) -> bool:
    """Whether they are units or rules, and not all may be names, as `s` and `day` may."""
    return all(map(UNIT.fullmatch, cells)) and not all(map(_UNIT_OR_NAME.fullmatch, cells))


def _unquoted(content: bytes, separator: str) -> bytes:
    mark = re.escape(separator).encode()
    if separator != " ":
        CELLS.check(content.count(separator.encode()))
    if re.fullmatch(
        rb'(?:[^"]*+"(?<![^%s\n]")[^"%s\s]++"(?=%s|\n))*+[^"]*+' % (mark, mark, mark), content
    ):
        # Every quote only wraps a word, as R's do around the names of rows.
        return content.replace(b'"', b"")
    escapes = bytes.maketrans(f"{separator}\n".encode(), f"{SEPARATOR}{LINE_END}".encode())
    # Two stray quotes would otherwise make one cell of all the rows between them.
    row = rb"@-?[\d.,]+(?:@.*)?\n|\n-?[\d.]+@"
    # So would two ditto marks, each alone in the last cell of its row.
    holds_rows = re.compile((row + rb"|\A\n.*\d.*@\Z").replace(b"@", mark))

    in_quotes = rb'"(?<![^%s\s]")((?:[^"]++|"")*+)"(?=[ \t]*(?:%s|\n))' % (mark, mark)
    plain, done = bytearray(), 0
    for cell in re.finditer(in_quotes, content):
        if b"\n" not in cell[1] or not holds_rows.search(cell[1][:2_000]):
            plain += content[done : cell.start()]
            plain += cell[1].replace(b'""', QUOTE.encode()).translate(escapes) or NOTHING.encode()
            done = cell.end()
    content = bytes(plain + content[done:])
    if b'"' in content and (stray := re.search(rb'"(?<![^%s\n]")[^"\n]*\n' % mark, content)):
        line = 1 + sum(content.count(end, 0, stray.start()) for end in (b"\n", LINE_END.encode()))
        raise Error(f"Line {line} opens a quote and does not close it; close or delete the quote.")
    return content
