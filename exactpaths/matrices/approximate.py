"""The factor and the inverse of a definite matrix in doubles, by the quickest method for each.

They come with no promise: those who use them bound the errors.
"""

import numpy as np

from exactpaths.matrices.products import Doubles

# In a smaller matrix SciPy takes longer to load than it saves.
_LARGE = 1_500
# Sparse factors pay off if the entries can be ordered into this part of the matrix.
_NARROW_BAND = 1 / 20
# So many columns are solved for at a time, which fit in the processor's cache.
_COLUMNS = 100


def approximate_inverse(matrix: Doubles) -> Doubles:
    """Raises `LinAlgError` if the matrix is singular in doubles."""
    if len(matrix) >= _LARGE:
        method = _by_sparse_factors if _is_narrow(matrix) else _by_cholesky
        if (inverse := method(matrix)) is not None:
            return inverse
    return np.asarray(np.linalg.inv(matrix), float)


def cholesky_in_place(matrix: Doubles) -> Doubles:
    """The lower factor, which may overwrite the matrix. Raises `LinAlgError` if there is none."""
    if len(matrix) < _LARGE:
        return np.asarray(np.linalg.cholesky(matrix), float)
    from scipy.linalg import cholesky

    return np.asarray(cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False), float)


def _is_narrow(matrix: Doubles) -> bool:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    if np.count_nonzero(matrix) > _NARROW_BAND * matrix.size:
        return False
    sparse = csr_array(matrix)
    place = reverse_cuthill_mckee(sparse, symmetric_mode=True).argsort()
    rows, columns = sparse.nonzero()
    return bool((place[rows] - place[columns]).max() <= _NARROW_BAND * len(matrix))


def _by_sparse_factors(matrix: Doubles) -> Doubles | None:
    from scipy.sparse import csc_array
    from scipy.sparse.linalg import splu

    try:
        # A definite matrix needs no pivoting, which would only add entries to the factors.
        factors = splu(csc_array(matrix), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
    except RuntimeError:
        return None
    inverse = np.eye(len(matrix))
    for rows in np.array_split(inverse, len(matrix) // _COLUMNS):
        rows[:] = factors.solve(rows.T).T
    return inverse


def _by_cholesky(matrix: Doubles) -> Doubles | None:
    from scipy.linalg.lapack import dpotrf, dpotri

    factor, failed = dpotrf(matrix.T)
    if failed:
        return None
    triangle, _ = dpotri(factor, overwrite_c=True)
    inverse: Doubles = triangle.T + triangle
    np.fill_diagonal(inverse, triangle.diagonal())
    return inverse
