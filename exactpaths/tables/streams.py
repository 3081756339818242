"""A table with too many rows to hold, written piece by piece. Each piece is whole lines."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from exactpaths.tables.cells import shown, to_json
from exactpaths.tables.contents import Lesser
from exactpaths.tables.export import csv_text, json_rows
from exactpaths.tables.table import Table, headings
from exactpaths.tables.terminal import terminal_width

Stream = Iterable[Sequence[object]]

_BATCH = 2048


def text_lines(keys: Sequence[str], rows: Stream, lesser: Lesser = ()) -> Iterator[str]:
    """A terminal gets one fitted table after another. A pipe gets a line for each row."""
    if terminal_width() is None:
        yield _line(list(headings(*keys).values()))
        yield from map(_line, rows)
    else:
        for batch in _batches(keys, rows):
            yield f"{replace(batch, lesser=lesser)}\n"


def _line(cells: Sequence[object]) -> str:
    """The first column, whose width is not known, goes last."""
    return "   ".join([*(shown(cell).rjust(16) for cell in cells[1:]), shown(cells[0])])


def csv_lines(keys: Sequence[str], rows: Stream) -> Iterator[str]:
    yield Table(headings(*keys), []).to_csv().removesuffix("\n")
    for batch in _batches(keys, rows):
        yield csv_text(batch, header=False).removesuffix("\n")


def json_lines(
    name: str, keys: Sequence[str], rows: Stream, after: Mapping[str, object]
) -> Iterator[str]:
    """One object, with the rows under `name`. `after` is read once the rows have run out."""
    yield f"{{{json.dumps(name)}: ["
    for i, batch in enumerate(_batches(keys, rows)):
        yield ("," if i else " ") + "\n,".join(map(json.dumps, json_rows(batch)))
    yield "], " + json.dumps(to_json(after))[1:]


def _batches(keys: Sequence[str], rows: Stream) -> Iterator[Table]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        yield Table(headings(*keys), batch)
