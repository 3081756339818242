"""Which claims are meant: ids of the catalogue, and users' claim files."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from exactpaths.campaigns.scheduling import check_lemma
from exactpaths.engines.outcome import Verdict
from exactpaths.errors import Error, Limit, choice, quoted, unknown
from exactpaths.files.opening import parsing, read_text
from exactpaths.log import LOG
from exactpaths.tables import counted
from exactpaths.theorems import CATALOGUE, Claim, Computation

FORMAT = 1
Id = str | os.PathLike[str]
_TEXT, _TRUTH, _TEXTS = "in quotes", "true or false", 'a list, as in ["...", "..."]'
_KEYS = {
    **dict.fromkeys(["id", "statement", "where", "on", "expected", "note"], _TEXT),
    **dict.fromkeys(["let", "using"], _TEXTS),
    "exists": _TRUTH,
}

CHARACTERS = Limit("number of characters in a claim file", 2_000_000, "split it")
# Python's reader of TOML needs memory that grows with the square of this.
KEY_PARTS = Limit("number of dotted parts in a key of a claim file", 32)
_KEY_PART = re.compile(r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+""")
_DOTTED = re.compile(f"(?:{_KEY_PART.pattern})++")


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


def _named(name: Id) -> Sequence[Claim | Computation]:
    if isinstance(name, os.PathLike) or str(name).lower().endswith(".toml"):
        return read_claims(Path(name))
    found = [claim for id, claim in CATALOGUE.items() if fnmatchcase(id, str(name).lower())]
    if not found:
        raise unknown("claim", name, CATALOGUE)
    return found


def read_claims(path: Path) -> list[Claim]:
    """Each claim is a `[[claim]]` table, or a table named by its id."""
    text = read_text(path)
    CHARACTERS.check(len(text))
    KEY_PARTS.check(max((1 + len(_KEY_PART.findall(k)) for k in _DOTTED.findall(text)), default=1))
    with parsing(path, "TOML"):
        data = tomllib.loads(text)
    if data.pop("format", FORMAT) != FORMAT:
        raise Error(f"{path} must say format = {FORMAT}, without quotes, or need a later release.")
    tables = [
        {"id": key, **table} if isinstance(table, dict) and table is value else table
        for key, value in data.items()
        for table in (value if isinstance(value, list) else [value])
    ]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise Error(f'{path} must hold [[claim]] tables, each with statement = "...".')
    claims: list[Claim] = []
    earlier = dict(CATALOGUE)
    for number, table in enumerate(tables, 1):
        fields = {"id": f"{path.stem}-{number}", **{key.lower(): v for key, v in table.items()}}
        try:
            claims.append(_claim(path.name, fields, earlier))
        except Error as error:
            raise Error(f"Claim {number} of {path}: {error}") from None
        earlier[claims[-1].id] = claims[-1]
    LOG.info("Read %s from %s.", counted(len(claims), "claim"), path)
    return claims


def _claim(place: str, fields: dict[str, Any], earlier: Mapping[str, Claim | Computation]) -> Claim:
    for key, value in fields.items():
        choice("key", key, _KEYS)
        if _KEYS[key] == _TEXTS:
            fields[key] = tuple(value) if isinstance(value, list) else (value,)
        values = fields[key] if _KEYS[key] == _TEXTS else [value]
        if not all(isinstance(each, bool if _KEYS[key] == _TRUTH else str) for each in values):
            raise Error(f"{key} must be {_KEYS[key]}.")
    if "statement" not in fields:
        raise Error('It needs statement = "...".')
    if re.search(r"[\x00-\x1f]", fields["id"]) or not fields["id"].strip():
        raise Error("An id is one line of text.")
    for id in fields.get("using", ()):
        if id == fields["id"]:
            raise Error("A claim cannot use itself.")
        check_lemma(id, earlier)
    expected = fields.pop("expected", None)
    if expected is not None and expected.lower() not in list(Verdict):
        raise unknown("verdict", expected, map(str, Verdict))
    verdict = None if expected is None else Verdict(expected.lower())
    claim = Claim(place=place, expected=verdict, **fields)
    claim.parsed()
    return claim
