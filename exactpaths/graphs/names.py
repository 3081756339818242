"""Finding the vertex or column that a user means by a name."""

from collections.abc import Hashable, Iterable
from unicodedata import normalize

from exactpaths.errors import unknown

Name = Hashable
Edge = tuple[Name, Name]


class Lookup:
    """Finds a name as it is, or else by its spelling, so that the text "3" finds the number 3.

    `what` is the word for the things named, in a refusal.
    """

    def __init__(self, names: Iterable[Name], what: str = "vertex") -> None:
        self._names, self._what = tuple(names), what
        self._exact = {name: v for v, name in enumerate(self._names)}
        self._spelled = {_spelling(name): v for v, name in enumerate(self._names)}

    def get(self, name: object) -> int | None:
        """The position of the name that is meant, or None."""
        try:
            return self._exact[name] if name in self._exact else self._spelled.get(_spelling(name))
        except (TypeError, ValueError):  # It cannot be hashed, or is too long a number to print.
            return None

    def __contains__(self, name: object) -> bool:
        return self.get(name) is not None

    def position(self, name: object) -> int:
        """The position of the name that is meant. A refusal suggests the nearest name."""
        position = self.get(name)
        if position is None:
            raise unknown(self._what, name, self._names)
        return position

    def name(self, name: object) -> Name:
        """The name that is meant, as it is stored."""
        return self._names[self.position(name)]

    def several(self, words: Iterable[str]) -> list[Name]:
        """The names in typed words, each of which is one name or a list with commas or spaces."""
        lists = ([word] if word in self else word.split(",") for word in words)
        items = (item if item in self else item.strip() for each in lists for item in each)
        return [self.name(name) for item in items if item for name in self._names_in(item)]

    def _names_in(self, item: str) -> list[str]:
        """A mistyped name with blanks stays whole, so that its refusal suggests the right one."""
        is_list = item not in self and any(word in self for word in item.split())
        return item.split() if is_list else [item]


def in_other_case(words: Iterable[Name], names: Iterable[Name]) -> tuple[Name, Name] | None:
    """The first word that is one of the names but for letter case, and that name."""
    folded = {str(name).casefold(): name for name in names}
    matches = ((word, folded[key]) for word in words if (key := str(word).casefold()) in folded)
    return next(matches, None)


def is_flag(value: object) -> bool:
    """Whether it is a truth value of Python or of NumPy, which is not loaded here."""
    return type(value).__name__ in ("bool", "bool_")


def _spelling(name: object) -> str:
    # A keyboard and a file may compose an accented letter differently.
    return normalize("NFC", str(name))
