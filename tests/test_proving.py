"""`prove` as users meet it."""

import time

import pytest

import exactpaths as ep
from exactpaths.engines import settle, venn
from exactpaths.engines.prover import Attempt
from exactpaths.engines.search import Search

BIAS = "bias(C) = abs(slope(y, x, C) - effect(x, y))"
ADJUSTED = "z not in descendants(x) and y in descendants(x)"


@pytest.fixture
def no_prover(monkeypatch):
    monkeypatch.setattr(settle, "attempt_proof", lambda *_: Attempt(None, "a reason."))


def test_a_counterexample_on_a_dag_is_shown_drawn_and_rechecked(run, tmp_path):
    saved, picture = tmp_path / "bias.json", tmp_path / "bias.svg"
    options = ["--on", "dag", "--let", BIAS, "--where", ADJUSTED]
    done = run("prove", "bias(z) <= bias({})", *options, "--certificate", saved, "--plot", picture)
    assert done.status == 1
    assert all(word in done.out for word in ("on DAGs", "arrows", "coefficients", "bias({z}) = "))
    assert "arrows: coefficients" in picture.read_text()
    found = ep.recheck(saved)[saved]
    assert (found.verdict, found.statement.on, found.statement.let) == ("refuted", "dag", (BIAS,))


@pytest.mark.parametrize(
    ("text", "shown", "hidden"),
    [
        ("abs(cor(x, y, z)) <= abs(cor(x, y))", "Sigma ", "edges"),
        ("det(K[A]) >= 1", "K ", "Sigma"),
        ("tree(G)", "edges", "K "),
    ],
)
def test_a_counterexample_is_in_the_terms_of_the_statement(text, shown, hidden):
    found = ep.prove(text)
    details = found.to_text().split("\n\n")[2]
    assert shown in details and hidden not in details
    assert ep.plots.counterexample(found).axes


def test_tested_says_how_hard_it_looked(no_prover, monkeypatch):
    hunt = settle.hunt
    monkeypatch.setattr(settle, "hunt", lambda *given, effort: hunt(*given, effort=0.2))
    found = ep.prove("cor(x, y) + cor(y, z) + cor(x, z) > -3/2")
    data = found.to_json()
    assert (data["verdict"], data["lacked"]) == ("tested", "a reason.")
    assert data["largest_graph"] > 20 and data["instances"] >= 100
    tightest = found.search.tightest
    left = tightest.instance.evaluator().value(
        found.statement.conclusion.args[0], tightest.instance.assignment
    )
    assert 0 < float(left) + 1.5 == pytest.approx(1.5 * tightest.slack.size, rel=1e-3, abs=1e-15)
    assert tightest.slack.size < 1e-3
    assert all(word in found.to_text() for word in ("smallest slack", "largest graph", "a reason"))


def test_more_time_buys_new_searches_until_it_is_up(no_prover, monkeypatch):
    seeds, now = [], [0]

    def hunt(statement, seed, deadline, effort):
        seeds.append(seed)
        now[0] += 1
        return Search(instances=1)

    monkeypatch.setattr(settle, "hunt", hunt)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    for seconds in 5, 50:
        seeds.clear()
        ep.prove("IF(A) >= 1", time=seconds, jobs=1)
        assert len(seeds) == len(set(seeds)) == seconds + 1


def test_numbers_too_long_to_compute_are_not_computed(no_prover):
    roots = " + ".join(f"sqrt({prime})" for prime in (2, 3, 5, 7, 11, 13, 17, 19, 23))
    found = ep.prove(f"1 / ({roots})**1000 > 0", time=1, jobs=1)
    assert found.verdict == "untested"


def test_lemmas_reach_the_prover_and_must_be_proved(monkeypatch):
    offered, attempt = [], settle.attempt_proof

    def spy(statement, deadline, lemmas, work):
        offered.append(lemmas)
        return attempt(statement, deadline, lemmas, work)

    monkeypatch.setattr(settle, "attempt_proof", spy)
    assert ep.prove("IF(A) >= 1/2", using=["inflation-at-least-one"]).verdict == "proved"
    assert [*offered[-1]] == ["inflation-at-least-one"]
    for id, message in [
        ("weight-over-bound", "is refuted"),
        ("diet-nipc", "cannot be a lemma"),
        ("weight-scalling", "did you mean 'weight-scaling'"),
    ]:
        with pytest.raises(ep.Error, match=message):
            ep.prove("IF(A) >= 1", using=[id])


def test_a_valid_proof_with_impossible_hypotheses_is_not_called_proved(run, tmp_path):
    (file := tmp_path / "vacuous.json").write_text(
        '{"format": "exactpaths-certificate/1", "statement": "det(K) < 0", "where": "x == y", '
        '"digest": "0a96a073d6f17fe8", "proof": {}}'
    )
    done = run("recheck", file)
    assert done.status == 3 and "no instance meets the hypotheses" in done.out


def test_a_loop_over_too_many_subsets_is_refused():
    with pytest.raises(ep.TooLarge, match="number of subsets"):
        ep.prove("any(size(S) > 3 for S in subsets(V))", "size(V) >= 30")


def test_limits(both_sides):
    both_sides(venn.SETS, 3, lambda: ep.prove("A | B <= C"))
    both_sides(settle.JOBS, 3, lambda: ep.prove("size(V) > 1", jobs=3))
