"""Groups of variables, such as the scales of a questionnaire or the sectors of a market."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.names import is_flag
from exactpaths.weights.base import ModelBase

# Each variable's label, or each label's variables. Keys may be of any one type, as names are.
Groups = Mapping[Any, Name | Collection[Name]]


def labels(model: ModelBase, groups: Groups) -> dict[Name, Name]:
    """Each grouped variable's label. The groups may also name variables that are given."""
    return by_variable(groups, model.unconditioned.graph.lookup.name)


def by_variable(
    groups: Groups, meant: Callable[[Name], Name] = lambda name: name
) -> dict[Name, Name]:
    """{variable: label}, from that or from {label: variables}. `meant` looks a name up."""
    if not hasattr(groups, "items") or hasattr(groups, "columns"):
        raise Error("Give the groups as {variable: label} or as {label: [variables]}.")
    found: dict[Name, Name] = {}
    for key, value in groups.items():
        if isinstance(value, Collection) and not isinstance(value, str):
            label, members = key, list(value)
            if any(map(is_flag, members)):
                raise Error(f"Give the names of the variables in {quoted(label)}, and not a mask.")
        elif value is None or str(value) in ("nan", "<NA>"):
            # A gap in a column of labels leaves the variable in no group.
            continue
        else:
            label, members = value, [key]
        for name in map(meant, members):
            if found.setdefault(name, label) != label:
                raise Error(
                    f"{quoted(name)} is in two groups, {quoted(found[name])} and {quoted(label)}; "
                    "groups must not overlap."
                )
    return found


def partition(
    graph: Graph, grouped: Mapping[Name, Name], ends: Collection[int]
) -> list[tuple[Name, list[int]]]:
    """Each label with its vertices. The ends, and vertices in no group, stand alone by name."""
    members: dict[Name, list[int]] = {}
    alone = []
    for v, name in enumerate(graph.vertices):
        if v in ends or name not in grouped:
            alone.append((name, [v]))
        else:
            members.setdefault(grouped[name], []).append(v)
    return [*members.items(), *alone]
