"""Reading models, data and graphs from the files that people have."""

from exactpaths.files.data import read_data, read_observations
from exactpaths.files.graphs import graph6_stream, read_graph
from exactpaths.files.models import read_model

__all__ = ["graph6_stream", "read_data", "read_graph", "read_model", "read_observations"]
