"""Putting the page together."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from exactpaths.errors import Error, quoted, whole_number
from exactpaths.graphs import Edge, Graph, Name
from exactpaths.graphs.paths import blocks
from exactpaths.paths.measures import edge_limit
from exactpaths.plots.drawing import label
from exactpaths.plots.layout import DRAWN_VERTICES, Point
from exactpaths.plots.networks import partial_correlations, positions, require_numbers
from exactpaths.plots.style import Style
from exactpaths.progress import track
from exactpaths.report.network import MOST_EDGES, network_svg
from exactpaths.report.pairs import PairWriter, chosen_pairs
from exactpaths.tables import Table, Tabular, cell_text, counted, headings, significant_digits
from exactpaths.tables.cells import chosen_digits, visible
from exactpaths.tables.typeset import table_html
from exactpaths.version import __version__
from exactpaths.weights import Edges, Model
from exactpaths.weights.base import graph_notes
from exactpaths.weights.groups import Groups
from exactpaths.writing import File, write_result

_DIGITS, _MOST_ROWS = 4, 10_000
# In blocks of up to this many variables, betweenness is certified in a second; else estimated.
_CERTIFIED_UP_TO = 18
_SOURCES = {
    "precision": "a precision matrix",
    "covariance": "covariances",
    "correlation": "correlations",
    "partial": "partial correlations",
    "data": "observations",
    "dag": "a Bayesian network",
}


def write(model: Model, path: File, **options: Any) -> None:
    """Write the page of `html` to a file.

    Parameters
    ----------
    model
        A model of numbers.
    path
        The file, which appears whole or not at all.
    options
        Those of `html`.

    Examples
    --------
    >>> ep.report.write(ep.read_model("diet-women"), "diet.html", title="Diet of women")
    """
    write_result(path, html(model, **options), ".html")


def html(
    model: Model,
    pairs: Iterable[Edge] | None = None,
    *,
    measure: str = "correlation",
    top: int = 10,
    max_edges: int | None = None,
    groups: Groups | None = None,
    labels: Mapping[Name, object] | None = None,
    layout: str | Mapping[Name, Point] | None = None,
    title: str | None = None,
    digits: int | None = None,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
) -> str:
    """A web page on which a reader picks two variables, and sees their flow and strongest paths.

    It also has the edges, the betweenness, an explanation of each quantity, and the settings.
    Every number is computed here. The page needs no other file and makes no network request.

    Parameters
    ----------
    model
        A model of numbers.
    pairs
        The pairs that the reader can pick, up to 1,000. By default every pair or, past 40
        variables, the 50 most strongly correlated.
    measure
        "correlation", "covariance" or "inflated".
    top
        How many of the strongest paths to list for each pair.
    max_edges
        List only paths of at most so many edges. Flows and betweenness are still over all paths.
    groups, labels, layout
        As for the pictures of `exactpaths.plots`. With groups, each pair also has the flows
        between them.
    title
        The page's heading.
    digits
        Significant digits; 4 by default.
    seed
        For betweenness, which is estimated if over 18 variables lie on common cycles.
    settings
        More lines for the page's table of settings, such as where the data came from.

    Examples
    --------
    >>> page = ep.report.html(ep.read_model("diet-women"), [("soup", "poultry")])
    >>> "The correlation of soup and poultry is 0.01036" in page
    True
    """
    require_numbers(model)
    DRAWN_VERTICES.check(len(model.names))
    if len(model.names) < 2:
        raise Error("A report needs at least two variables.")
    if not isinstance(settings, Mapping | None):
        raise Error(f"settings takes a dictionary of labels and values, not {quoted(settings)}.")
    measure, top = model.measure(measure), whole_number("value of top", top, 1)
    max_edges = edge_limit(max_edges)
    style = Style.of(model.names, {"groups": groups, "labels": labels, "layout": layout})
    listed, choice = chosen_pairs(model, pairs)
    correlations = partial_correlations(model)
    places = positions(model) if layout is None else style.positions(correlations)
    weights = dict(sorted(correlations.items(), key=lambda item: -abs(item[1])))

    length = "" if max_edges is None else f" of up to {counted(max_edges, 'edge')}"
    with significant_digits(chosen_digits(_DIGITS) if digits is None else digits):
        writer = PairWriter(model, list(weights), len(listed))
        written = [
            writer.written(
                model.flow(x, y, measure, style.group_of or None),
                model.decompose(x, y, measure, top, max_edges),
            )
            for x, y in track(listed, "Pairs")
        ]
        estimate = _largest_block(model.graph) > _CERTIFIED_UP_TO
        used = {
            **(settings or {}),
            **_model_settings(model),
            "Measure": measure,
            "Pairs": choice,
            "Paths listed for a pair": f"the strongest {top}{length}",
            "Betweenness": f"estimated, with the seed {seed}" if estimate else "over all paths",
            "Significant digits": chosen_digits(),
            "Written by": f"exactpaths {__version__}",
        }
        tables = {
            "edges": _strongest_first(model.edges()),
            "betweenness": model.betweenness(estimate=estimate, seed=seed).table(),
            "settings": Table(
                headings("setting", "value"), [(k, cell_text(v)) for k, v in used.items()]
            ),
        }
        sections = {name: table_html(table.head(_MOST_ROWS)) for name, table in tables.items()}

    notes = [f"{counted(len(model.names), 'variable')} and {counted(len(weights), 'edge')}."]
    if len(weights) > MOST_EDGES:
        notes.append(f"The strongest {MOST_EDGES:,} are drawn.")
    names = [_full_name(style, name) for name in model.names]
    script = _resource("report.js")
    return Template(_resource("report.html")).substitute(
        sections,
        title=escape(visible("Paths in a network" if title is None else str(title))),
        summary=escape(" ".join([*notes, *graph_notes(model)])),
        measure="inflated correlation" if measure == "inflated" else measure,
        network=network_svg(style, places, weights, writer.used_edges),
        groups="".join(map(_group_key, style.colours, style.colours.values())),
        data=_embedded({"names": names, "pairs": written, "length": length}),
        style=_resource("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _largest_block(graph: Graph) -> int:
    roots = (min(graph.positions(component)) for component in graph.components())
    sizes = (block.bit_count() for root in roots for _, block in blocks(graph.masks, root))
    return max(sizes, default=1)


def _group_key(group: object, colour: str) -> str:
    return f'<li><i class="swatch" style="background:{colour}"></i>{escape(label(group))}</li>'


def _full_name(style: Style, name: Name) -> str:
    """The name in tables and titles, with the label in the network if that differs."""
    plain = visible(str(name))
    return plain if style.text(name) == label(name) else f"{plain} ({style.text(name)})"


def _model_settings(model: Model) -> dict[str, object]:
    origin = model.origin
    lines = {
        "Model made from": _SOURCES[origin.kind],
        "Model": model.table().title if isinstance(model, Tabular) else None,
        "Observations": origin.rows,
        "Given": list(origin.given),
    }
    return {setting: value for setting, value in lines.items() if value}


def _strongest_first(edges: Edges) -> Table:
    ranked = sorted(edges, key=lambda edge: -abs(float(edge.partial_correlation)))
    return replace(edges.table(), rows=ranked)


def _embedded(data: object) -> str:
    """JSON with no "<", so that no name can end the script element that holds it."""
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def _resource(name: str) -> str:
    return files("exactpaths.report").joinpath(name).read_text(encoding="utf-8")
