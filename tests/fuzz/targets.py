"""Whatever reads users' input, as functions of bytes from which only `ep.Error` may come out.

To fuzz one target, from the root of the checkout:

    pip install atheris
    python -m tests.fuzz matrix -max_total_time=300

The options after the name are libFuzzer's. An input that raises anything else, or passes the cap on
time or memory, is saved in the current directory. Give its name in place of the options to run it
again, and keep it in test_findings.py. test_replay.py runs every target briefly, without atheris.
"""

import io
import json
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from openpyxl import Workbook

import exactpaths as ep
from exactpaths.campaigns.selection import read_claims
from exactpaths.files import graph6_stream, read_data, read_graph, read_model
from exactpaths.kernel import certificate
from exactpaths.language import parse, parse_term, text
from exactpaths.theorems import CATALOGUE, Claim
from tests.fuzz import seeds
from tests.fuzz.mutations import mutated_json, mutated_text

TESTS = Path(__file__).parent.parent
_SHEET = "xl/worksheets/sheet1.xml"


@dataclass(frozen=True)
class Target:
    """Each reader gets a file with this suffix, which holds what `packed` makes of the bytes."""

    suffix: str
    seeds: list[bytes]
    readers: list[Callable]
    packed: Callable = bytes
    mutated: Callable = mutated_text

    def run(self, data, directory):
        """How many of the readers accept the input."""
        path = Path(directory, f"input{self.suffix}")
        path.write_bytes(self.packed(data))
        accepted = 0
        for read in self.readers:
            with warnings.catch_warnings(action="error"), suppress(ep.Error):
                warnings.simplefilter("ignore", ep.Notice)
                read(path)
                accepted += 1
        return accepted


def typed(read):
    """Text reaches these as the command line hands it over."""
    return lambda path: read(path.read_bytes().decode(errors="surrogateescape"))


def statement(source):
    conclusion, _, where = source.partition("\n")
    text(parse(conclusion, where).conclusion)


def model(kind, **options):
    return lambda path: str(read_model(path, kind, **options).edges())


def graph(directed):
    return lambda path: repr(read_graph(path, directed))


def recheck(path):
    found = ep.recheck(path)
    return str(found), json.dumps(found.to_json())


def signed(data):
    """With the digest of its own statement, so that the kernel goes on to the evidence."""
    content = json.loads(data)
    with suppress(ep.Error, KeyError):
        content |= certificate(parse(content["statement"], content["where"]))
    return json.dumps(content).encode()


@cache
def workbook_parts():
    book, content = Workbook(), io.BytesIO()
    for row in [[None, "a", "b"], ["a", 2, -0.5], ["b", -0.5, 3], [], ["=1+1", True]]:
        book.active.append(row)
    book.save(content)
    with zipfile.ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook(sheet):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in (workbook_parts() | {_SHEET: sheet}).items():
            archive.writestr(name, part)
    return content.getvalue()


def array(values, dtype):
    content = io.BytesIO()
    np.save(content, np.array(values, dtype))
    return content.getvalue()


def encoded(texts):
    return [each.encode() for each in texts]


def stored(pattern):
    return [path.read_bytes() for path in sorted(TESTS.glob(pattern))]


_CLAIMS = [f"{c.statement}\n{c.where or ''}" for c in CATALOGUE.values() if isinstance(c, Claim)]
_ARRAYS = [
    *(
        array([[2, 1], [1, 3]], kind)
        for kind in ["f8", ">f4", "f2", "g", "i1", "u8", "?", "c16", "U2", "S2", "m8[s]", "M8[D]"]
    ),
    array([(1, 2), (3, 1), (4, 4)], [("a", "f8"), ("b", "i4")]),
    array([[1, 2], [3, 1], [4, 4]], "f8"),
]
_MODELS = [model(None), model("precision"), model("correlation")]
_ANY = [*_MODELS, model("data"), graph(None)]

TARGETS = {
    "statement": Target(".txt", encoded(_CLAIMS), [typed(statement)]),
    "term": Target(".txt", encoded(seeds.TERMS), [typed(parse_term)]),
    "list": Target(".txt", encoded(seeds.LISTS), [typed(ep.read_graph), graph(None)]),
    "matrix": Target(".csv", encoded(seeds.MATRICES), [*_MODELS, graph(None)]),
    "edges": Target(".csv", encoded(seeds.EDGES), [model(None), graph(None), graph(True)]),
    "data": Target(
        ".csv", encoded(seeds.DATA), [read_data, model("data"), model("data", graph="cycle:4")]
    ),
    "xlsx": Target(".xlsx", [workbook_parts()[_SHEET]], [model("precision"), read_data], workbook),
    "npy": Target(".npy", _ARRAYS, _ANY),
    "graphml": Target(".graphml", encoded(seeds.GRAPHML), [model(None), graph(None)]),
    "formats": Target(".txt", encoded(seeds.FORMATS), [model(None), graph(None)]),
    "graph6": Target(".g6", encoded(seeds.GRAPH6), [read_graph, lambda p: list(graph6_stream(p))]),
    "network": Target(
        ".json", stored("bayes/*.json"), [model(None), graph(None)], mutated=mutated_json
    ),
    "claims": Target(".toml", stored("campaigns/stored/*.toml"), [read_claims]),
    "certificate": Target(
        ".json", stored("campaigns/stored/*.json"), [recheck], signed, mutated_json
    ),
}
