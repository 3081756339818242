"""One way to show a result: terminal, notebook, JSON, CSV, LaTeX and pandas."""

from exactpaths.tables.approximate import Approximate
from exactpaths.tables.cells import cell_text, to_json
from exactpaths.tables.comparison import Comparison
from exactpaths.tables.table import Table, Tabular

__all__ = ["Approximate", "Comparison", "Table", "Tabular", "cell_text", "to_json"]
