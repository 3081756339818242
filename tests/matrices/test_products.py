"""Sparse products, against NumPy's dense ones."""

import tracemalloc

import numpy as np
import pytest

from exactpaths.matrices.products import SparsityPattern


@pytest.mark.parametrize("hubs", [0, 1, 3])
def test_a_product_with_hubs_is_right_and_small(hubs):
    size, random = 800, np.random.default_rng(hubs)
    present = np.eye(size, dtype=bool) | (random.random((size, size)) < 0.002)
    present[random.choice(size, hubs)] = random.random(size) < 0.9
    A, x = present * random.integers(1, 9, present.shape), random.integers(-9, 9, present.shape)
    A, x = A.astype(float), x.astype(float)
    pattern = SparsityPattern(present)
    assert pattern.is_sparse
    tracemalloc.start()
    product = pattern.times(pattern.of(A), x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (product == A @ x).all()
    assert peak < 3 * x.nbytes
