"""Every limit is stated in docs/limits.md, and holds on both sides."""

from bisect import bisect_left
from contextlib import suppress
from math import ceil
from pathlib import Path

import pytest

from exactpaths.errors import Limit, TooLarge
from tests.limits.requests import REQUESTS, limits

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")


def test_the_page_lists_the_limits():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
    table = page[page.index("|---|---|--:|") :].split("\n\n")[0]
    rows = [f"| {part} | {what} | {limit.most:,} |" for what, (part, limit) in limits().items()]
    assert sorted(table.splitlines()[1:]) == sorted(rows)


def test_every_limit_has_a_request():
    assert sorted(REQUESTS) == sorted(limits())


@pytest.mark.parametrize("what", REQUESTS)
def test_both_sides(what, monkeypatch, tmp_path):
    """A limit of exactly a request's size serves it, and any lower limit refuses it."""
    (_, limit), (request, small, _) = limits()[what], REQUESTS[what]
    sizes, check = [], Limit.check

    def noted(self, size, is_part=False):
        sizes.extend([size] if self is limit else [])
        check(self, size)

    def serves(most):
        with monkeypatch.context() as patch, suppress(TooLarge):
            patch.setitem(vars(limit), "most", most)
            request(small)
            return True
        return False

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Limit, "check", noted)
    request(small)
    # Some limits are compared with a count directly, and not through `check`.
    size = ceil(max(sizes)) if sizes else bisect_left(range(100), True, key=serves)
    assert serves(size)
    monkeypatch.setitem(vars(limit), "most", size - 1)
    with pytest.raises(TooLarge, match=rf"limit (is|of) {size - 1:,}\b"):
        request(small)
