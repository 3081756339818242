import subprocess
import sys
from pathlib import Path

import pytest

import exactpaths as ep
from exactpaths.writing import check_outputs, write_file


def test_a_file_keeps_its_permissions_and_its_links(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_file(link, "new")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)
    assert link.is_symlink()


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "file").write_text("old")
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(ep.Error, match="No space"):
        write_file(file, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("path", [None, 3, "", "a\0b", ".", "absent/file"])
def test_what_cannot_be_written(path):
    with pytest.raises(ep.Error):
        write_file(path, "text")
    if path is not None:
        with pytest.raises(ep.Error):
            check_outputs([path])


def test_no_output_replaces_an_input_under_any_name(tmp_path):
    (file := tmp_path / "data.csv").write_text("kept")
    (link := tmp_path / "link.csv").symlink_to(file)
    (twin := tmp_path / "twin.csv").hardlink_to(file)
    for output in (file, link, twin, tmp_path / "." / "data.csv"):
        with pytest.raises(ep.Error, match="would replace an input"):
            check_outputs([None, output], inputs=["a--b", None, file])
    with pytest.raises(ep.Error, match="Two outputs"):
        check_outputs([tmp_path / "new", str(tmp_path / "new")])
    check_outputs([tmp_path / "new"], inputs=[file])
    assert sorted(tmp_path.iterdir()) == [file, link, twin]


@pytest.mark.parametrize("command", [["learn", "--save"], ["edges", "--kind", "data", "--plot"]])
def test_commands_check_their_outputs_before_they_read(command, run, tmp_path):
    name = "in.json" if "--save" in command else "in.svg"
    (file := tmp_path / name).write_text("x,y\n1,2\n2,1\n4,5\n")
    for output, cause in (file, "would replace an input"), (tmp_path / "no" / name, "Cannot write"):
        done = run(command[0], file, *command[1:], output)
        assert (done.status, done.err.count("\n")) == (2, 1)
        assert cause in done.err
    assert file.read_text().startswith("x,y")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdout")
def test_standard_output_is_appended_to(tmp_path):
    (log := tmp_path / "log").write_text("old\n")
    script = "from exactpaths.writing import *; print('one'); write_file('/dev/stdout', 'two')"
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-c", script], stdout=stream, check=True)
    assert log.read_text() == "old\none\ntwo"


def test_a_missing_folder_is_no_way_to_a_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("s.csv").write_text("x,y\n1,2\n2,1\n4,5\n5,9\n")
    ep.BayesianNetwork("x->y", {("x", "y"): 2}).save("start.json")
    before = Path("start.json").read_text()
    Path("link.json").symlink_to("absent/../start.json")
    for start, output in [
        ("start.json", "absent/../start.json"),
        ("start.json", "s.csv/../start.json"),
        ("start.json", "link.json"),
        ("start.json/", "start.json"),
    ]:
        assert run("learn", "s.csv", "--start", start, "--save", output).status == 2
    journal = ["--graphs", "tree:4", "--jobs", 1, "--journal", "absent/../start.json"]
    assert run("verify", "inflation-at-least-one", *journal).status == 2
    assert Path("start.json").read_text() == before


@pytest.mark.parametrize("directory", ["out", "absent/../out"])
@pytest.mark.parametrize("is_link", [False, True])
def test_proofs_replace_only_certificates(directory, is_link, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = '[mine]\nstatement = "IF(A) >= 1"\n'
    Path("claims.toml").write_text(text)
    (file := Path("out/certificates/mine.json")).parent.mkdir(parents=True)
    if is_link:
        file.symlink_to("../../claims.toml")
    else:
        file.write_text(text)
    monkeypatch.setattr("exactpaths.campaigns.verifying.settle_claims", None)
    with pytest.raises(ep.Error, match=r"mine\.json was not written by exactpaths"):
        ep.verify("claims.toml", write=directory)
    assert file.read_text() == text


def test_proofs_are_not_sought_for_a_directory_that_cannot_be_made(tmp_path, monkeypatch):
    (tmp_path / "data.csv").write_text("1,2\n")
    monkeypatch.setattr("exactpaths.campaigns.verifying.settle_claims", None)
    with pytest.raises(ep.Error, match=r"data\.csv is no directory"):
        ep.verify("inflation-*", write=tmp_path / "data.csv" / "proofs")
