"""The former place of `exactpaths.workers`."""

from exactpaths.workers import Lost, Workers, workers

__all__ = ["Lost", "Workers", "workers"]
