"""The polynomial engine: identities on every graph up to a size."""

from exactpaths.engines.polynomial.exhaustion import Exhaustion, check_size, exhaust

__all__ = ["Exhaustion", "check_size", "exhaust"]
