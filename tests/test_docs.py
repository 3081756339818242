"""The README, the docs and the examples do what they show."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(["bash", "-c", command], env={**os.environ, "PATH": path}, **merged)


def check_console(block):
    """Each `$` line is run. Where output is shown it must match; where not, it must succeed."""
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        done = shell(command)
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, done.stdout, LOOSELY), done.stdout
        else:
            assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    for kind, block in re.findall(r"^```(console|pycon)\n(.*?)^```", text, flags=re.M | re.S):
        if kind == "console":
            check_console(block)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed
            )
            names = test.globs


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?=[\w.#])([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("command", re.findall(r"\| `(exactpaths .*?)` \|", PAGES[0].read_text()))
def test_a_first_command_of_the_README(command, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    done = shell(command)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/**/*.py")), ids=lambda s: s.name)
def test_example(script, tmp_path):
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout
