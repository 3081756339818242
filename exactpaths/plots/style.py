"""The options of a picture of variables: their groups, labels and places."""

import math
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_FLOOR, Context
from functools import partial
from itertools import cycle
from numbers import Real
from typing import Any, Self

from matplotlib.lines import Line2D

from exactpaths.errors import Error, notice, quoted, unknown
from exactpaths.graphs import Edge, Lookup, Name
from exactpaths.graphs.names import in_other_case
from exactpaths.plots.drawing import INK, JOURNAL_WIDTH, label
from exactpaths.plots.geometry import SMALL_TYPE, half_size, node_text
from exactpaths.plots.graph import DRAWN_EDGES, Node
from exactpaths.plots.layout import Point, Positions, circle, springs
from exactpaths.plots.page import Key, Page, PageOptions, remark
from exactpaths.weights.groups import Groups, by_variable

# By path, by edge or by variable, the two ends of an interval.
IntervalEnds = Mapping[Any, Sequence[float]]

# Paul Tol's light colours, which carry black text and which colour-blind readers can tell apart,
# and then some of his pale ones.
GROUP_COLOURS = (
    *("#77AADD", "#EEDD88", "#44BB99", "#FFAABB", "#EE8866", "#BBCC33", "#99DDFF", "#DDDDDD"),
    *("#AAAA00", "#C2A5CF", "#CCEEFF", "#CCDDAA", "#FFCCCC", "#EEEEBB"),
)
_MOST_LABELS, MOST_AROUND_FOCUS = 150, 60
LAYOUTS = ("spring", "circle", "layers")


class Options(PageOptions, total=False):
    """The options of a picture of variables; `exactpaths.plots` describes them."""

    groups: Groups | None
    labels: Mapping[Name, object] | None
    layout: str | Mapping[Name, Point] | None
    hide_below: float | None
    intervals: IntervalEnds | None


@dataclass
class Style(Page):
    """`Options`, checked against the variables, which must include every one that is drawn."""

    variables: Sequence[Name] = ()
    groups: Groups | None = None
    labels: Mapping[Name, object] | None = None
    layout: str | Mapping[Name, Point] | None = None
    hide_below: float | None = None
    intervals: IntervalEnds | None = None
    group_of: dict[Name, object] = field(init=False)
    colours: dict[object, str] = field(init=False)

    @classmethod
    def of(cls, variables: Iterable[Name], options: Options) -> Self:
        if strangers := sorted(options.keys() - Options.__annotations__):
            raise unknown("option of a picture", strangers[0], Options.__annotations__)
        return cls(variables=list(dict.fromkeys(variables)), **options)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._lookup = Lookup(self.variables, "variable")
        self._labels = self._by_variable("labels", self.labels)
        self.group_of = self._by_variable(
            "groups", None if self.groups is None else by_variable(self.groups)
        )
        names = list(dict.fromkeys(self.group_of.values()))
        self.colours = dict(zip(names, cycle(GROUP_COLOURS)))
        if len(names) > len(GROUP_COLOURS):
            notice(
                f"There are {len(GROUP_COLOURS)} colours, so the {len(names)} groups share some."
            )
        if self.hide_below is not None and not (
            _is_finite(self.hide_below) and self.hide_below >= 0
        ):
            raise Error(f"hide_below is a number, 0 or more, and not {quoted(self.hide_below)}.")
        if not isinstance(self.layout, str | Mapping | None):
            raise Error(
                f"layout takes a word or a dictionary by variable, not {quoted(self.layout)}."
            )
        if not isinstance(self.intervals, Mapping | None):
            raise Error("intervals maps each path, edge or variable to its two ends.")

    def _by_variable(self, what: str, given: object) -> dict[Name, object]:
        """A mapping may name other variables too, so that one serves several networks."""
        if not isinstance(given, Mapping | None):
            raise Error(f"{what} takes a dictionary by variable, and not {quoted(given)}.")
        known = {self._lookup.name(k): v for k, v in (given or {}).items() if k in self._lookup}
        if given and not known:
            raise unknown(f"variable for {what} such as", next(iter(given)), self.variables)
        unused = (key for key in given or () if key not in self._lookup)
        if slip := in_other_case(unused, (name for name in self.variables if name not in known)):
            raise unknown(f"variable for {what} such as", slip[0], self.variables)
        return known

    def text(self, name: Name) -> str:
        return label(self._labels.get(name, name))

    def fill(self, name: Name, default: str = "white") -> str:
        return self.colours[self.group_of[name]] if name in self.group_of else default

    def nodes(self, focus: Collection[Name] = (), ends: Collection[Name] = ()) -> dict[Name, Node]:
        """Variables outside a `focus` are faint. Of many, only the focus has labels."""
        most = MOST_AROUND_FOCUS if focus else _MOST_LABELS
        labelled = set(self.variables) if len(self.variables) <= most else focus
        labelled = ends if len(labelled) > _MOST_LABELS else labelled
        return {
            name: Node(
                node_text(self.text(name)) if name in labelled else "",
                self.fill(name),
                faint=bool(focus) and name not in focus,
                bold=name in ends,
            )
            for name in self.variables
        }

    def natural_width(self, abreast: int = 1) -> float:
        """A journal's width, or more if networks side by side need it for labels of 6 points."""
        texts = [node.text for node in self.nodes().values() if node.text]
        area = sum(4 * math.prod(half_size(text, SMALL_TYPE)) for text in texts)
        return max(JOURNAL_WIDTH, abreast * min(14, math.sqrt(area / 0.12)))

    def positions(self, weights: Mapping[Edge, float], among: Sequence[Name] = ()) -> Positions:
        """Of all the variables, or of those `among` them."""
        variables = among or self.variables
        if self.layout is None or self.layout == "spring":
            return springs(variables, weights)
        if self.layout == "circle":
            ranks = {group: rank for rank, group in enumerate(self.colours)}
            order = sorted(variables, key=lambda name: (len(str(name)), str(name)))
            return circle(sorted(order, key=lambda v: ranks.get(self.group_of.get(v), len(ranks))))
        self.check_layout()
        given = self._by_variable("layout", self.layout)
        if absent := [name for name in variables if name not in given]:
            raise Error(f"The layout has no place for {quoted(absent[0])}; add one.")
        return {name: _point(name, given[name]) for name in variables}

    def check_layout(self, is_dag: bool = False) -> None:
        """Refuse a word that names no layout of such a graph."""
        if self.layout == "layers" and not is_dag:
            raise Error("Only a DAG's own arrows can be drawn in layers; choose spring or circle.")
        if isinstance(self.layout, str) and self.layout not in LAYOUTS:
            raise unknown("layout", self.layout, LAYOUTS)

    @property
    def stretch(self) -> float:
        """A circle, and the caller's own layout, keep their shape."""
        return 1.6 if self.layout in (None, "spring") else 1

    def thin_out(self, *networks: Iterable[float]) -> None:
        """Raise `hide_below` until a picture can hold the weights that are left of each network."""
        shown = [sorted(map(abs, filter(self.shows, each)), reverse=True) for each in networks]
        crowded = [sizes for sizes in shown if len(sizes) > DRAWN_EDGES.most]
        if not crowded:
            return
        digits = Context(prec=3, rounding=ROUND_FLOOR)
        first_hidden = max(sizes[DRAWN_EDGES.most] for sizes in crowded)
        bound = float(digits.next_plus(digits.create_decimal(str(first_hidden))))
        # Where the strongest are all equal, none can be chosen, and the picture is refused.
        if any(sizes[0] >= bound for sizes in crowded):
            self.hide_below = bound
            holds = f"A picture holds {DRAWN_EDGES.most:,} edges"
            notice(f"{holds}, so those below {bound:g} are not drawn.")

    def shows(self, weight: float) -> bool:
        return abs(weight) >= (self.hide_below or 0)

    def hidden_keys(self, weights: Iterable[float]) -> list[Key]:
        hidden = sum(not self.shows(weight) for weight in weights)
        text = f"{hidden:,} below {float(self.hide_below or 0):g} not drawn"
        return [remark(text)] if hidden else []

    def group_keys(self) -> list[Key]:
        dot = partial(Line2D, [], [], linestyle="none", marker="o", ms=8, mew=0.6, mec=INK)
        return [(dot(mfc=colour), label(group)) for group, colour in self.colours.items()]

    def interval(self, key: Name, directed: bool = False) -> tuple[float, float] | None:
        """A path or an edge may be given from either end, which negates a `directed` quantity."""
        intervals = self.intervals or {}
        if intervals.get(key) is not None:
            return _point(key, intervals[key], "intervals")
        if isinstance(key, tuple) and intervals.get(key[::-1]) is not None:
            low, high = _point(key, intervals[key[::-1]], "intervals")
            return (-high, -low) if directed else (low, high)
        return None


def check_options(variables: Iterable[Name], options: Options, is_dag: bool) -> None:
    """Refuse the options that a picture of these variables would refuse, and draw nothing."""
    with warnings.catch_warnings(action="ignore"):
        Style.of(variables, options).check_layout(is_dag)


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _point(name: object, given: object, what: str = "layout") -> Point:
    if not (isinstance(given, Collection) and len(given) == 2 and all(map(_is_finite, given))):
        raise Error(f"{what} needs two numbers for {quoted(name)}, and has {quoted(given)}.")
    first, second = given
    return float(first), float(second)
