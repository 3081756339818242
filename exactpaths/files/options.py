"""The options that every reader takes, and the account that it gives of a file."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TypedDict, TypeVar

import numpy as np

from exactpaths.errors import Error, as_list, notice, quoted, unknown, whole_number
from exactpaths.files.numerals import MISSING, NUMBER, is_number, kind_of, value
from exactpaths.log import LOG

T = TypeVar("T")


class NoGraph(Error):
    """A graph was wanted, and the file holds a table of other numbers."""


class ReadingOptions(TypedDict, total=False):
    """What settles the reading of a file. `read_data` describes each option."""

    table: int | None
    weight: str | None
    header: bool | None
    decimal: str | None
    na: Iterable[object]
    ignore: Iterable[object]
    columns: Iterable[object]
    drop_incomplete: bool


def any_size(count: int) -> None:
    """The check of a number of variables that refuses none."""


class FileReading:
    """One pass over a file: the options in force, and all that was skipped or assumed."""

    def __init__(self, path: Path, options: ReadingOptions) -> None:
        if strange := sorted(options.keys() - ReadingOptions.__optional_keys__):
            raise unknown("option", strange[0], ReadingOptions.__annotations__)
        self.path = path
        table = options.get("table")
        self.table = None if table is None else whole_number("table (--table)", table, 1)
        self.weight, self.header = options.get("weight"), options.get("header")
        check_flag("header", self.header)
        self.decimal = options.get("decimal")
        if not isinstance(self.decimal, str | None) or self.decimal not in (None, ".", ","):
            raise Error(f"The decimal mark (--decimal) is '.' or ',', not {quoted(self.decimal)}.")
        self.na = [mark for text in _texts(options.get("na")) for mark in _marks(text)]
        self.ignore = _texts(options.get("ignore"))
        """A reader takes out those that it has found to be no variables."""
        self.columns = _texts(options.get("columns"))
        self.drop_incomplete = bool(options.get("drop_incomplete"))
        self.check_size: Callable[[int], None] = any_size
        """It may refuse a number of variables, such as too many to draw, before the work."""
        self.details: list[str] = []
        self.assumed: list[str] = []
        self.skipped: list[str] = []
        self.words: list[str] = []
        """The titles, notes and comments, which may say what the numbers are."""
        self.uncalculated: set[str] = set()
        """The formulas of a workbook that have no values."""

    def choose(self, found: Sequence[T], place: Callable[[T], str], what: str = "tables") -> T:
        """The only table of a file, or the one that was asked for."""
        if self.table is None and len(found) > 1:
            places = [f"{number} {place(each)}" for number, each in enumerate(found[:4], 1)]
            raise Error(
                f"{self.path} holds {len(found)} {what}; choose one with --table N "
                f"({'; '.join(places)})."
            )
        number = self.table or 1
        if number > len(found):
            raise Error(f"There is no table {number} (--table): {self.path} holds {len(found)}.")
        if len(found) > 1:
            self.details.append(f"table {number} of {len(found)}")
        return found[number - 1]

    def split_ignored(self, headings: Container[object]) -> None:
        """Take `--ignore a,b` for two names, unless it is one of the headings."""
        lists = ([text] if text in headings else text.split(",") for text in self.ignore)
        self.ignore = [name.strip() for names in lists for name in names]

    def codes(self, mark: str) -> list[Decimal | Fraction]:
        """The numbers that mark a missing cell, in a table with this decimal mark."""
        found: list[Decimal | Fraction] = []
        for text in filter(is_number, self.na):
            if "," in text and mark != ",":
                raise Error(
                    f"{quoted(text)} (--na) may be one number or several; write one with a decimal "
                    "point and no comma, or repeat the option."
                )
            found.append(code := value(text, "," if "," in text else "."))
            # NumPy stores the nearest binary number, and savetxt writes 19 digits of that.
            binary = [float(kind(code)) for kind in (np.float32, np.float64) if -1e7 < code < 1e7]
            found += [Decimal(spelled) for x in binary for spelled in (x, f"{x:.18e}")]
        return list(set(found))

    def refuse(self, what: str, *options: str) -> None:
        """Refuse the options that were given and that mean nothing for this kind of file."""
        for option in options:
            if getattr(self, option):
                raise Error(
                    f"{self.path} holds {what}, so --{option} does not apply; leave it out."
                )

    def report(self, what: str) -> None:
        """Say what was read, as a notice if anything was skipped or assumed, else in the log."""
        details = "; ".join(dict.fromkeys(self.details + self.assumed))
        line = f"Read {what} from {self.path}" + (f" ({details})" if details else "")
        if self.skipped:
            line += f"; skipped {'; '.join(self.skipped)}"
        if self.skipped or self.assumed:
            notice(f"{line}.")
        else:
            LOG.info("%s.", line)


def check_flag(name: str, value: object) -> None:
    """The text "False" would count as true."""
    if not isinstance(value, int | np.bool_ | None):
        raise Error(f"{name} is True, False or None, and not {quoted(value)}.")


@contextmanager
def without_options(directed: bool) -> Iterator[None]:
    """Around the reading of a further file, so that no refusal advises an option that it lacks."""
    try:
        yield
    except Error as error:
        cause, _, cure = str(error).partition("; ")
        if set(re.findall(r"\B--[a-z]+", cure)) <= ({"--arrows"} if directed else set()):
            raise
        edge = "a->b" if directed else "a--b"
        cure = f"write that file as one list of edges, such as {edge} on each line"
        raise type(error)(f"{cause}; {cure}.") from None


def _marks(text: str) -> list[str]:
    """A comma parts marks such as NA,-9,-99, unless it may be a decimal mark."""
    parts = [part.strip() for part in text.split(",")]
    is_list = not is_number(text) and all(kind_of(x) in (MISSING, NUMBER) for x in parts)
    return parts if is_list else [text]


def _texts(values: object) -> list[str]:
    return list(map(str, as_list(values)))
