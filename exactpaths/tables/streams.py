"""A table with too many rows to hold, written line by line."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from exactpaths.tables.cells import shown, to_json
from exactpaths.tables.table import csv_line

Rows = Iterable[Sequence[object]]


def text_lines(keys: Sequence[str], rows: Rows) -> Iterator[str]:
    """The first column, whose width is not known, goes last."""
    for part in [[key.replace("_", " ") for key in keys]], rows:
        for first, *others in part:
            yield "   ".join([*(shown(cell).rjust(16) for cell in others), shown(first)])


def csv_lines(keys: Sequence[str], rows: Rows) -> Iterator[str]:
    yield csv_line(keys)
    yield from map(csv_line, rows)


def json_lines(
    name: str, keys: Sequence[str], rows: Rows, after: Mapping[str, object]
) -> Iterator[str]:
    """One object, with the rows under `name`. `after` is read once the rows have run out."""
    yield f"{{{json.dumps(name)}: ["
    for i, row in enumerate(rows):
        yield ("," if i else " ") + json.dumps(to_json(dict(zip(keys, row, strict=True))))
    yield "], " + json.dumps(to_json(after))[1:]
