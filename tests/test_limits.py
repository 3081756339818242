"""docs/limits.md states every limit, and no other."""

import inspect
from pathlib import Path

from exactpaths.errors import Limit
from tests.public import modules


def rows():
    found = {}
    for module in modules():
        for name, limit in vars(module).items():
            if isinstance(limit, Limit) and f"\n{name} = Limit(" in inspect.getsource(module):
                what = limit.what.rstrip(",").removeprefix("number of ")
                found[f"| {module.__name__.split('.')[1]} | {what} | {limit.most:,} |"] = None
    return list(found)


def test_the_page_lists_the_limits():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text()
    table = page[page.index("|---|---|--:|") :].split("\n\n")[0]
    assert table.splitlines()[1:] == rows()
