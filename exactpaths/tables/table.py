"""A table of results, and the base of every result that shows as one."""

import csv
import html
import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactpaths.errors import Error
from exactpaths.exact import Exact
from exactpaths.language.printer import latex_text
from exactpaths.tables.cells import Approximate, cell_text, is_number, to_json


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
        return [[cell_text(cell) for cell in row] for row in self.rows]

    def to_json(self) -> list[dict[str, Any]]:
        return [to_json(dict(zip(self.columns, row, strict=True))) for row in self.rows]

    def to_csv(self) -> str:
        def field(cell: object) -> str:
            text = cell_text(cell, 17)
            # A spreadsheet would run text that begins like a formula.
            risky = not is_number(cell) and text.lstrip().startswith(("=", "+", "-", "@"))
            return f"'{text}" if risky else text

        output = io.StringIO()
        writer = csv.writer(output, lineterminator="\n")
        writer.writerows([field(cell) for cell in row] for row in [self.columns, *self.rows])
        return output.getvalue()

    def to_latex(self) -> str:
        def line(cells: Sequence[str]) -> str:
            return " & ".join(latex_text(cell).replace("–", "--") for cell in cells) + r" \\"

        alignment = "".join("r" if numeric else "l" for numeric in self._numeric())
        head = [rf"\begin{{tabular}}{{{alignment}}}", line([*self.columns.values()]), r"\hline"]
        return "\n".join([*head, *map(line, self._texts()), r"\end{tabular}", ""])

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

        lines = [line("th", [*self.columns.values()]), *(line("td", row) for row in self._texts())]
        table = f"<table><caption>{html.escape(self.title)}</caption>{''.join(lines)}</table>"
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        # These classes keep a notebook from typesetting names that hold dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'

    def __rich__(self) -> Any:
        from rich import box, console, table
        from rich.text import Text

        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading, numeric in zip(self.columns.values(), self._numeric(), strict=True):
            grid.add_column(Text(heading), justify="right" if numeric else "left", overflow="fold")
        for row in self._texts():
            grid.add_row(*map(Text, row))
        title = [Text(self.title, style="bold")] if self.title else []
        return console.Group(*title, grid, *map(Text, self.notes))

    def __str__(self) -> str:
        from rich.console import Console

        output = io.StringIO()
        Console(file=output, width=160, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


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
