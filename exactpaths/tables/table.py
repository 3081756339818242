"""A table of results, and the base of every result that shows as one."""

import csv
import html
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from exactpaths.errors import Error
from exactpaths.exact import Exact
from exactpaths.language.printer import latex_text
from exactpaths.tables.approximate import Approximate
from exactpaths.tables.cells import cell_text, is_number, shown, to_json, visible

# Rich takes about a millisecond to lay out a row, and a notebook chokes on very many.
_MOST_LAID_OUT, _MOST_IN_NOTEBOOK = 100, 1000


@dataclass(frozen=True)
class Table:
    """`columns` maps each key, as JSON, CSV and pandas have it, to its heading for readers."""

    columns: Mapping[str, str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    notes: Sequence[str] = ()

    def _numeric(self) -> list[bool]:
        return [any(is_number(row[i]) for row in self.rows) for i in range(len(self.columns))]

    def _texts(self) -> list[list[str]]:
        return [list(map(shown, row)) for row in self.rows]

    def _headings(self) -> list[str]:
        return list(map(visible, self.columns.values()))

    def to_json(self) -> list[dict[str, Any]]:
        return [to_json(dict(zip(self.columns, row, strict=True))) for row in self.rows]

    def to_csv(self) -> str:
        return "".join(f"{csv_line(row)}\n" for row in [self.columns, *self.rows])

    def to_latex(self) -> str:
        def line(cells: Sequence[object]) -> str:
            return " & ".join(map(_latex, cells)) + r" \\"

        alignment = "".join("r" if numeric else "l" for numeric in self._numeric())
        head = [rf"\begin{{tabular}}{{{alignment}}}", line(self._headings()), r"\hline"]
        return "\n".join([*head, *map(line, self.rows), r"\end{tabular}", ""])

    def to_pandas(self, exact: bool = False) -> Any:
        """A DataFrame of doubles, or of `Exact` numbers on request."""
        try:
            import pandas
        except ImportError:
            raise Error("This needs pandas; install it with `pip install pandas`.") from None
        rounded = () if exact else (Exact, Approximate)
        rows = [[float(c) if isinstance(c, rounded) else c for c in row] for row in self.rows]
        return pandas.DataFrame(rows, columns=list(self.columns))

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        if (hidden := len(self.rows) - _MOST_IN_NOTEBOOK) > 0:
            notes = [f"{hidden:,} more rows are not shown.", *self.notes]
            return replace(self, rows=self.rows[:_MOST_IN_NOTEBOOK], notes=notes)._repr_html_()
        lines = [line("th", self._headings()), *(line("td", row) for row in self._texts())]
        table = f"<table><caption>{html.escape(self.title)}</caption>{''.join(lines)}</table>"
        below = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        # These classes keep a notebook from typesetting names that hold dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{below}</div>'

    def __rich__(self) -> Any:
        from rich import box, console, table
        from rich.text import Text

        if len(self.rows) > _MOST_LAID_OUT:
            from rich.segment import Segment, Segments

            return Segments([Segment(f"{self}\n")])
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading, numeric in zip(self._headings(), self._numeric(), strict=True):
            grid.add_column(Text(heading), justify="right" if numeric else "left", overflow="fold")
        for row in self._texts():
            grid.add_row(*map(Text, row))
        title = [Text(visible(self.title), style="bold")] if self.title else []
        return console.Group(*title, grid, *map(Text, self._note_lines()))

    def _note_lines(self) -> list[str]:
        return [visible(line) for note in self.notes for line in note.split("\n")]

    def __str__(self) -> str:
        """One line a row, however long, so that line-by-line tools can read it."""
        rows = [self._headings(), *self._texts()]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        numeric = self._numeric()

        def line(cells: Sequence[str]) -> str:
            padded = (
                (cell.rjust if right else cell.ljust)(width + len(cell) - _width(cell))
                for cell, width, right in zip(cells, widths, numeric, strict=True)
            )
            return "   ".join(padded).rstrip()

        head = [*[visible(self.title)] * bool(self.title), line(rows[0])]
        rule = "─" * (sum(widths) + 3 * len(widths) - 3)
        return "\n".join([*head, rule, *map(line, rows[1:]), *self._note_lines()])


def _latex(cell: object) -> str:
    if hasattr(cell, "free_symbols"):
        from exactpaths.matrices.symbolic_printing import latex

        return f"${latex(cell)}$"
    if is_number(cell):
        digits, _, exponent = shown(cell).partition("e")
        number = digits + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
        return f"${number}$" if exponent or digits.startswith("-") else number
    return latex_text(shown(cell)).replace("–", "--")


def csv_line(cells: Iterable[object]) -> str:
    def field(cell: object) -> str:
        text = visible(cell_text(cell, 17))
        # A spreadsheet would run text that begins like a formula.
        risky = not is_number(cell) and text.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{text}" if risky else text

    output = io.StringIO()
    csv.writer(output, lineterminator="").writerow(map(field, cells))
    return output.getvalue()


def _width(text: str) -> int:
    """In a terminal, where an East Asian character takes two columns and an accent none."""
    if text.replace("–", "").isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


class Tabular(ABC):
    """A result that shows as a table, in a terminal or a notebook, and exports as one."""

    @abstractmethod
    def table(self) -> Table: ...

    def to_json(self) -> Any:
        return self.table().to_json()

    def to_csv(self) -> str:
        return self.table().to_csv()

    def to_latex(self) -> str:
        return self.table().to_latex()

    def to_pandas(self, exact: bool = False) -> Any:
        return self.table().to_pandas(exact)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def __rich__(self) -> Any:
        return self.table()

    def __repr__(self) -> str:
        return str(self.table())
