"""Reading models, data and graphs from the files that people have.

One rule holds throughout: a cell is used, or reported as skipped, or a reason to refuse the file.
"""

from exactpaths.files.data import read_data, read_observations
from exactpaths.files.graph6 import graph6_stream
from exactpaths.files.graphs import read_arcs, read_given_graph, read_graph
from exactpaths.files.models import read_model
from exactpaths.files.options import NoGraph
from exactpaths.files.variables import read_groups, read_labels, read_layout
from exactpaths.inputs.observations import Moments, Observations

__all__ = [
    "Moments",
    "NoGraph",
    "Observations",
    "graph6_stream",
    "read_arcs",
    "read_data",
    "read_given_graph",
    "read_graph",
    "read_groups",
    "read_labels",
    "read_layout",
    "read_model",
    "read_observations",
]
