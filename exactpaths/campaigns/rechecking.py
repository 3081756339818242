"""`recheck`: stored certificates, through the kernel and nothing else."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from exactpaths.engines.outcome import Verdict
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error
from exactpaths.files.sheet import parsing, read_text
from exactpaths.tables import Table, Tabular
from exactpaths.writing import as_path


class Rechecked(Tabular, Mapping[Path, Settlement]):
    """What each accepted certificate shows."""

    def __init__(self, accepted: dict[Path, Settlement]) -> None:
        self._accepted = accepted

    def __getitem__(self, path: Path) -> Settlement:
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
        columns = {key: key for key in ("certificate", "verdict", "statement", "where")}
        rows = [
            (p.name, str(s.verdict), s.statement.text, s.statement.where) for p, s in self.items()
        ]
        return Table(columns, rows, notes=[f"The kernel accepts {len(self)} of {len(self)}."])

    def to_json(self) -> dict[str, Any]:
        each = [{"path": str(path), **settlement.to_json()} for path, settlement in self.items()]
        return {"certificates": each, **({"verdict": self.verdict} if len(self) == 1 else {})}


def recheck(path: str | os.PathLike[str]) -> Rechecked:
    """Check a certificate, or every one below a directory. Any that fails raises `Rejected`."""
    top = as_path(path)
    files = sorted(top.rglob("*.json")) if os.path.isdir(top) else [top]
    if not files:
        raise Error(f"There is no certificate below {top}.")
    return Rechecked({file: read_certificate(file) for file in files})


def read_certificate(path: Path) -> Settlement:
    with parsing(path, "JSON"):
        data = json.loads(read_text(path))
    try:
        return Settlement.certified(data)
    except Error as error:
        raise type(error)(f"{path}: {error}") from None
