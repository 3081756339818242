"""`recheck`: stored certificates, replayed by the kernel."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from exactpaths.engines.outcome import Verdict
from exactpaths.engines.search import gather
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error, Limit, naming
from exactpaths.files.opening import parsing, read_text
from exactpaths.kernel import Rejected
from exactpaths.language.syntax import GRAPH_CLASSES
from exactpaths.log import LOG
from exactpaths.tables import Table, Tabular, counted, headings
from exactpaths.writing import as_path

CERTIFICATE_LENGTH = Limit("number of characters in a certificate", 20_000_000)


class Rechecked(Tabular, Mapping[Path, Settlement]):
    """What `recheck` gives: for the path of each certificate, the `Settlement` that it shows.

    Examples
    --------
    >>> ep.prove("IF(A) >= 1").save("proof.json")
    >>> ep.recheck("proof.json")["proof.json"].verdict
    'proved'
    """

    def __init__(self, accepted: dict[Path, Settlement]) -> None:
        self._accepted = accepted

    def __getitem__(self, path: str | os.PathLike[str]) -> Settlement:
        return self._accepted[Path(path)]

    def __iter__(self) -> Iterator[Path]:
        return iter(self._accepted)

    def __len__(self) -> int:
        return len(self._accepted)

    @property
    def verdict(self) -> Verdict:
        """The verdict of a single certificate."""
        if len(self) > 1:
            raise Error("There are several certificates; ask each for its verdict.")
        return next(iter(self.values())).verdict

    def table(self) -> Table:
        columns = headings("certificate", "verdict", "statement", "where")
        rows = [(p.name, str(s.verdict), s.statement.text, _scope(s)) for p, s in self.items()]
        vacuous = [f"{p.name}: {s.evidence}." for p, s in self.items() if s.verdict == "untested"]
        notes = [*vacuous, f"The kernel accepts {len(self)} of {len(self)}."]
        return Table(columns, rows, notes=notes)

    def to_json(self) -> dict[str, Any]:
        each = [{"path": str(path), **settlement.to_json()} for path, settlement in self.items()]
        return {"certificates": each, **({"verdict": self.verdict} if len(self) == 1 else {})}


def _scope(found: Settlement) -> str | None:
    """All that the statement's own text leaves out."""
    statement = found.statement
    parts = [statement.where, *(f"let {each}" for each in statement.let)]
    if statement.on != "undirected":
        parts.append(f"on {GRAPH_CLASSES[statement.on]}s")
    if found.conditions:
        parts.append(f"defined where {' and '.join(found.conditions)}")
    return "; ".join(filter(None, parts)) or None


def recheck(path: str | os.PathLike[str]) -> Rechecked:
    """Send stored certificates through the kernel. One that it rejects raises `Error`.

    A valid proof is reported as "untested" if no instance is found that meets its hypotheses.

    Parameters
    ----------
    path
        A certificate, or a directory with certificates below it.

    Examples
    --------
    >>> ep.prove("IF(A) <= 2").save("counterexample.json")
    >>> ep.recheck("counterexample.json").verdict
    'refuted'
    """
    top = as_path(path)
    files = sorted(filter(_may_be_certificate, top.rglob("*"))) if os.path.isdir(top) else [top]
    if not files:
        raise Error(f"There is no certificate below {top}.")
    read = {file: read_certificate(file) for file in files}
    LOG.info("Read %s from %s.", counted(len(read), "certificate"), top)
    return Rechecked({file: _unless_vacuous(found) for file, found in read.items()})


def _may_be_certificate(path: Path) -> bool:
    if path.suffix.lower() == ".json":
        return True
    if not path.is_file():
        return False
    with parsing(path, "a file"), path.open("rb") as file:
        return bool(re.match(rb"\W*format\W*exactpaths-certificate", file.read(100)))


def _unless_vacuous(found: Settlement) -> Settlement:
    if found.verdict != Verdict.PROVED or (search := gather(found.statement, 1)).instances:
        return found
    evidence = f"the proof is valid, but no instance meets the hypotheses ({search.tried:,} tried)"
    return replace(found, verdict=Verdict.UNTESTED, evidence=evidence)


def read_certificate(path: Path) -> Settlement:
    with parsing(path, "JSON"):
        CERTIFICATE_LENGTH.check(len(written := read_text(path)))
        data = json.loads(written)
    with naming(str(path)):
        if isinstance(data, dict) and "certificate" not in str(data.get("format")):
            raise Rejected("This file is no certificate; keep it apart from them.")
        return Settlement.certified(data)
