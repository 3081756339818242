"""Checks of the counts and seeds that users pass."""

from numbers import Integral

import numpy as np

from exactpaths.errors import Error, quoted


def whole_number(what: str, value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise Error(f"The {what} must be a whole number, {least} or more, not {quoted(value)}.")
    return int(value)


def generator(seed: object) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed))
