import shutil

import numpy as np


def test_the_report_names_its_settings_and_no_folder(run, tmp_path):
    source, page = tmp_path / "items.csv", tmp_path / "report.html"
    source.write_text(",a,b,c\na,4,-1,-1\nb,-1,4,-1\nc,-1,-1,4\n")
    options = ["--kind", "precision", "--given", "c", "--pairs", "b--a", "--digits", 2]
    assert run("report", source, "-o", page, *options).status == 0
    text = page.read_text(encoding="utf-8")
    assert "given c is 0.25" in text and "items.csv" in text and "--kind" in text
    assert str(tmp_path) not in text


def test_the_output_is_a_page_and_never_the_input(run, tmp_path):
    source = shutil.copy("examples/correlations.txt", tmp_path / "network.html")
    before = source.read_bytes()
    assert "would replace an input" in run("report", source, "-o", source).err
    assert source.read_bytes() == before
    assert "ends in .html" in run("report", "diet-men", "-o", tmp_path / "report.pdf").err


def test_the_graph_may_be_chosen_from_data(run, tmp_path):
    rows = np.random.default_rng(0).normal(size=(200, 4)).cumsum(axis=1)
    np.savetxt(tmp_path / "rows.csv", rows, "%.3f", ",", header="a,b,c,d", comments="")
    page, options = tmp_path / "report.html", ["--kind", "data", "--select", "bic"]
    assert run("report", tmp_path / "rows.csv", "-o", page, *options).status == 0
    text = page.read_text(encoding="utf-8")
    assert "--select" in text and "in the model (observed" in text


def test_a_graph_too_dense_is_refused_with_an_option_that_the_command_has(run, tmp_path):
    np.save(tmp_path / "rows.npy", np.random.default_rng(0).normal(size=(140, 130)))
    options = ["--kind", "data", "--pairs", "0--1", "-o", tmp_path / "report.html"]
    found = run("report", tmp_path / "rows.npy", *options)
    assert found.status == 2 and "--max-edges" in found.err


def test_the_report_states_a_limit_on_length(run, tmp_path):
    page = tmp_path / "report.html"
    assert run("report", "diet-women", "--max-edges", 2, "-o", page).status == 0
    assert "the strongest 10 of up to 2 edges" in page.read_text(encoding="utf-8")
