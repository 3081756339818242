"""The polynomial engine: identities on every graph up to a size."""

from exactpaths.engines.polynomial.exhaustion import Exhaustion, exhaust

__all__ = ["Exhaustion", "exhaust"]
