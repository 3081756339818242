"""Refusals, notices and stated limits."""

import difflib
import os
import sys
import traceback
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from numbers import Integral
from typing import Any


class Error(Exception):
    """A refusal: one sentence that names the cause and, where there is one, the cure.

    Examples
    --------
    >>> try:
    ...     ep.read_graph("a--b").position("c")
    ... except ep.Error as error:
    ...     print(error)
    There is no vertex 'c'; choose from 'a', 'b'.
    """


class TooLarge(Error):
    """A request past a stated limit. The message gives the size and the limit.

    Examples
    --------
    >>> ep.read_graph("complete:100000")
    Traceback (most recent call last):
    exactpaths.errors.TooLarge: The number of vertices and edges in a named graph is ...
    """


class DivisionByZero(Error, ZeroDivisionError):
    """An exact number was divided by zero."""


class Notice(UserWarning):
    """A warning about something that was done to the input.

    Examples
    --------
    To treat every notice as an error:

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=ep.Notice):
    ...     ep.Model.from_covariance(np.eye(3), graph=[(0, 1)])
    Traceback (most recent call last):
    exactpaths.errors.Notice: The graph leaves out 2...
    """


def notice(text: str) -> None:
    """Warn at the user's own call, however deep in the package the cause was found."""
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
    depth = len(list(takewhile(lambda file: file.startswith(os.path.dirname(__file__)), files)))
    warnings.warn(text, Notice, stacklevel=depth + 1)


@dataclass(frozen=True, eq=False)
class Limit:
    """A stated limit. Each is declared beside the code it guards and listed in docs/limits.md."""

    what: str
    most: int
    cure: str = ""

    def check(self, size: int | float, is_part: bool = False) -> None:
        """`is_part` says that the count is not yet complete."""
        if size > self.most:
            shown = f"{'at least ' * is_part}{size:,.0f}" if size < 1e15 else "over 1e15"
            cure = f"; {self.cure}" if self.cure else ""
            raise TooLarge(f"The {self.what} is {shown} and the limit is {self.most:,}{cure}.")


def quoted(value: object) -> str:
    """A user's value, short enough for one sentence."""
    try:
        text = repr(value) if isinstance(value, str) else " ".join(repr(value).split())
    except ValueError:  # Python refuses to print very long integers.
        text = "a very long number"
    return text if len(text) <= 60 else f"{text[:57]}..."


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Begin any refusal with the place that it is about, unless that is empty."""
    try:
        yield
    except Error as error:
        if not place:
            raise
        raise type(error)(f"{place}: {error}") from None


def whole_number(what: str, value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise Error(f"The {what} must be a whole number, {least} or more, not {quoted(value)}.")
    return int(value)


def as_list(values: object) -> list[Any]:
    """One value stands for a list of it, and None for none."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]


def choice(what: str, name: object, known: Collection[str]) -> str:
    """A user's choice of one of some words."""
    if not isinstance(name, str) or name not in known:
        raise unknown(what, name, known)
    return name


def unknown(what: str, name: object, known: Iterable[object]) -> Error:
    """The refusal of a name, with the nearest known one."""
    spellings = {str(each).casefold(): each for each in known}
    written = name if isinstance(name, str) else quoted(name)
    nearest = difflib.get_close_matches(written[:200].casefold(), spellings, n=1, cutoff=0.5)
    if nearest:
        cure = f"did you mean {quoted(spellings[nearest[0]])}?"
    else:
        shown = [quoted(each) for each in list(spellings.values())[:8]]
        cure = f"choose from {', '.join(shown)}{', ...' if len(spellings) > 8 else '.'}"
    return Error(f"There is no {what} {quoted(name)}; {cure}")
