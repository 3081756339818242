"""Code in another process: programs that behave, programs that do not, and files of answers."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import exactpaths as ep
from exactpaths.errors import Limit
from exactpaths.oracle import QUANTITIES, Answers, Command, check, vectors
from exactpaths.oracle.command import TIMEOUT

CLIENT = Path(__file__).parents[2] / "examples" / "oracle_client.R"
PAIRS = {"families": ["signs"], "sizes": [2]}
OPTIONS = ("--family", "signs", "--size", 2)


def has_r():
    probe = ["Rscript", "-e", "library(jsonlite)"]
    return shutil.which("Rscript") and not subprocess.run(probe, capture_output=True).returncode


needs_r = pytest.mark.skipif(not has_r(), reason="needs r-base-core and r-cran-jsonlite")


def program(mischief="pass", flush=True, lines="sys.stdin"):
    """Gives the weight of an edge between two variables, after running `mischief`."""
    source = f"""
import json, os, sys, time
for i, line in enumerate({lines}):
    case = json.loads(line)
    (a, b), (_, c) = [map(float.fromhex, row) for row in case["K"]]
    answer = dict(id=case["id"], value=(-b / (a * c - b * b)).hex())
    {mischief}
    print(json.dumps(answer), flush={flush})
"""
    return [sys.executable, "-I", "-S", "-c", source]


@pytest.mark.parametrize(
    "arguments",
    [
        program(),
        program(flush=False),
        program(lines="reversed(list(sys.stdin))"),
        program("print(); sys.stderr.write('.' * 100_000)"),
        program("answer['value'] = float('%.15g' % float.fromhex(answer['value']))"),
        program("answer['id'] = str(answer['id'])"),
    ],
)
def test_honest_programs_pass(arguments, run):
    done = run("oracle", "check", "weight", *OPTIONS, "--json", "--", *arguments)
    assert (done.status, done.json["passed"], done.json["failures"]) == (0, True, [])


@pytest.mark.parametrize(
    ("mischief", "kind", "says"),
    [
        ("if b > 0: sys.exit('no luck')", "crash", "status 1 before it answered, saying 'no luck'"),
        ("os.kill(os.getpid(), 9)", "crash", "before it answered"),
        ("sys.exit()", "crash", "status 0"),
        ("print('[1] 0.5')", "rubbish", "[1] 0.5"),
        ("os.write(1, b'\\xff\\xfe\\n')", "rubbish", "printed"),
        ("print('[' * 100_000)", "rubbish", "printed"),
        ("while True: os.write(1, b'x' * 65536)", "rubbish", "xxx"),
        ("answer['id'] += 1000", "rubbish", "not awaited"),
        ("if i == 1: continue", "no answer", "no answer"),
        ("del answer['value']", "wrong shape", 'no "value"'),
        ("answer['value'] = 'seven'", "wrong shape", "seven"),
        ("answer['value'] = [1.0]", "wrong shape", "shape (1,)"),
        ("answer['value'] = None", "not finite", "nan"),
        ("answer['value'] = '0x1p99999'", "not finite", "inf"),
        ("answer = dict(id=case['id'], error='singular')", "exception", "singular"),
        (
            "answer = dict(id=case['id'], error='ab ' * 400 + 'end')",
            "exception",
            "ab " * 400 + "end",
        ),
        ("sys.exit('start' + ' ab' * 400)", "crash", "start" + " ab" * 400),
    ],
)
def test_a_misbehaving_program_fails_with_a_cause(mischief, kind, says, monkeypatch):
    monkeypatch.setattr("exactpaths.oracle.shrinking._SECONDS", 0)
    report = check(Command(program(mischief)), "weight", **PAIRS)
    assert not report.passed
    assert {failure.kind for failure in report.failures} == {kind}
    assert says in report.failures[0].cause


def test_a_program_that_dies_is_restarted_and_its_case_shrunk():
    report = check(Command(program("if b > 0: sys.exit(1)")), "weight", **PAIRS)
    assert all(result.passed == (result.case.K[0, 1] < 0) for result in report.results)
    assert len(report.failures) > 1
    assert report.shrunk.case.K.tolist() == [[2, 1], [1, 2]]
    names = {}
    exec(report.test, names)
    with pytest.raises(AssertionError, match="crash"):
        names["test_weight_regression"]()


def test_answers_lost_in_a_buffer_are_not_blamed_on_their_case():
    report = check(Command(program("if i == 3: os._exit(1)", flush=False)), "weight", **PAIRS)
    assert "unflushed" in report.failures[0].cause


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_hung_program_is_ended_with_its_children(run, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    hang = f"held = open({str(pipe)!r}, 'w'); os.fork(); time.sleep(600)"
    done = run("oracle", "check", "weight", *OPTIONS, "--timeout", 1, "--", *program(hang))
    assert done.status == 1
    assert "no answer in 1 s" in done.out and "more not run" in done.out
    os.set_blocking(reader, True)
    # The pipe ends only when both processes have gone.
    assert os.read(reader, 1) == b""
    os.close(reader)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_program_and_its_children(name, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    hang = f"os.write(os.open({str(pipe)!r}, os.O_WRONLY), b'!'); os.fork(); time.sleep(600)"
    arguments = ["oracle", "check", "weight", *map(str, OPTIONS), "--timeout", "600"]
    command = [sys.executable, "-m", "exactpaths", *arguments, "--", *program(hang)]
    number = getattr(signal, name)

    def not_ignored():
        signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(command, preexec_fn=not_ignored) as oracle, pipe.open("rb", 0) as held:
        assert held.read(1) == b"!"
        oracle.send_signal(number)
        # The pipe ends only when both processes have gone.
        assert held.read(1) == b""
    assert oracle.returncode == -number


def test_the_callers_signal_handlers_are_as_they_were():
    before = list(map(signal.getsignal, (signal.SIGTERM, signal.SIGINT)))
    assert check(Command(program()), "weight", **PAIRS)
    assert list(map(signal.getsignal, (signal.SIGTERM, signal.SIGINT))) == before


def test_a_program_declines(run):
    declining = program("if i == 0: answer = dict(id=case['id'], declined='too hard')")
    done = run("oracle", "check", "weight", *OPTIONS, "--json", "--", *declining)
    assert (done.status, done.json["declined_by_reason"]) == (0, {"too hard": 1})
    done = run("oracle", "check", "weight", *OPTIONS, "--max-declined", 0, "--", *declining)
    assert done.status == 1 and "Too many cases were declined" in done.out


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ((), "Give either"),
        (("--answers", "a", "--", "b"), "Give either"),
        (("--answers", "absent.jsonl"), "Cannot read"),
        (("--", "echo 1; echo 2"), "Cannot run"),
        (("--timeout", 0, "--", "x"), "positive"),
        (("--size", "few", "--", "x"), "whole numbers"),
        (("--max-declined", 20, "--", "x"), "0 to 1"),
        (("--plot", "errors.doc", "--", "x"), ".png"),
    ],
)
def test_bad_arguments_are_refused(arguments, says, run):
    done = run("oracle", "check", "weight", *arguments)
    assert done.status == 2
    assert says in done.err


def test_the_limit_on_the_timeout():
    assert check(Command(program(), TIMEOUT.most), "weight", **PAIRS)
    with pytest.raises(ep.TooLarge):
        Command(program(), TIMEOUT.most + 1)


@pytest.fixture
def right():
    cases = vectors("decomposition", max_size=3).to_json()["cases"]
    return [{"id": case["id"], "value": case["expected"]} for case in cases]


@pytest.fixture
def judged(tmp_path):
    def judged(text, **options):
        (tmp_path / "answers").write_bytes(text.encode())
        return check(Answers(tmp_path / "answers"), "decomposition", max_size=3, **options)

    return judged


def lines(answers):
    return "".join(f"{json.dumps(answer)}\n" for answer in answers)


def test_answers_are_read_however_they_were_saved(right, judged):
    assert judged(lines(right))
    assert judged("\ufeff" + lines(right[::-1]).replace("\n", "\r\n\r\n"))
    assert judged(json.dumps(right, indent=2))


def test_missing_and_repeated_answers_fail(right, judged):
    assert [f.cause for f in judged(lines(right[1:])).failures] == ["gave no answer"]
    assert [f.cause for f in judged(lines([right[0], *right])).failures] == ["gave 2 answers"]
    right[0]["value"] *= 2
    right[1]["value"] = [{"path": "01", "weight": 1}]
    right[2]["value"] = [[0, 1]]
    kinds = [failure.kind for failure in judged(lines(right)).failures]
    assert kinds == ["extra paths", "wrong shape", "wrong shape"]


def test_a_file_that_answers_something_else_is_refused(right, judged):
    with pytest.raises(ep.Error, match="seed, families and --max-size that made the vectors"):
        judged(lines(right), seed=1)
    with pytest.raises(ep.Error, match="Line 2 "):
        judged(lines(right[:1]) + "Error in chol.default(K)\n")
    with pytest.raises(ep.Error, match="holds cases"):
        judged(str(vectors("decomposition", max_size=3)))


def test_the_limit_on_a_file_of_answers(right, judged, monkeypatch):
    text = lines(right)
    monkeypatch.setattr("exactpaths.oracle.implementations.ANSWER_BYTES", Limit("size", len(text)))
    assert judged(text)
    with pytest.raises(ep.TooLarge):
        judged(text + "\n")


@needs_r
@pytest.mark.parametrize("quantity", QUANTITIES)
def test_the_r_client_passes(quantity, run):
    size = 260 if quantity == "weight" else 5
    done = run("oracle", "check", quantity, "--max-size", size, "--", "Rscript", CLIENT)
    assert done.status == 0, done.out


def r_script(folder, body):
    (folder / "check.R").write_text(f'source(Sys.getenv("EXACTPATHS_R_CLIENT"))\nserve({body})\n')
    return Command(["Rscript", folder / "check.R"])


@needs_r
def test_r_code_may_print_decline_and_stop(tmp_path, monkeypatch):
    monkeypatch.setattr("exactpaths.oracle.shrinking._SECONDS", 0)
    body = """function(K) {
      print(K)
      if (nrow(K) == 3) decline("three")
      if (nrow(K) == 4) stop('no "four"\\nhere')
      if (nrow(K) == 5) NULL else if (nrow(K) == 6) K * NA else solve(K)
    }"""
    report = check(r_script(tmp_path, body), "covariance", families=["signs"], max_size=6)
    found = {(result.case.size, result.kind) for result in report.results}
    kinds = ["", "declined", "exception", "exception", "not finite"]
    assert found == set(enumerate(kinds, 2))
    assert report.declined[0].cause == "three"
    assert report.failures[0].cause.endswith('no "four" here')


@needs_r
def test_r_gives_a_remainder(tmp_path):
    body = """function(K, x, y) {
      direct <- -K[x, y] * det(K[-c(x, y), -c(x, y), drop = FALSE]) / det(K)
      list(paths = list(c(x, y)), weights = direct, remainder = solve(K)[x, y] - direct)
    }"""
    K = [[4, 1, 1], [1, 4, 1], [1, 1, 4]]
    ep.oracle.assert_case(r_script(tmp_path, body), "decomposition", K, 0, 2)


def test_the_client_is_printed(run):
    assert run("oracle", "client").out == ep.oracle.R_CLIENT.read_text()


@needs_r
def test_r_answers_a_file_of_vectors(run, tmp_path):
    vectors("weight", seed=5, max_size=4).write(tmp_path / "vectors.json")
    answers = subprocess.check_output(["Rscript", CLIENT, tmp_path / "vectors.json"])
    (tmp_path / "answers").write_bytes(answers)
    options = ("--seed", 5, "--max-size", 4, "--plot", tmp_path / "errors.png")
    assert run("oracle", "check", "weight", "--answers", tmp_path / "answers", *options).status == 0
    assert (tmp_path / "errors.png").read_bytes().startswith(b"\x89PNG")


@needs_r
def test_r_reads_and_writes_every_bit(tmp_path):
    drawn = vectors("weight", max_size=30)
    drawn.write(tmp_path / "v.json")
    script = """
    cases <- jsonlite::read_json("v.json")$cases
    numbers <- as.numeric(unlist(lapply(cases, function(case) c(case$K, case$expected))))
    cat(sprintf("%a", numbers))"""
    echoed = subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True)
    numbers = [x for case in drawn.cases for x in (*case.K.flat, case.expected)]
    assert list(map(float.fromhex, echoed.split())) == numbers
