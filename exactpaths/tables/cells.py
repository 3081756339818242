"""How one value is shown to a reader and written in JSON."""

import re
from collections.abc import Mapping
from decimal import Context
from fractions import Fraction
from typing import Any

from exactpaths.exact import Exact
from exactpaths.tables.approximate import Approximate, upwards

_CONTROL = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\u2028-\\u202e\\u2066-\\u2069\\ud800-\\udfff]")


def is_number(cell: object) -> bool:
    return isinstance(cell, Exact | Approximate | Fraction | float | int) and type(cell) is not bool


def cell_text(cell: object, digits: int = 6) -> str:
    """A number to so many significant digits; a tuple is a path, and None is undefined."""
    if isinstance(cell, Exact | Fraction):
        return f"{Exact(cell).decimal(digits):g}"
    if isinstance(cell, Approximate | float):
        return f"{cell:.{digits}g}"
    if isinstance(cell, tuple | list):
        return (" – " if isinstance(cell, tuple) else ", ").join(map(cell_text, cell))
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(cell)


def shown(cell: object) -> str:
    """A cell as a reader sees it."""
    if hasattr(cell, "free_symbols"):
        from exactpaths.matrices.symbolic_printing import readable

        return visible(readable(cell))
    return visible(cell_text(cell))


def visible(text: str) -> str:
    """With escapes for the characters that would move a cursor or reorder a line."""
    return text if text.isprintable() else _CONTROL.sub(lambda c: ascii(c[0])[1:-1], text)


def to_json(value: object) -> Any:
    """Plain data for `json.dumps`. A number becomes two strings, so that no digit is lost."""
    if isinstance(value, Exact | Fraction):
        return {"exact": str(Exact(value)), "decimal": _seventeen_digits(Exact(value))}
    if isinstance(value, Approximate):
        # The bound also covers the rounding of the double to decimal.
        error = value.error + abs(value.value) * 1e-16
        return {"error": upwards(error), "decimal": _seventeen_digits(Exact(value.value))}
    if isinstance(value, Mapping):
        return {str(key): to_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(each) for each in value]
    return value if isinstance(value, int | float | None) else str(value)


def _seventeen_digits(value: Exact) -> str:
    decimal = value.decimal(17)
    padded = decimal.quantize(type(decimal)((0, (1,), decimal.adjusted() - 16)), context=_WIDE)
    return f"{padded:g}" if value else "0"


_WIDE = Context(prec=17, Emax=999_999_999, Emin=-999_999_999)
