"""The code under test: a Python function, or the answers of a batch that was run elsewhere."""

from __future__ import annotations

import copy
import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from exactpaths.errors import Error, Limit, quoted
from exactpaths.log import LOG
from exactpaths.oracle import protocol
from exactpaths.oracle.cases import Case, MatrixCase
from exactpaths.oracle.judging import Declined, Fault
from exactpaths.oracle.suite import EDITION, edition_of
from exactpaths.tables import counted

ANSWER_BYTES = Limit("number of bytes in a file of answers", 400_000_000)


class Implementation(ABC):
    """Something that answers cases."""

    edition = EDITION
    """That of the cases which it must be asked."""
    source = "f"
    """How a test refers to it."""
    speaks_json = True
    batch = 1
    """How many new cases are best asked at once; 0 if it cannot answer new ones."""

    @abstractmethod
    def answers(self, cases: Sequence[Case]) -> Iterator[object]:
        """For each case in turn, the answer or what went wrong. A program may be given up on.

        Parameters
        ----------
        cases : sequence of Case
            All of one quantity.

        Examples
        --------
        >>> import sys
        >>> program = ep.oracle.Command([sys.executable, "-c", "exit(3)"])
        >>> next(program.answers(ep.oracle.vectors("weight", max_size=2).cases[:1])).kind
        'crash'
        """


class Function(Implementation):
    speaks_json = False

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        name = getattr(function, "__name__", "")
        self.source = name if name.isidentifier() else "f"

    def answers(self, cases: Sequence[Case]) -> Iterator[object]:
        return map(self._answer, cases)

    def _answer(self, case: Case) -> object:
        try:
            # The verdict must not depend on which warnings the caller has turned into errors.
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                return self._function(*map(copy.copy, case.inputs.values()))
        except Declined as declined:
            return declined
        except (Exception, SystemExit) as error:
            if isinstance(error, Error) and isinstance(case, MatrixCase) and case.crosses_zero:
                # A `Model` takes its graph from K, and rightly says that this is no path of it.
                return 0.0
            name, text = type(error).__name__, " ".join(str(error).split())
            return Fault("exception", f"raised {name}: {text}" if text else f"raised {name}")


class Answers(Implementation):
    """The answers to a file of `vectors`, to be given to `check` in place of a function.

    Answers to the vectors of an earlier release are judged on the cases of that release.

    Parameters
    ----------
    path : str or path
        A file with a JSON object for each case, on lines of their own or all in one array.

    Examples
    --------
    >>> import json, pathlib, tempfile
    >>> cases = ep.oracle.vectors("weight", max_size=3).to_json()["cases"]
    >>> answers = [{"id": case["id"], "value": case["expected"]} for case in cases]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "answers.json")
    ...     _ = file.write_text(json.dumps(answers))
    ...     ep.oracle.check(ep.oracle.Answers(file), "weight", max_size=3).passed
    True
    """

    batch = 0

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        self._messages: dict[int, list[dict[str, object]]] = {}
        for place, message in self._read():
            if not isinstance(message, dict) or (id := protocol.id_of(message)) is None:
                raise Error(f'{place} of {path} is not a JSON object with an "id" and a "value".')
            if "K" in message and not message.keys() & {"value", "declined", "error"}:
                raise self._holds_cases()
            self._messages.setdefault(id, []).append(message)
        self.edition = max(map(edition_of, self._messages), default=EDITION)
        LOG.info("Read the answers to %s from %s.", counted(len(self._messages), "case"), path)

    def _holds_cases(self) -> Error:
        return Error(f"{self._path} holds cases; give the file of your program's answers.")

    def _read(self) -> Iterator[tuple[str, object]]:
        try:
            with Path(self._path).open("rb") as file:
                data = file.read(ANSWER_BYTES.most + 1)
        except OSError as error:
            raise Error(f"Cannot read {self._path}: {error.strerror}.") from None
        except (TypeError, ValueError):
            raise Error(f"{quoted(self._path)} is not the name of a file.") from None
        ANSWER_BYTES.check(len(data))
        whole = protocol.parsed(data)
        if isinstance(whole, dict) and "format" in whole and "cases" in whole:
            raise self._holds_cases()
        if isinstance(whole, list):
            return ((f"Item {i}", message) for i, message in enumerate(whole, 1))
        lines = enumerate(data.splitlines(), 1)
        return ((f"Line {i}", protocol.parsed(line)) for i, line in lines if line.strip())

    def answers(self, cases: Sequence[Case]) -> Iterator[object]:
        if strays := self._messages.keys() - {case.id for case in cases}:
            raise Error(
                f"{self._path} answers a case {min(strays)} that was not asked; copy each id, and "
                "give the quantity, precision, seed, families and --max-size that made the vectors."
            )
        return map(self._answer, cases)

    def _answer(self, case: Case) -> object:
        messages = self._messages.get(case.id, [])
        if len(messages) == 1:
            return protocol.answer_of(messages[0], case.quantity)
        return Fault("no answer", f"gave {len(messages)} answers" if messages else "gave no answer")
