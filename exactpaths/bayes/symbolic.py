"""The concentration matrix of a network whose parameters have symbols."""

from math import prod

from exactpaths.bayes.matrices import Equations
from exactpaths.graphs.paths import mask_of, members
from exactpaths.matrices.symbolic import Source, SymbolicMatrix
from exactpaths.matrices.symbols import Symbols, atoms
from exactpaths.polynomials import Minors, RationalFunction, Region


def symbolic_matrix(given: Equations) -> SymbolicMatrix:
    """From SymPy parameters. Expanded, a large minor of K has a great many terms that cancel."""
    parameters = [*given.variances, *(b for row in given.slopes for b in row.values())]
    symbols = Symbols(sorted({atom for x in parameters for atom in atoms(x)}, key=str))
    slopes = [{u: symbols.function(b) for u, b in row.items()} for row in given.slopes]
    equations = Equations(slopes, list(map(symbols.function, given.variances)), given.rank)
    entries = [{v: x for v, x in row.items() if x} for row in equations.concentration()]
    size, of_K, region = len(entries), Minors(entries), Region(symbols.signs)
    det = prod(map(region.add_positive, equations.variances))

    def minor(rows: int, columns: int) -> RationalFunction:
        if 2 * rows.bit_count() <= size:
            return of_K(rows, columns)
        # Jacobi's identity gives it from the complementary minor of Σ.
        down, across = (members((1 << size) - 1 ^ mask) for mask in (columns, rows))
        block = [
            {j: x for j, v in enumerate(across) if (x := equations.covariance(u, v))} for u in down
        ]
        every = mask_of(range(len(block)))
        sign = -1 if sum(down + across) % 2 else 1
        return Minors(block)(every, every) * sign / det

    K = Source(minor, symbols, region, size).matrix()
    K.rows = entries
    return K
