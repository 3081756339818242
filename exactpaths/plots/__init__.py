"""Pictures. Each function returns a Matplotlib figure, which `save` writes as PNG, SVG or PDF."""

from exactpaths.plots.drawing import save
from exactpaths.plots.networks import betweenness, network, paths

__all__ = ["betweenness", "network", "paths", "save"]
