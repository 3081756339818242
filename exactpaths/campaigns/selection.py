"""Which claims are meant: ids of the catalogue, and users' claim files."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from exactpaths.engines.outcome import Verdict
from exactpaths.errors import Error, quoted, unknown
from exactpaths.files.sheet import parsing, read_text
from exactpaths.theorems import CATALOGUE, Claim, Computation

FORMAT = 1
Id = str | os.PathLike[str]
_KEYS = {"id": str, "statement": str, "where": str, "expected": str, "exists": bool, "note": str}


def selected(ids: Id | Iterable[Id] | None) -> list[Claim | Computation]:
    """The whole catalogue, or the claims of ids, patterns such as `diet-*`, and TOML files."""
    if not isinstance(ids, Iterable | os.PathLike | None):
        raise Error(f"{quoted(ids)} is not an id, a claim file or a list of them.")
    names = [ids] if isinstance(ids, str | os.PathLike) else list(ids or ["*"])
    claims = list(dict.fromkeys(claim for name in names for claim in _named(name)))
    for id, count in Counter(claim.id for claim in claims).items():
        if count > 1:
            raise Error(f"Two different claims have the id {quoted(id)}.")
    return claims


def _named(name: Id) -> list[Any]:
    if isinstance(name, os.PathLike) or str(name).lower().endswith(".toml"):
        return read_claims(Path(name))
    found = [claim for id, claim in CATALOGUE.items() if fnmatchcase(id, str(name).lower())]
    if not found:
        raise unknown("claim", name, CATALOGUE)
    return found


def read_claims(path: Path) -> list[Claim]:
    """Each claim is a `[[claim]]` table, or a table named by its id."""
    with parsing(path, "TOML"):
        data = tomllib.loads(read_text(path))
    if data.pop("format", FORMAT) != FORMAT:
        raise Error(f"{path} must say format = {FORMAT}, without quotes, or need a later release.")
    tables = [
        {"id": key, **table} if isinstance(table, dict) and table is value else table
        for key, value in data.items()
        for table in (value if isinstance(value, list) else [value])
    ]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise Error(f'{path} must hold [[claim]] tables, each with statement = "...".')
    return [_claim(path, number, table) for number, table in enumerate(tables, 1)]


def _claim(path: Path, number: int, table: dict[str, Any]) -> Claim:
    fields = {"id": f"{path.stem}-{number}", **{key.lower(): v for key, v in table.items()}}
    try:
        for key, value in fields.items():
            if key not in _KEYS:
                raise unknown("key", key, _KEYS)
            if not isinstance(value, _KEYS[key]):
                raise Error(f"{key} must be {'true or false' if key == 'exists' else 'in quotes'}.")
        if "statement" not in fields:
            raise Error('It needs statement = "...".')
        if re.search(r"[\x00-\x1f]", fields["id"]) or not fields["id"].strip():
            raise Error("An id is one line of text.")
        expected = fields.pop("expected", None)
        if expected is not None and expected.lower() not in list(Verdict):
            raise unknown("verdict", expected, map(str, Verdict))
        verdict = None if expected is None else Verdict(expected.lower())
        claim = Claim(place=path.name, expected=verdict, **fields)
        claim.parsed()
    except Error as error:
        raise Error(f"Claim {number} of {path}: {error}") from None
    return claim
