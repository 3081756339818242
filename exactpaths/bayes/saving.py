"""The JSON form of a network. What is read back is not trusted."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exactpaths.bayes.results import Regression
from exactpaths.bayes.strings import model_string, unwritable
from exactpaths.errors import Error, quoted
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.graph import Edge
from exactpaths.tables import to_json

FORMAT = 1
Numbers = dict[Name, Fraction]


def written(dag: Graph, nodes: Mapping[Name, Regression]) -> dict[str, Any]:
    if len(set(map(str, nodes))) < len(nodes):
        raise Error("Two nodes have names that are spelled alike; rename one to save the network.")
    if not all(isinstance(node.variance, Exact) for node in nodes.values()):
        raise Error("A network with symbols cannot be saved; give its parameters as numbers.")
    regressions = {name: {**vars(node), "sd": node.sd} for name, node in nodes.items()}
    spelled = {name: name if type(name) is int else str(name) for name in dag.vertices}
    return {
        "format": FORMAT,
        "model_string": None if unwritable(dag) else model_string(dag),
        "names": list(spelled.values()),
        "arcs": [[spelled[u], spelled[v]] for u, v in dag.arrows],
        "nodes": to_json(regressions),
    }


def read(data: Any) -> tuple[Graph, dict[Edge, Fraction], Numbers, Numbers]:
    """The DAG, the coefficients, the variances and the intercepts."""
    if not isinstance(data, dict) or not {"format", "nodes"} <= data.keys():
        raise Error("This is not a saved network; write one with `learn --save`.")
    if type(data["format"]) is not int or data["format"] != FORMAT:
        found = quoted(data["format"])
        raise Error(f"The network is saved in format {found}, and only format {FORMAT} is known.")
    names, nodes = _field(data, "names", list), _field(data, "nodes", dict)
    if not all(type(name) in (str, int) for name in names):
        raise Error("The saved network has a name that is neither text nor a whole number.")
    named = {str(name): name for name in names}
    if len(named) < len(names) or named.keys() != nodes.keys():
        raise Error('The saved network does not list each of its "nodes" once in "names".')
    coefficients, variances, intercepts = {}, {}, {}
    for key, name in named.items():
        node = _field(nodes, key, dict)
        variances[name], intercepts[name] = _number(node, "variance"), _number(node, "intercept")
        for parent in (slopes := _field(node, "coefficients", dict)):
            if parent not in named:
                raise Error(f"The saved network has no node {quoted(parent)}, a parent in it.")
            coefficients[named[parent], name] = _number(slopes, parent)
    dag = Graph(arrows=_field(data, "arcs", list), vertices=names)
    if set(dag.arrows) != coefficients.keys():
        raise Error('The saved network\'s "arcs" are not those of its "coefficients".')
    return dag, coefficients, variances, intercepts


def _field(data: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(data.get(key), kind):
        raise Error(f"The saved network's entry {quoted(key)} is missing or of the wrong kind.")
    return data[key]


def _number(data: dict[str, Any], key: str) -> Fraction:
    return rational(_field(_field(data, key, dict), "exact", str))
