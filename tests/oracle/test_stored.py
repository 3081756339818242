"""Vectors that release 0.1.0 wrote, and the answers that its R client gave to them."""

import json
from pathlib import Path

import pytest

from exactpaths.oracle import Answers, check
from exactpaths.oracle.protocol import vector

STORED = Path(__file__).parent / "stored"
RELEASED = [
    "covariance", "weight", "partial_weight", "inflation_factor", "decomposition", "betweenness",
]  # fmt: skip
DOCUMENTED = ("oracle", "check", "weight", "--seed", 5, "--max-size", 20, "--answers")
FEW = ("--seed", 5, "--family", "weak,permuted", "--max-size", 3)


def test_the_documented_command_judges_them(run, tmp_path):
    lines = (STORED / "documented.jsonl").read_text().splitlines()
    done = run(*DOCUMENTED, STORED / "documented.jsonl", "--json")
    assert (done.status, done.json["cases"]) == (0, len(lines))

    spoilt = json.loads(lines[30]) | {"value": 0.25}
    (tmp_path / "answers").write_text("\n".join([*lines[:30], json.dumps(spoilt), *lines[31:]]))
    done = run(*DOCUMENTED, tmp_path / "answers", "--json")
    assert done.status == 1
    assert [failure["id"] for failure in done.json["failures"]] == [spoilt["id"]]


@pytest.mark.parametrize("quantity", RELEASED)
def test_every_released_quantity_is_judged(quantity, run):
    done = run("oracle", "check", quantity, *FEW, "--answers", STORED / f"{quantity}.jsonl")
    assert done.status == 0, done.out + done.err


def test_the_stored_vectors_are_the_cases_on_which_they_are_judged():
    stored = json.loads((STORED / "vectors.json").read_text())
    options = {name: stored[name] for name in ("seed", "families", "max_size")}
    report = check(Answers(STORED / "weight.jsonl"), "weight", **options)
    assert [vector(result.case) for result in report.results] == stored["cases"]
    assert "earlier edition" in str(report)
