"""What a file holds, whatever its format: a matrix, a list of edges or a saved model."""

import json
from functools import cache, partial
from unicodedata import normalize

from exactpaths.errors import Error, naming, quoted
from exactpaths.files import formats
from exactpaths.files.edge_tables import listed_network
from exactpaths.files.layout.edges import EDGES, EdgeTable, edge_lists
from exactpaths.files.layout.matrix import matrices
from exactpaths.files.layout.tables import SheetTable
from exactpaths.files.matrices import Written, matrix_in
from exactpaths.files.networks import ListedGraph
from exactpaths.files.notes import check_one_network
from exactpaths.files.numerals import NUMBER
from exactpaths.files.opening import parsing, read_array, read_bytes, read_text, read_utf8
from exactpaths.files.options import FileReading
from exactpaths.files.printed import INVISIBLE, unprefixed
from exactpaths.files.sheet import WORKBOOKS, Sheet, read_sheets
from exactpaths.files.typed import typed_network
from exactpaths.inputs.arrays import from_doubles
from exactpaths.inputs.entries import square
from exactpaths.weights import Model


def read_source(reading: FileReading, weighted: bool) -> Written | ListedGraph:
    """`weighted` says that edges need weights."""
    content = None
    suffix = reading.path.suffix.lower()
    if suffix == ".npy":
        array = reading.choose([read_array(reading.path)], str)
        return Written(from_doubles(array) or square(array))
    if suffix in formats.GRAPHML:
        return formats.graphml_network(reading, read_bytes(reading.path), weighted)
    if suffix not in WORKBOOKS:
        content = unprefixed(read_utf8(reading.path))
        # Names that look the same are the same, in every format.
        if not content.isascii():
            content = normalize("NFC", content.decode().translate(INVISIBLE)).encode()
        if network := formats.network_in(reading, content, weighted):
            return network
        if network := typed_network(reading, content):
            reading.refuse("typed edges", "weight")
            if reading.words:
                check_one_network(reading.words, content, network.pairs, network.has_weights)
            return reading.choose([network], str)
    # A matrix has even fewer rows than a list of edges.
    sheets = read_sheets(reading, content, row_limit=EDGES)
    found = _tables(sheets, weighted)
    if not found:
        sheets[0].check_split()
        sheets[0].check_values(sheets[0].grid)
        raise Error(
            "The file holds no matrix of numbers and no list of edges, such as a,b,0.3 or a--b."
        )
    table = reading.choose(found, SheetTable.place, "tables or networks")
    table.sheet.skip_others(sheets)
    if isinstance(table, EdgeTable):
        network = listed_network(table, weighted)
        if len(found) == 1 and (comments := table.sheet.comments):
            check_one_network(comments, content or b"", network.pairs, network.has_weights)
        return network
    reading.refuse("a matrix", "weight")
    return matrix_in(table, weighted)


def _tables(sheets: list[Sheet], weighted: bool) -> list[SheetTable]:
    """Beside a table of numbers, a cover sheet or a codebook holds no network."""
    if len(sheets) == 1:
        return _tables_on(sheets[0], weighted)
    tables_on = cache(partial(_tables_on, weighted=weighted))
    with_numbers = (sheet for sheet in sheets if (sheet.kinds >= NUMBER).sum() > 1)
    found = (table for sheet in with_numbers for table in tables_on(sheet))
    numeric = [table for table in found if (table.sheet.kinds[table.body] >= NUMBER).sum() > 1]
    return numeric or [table for sheet in sheets for table in tables_on(sheet)]


def _tables_on(sheet: Sheet, weighted: bool) -> list[SheetTable]:
    sheet.mark_codes()
    with naming(sheet.title and f"On sheet {quoted(sheet.title)}"):
        return [*(edge_lists(sheet, weighted) or matrices(sheet))]


def read_saved(reading: FileReading) -> Model:
    """A model that `fit` has saved, or a Bayesian network that `learn` has."""
    reading.refuse("a saved model", "weight", "ignore", "columns")
    with parsing(reading.path, "JSON"):
        saved = reading.choose([json.loads(read_text(reading.path))], str)
    if isinstance(saved, dict) and saved.get("kind") == "model":
        return Model.from_json(saved)
    if not isinstance(saved, dict) or "format" not in saved:
        raise Error(
            f"{reading.path} is JSON, but not from `fit --save` or `learn --save`; save a table as "
            "CSV, and a graph as GraphML."
        )
    # Loaded late, since it would slow down every command that reads a file.
    from exactpaths.bayes import BayesianNetwork

    if saved.get("consensus"):
        reading.skipped.append("the consensus, which `learn --bootstrap --save` writes by itself")
    return BayesianNetwork.from_json(saved)
