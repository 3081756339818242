"""Exact path weights, proofs and counterexamples for Gaussian graphical models."""

from importlib import import_module
from typing import TYPE_CHECKING

from exactpaths.errors import Error, Notice, TooLarge
from exactpaths.exact import Exact
from exactpaths.graphs import Graph

if TYPE_CHECKING:
    from exactpaths import oracle, plots, strategies
    from exactpaths.bayes import BayesianNetwork, learn
    from exactpaths.campaigns import recheck, verify
    from exactpaths.engines import assert_proved, prove
    from exactpaths.files import read_data, read_graph, read_model
    from exactpaths.formulas import derive
    from exactpaths.recovery import recover
    from exactpaths.weights import Model

__all__ = [
    "BayesianNetwork",
    "Error",
    "Exact",
    "Graph",
    "Model",
    "Notice",
    "TooLarge",
    "assert_proved",
    "derive",
    "learn",
    "oracle",
    "plots",
    "prove",
    "read_data",
    "read_graph",
    "read_model",
    "recheck",
    "recover",
    "strategies",
    "verify",
]

# Each part loads on first use, so that importing the package is quick.
_PARTS = {
    "bayes": ("BayesianNetwork", "learn"),
    "campaigns": ("recheck", "verify"),
    "engines": ("assert_proved", "prove"),
    "files": ("read_data", "read_graph", "read_model"),
    "formulas": ("derive",),
    "oracle": (),
    "plots": (),
    "recovery": ("recover",),
    "strategies": (),
    "weights": ("Model",),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for part, names in _PARTS.items():
            if name == part or name in names:
                module = import_module(f"{__name__}.{part}")
                globals()[name] = module if name == part else getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
