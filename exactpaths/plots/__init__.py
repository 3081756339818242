"""Pictures. Each function returns a Matplotlib figure, which `save` writes as PNG, SVG or PDF."""

from importlib import import_module
from typing import TYPE_CHECKING

from exactpaths.plots.drawing import save
from exactpaths.plots.networks import betweenness, network, paths

if TYPE_CHECKING:
    from exactpaths.plots.bayes import dag
    from exactpaths.plots.errors import oracle_errors
    from exactpaths.plots.recovery import recovered

__all__ = ["betweenness", "dag", "network", "oracle_errors", "paths", "recovered", "save"]

# These load the parts whose results they draw, so they wait until they are used.
_LATER = {"dag": "bayes", "oracle_errors": "errors", "recovered": "recovery"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LATER[name]}"), name)
