"""The one exact number, and how numbers are read and printed."""

from exactpaths.exact.number import Exact
from exactpaths.exact.rationals import fraction_text, rational

__all__ = ["Exact", "fraction_text", "rational"]
