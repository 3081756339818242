"""The former place of `exactpaths.polynomials.minors`."""

from exactpaths.polynomials.minors import ONE as ONE
