from pathlib import Path

import pytest

import exactpaths as ep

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
