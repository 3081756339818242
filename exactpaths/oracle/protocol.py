"""Cases and answers as JSON. Doubles are written in hexadecimal, so that no bit is lost."""

import json
import math
from typing import Any

import numpy as np

from exactpaths.errors import quoted
from exactpaths.oracle.cases import Case
from exactpaths.oracle.judging import Fault

FORMAT = "exactpaths-oracle/1"


def hexadecimal(value: Any) -> Any:
    """A double, or an array or a decomposition of them."""
    if isinstance(value, dict):
        return [{"path": list(path), "weight": hexadecimal(w)} for path, w in value.items()]
    if np.ndim(value) == 2:
        return [[(x + 0.0).hex() for x in row] for row in value.tolist()]
    return list(map(hexadecimal, value)) if np.ndim(value) else (float(value) + 0.0).hex()


def request(case: Case) -> dict[str, Any]:
    return {"id": case.id, "K": hexadecimal(case.K), **case.arguments}


def request_line(case: Case) -> str:
    return json.dumps(request(case)) + "\n"


def vector(case: Case) -> dict[str, Any]:
    """A case with all that is needed to judge it elsewhere."""
    return request(case) | {
        "family": case.family,
        "expected": hexadecimal(case.expected),
        "tolerance": hexadecimal(case.tolerance),
        "condition": hexadecimal(case.condition),
    }


def parsed(text: str | bytes) -> Any:
    """None for text that is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def id_of(message: object) -> int | None:
    """The id of an answer, however its language wrote the integer; None if there is none."""
    value = message.get("id") if isinstance(message, dict) else None
    try:
        return int(number) if (number := _double(value)).is_integer() else None
    except Fault:
        return None


def answer_of(message: dict[str, Any], quantity: str) -> object:
    """What a Python function would have returned, or else a `Fault`."""
    if message.get("error") and message.get("value") is None:
        return Fault("exception", f"reported the error {quoted(message['error'])}")
    if "value" not in message:
        return Fault("wrong shape", 'gave an answer with no "value"')
    try:
        read = _decomposition if quantity == "decomposition" else _doubles
        return read(message["value"])
    except Fault as fault:
        return fault


def _doubles(value: object, depth: int = 0) -> Any:
    if isinstance(value, list) and depth < 4:
        return [_doubles(each, depth + 1) for each in value]
    return _double(value)


def _double(value: object) -> float:
    if value in (None, "NA"):
        return math.nan
    try:
        if isinstance(value, str) and "x" in value.lower():
            return float.fromhex(value)
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            return float(value)
    except OverflowError:
        return math.inf
    except ValueError:
        pass
    raise Fault("wrong shape", f"gave {quoted(value)} instead of a number")


def _decomposition(terms: Any) -> dict[tuple[int, ...], Any]:
    try:
        if not isinstance(terms, list):
            raise TypeError
        weights: dict[tuple[int, ...], Any] = {}
        for term in terms:
            path = tuple(int(v) if v == int(v) else v for v in term["path"])
            if path in weights:
                raise Fault("extra paths", f"listed the path {quoted(path)} twice")
            weights[path] = _doubles(term["weight"])
    except (TypeError, KeyError, ValueError, OverflowError):
        cause = f'gave {quoted(terms)} instead of a list of objects with "path" and "weight"'
        raise Fault("wrong shape", cause) from None
    return weights
