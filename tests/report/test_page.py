import json
import re
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import exactpaths as ep
from exactpaths.report import html, pairs


def data_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.S)[1])


def number(text):
    return float(text.replace("−", "-"))


def model_on(graph):
    signs = np.random.default_rng(1).uniform(-1, 1, (len(graph),) * 2)
    R = (
        nx.to_numpy_array(graph)
        * (signs + signs.T).round(2)
        / (2 * max(dict(graph.degree).values()))
    )
    return np.eye(len(graph)) - R


def test_every_pair_agrees_with_a_sum_over_paths_in_doubles():
    graph = nx.gnm_random_graph(7, 13, seed=2)
    K = model_on(graph)
    scale = np.diag(np.linalg.inv(K)) ** -0.5
    data = data_in(html(ep.Model.from_precision(K), top=3, digits=9))
    assert sorted((pair["x"], pair["y"]) for pair in data["pairs"]) == list(combinations(graph, 2))
    for pair in data["pairs"]:
        x, y = pair["x"], pair["y"]
        weights, flows = {}, np.zeros_like(K)
        for path in nx.all_simple_paths(graph, x, y):
            rest = np.delete(np.delete(K, path, 0), path, 1)
            weight = np.prod(-K[path[:-1], path[1:]]) * np.linalg.det(rest) / np.linalg.det(K)
            weights[tuple(path)] = weight * scale[x] * scale[y]
            flows[path[:-1], path[1:]] += weights[tuple(path)]
        strongest = sorted(weights, key=lambda path: -abs(weights[path]))
        listed = {tuple(path): number(weight) for path, _, weight, *_ in pair["paths"]}
        assert listed == pytest.approx({path: weights[path] for path in strongest[:3]})
        sums = {words: number(size) for words, size, *_ in pair["sums"]}
        assert sums["total"] == pytest.approx(sum(weights.values()))
        assert sums.get("all other paths", 0) == pytest.approx(sum(map(weights.get, strongest[3:])))
        shown = np.zeros_like(K)
        for tail, head, _, flow, *_ in pair["flows"]:
            shown[tail, head] = number(flow)
        assert shown - shown.T == pytest.approx(flows - flows.T)


def test_a_large_network_has_its_most_correlated_pairs_or_the_listed_ones():
    K = model_on(nx.path_graph(41))
    model = ep.Model.from_precision(K)
    with pytest.warns(ep.errors.Notice, match="50 most strongly correlated"):
        page = html(model)
    assert len(data_in(page)["pairs"]) == 50
    # No path of a tree needs sampling.
    assert "Estimated" not in page
    listed = data_in(html(model, [(7, 3), (3, 7), ("0", 40)]))["pairs"]
    assert [(pair["x"], pair["y"]) for pair in listed] == [(7, 3), (0, 40)]


def test_flows_that_are_not_listed_are_counted(monkeypatch):
    monkeypatch.setattr(pairs, "_FLOWS", 1)
    model = ep.Model.from_precision(model_on(nx.complete_graph(12)))
    (pair,) = data_in(html(model, [(0, 1)]))["pairs"]
    assert len(pair["flows"]) + int(pair["unlisted"].split()[0]) == 66
    assert sum(flow[0] == 0 for flow in pair["flows"]) == 11


def test_variables_that_nothing_joins():
    (pair,) = data_in(html(ep.Model.from_precision([[1, 0], [0, 1]])))["pairs"]
    assert (pair["paths"], pair["flows"], pair["sums"]) == ([], [], [["total", "0", "", 0]])


def test_the_limit_on_pairs(monkeypatch):
    monkeypatch.setattr(pairs, "PAIRS", ep.errors.Limit("number of pairs", 2))
    model = ep.Model.from_precision(np.eye(3))
    assert html(model, [(0, 1), (0, 2)])
    with pytest.raises(ep.TooLarge):
        html(model, [(0, 1), (0, 2), (1, 2)])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pairs": "soup"}, "list"),
        ({"pairs": []}, "empty"),
        ({"pairs": ["soup", "sauce"]}, "two variables"),
        ({"pairs": [("soup", "soup")]}, "twice"),
        ({"pairs": [("soup", "sause")]}, "did you mean 'sauce'"),
        ({"top": 0}, "top"),
        ({"measure": "size"}, "measure"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ep.Error, match=cause):
        html(ep.read_model("diet-women"), **options)


def test_only_numbers_make_a_report():
    for model in (ep.Model.symbolic("path:2"), ep.Model.from_precision([[1]]), "diet-women"):
        with pytest.raises(ep.Error):
            html(model)
