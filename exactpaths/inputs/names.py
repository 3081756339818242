"""The names of variables: given by a user, found on a matrix's two sides, or typed as text."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name

Names = Iterable[Name] | None
Labels = Sequence[Name]

# What programs and papers write in place of a name: 3, 3., (3), V3, X3, [3,] and [,3].
_NUMBER = re.compile(r"(?:[VX(]|\[,?)?([0-9]{1,6})(?:[.)]|,?\])?")
_NUMBERED = re.compile(r"\(?([0-9]{1,6})(?:[.):]\s*|\s+)(\D.*)")


def distinct(labels: Iterable[Name]) -> tuple[Name, ...]:
    # NumPy's scalars become Python's, which print and serialise as users expect.
    names = tuple(name.tolist() if hasattr(name, "tolist") else name for name in labels)
    for name in names:
        if name is None or not isinstance(name, Hashable) or name != name:
            raise Error(f"{quoted(name)} cannot be the name of a variable.")
    for name, count in Counter(names).items():
        if count > 1:
            raise Error(f"The name {quoted(name)} is used {count} times; names must differ.")
    return names


def checked_names(
    names: Names, labels: Labels | None, size: int
) -> tuple[tuple[Name, ...], list[int]]:
    """The final names, and the position that each has in the input.

    Given names replace a table's own labels, unless they are those labels in another order.
    """
    if names is None:
        return distinct(range(size) if labels is None else labels), list(range(size))
    if isinstance(names, str | set | frozenset | dict) or not isinstance(names, Iterable):
        raise Error("Give the names as a list, with one for each variable in order.")
    final = distinct(names)
    if len(final) != size:
        raise Error(f"There are {len(final)} names for {size} variables.")
    if labels is not None and set(labels) == set(final) and list(labels) != list(range(size)):
        position = {label: i for i, label in enumerate(labels)}
        return final, [position[name] for name in final]
    return final, list(range(size))


def is_shuffled(names: Labels) -> bool:
    """Whether they are 0 to n − 1 in another order, so that a number may be a name or a place."""
    places = range(len(names))
    return set(names) == set(places) and list(names) != list(places)


def from_text(labels: Labels) -> tuple[Name, ...]:
    """Names in a file are text, except 0 to n − 1, which stand for no names at all."""
    unnamed = set(labels) == set(map(str, range(len(labels))))
    return tuple(int(str(label)) if unnamed else label for label in labels)


def number_of(label: Name) -> int | None:
    """The number in a label such as `V3` or `3. Anxiety`."""
    found = _NUMBER.fullmatch(str(label)) or _NUMBERED.fullmatch(str(label))
    return int(found[1]) if found else None


def is_counting(labels: Labels) -> bool:
    """Whether the labels only count, from 0 or from 1."""
    numbers = [int(found[1]) if (found := _NUMBER.fullmatch(str(x))) else None for x in labels]
    return numbers in (list(range(len(labels))), list(range(1, len(labels) + 1)))


def unnumbered(label: Name) -> Name:
    """A label such as `3. Anxiety` without its number."""
    found = _NUMBERED.fullmatch(str(label))
    return found[2].strip() if found else label


def _letters(label: Name) -> str:
    """What survives R's `make.names` and a change of case."""
    return re.sub(r"^x(?=\d)|[\W_]", "", str(unnumbered(label)).casefold())


def matched(rows: Labels, columns: Labels) -> tuple[tuple[Name, ...], list[int]]:
    """The names of a square matrix's rows, and the position of each one's column."""
    rows, columns = distinct(rows), distinct(columns)
    keys: list[Callable[[Name], object]] = [lambda label: label, str, _letters, number_of]
    for key in keys:
        position = {key(label): j for j, label in enumerate(columns)}
        if _same(position, {key(label) for label in rows}, len(rows)):
            order = [position[key(label)] for label in rows]
            if key is number_of and all(str(label).strip("[,]").isdigit() for label in rows):
                rows = tuple(columns[j] for j in order)
            return _plain(rows), order
    if all(map(_abbreviates, columns, rows)):
        return _plain(rows), list(range(len(rows)))
    if is_counting(rows) or is_counting(columns):
        return _plain(columns if is_counting(rows) else rows), list(range(len(rows)))
    row = next(label for label in rows if label not in columns)
    column = next(label for label in columns if label not in rows)
    raise Error(
        f"Row {quoted(row)} has no column of its name, and column {quoted(column)} no row; "
        "rows and columns are matched by name."
    )


def _abbreviates(short: Name, label: Name) -> bool:
    """Whether a heading is a label with letters left out, as R and Stata print long ones."""
    letters, whole = _letters(short), _letters(label)
    rest = iter(whole)
    return letters[:1] == whole[:1] and letters[:1].isalpha() and all(x in rest for x in letters)


def _same(position: Mapping[object, int], keys: Set[object], size: int) -> bool:
    return len(keys) == size and None not in keys and position.keys() == keys


def _plain(labels: Labels) -> tuple[Name, ...]:
    """Without R's brackets, or the numbers that a paper puts before its rows."""
    if all(re.fullmatch(r"\[,?\d+,?\]", str(label)) for label in labels):
        return tuple(str(label).strip("[,]") for label in labels)
    bare = tuple(map(unnumbered, labels))
    numbered = list(map(number_of, labels)) == list(range(1, len(labels) + 1))
    dotted = all(re.match(r"\(?\d+([.):]\s|\s)", str(label)) for label in labels)
    return bare if numbered and dotted and len(set(bare)) == len(bare) else tuple(labels)
