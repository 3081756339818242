"""Refusals, notices and stated limits."""

import difflib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass


class Error(Exception):
    """A refusal: one sentence that names the cause and, where there is one, the cure."""


class TooLarge(Error):
    """A request past a stated limit."""


class DivisionByZero(Error, ZeroDivisionError):
    """An exact number was divided by zero."""


class Notice(UserWarning):
    """Something that was done to the input and that its owner should know."""


def notice(text: str) -> None:
    warnings.warn(text, Notice, stacklevel=3)


@dataclass(frozen=True)
class Limit:
    """A stated limit. Each is declared beside the code it guards and listed in docs/limits.md."""

    what: str
    most: int
    cure: str = ""

    def check(self, size: int | float) -> None:
        if size > self.most:
            shown = f"{size:,.0f}" if size < 1e15 else "over 1e15"
            cure = f"; {self.cure}" if self.cure else ""
            raise TooLarge(f"The {self.what} is {shown} and the limit is {self.most:,}{cure}.")


def quoted(value: object) -> str:
    """A user's value, short enough for one sentence."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, name: object, known: Iterable[object]) -> Error:
    """The refusal of a name, with the nearest known one."""
    spellings = {str(each).casefold(): each for each in known}
    nearest = difflib.get_close_matches(str(name)[:200].casefold(), spellings, n=1, cutoff=0.5)
    if nearest:
        cure = f"did you mean {quoted(spellings[nearest[0]])}?"
    else:
        shown = [quoted(each) for each in list(spellings.values())[:8]]
        cure = f"choose from {', '.join(shown)}{', ...' if len(spellings) > 8 else '.'}"
    return Error(f"There is no {what} {quoted(name)}; {cure}")
