import math

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import FancyBboxPatch

import exactpaths as ep
from exactpaths import plots
from exactpaths.plots import overlay
from exactpaths.plots.drawing import BLUE, VERMILION
from exactpaths.plots.graph import DRAWN_EDGES
from exactpaths.tables import Estimate

WOMEN = ep.read_model("diet-women")
NETWORKS = {
    "network": lambda **options: plots.network(WOMEN, **options),
    "paths": lambda **options: plots.paths(WOMEN.decompose("soup", "sauce", top=3), **options),
    "flow": lambda **options: plots.flow(WOMEN.flow("cabbage", "whole bread"), **options),
    "dag": lambda **options: plots.dag(
        ep.BayesianNetwork("[soup][sauce|soup]", {("soup", "sauce"): 1}), **options
    ),
}
PICTURES = {**NETWORKS, "bars": lambda **options: plots.betweenness(WOMEN.betweenness(), **options)}


def places(picture):
    texts = picture.axes[0].texts
    return {text.get_text().replace("\n", " "): text.get_position() for text in texts}


def legend(picture):
    return [text.get_text() for each in picture.findobj(Legend) for text in each.get_texts()]


def words(picture):
    return {text.get_text() for text in picture.findobj(lambda each: hasattr(each, "get_text"))}


@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES)
def test_title_labels_groups_and_size(draw):
    groups = {"warm": ["soup", "tea"], "cold": ["sauce"]}
    picture = draw(title="$Mine", labels={"soup": "Suppe"}, groups=groups, size="127x152.4mm")
    assert {"$Mine", "Suppe", "warm", "cold"} <= words(picture) and "soup" not in words(picture)
    assert picture.get_size_inches() == pytest.approx((5, 6))
    assert draw().get_figwidth() <= 7


@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES)
def test_drawing_in_the_callers_axes(draw):
    own = Figure((9, 5), layout="constrained")
    left, right = own.subplots(1, 2)
    assert draw(ax=right, title="Mine") is own
    assert own.axes == [left, right] and not left.has_data()
    assert right.get_title() == "Mine" and "soup" in words(right)


def test_a_group_has_one_colour_on_its_variables_and_in_the_legend():
    picture = plots.network(WOMEN, groups={"soup": "warm", "sauce": "warm", "cabbage": "raw"})
    boxes = picture.axes[0].findobj(FancyBboxPatch, include_self=False)
    fills = dict(zip(places(picture), (to_hex(box.get_facecolor()) for box in boxes), strict=False))
    groups = next(each for each in picture.findobj(Legend) if "warm" in words(each))
    warm, raw = (to_hex(mark.get_markerfacecolor()) for mark in groups.legend_handles)
    assert [fills[name] for name in ("soup", "sauce", "cabbage")] == [warm, warm, raw]
    assert len({warm, raw, fills["poultry"]}) == 3


def test_the_layout_does_not_depend_on_the_request_or_the_order_of_the_columns():
    usual = places(plots.network(WOMEN))
    backwards = ep.Model.from_precision(np.array(WOMEN.precision())[::-1, ::-1], WOMEN.names[::-1])
    for picture in (
        NETWORKS["paths"](),
        NETWORKS["flow"](),
        plots.paths(WOMEN.given(["legumes"]).decompose("cabbage", "poultry")),
        plots.network(backwards),
    ):
        drawn = places(picture)
        assert all(math.dist(drawn[name], usual[name]) < 0.01 for name in drawn.keys() & usual)
        assert len(drawn.keys() & usual) >= 12


def test_a_given_layout_keeps_its_shape():
    model = ep.Model.from_precision(np.eye(3), list("abc"))
    drawn = places(plots.network(model, layout={"a": (0, 0), "b": (4, 0), "c": (0, 3)}))
    sides = np.array([math.dist(drawn[u], drawn[v]) for u, v in ("ac", "ab", "bc")])
    assert sides / sides[0] * 3 == pytest.approx([3, 4, 5], abs=1e-3)


def test_hidden_edges_are_counted():
    picture = plots.network(WOMEN, hide_below=0.15)
    strong = sum(abs(edge.partial_correlation) >= 0.15 for edge in WOMEN.edges())
    assert len(picture.axes[0].collections[0].get_segments()) == strong
    assert f"{17 - strong} below 0.15 not drawn" in legend(picture)


@pytest.mark.parametrize(("most", "below"), [(4, "0.201"), (5, "0.201"), (13, "0.101")])
def test_a_picture_of_too_many_edges_keeps_the_strongest(monkeypatch, most, below):
    monkeypatch.setitem(vars(DRAWN_EDGES), "most", most)
    with pytest.warns(ep.Notice, match=f"holds {most} edges, so those below {below} are not"):
        picture = plots.network(WOMEN)
    sizes = [abs(float(edge.partial_correlation)) for edge in WOMEN.edges()]
    strong = sum(size >= float(below) for size in sizes)
    assert len(picture.axes[0].collections[0].get_segments()) == strong <= most
    assert f"{17 - strong} below {below} not drawn" in legend(picture)


def test_a_picture_of_too_many_equal_edges_is_refused(monkeypatch):
    monkeypatch.setitem(vars(DRAWN_EDGES), "most", 4)
    with pytest.raises(ep.TooLarge, match="edges in a picture"):
        plots.network(ep.Model.from_precision(np.eye(4) + 0.25))


def test_a_highlighted_edge_is_opaque_and_its_band_has_no_hue():
    picture = plots.paths(WOMEN.decompose("red meat", "whole bread"))
    *bands, first, second, third = picture.axes[0].collections[0].get_colors()[-6:]
    assert all(red == green == blue for red, green, blue, _ in bands)
    drawn = {to_hex(colour, keep_alpha=True).upper() for colour in (first, second, third)}
    assert drawn == {f"{BLUE}FF", f"{VERMILION}FF"}


def test_long_names_keep_the_middle_of_a_path():
    names = [f"a long question, number {i}" for i in range(7)]
    K = 2 * np.eye(7) - np.eye(7, k=1) - np.eye(7, k=-1)
    picture = plots.paths(ep.Model.from_precision(K, names).decompose(names[0], names[-1]))
    text = picture.axes[1].get_yticklabels()[0].get_text()
    assert " ".join(text.split()) == "via " + " – ".join(names[1:-1])


def test_the_first_steps_add_up_to_the_total():
    found = ep.Model.from_precision(17 * np.eye(16) - 1).flow(0, 1)
    *steps, total = plots.flow(found).axes[1].patches
    assert len(steps) == 13
    # The inverse of 17 I − J has 1/17 off its diagonal.
    assert sum(step.get_width() for step in steps) == pytest.approx(1 / 17) == total.get_width()


def whiskers(axes):
    return [list(line.get_xdata()) for line in axes.lines if line.get_marker() == "|"]


def test_intervals():
    found = WOMEN.decompose("soup", "legumes")
    picture = plots.paths(found, intervals={("legumes", "soup"): (0.1, 0.3)})
    assert whiskers(picture.axes[1]) == [[0.1, 0.3]]
    picture = plots.flow(WOMEN.flow("soup", "legumes"), intervals={("legumes", "soup"): (-3, -1)})
    assert whiskers(picture.axes[1]) == [[1, 3]]
    picture = plots.network(WOMEN, intervals={("soup", "legumes"): (0.1, 0.3)})
    assert whiskers(picture.axes[1]) == [[0.1, 0.3]]
    picture = plots.betweenness({"a": Estimate(5, 1), "b": 2}, intervals={"b": (1, 4)})
    assert whiskers(picture.axes[0]) == [[3, 7], [1, 4]]


def test_the_title_says_what_was_given():
    model = WOMEN.given(["legumes"])
    for picture in (
        plots.paths(model.decompose("soup", "sauce")),
        plots.flow(model.flow("soup", "sauce")),
        plots.network(model),
        plots.betweenness(model.betweenness()),
    ):
        assert "given legumes" in picture.get_suptitle() and "legumes" not in words(picture)


def test_a_pdf_embeds_truetype_and_is_the_same_every_time(tmp_path):
    plots.save(NETWORKS["dag"](), tmp_path / "a.pdf")
    plots.save(NETWORKS["dag"](), tmp_path / "b.pdf")
    NETWORKS["dag"]().savefig(tmp_path / "c.pdf")
    a, b, c = ((tmp_path / f"{name}.pdf").read_bytes() for name in "abc")
    assert a == b
    assert all(b"/FontFile2" in pdf and b"/Type3" not in pdf for pdf in (a, c))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": "big"}, "A size is"),
        ({"size": 700}, "2 to 60 inches"),
        ({"size": math.nan}, "2 to 60 inches"),
        ({"ax": 3}, "Matplotlib axes"),
        ({"layout": "cirlce"}, "did you mean 'circle'"),
        ({"layout": "layers"}, "Only a DAG"),
        ({"layout": {"soup": (0, 0)}}, "no place for"),
        ({"groups": ["soup"]}, "Give the groups as"),
        ({"groups": {"suop": 1}}, "did you mean 'soup'"),
        ({"groups": {"a": ["soup"], "b": ["soup"]}}, "two groups"),
        ({"hide_below": -1}, "0 or more"),
        ({"group": {}}, "did you mean 'groups'"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ep.Error, match=cause):
        plots.network(WOMEN, **options)


def test_paths_in_a_network_too_large_to_lay_out(monkeypatch):
    monkeypatch.setattr(overlay, "DRAWN_VERTICES", ep.errors.Limit("size", 12))
    picture = plots.paths(WOMEN.decompose("red meat", "whole bread"))
    assert places(picture).keys() == {"red meat", "processed meat", "refined bread", "whole bread"}
    assert "4 of 13 variables" in " ".join(picture.get_suptitle().split())


def test_the_options_of_the_command_line(run, tmp_path):
    files = {
        "groups": "variable,group\nsoup,warm\nlegumes,raw\ncabbage,raw\n",
        "labels": "soup,Suppe\nsauce,Soße\n",
        "layout": "".join(f"{name},{i % 4},{i // 4}\n" for i, name in enumerate(WOMEN.names)),
    }
    options = ["--plot", tmp_path / "p.svg", "--size", "144x288mm", "--title", "Mine"]
    for option, text in files.items():
        (tmp_path / f"{option}.csv").write_text(text, encoding="utf-8")
        options += [f"--{option}", tmp_path / f"{option}.csv"]
    for command, *ends in ["edges"], ["paths", "soup", "sauce"], ["flow", "soup", "sauce"]:
        done = run(command, "diet-women", *ends, "--given", "cabbage", *options)
        assert done.status == 0, done.err
        drawn = (tmp_path / "p.svg").read_text(encoding="utf-8")
        assert all(f">{text}<" in drawn for text in ("Mine", "Suppe", "warm"))
    assert "needs --plot" in run("edges", "diet-women", "--hide-below", 0.1).err
