import json
from pathlib import Path

import pytest

import exactpaths as ep
from exactpaths.campaigns import selection
from exactpaths.engines import settle

STORED = Path(__file__).parent / "stored"
CLAIMS = """
[[claim]]
id = "a|b $x$ <b>"
statement = "IF(A) >= 1"

[[claim]]
statement = "weight(pi) > 0"
where = "mtp2(K)"
expected = "refuted"

[frustration]
Statement = "not signed_mtp2(K)"
exists = true
"""


def test_a_file_of_claims(run, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(CLAIMS)
    done = run("verify", file, "--json", "--jobs", 2, "--write", tmp_path / "out")
    assert done.status == 0
    assert [(c["id"], c["verdict"]) for c in done.json["claims"]] == [
        ("a|b $x$ <b>", "proved"),
        ("mine-2", "refuted"),
        ("frustration", "proved"),
    ]
    assert len(ep.recheck(tmp_path / "out")) == 3
    assert r"a\|b \$x\$ \<b\>" in (tmp_path / "out" / "README.md").read_text()


def test_an_unexpected_verdict_fails(run, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(CLAIMS.replace('expected = "refuted"', ""))
    done = run("verify", file, "--jobs", 1)
    assert done.status == 1 and "mine-2 was expected to be true" in done.out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "must hold"),
        ("[[claim]", "TOML"),
        ("format = 2", "later release"),
        ("[[claim]]\nid = 'a'", "needs statement"),
        ("[[claim]]\nstatement = '1 > 0'\nwehre = 'mtp2(K)'", "did you mean 'where'"),
        ("[[claim]]\nstatement = 1", "in quotes"),
        ("[[claim]]\nstatement = '1 >'", "Claim 1 of .* column"),
        ("[[claim]]\nstatement = '1 > 0'\nexpected = 'proven'", "did you mean 'proved'"),
        ("[a]\nstatement = '1 > 0'\nusing = ['b']\n[b]\nstatement = '2 > 0'", "no lemma 'b'"),
        ("[a]\nstatement = '1 > 0'\nlet = [1]", "must be a list"),
        ("[a]\nstatement = '1 > 0'\n[b]\nid = 'a'\nstatement = '2 > 0'", "Two different"),
    ],
)
def test_bad_files(tmp_path, content, message):
    (file := tmp_path / "bad.toml").write_text(content)
    with pytest.raises(ep.Error, match=message):
        ep.verify(file)


def test_an_unknown_id_suggests_the_nearest():
    with pytest.raises(ep.Error, match="did you mean 'weight-scaling'"):
        ep.verify(["weight-scalling"])


def test_pages_of_other_authors_are_not_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(ep.Error, match="not written by exactpaths"):
        ep.verify("inflation-at-least-one", write=tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_stored_files_of_format_1_still_open(tmp_path):
    verdicts = {path.stem: str(each.verdict) for path, each in ep.recheck(STORED).items()}
    assert verdicts == {"counterexample": "refuted", "product": "proved", "sum": "proved"}
    journal = tmp_path / "journal"
    journal.write_bytes(stored := (STORED / "journal.jsonl").read_bytes())
    report = ep.verify(STORED / "claims.toml", graphs="tree:5", instances=60, journal=journal)
    assert [entry.verdict for entry in report] == ["tested", "refuted"]
    assert journal.read_bytes() == stored


BUILDING = """
[[claim]]
id = "first"
statement = "spread(A) <= spread({})"
let = "spread(C) = var(x, C)"
expected = "tested"

[[claim]]
id = "false"
statement = "K[x, y] == 0"
where = "not adjacent(x, y)"
on = "dag"
expected = "refuted"

[[claim]]
id = "second"
statement = "var(x, A) <= 2 * var(x)"
using = ["first", "false", "inflation-at-least-one"]
"""


def test_claims_build_on_those_that_were_proved_and_may_beat_what_is_expected(
    tmp_path, monkeypatch
):
    offered, attempt = {}, settle.attempt_proof

    def spy(statement, deadline, lemmas, work):
        offered[statement.text] = set(lemmas)
        return attempt(statement, deadline, lemmas, work)

    monkeypatch.setattr(settle, "attempt_proof", spy)
    (file := tmp_path / "mine.toml").write_text(BUILDING)
    found = ep.verify(file)
    assert [entry.verdict for entry in found] == ["proved", "refuted", "proved"] and found.passed
    assert offered["var(x, A) <= 2 * var(x)"] == {"first", "inflation-at-least-one"}


def test_the_summary_counts_as_proved_only_what_has_a_certificate():
    found = ep.verify(["inflation-at-least-one", "diet-soup-share", "axiom-tree-paths"])
    assert [entry.counts_as for entry in found] == ["proved", "recomputed", "axiom"]
    text = found.to_text(width=80)
    assert "1 proved, 1 recomputed, 1 axiom." in text and max(map(len, text.splitlines())) <= 80


def test_a_size_out_of_reach_is_refused_before_any_work():
    for id, size in ("markov-equivalence", 7), ("bayes-score-equivalence", 6), ("bayes-serial", 7):
        with pytest.raises(ep.TooLarge, match=f"{id}: .* is {size} and the limit is {size - 1}"):
            ep.verify(id, max_vertices=size)


def test_limits_on_a_file(tmp_path, both_sides):
    (file := tmp_path / "mine.toml").write_text(text := "[a]\nstatement = '1 > 0'\nnote = 'a.b.c'")
    both_sides(selection.CHARACTERS, len(text), lambda: selection.read_claims(file))
    both_sides(selection.KEY_PARTS, 3, lambda: selection.read_claims(file))
    file.write_text("a" + ' . "b"' * 30_000 + " = 1")
    with pytest.raises(ep.TooLarge, match="dotted parts"):
        ep.verify(file)


def test_a_journal_outlives_changes_to_the_catalogue(tmp_path):
    options = {"graphs": "tree:4", "instances": 3, "journal": tmp_path / "journal"}
    before = ep.verify("bayes-moral-graph", **options)
    header, rest = options["journal"].read_text().split("\n", 1)
    # As release 0.1.0 recorded it, when the claim was a computation.
    header = {**json.loads(header), "claims": [["bayes-moral-graph"]]}
    options["journal"].write_text(f"{json.dumps(header)}\n{rest}")
    with pytest.warns(ep.Notice, match="left out: bayes-serial"):
        assert ep.verify("bayes-*", **options).to_json() == before.to_json()
    with pytest.raises(ep.Error, match="other settings"):
        ep.verify(["bayes-moral-graph", "bayes-serial"], **options)
