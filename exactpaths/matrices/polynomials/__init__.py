"""The former place of `exactpaths.polynomials`."""

from exactpaths.polynomials import *  # noqa: F403
