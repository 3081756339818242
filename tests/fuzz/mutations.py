"""Small changes to text and to JSON, which leave enough intact to get past the first checks."""

import json
import re

_TOKEN = re.compile(rb"[\w.]+|->|--|\*\*|[<>=!]=|.", re.DOTALL)
_NUMBERS = "0 1 -1 2 0.5 -.35*** 0,5 1,234 1.234,5 3/8 1/0 1e400 1e-400 1e999999999 1e4999 ² ٣"
_NAMES = "nan inf NA TRUE None a b x V1 X id 1. [,1] from to weight type mean Total A V pi K Sigma"
_MARKS = "{} [] () , ; | : - -- -> <- — \" ' # { ( ) [ * ** / ~ \\ < & \0 \ufeff"
_WORDS = [
    *f"{_NUMBERS} {_NAMES} {_MARKS}".split(),
    *["", " ", "\t", "\n", "\r", "\n\n", "# ", "9" * 30, "9" * 5000, "(" * 300, "-" * 2000],
]
_VALUES = [
    *[None, True, False, 0, 1, -1, 2, 63, 10**6, 10**30, 0.5, 1e308, float("inf"), float("nan")],
    *["", "0", "1", "-1", "1/2", "1/0", "1e4999", "1e-4999", "9" * 5000, "1/" + "9" * 40, "\ud800"],
    *["evaluate", "D", "sign", "path", [], {}, [[]], [0], [0, 0], [0, 1], [["1"]]],
]


def mutated_text(data, rng, others):
    """With a token or a line dropped, repeated, moved, or taken from elsewhere."""
    by_line = rng.random() < 0.25
    cut = (lambda text: text.splitlines(keepends=True)) if by_line else _TOKEN.findall
    parts, spare = cut(data), cut(rng.choice([data, *others])) or [b""]
    start = rng.randint(0, len(parts))
    new = rng.choice([b"", rng.choice(spare), rng.choice(_WORDS).encode()])
    parts[start : start + rng.choice([0, 1, 1, 1, 3])] = [new]
    return b"".join(parts)


def mutated_json(data, rng, others):
    """With one value dropped, repeated, edited or replaced, at any depth."""
    root = json.loads(data)
    parent, key = rng.choice(list(_places(root)) or [(root, "format")])
    donor, place = rng.choice(list(_places(json.loads(rng.choice(others)))))
    match rng.randrange(5), parent:
        case 0, list() | dict() if parent:
            del parent[key]
        case 1, list():
            parent.insert(key, rng.choice(parent))
        case 2, _:
            parent[key] = donor[place]
        case 3, dict() if isinstance(parent.get(key), str):
            text = parent[key].encode(errors="replace")
            parent[key] = mutated_text(text, rng, []).decode(errors="replace")
        case _:
            parent[key] = rng.choice(_VALUES)
    return json.dumps(root).encode()


def _places(value):
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
