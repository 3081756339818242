"""The file of cases, with their true values, for use in another language."""

import json
import os
from collections.abc import Iterable
from typing import Any

from exactpaths.oracle import protocol
from exactpaths.oracle.suite import Suite
from exactpaths.writing import write_file


class Vectors:
    """`str` gives the text of the file, with one case on each line."""

    def __init__(self, suite: Suite) -> None:
        self.cases = suite.cases
        self._header = {"format": protocol.FORMAT, **suite.settings}

    def to_json(self) -> dict[str, Any]:
        return self._header | {"cases": list(map(protocol.vector, self.cases))}

    def to_lines(self) -> str:
        """The cases alone, as a program under test reads them."""
        return "".join(map(protocol.request_line, self.cases))

    def __str__(self) -> str:
        cases = ",\n".join(json.dumps(protocol.vector(case)) for case in self.cases)
        return f'{json.dumps(self._header)[:-1]}, "cases": [\n{cases}\n]}}\n'

    def __repr__(self) -> str:
        return f"<{len(self.cases)} cases of {self._header['quantity']}>"

    def write(self, path: str | os.PathLike[str]) -> None:
        write_file(path, str(self))


def vectors(
    quantity: str,
    precision: str = "double",
    *,
    seed: int = 0,
    families: Iterable[str] | None = None,
    sizes: Iterable[int] | None = None,
    max_size: int | None = None,
) -> Vectors:
    """The cases that `check` asks under the same settings. The same seed gives the same bytes."""
    return Vectors(
        Suite(quantity, precision, seed=seed, families=families, sizes=sizes, max_size=max_size)
    )
