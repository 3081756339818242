"""One way to show a result: terminal, notebook, JSON, CSV, LaTeX and pandas."""

from exactpaths.tables.cells import Approximate, cell_text, to_json
from exactpaths.tables.table import Table, Tabular

__all__ = ["Approximate", "Table", "Tabular", "cell_text", "to_json"]
