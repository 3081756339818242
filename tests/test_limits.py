"""docs/limits.md states every limit, and no other."""

import pkgutil
from importlib import import_module
from pathlib import Path

import exactpaths
from exactpaths.errors import Limit


def rows():
    found = {}
    for module in pkgutil.walk_packages(exactpaths.__path__, "exactpaths."):
        source = Path(import_module(module.name).__file__).read_text()
        for name, limit in vars(import_module(module.name)).items():
            if isinstance(limit, Limit) and f"\n{name} = Limit(" in source:
                what = limit.what.rstrip(",").removeprefix("number of ")
                found[f"| {module.name.split('.')[1]} | {what} | {limit.most:,} |"] = None
    return list(found)


def test_the_page_lists_the_limits():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text()
    table = page[page.index("|---|---|--:|") :].split("\n\n")[0]
    assert table.splitlines()[1:] == rows()
