import shutil
import subprocess
from fractions import Fraction

import pytest

import exactpaths as ep
from exactpaths.latex import latex_text
from exactpaths.tables import Estimate, Interval, Table, headings

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)


@pytest.fixture
def typeset(tmp_path):
    """The text of the PDF, which must come out with no package and nothing past the margins."""

    def compiled(body):
        document = f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}\n"
        (tmp_path / "t.tex").write_text(document, encoding="utf-8")
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "t.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="latin-1")
        assert done.returncode == 0, done.stdout
        assert "Overfull" not in done.stdout, done.stdout
        text = subprocess.check_output(["pdftotext", "-layout", "t.pdf", "-"], cwd=tmp_path)
        return " ".join(text.decode().split())

    return compiled


def test_every_character_compiles(typeset):
    ranges = [(0, 0x500), (0x1E00, 0x2300), (0x3040, 0x3050), (0xFB00, 0xFB07), (0x1F600, 0x1F603)]
    characters = [chr(code) for start, end in ranges for code in range(start, end)]
    text = typeset("\\raggedright " + "\n".join(map(latex_text, characters)))
    assert all(character in text for character in "αβγλΣ→↔±≤") and "[U+3042]" in text


def test_names_stay_text(typeset):
    names = [r"\input{x}", "a--b", "[1]", "*", "50%", "a_b^c", "!`", "</script>", "$&#"]
    text = typeset(Table(headings("name"), [[name] for name in names]).to_latex())
    assert all(name in text for name in (r"\input{x}", "a--b", "[1]", "50%", "</script>", "$&#"))


def test_paths_with_greek_names_have_their_total_and_remainder(typeset):
    K = [[4, -1, -1], [-1, 4, -1], [-1, -1, 4]]
    model = ep.Model.from_precision(K, names=["IL-1β", "TNF-α", "größe"])
    text = typeset(model.decompose("IL-1β", "TNF-α", top=1).to_latex())
    # The determinant is 50, and the weights of the two paths are 4/50 and 1/50.
    assert "IL-1β – TNF-α 0.08" in text and "other paths 0.02" in text and "total 0.1" in text


def test_the_results_of_the_commands_fit_the_page(typeset, run):
    commands = [
        ["paths", "diet-women", "soup", "cooked vegetables"],
        ["paths", "diet-women", "--top", "150"],
        ["edges", "diet-women", "--compare", "diet-men"],
        ["flow", "diet-women", "soup", "poultry"],
        ["betweenness", "diet-women", "--digits", "12"],
        ["recover", "a->b, h->b, h->c, d->c", "--hidden", "h"],
        ["learn", "examples/indicators.csv", "--bootstrap", "5"],
        ["derive", "cycle:5", "Sigma[0, 2]", "--paths"],
        ["verify", "diet-*", "--jobs", "1"],
    ]
    text = typeset("\n".join(run(*command, "--latex").out for command in commands))
    assert "0.0491289" in text and "↔" in text


def test_a_wide_and_long_table_loses_no_number(typeset):
    keys = [f"a_long_heading_{i}" for i in range(8)]
    name = "W" * 50, "m and M " * 9
    rows = [
        (
            name,
            Interval(-1e-9, 0.5),
            Estimate(1.5, 0.25),
            *(Fraction(-8 * r - c, 7) for c in range(8)),
        )
        for r in range(30)
    ]
    table = Table(headings("path", "interval", "estimate", *keys), rows, lesser=keys[5:])
    words = typeset(table.to_latex()).split()
    assert all(f"−{i / 7:.6g}" in words for i in range(1, 240) if len(f"{i / 7:.6g}") > 6 + (i < 7))
