import json
from pathlib import Path

import numpy as np
import pytest
import sympy

import exactpaths as ep

STORED = Path(__file__).with_name("model_format_1.json")
DATA = np.random.default_rng(0).normal(size=(40, 5)).cumsum(axis=1)
a, t = sympy.Symbol("a", positive=True), sympy.Symbol("t")

MODELS = {
    "partial correlations": lambda: ep.read_model("diet-women"),
    "saturated": lambda: ep.Model.from_data(DATA, names=list("αb c,")),
    "iterated": lambda: ep.Model.from_data(DATA, "cycle:5"),
    "conditional": lambda: ep.Model.from_data(DATA, "path:5").given([2]),
    "marginal": lambda: ep.Model.from_data(DATA, "path:5").marginal([0, 2, 4]),
    "long entries": lambda: ep.Model.from_precision([[10**5000, 1], [1, 1]]),
    "an edge of weight zero": lambda: ep.Model.from_precision(np.eye(2), graph="path:2"),
    "symbols": lambda: ep.Model.symbolic("cycle:4", "partial"),
    "functions": lambda: ep.Model.from_precision(
        [[1 + a, sympy.exp(-(t**2)) / 3], [sympy.exp(-(t**2)) / 3, sympy.sqrt(a) + 1]]
    ),
}


@pytest.mark.filterwarnings("ignore::exactpaths.Notice")
@pytest.mark.parametrize("name", MODELS)
def test_a_model_comes_back_whole(name, tmp_path):
    model = MODELS[name]()
    model.save(tmp_path / "model.json")
    read = ep.read_model(tmp_path / "model.json")
    assert (read.names, read.graph, read.origin) == (model.names, model.graph, model.origin)
    assert read.precision() == model.precision()
    assert ep.read_graph(tmp_path / "model.json") == model.graph


def test_a_saturated_model_is_saved_by_its_short_entries(tmp_path):
    table = np.random.default_rng(0).normal(size=(60, 30))
    ep.Model.from_data(table).save(path := tmp_path / "model.json")
    assert path.stat().st_size < 60_000


def test_the_first_format_is_still_read():
    model = ep.read_model(STORED)
    found = model.decompose("a", "c", "covariance")
    # On the chain a – b – c, σ_ac = σ_ab σ_bc / σ_bb.
    assert (found.total, found.observed, model.origin.rows) == (ep.Exact("1/2"), 1, 30)


def formula(tree):
    return {"formulas": [[0, 0, tree], [1, 1, "1"], [2, 2, "1"], [0, 1, "0"], [1, 2, "0"]]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2"),
        ({"names": ["a", "a", "c"]}, "each variable once"),
        ({"names": [["a"], "b", "c"]}, "neither text"),
        ({"edges": [["a", "b"]]}, "not zero off"),
        ({"edges": [["a", "z"]]}, "not among"),
        ({"precision": [[0, 0, "1"], [1, 1, "1"], [2, 2, "1"], [0, 1, "2"]]}, "not positive"),
        ({"precision": [[0, 0, "1"]]}, "not positive"),
        ({"precision": [[0, 0, "1/0"]]}, "no fraction"),
        ({"precision": [[0, 3, "1"]]}, "'precision'"),
        ({"precision": [[0, 0, "1"], [0, 0, "2"]]}, "'precision'"),
        ({"rows": "many"}, "'rows'"),
        ({"made_from": []}, "'made_from'"),
        ({"given": ["z"]}, "'observed'"),
        (formula("__import__('os')"), "not a number"),
        (formula(["sympify", "1"]), "cannot be part"),
        (formula(["Pow", ["Pow", ["Pow", "2", "999"], "999"], "999"]), "limit"),
        (formula(["exp", ["Mul", "99999999999", ["log", "2"]]]), "cannot be part"),
    ],
)
def test_a_damaged_file_is_refused(change, message):
    with pytest.raises(ep.Error, match=message):
        ep.Model.from_json(json.loads(STORED.read_text()) | change)
