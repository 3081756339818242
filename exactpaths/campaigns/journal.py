"""The record of a campaign's finished batches: a line of settings, then a line of JSON a batch."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from exactpaths.errors import Error
from exactpaths.writing import write_file

FORMAT = "exactpaths-journal/1"
_LONGEST_LINE = 1 << 26


class Journal:
    def __init__(self, path: str | os.PathLike[str], settings: dict[str, object]) -> None:
        self.path = Path(path)
        self._header = json.loads(json.dumps({"format": FORMAT, **settings}))
        self._whole: int | None = None
        """How many bytes are whole lines. What a kill left after them is cut before writing."""

    def refusal(self, cause: str) -> Error:
        return Error(f"{self.path} {cause}; it was left as it is. Name another journal.")

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Error(f"Cannot use the journal {self.path}: {error.strerror}.") from None

    def recorded(self, key: str) -> Any:
        """A setting of the campaign that the file records; None if it records none."""
        with suppress(OSError, ValueError, RecursionError, AttributeError):
            if self.path.is_file():
                with self.path.open("rb") as file:
                    return json.loads(file.readline(_LONGEST_LINE)).get(key)
        return None

    def expect(self, key: str, value: object) -> None:
        self._header[key] = value

    def records(self) -> Iterator[Any]:
        with self._access():
            if not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size):
                write_file(self.path, json.dumps(self._header) + "\n")
            if not self.path.is_file():
                raise self.refusal("is not a file")
            with self.path.open("rb") as file:
                self._check(file.readline(_LONGEST_LINE))
                self._whole = file.tell()
                while (line := file.readline()).endswith(b"\n"):
                    self._whole += len(line)
                    if line.strip():
                        yield self._loaded(line, "is damaged")

    def _loaded(self, line: bytes, otherwise: str) -> Any:
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            raise self.refusal(otherwise) from None

    def _check(self, line: bytes) -> None:
        header = self._loaded(line, "is not a journal")
        if not isinstance(header, dict) or header.get("format") != FORMAT or line[-1:] != b"\n":
            raise self.refusal(f"is not a journal of format {FORMAT}")
        for key, value in self._header.items():
            if header.get(key) != value:
                raise self.refusal(f"records a campaign with other settings ({key})")

    def append(self, record: object) -> None:
        with self._access(), self.path.open("ab") as file:
            if self._whole is not None:
                file.truncate(self._whole)
                self._whole = None
            file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
