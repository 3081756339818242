from pathlib import Path

import pytest

import exactpaths as ep
from exactpaths.writing import write_file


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
