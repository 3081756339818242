"""Tables for documents: LaTeX that fits the page with no package loaded, and HTML."""

import html
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from exactpaths.latex import latex_text
from exactpaths.tables.cells import is_formula, is_number, visible
from exactpaths.tables.contents import Contents, note_lines
from exactpaths.tables.layout import Block, Column, Fitting, shown_columns, shown_rows, subheadings

# In points, for \footnotesize in the class `article`, whose page is as small as any in common use.
_PAGE_WIDTH, _GAP = 345, 8
_LINES_ON_A_PAGE = 42
_CHARACTER_WIDTHS = {
    **dict.fromkeys("0123456789acegosz–_/", 4.3),
    **dict.fromkeys("bdhknpquvxy", 4.8),
    **dict.fromkeys(" ijl.,:;!'|[]", 2.8),
    **dict.fromkeys("frtI()", 3.4),
    **dict.fromkeys('ABCDEFGHJKLNOPQRSTUVXYZmw-+=<>±#%&@*^~\\{}$?"`', 6.9),
    **dict.fromkeys("MW—→←↔", 8.8),
}
_UNTYPESET = re.compile(r"[^\x00-\u03ff\u2000-\u22ff]")
_EXPONENT = re.compile(r"e\+?(-?)0*(\d+)")


def table_latex(table: Contents) -> str:
    """Columns that do not fit follow in a second tabular, and so do rows past the end of a page."""
    columns = shown_columns(table)
    fitting = Fitting(columns, _PAGE_WIDTH, _GAP, _points)
    aside = fitting.set_aside(columns, table.lesser)
    blocks = fitting.blocks([column for column in columns if column not in aside], table.keys)
    if aside:
        blocks += fitting.blocks([*columns[: table.keys], *aside], table.keys)
    parts = [text for block in blocks for text in _tabulars(block, table)]
    if table.title:
        parts[0] = rf"\textbf{{{_words(table.title)}}}\par\nopagebreak\smallskip" + f"\n{parts[0]}"
    notes = "\\par\n".join(map(_words, note_lines(table)))
    body = "\\par\\medskip\n".join([*parts, notes] if notes else parts)
    opening = rf"\begin{{flushleft}}\footnotesize\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}"
    opening += r"\renewcommand{\arraystretch}{1.2}"
    return f"{opening}\n{body}\n\\end{{flushleft}}\n"


def _points(text: str) -> int:
    """A little over the width of some text. Characters outside pdflatex's fonts print as codes."""
    known = sum(_CHARACTER_WIDTHS.get(character, 6.9) for character in text)
    scientific = 14 if _EXPONENT.search(text) else 0
    return int(known + scientific + 36 * len(_UNTYPESET.findall(text))) + 1


def _tabulars(block: Block, table: Contents) -> Iterator[str]:
    """The block's rows, a page at a time, under the same headings."""
    wrapped = {
        column
        for column, width in block.items()
        if not column.numeric and any(_points(text) > width for text in set(column.texts))
    }

    def line(cells: Iterable[str]) -> str:
        ragged = (
            rf"\raggedright {cell}" if column in wrapped else cell
            for column, cell in zip(block, cells, strict=True)
        )
        # \raggedright takes \\ for itself.
        return " & ".join(ragged) + (r" \tabularnewline" if list(block)[-1] in wrapped else r" \\")

    def alignment(column: Column) -> str:
        if column in wrapped:
            return rf"p{{{block[column] * 1000 // _PAGE_WIDTH / 1000}\linewidth}}"
        return "r" if column.numeric else "l"

    pages: list[list[str]] = [[]]
    groups, height = subheadings(table), 0
    for row in shown_rows(block, table):
        # Ragged lines are about four fifths full.
        lines = max((_points(c.texts[row]) * 5 // (4 * block[c]) + 1 for c in wrapped), default=1)
        lines += 2 if row in groups else 0
        if height + lines > _LINES_ON_A_PAGE and pages[-1]:
            pages.append([])
            height = 0
        height += lines
        if row in groups:
            name = rf"\rule{{0pt}}{{4ex}}\textit{{{_words(groups[row])}}}"
            pages[-1].append(rf"\multicolumn{{{len(block)}}}{{@{{}}l}}{{{name}}} \\")
        if row == len(table.rows) > 0:
            pages[-1].append(r"\hline")
        pages[-1].append(line(_cell(column, row, width) for column, width in block.items()))
    opening = rf"\begin{{tabular}}{{@{{}}{''.join(map(alignment, block))}@{{}}}}"
    head = [opening, r"\hline", line(map(_heading, block, block.values())), r"\hline"]
    for page in pages:
        yield "\n".join([*head, *page, r"\hline", r"\end{tabular}"])


def _heading(column: Column, width: int) -> str:
    if _points(column.heading) <= width:
        return latex_text(column.heading)
    for length in range(len(column.heading), 0, -1):
        lines = textwrap.wrap(column.heading, length)
        if max(map(_points, lines)) <= width:
            break
    stacked = r"\\".join(map(latex_text, lines))
    side = "r" if column.numeric else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"


def _cell(column: Column, row: int, width: int) -> str:
    cell, text = column.cells[row], column.texts[row]
    if is_formula(cell):
        return _formula(cell, breakable=_points(text) > width)
    if not is_number(cell):
        return _words(text, width)
    number = _EXPONENT.sub(r" \\times 10^{\1\2}", text).replace("±", r"\pm")
    return number if number.replace(".", "").isdigit() else f"${number}$"


def _formula(formula: object, breakable: bool) -> str:
    """TeX breaks no line within a fraction, or between brackets that grow."""
    # SymPy is slow to load.
    from sympy import fraction

    from exactpaths.matrices.symbolic_printing import latex

    if not breakable:
        return f"${latex(formula)}$"
    above, below = fraction(formula)
    text = latex(above) if below == 1 else rf"({latex(above)}) / \allowbreak ({latex(below)})"
    return "$" + text.replace(r"\left(", "(").replace(r"\right)", r")\allowbreak ") + "$"


def _words(text: str, width: int = _PAGE_WIDTH // 2) -> str:
    """Text in which a word that is wider than `width` may be broken anywhere."""
    return " ".join(
        latex_text(word) if _points(word) <= width else r"\allowbreak{}".join(map(latex_text, word))
        for word in visible(text).split(" ")
    )


def table_html(table: Contents) -> str:
    columns, groups = shown_columns(table), subheadings(table)

    def line(tag: str, texts: Sequence[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{"right" if column.numeric else "left"}">'
            f"{html.escape(text)}</{tag}>"
            for column, text in zip(columns, texts, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    rows = [line("td", texts) for texts in zip(*(c.texts for c in columns), strict=True)]
    for row, name in groups.items():
        span = f'colspan="{len(columns)}" style="text-align:left"'
        rows[row] = f"<tr><th {span}>{html.escape(name)}</th></tr>{rows[row]}"
    body, totals = "".join(rows[: len(table.rows)]), "".join(rows[len(table.rows) :])
    notes = "".join(f"<p>{html.escape(visible(note))}</p>" for note in note_lines(table))
    # These classes keep a notebook from typesetting names that hold dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><caption>{html.escape(visible(table.title))}</caption>"
        f"<thead>{line('th', [column.heading for column in columns])}</thead>"
        f"<tbody>{body}</tbody><tfoot>{totals}</tfoot></table>{notes}</div>"
    )
