"""Graphs in nauty's graph6 format, one on each line."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Graph
from exactpaths.writing import File, as_path

GRAPH6_LINE = Limit("length of a line of graph6", 100_000, "write the graph as an edge list")


def graph6_stream(file: File | Iterable[bytes] | Iterable[str]) -> Iterator[Graph]:
    """The graphs of a graph6 file or open stream, one at a time, with vertices from 0."""
    if isinstance(file, str | os.PathLike):
        try:
            with as_path(file).open("rb") as stream:
                yield from graph6_stream(stream)
        except OSError as error:
            raise Error(f"Cannot read {file}: {error.strerror}.") from None
        return
    import networkx

    for number, line in enumerate(_lines(file), 1):
        GRAPH6_LINE.check(len(line))
        code = (line.encode() if isinstance(line, str) else line).strip()
        if not (code := code.removeprefix(BOM_UTF8).removeprefix(b">>graph6<<")):
            continue
        refusal = Error(f"Line {number} is not graph6: {quoted(code.decode('latin-1'))}.")
        if not re.fullmatch(rb"[?-~]+", code):
            raise refusal
        try:
            graph = networkx.from_graph6_bytes(code)
        except (networkx.NetworkXError, IndexError):
            raise refusal from None
        yield Graph.from_networkx(graph)


def _lines(stream: Iterable[bytes] | Iterable[str]) -> Iterator[bytes | str]:
    if not hasattr(stream, "readline"):
        yield from stream
        return
    while line := stream.readline(GRAPH6_LINE.most + 1):
        yield line
