"""What a matrix must satisfy before it is a model: symmetry, definiteness and clear zeros."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from flint import fmpq

from exactpaths.errors import Error, notice, quoted
from exactpaths.graphs import Name
from exactpaths.inputs.entries import Square
from exactpaths.matrices.conversion import to_exact
from exactpaths.matrices.definite import Value
from exactpaths.matrices.rational import RationalMatrix

Pair = tuple[int, int]

# Both are on the scale of correlations.
SOLVER_NOISE = fmpq(1, 10**3)
ROUNDING = fmpq(1, 10**9)


def squared_size(matrix: Square, u: int, v: int) -> fmpq:
    """The square of an entry, once the diagonal is scaled to 1."""
    return matrix.entry(u, v) ** 2 / (matrix.entry(u, u) * matrix.entry(v, v))


def size_text(square: fmpq) -> str:
    return (
        f"{to_exact(square).decimal(6).sqrt():.1e}"
        if square < SOLVER_NOISE**2
        else f"{float(square) ** 0.5:.2g}"
    )


def largest(matrix: Square, pairs: Iterable[Pair]) -> tuple[fmpq, Pair]:
    return max((squared_size(matrix, *pair), pair) for pair in pairs)


def below(matrix: Square, threshold: fmpq) -> list[Pair]:
    """The pairs whose entry is not zero, yet below a threshold on the scale of correlations."""
    bounds = [threshold * matrix.entry(v, v) for v in range(len(matrix.names))]
    return [(u, v) for u, v in matrix.pairs() if matrix.rows[u][v] ** 2 < bounds[u] * bounds[v]]


def set_pair(matrix: Square, u: int, v: int, value: fmpq | int) -> None:
    if value:
        matrix.rows[u][v] = matrix.rows[v][u] = value if isinstance(value, fmpq) else fmpq(value)
    else:
        matrix.rows[u].pop(v, None)
        matrix.rows[v].pop(u, None)


def check_diagonal(matrix: Square) -> None:
    for v, name in enumerate(matrix.names):
        if matrix.entry(v, v) <= 0:
            raise Error(
                f"The matrix is not positive definite: the diagonal entry of {quoted(name)} is "
                f"{to_exact(matrix.entry(v, v)):.6g}; is it a matrix of another kind?"
            )


def symmetrise(matrix: Square, sign: int = 1) -> None:
    """Average away a solver's noise. The user wrote each entry multiplied by `sign`."""
    rows = matrix.rows
    # Lists compare by identity first, and a file's mirror entries are one object.
    uneven = [
        u for u, row in enumerate(rows) if [*row.values()] != [rows[v].get(u, 0) for v in row]
    ]
    if not uneven:
        return
    scales = [1 / row[v] for v, row in enumerate(rows)]
    pairs = {(min(u, v), max(u, v)) for u in uneven for v in rows[u]}
    differences = {(u, v): matrix.entry(u, v) - matrix.entry(v, u) for u, v in pairs}
    gaps = {(u, v): x * x * scales[u] * scales[v] for (u, v), x in differences.items() if x}
    u, v = max(sorted(gaps), key=gaps.__getitem__)
    gap = gaps[u, v]
    if gap > SOLVER_NOISE**2:
        one, other = (sign * to_exact(matrix.entry(*at)) for at in ((u, v), (v, u)))
        raise Error(
            f"The matrix is not symmetric: {matrix.place(u, v)} has {one:.9g} and its mirror "
            f"image {other:.9g}; both triangles must hold the same quantity."
        )
    notice(
        f"The two triangles differ by up to {size_text(gap)} on the correlation scale, in "
        f"{matrix.place(u, v)}, and were averaged."
    )
    for (u, v), difference in differences.items():
        if difference:
            set_pair(matrix, u, v, matrix.entry(v, u) + difference / 2)


def definite(matrix: Square, subject: str = "The matrix", cure: str = "") -> RationalMatrix:
    checked = RationalMatrix(matrix.rows)
    if part := checked.indefinite_part():
        names = listing([matrix.names[v] for v in part])
        cure = cure or "check those entries, their rounding and the kind of matrix"
        raise Error(f"{subject} is not positive definite, already on {names}; {cure}.")
    return checked


def listing(names: Sequence[Name], word: str = "and") -> str:
    shown = [quoted(name) for name in names[:10]]
    if len(names) > 10:
        shown.append(f"{len(names) - 10} more")
    return f" {word} ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def partial_diagonal(matrix: Square) -> int | None:
    """0, 1 or −1, if that is the whole diagonal up to rounding in single precision."""
    diagonal = [matrix.entry(v, v) for v in range(len(matrix.names))]
    close = (c for c in (0, 1, -1) if all(abs(x - c) * 10**6 <= abs(c) for x in diagonal))
    return next(close, None)


def check_correlations(matrix: Square) -> None:
    if partial_diagonal(matrix) != 1:
        raise Error(
            "A correlation matrix has 1 on its diagonal, and this has not; add the diagonal if it "
            "was left out, check --kind, or put 1 for a reliability or the like, which a file may "
            "also hold in brackets, as in (.85)."
        )


def check_unit(subject: str, size: Fraction | Value) -> None:
    """Refuse a variable whose squares doubles could not hold."""
    if not 1e-150 < size < 1e150:
        raise Error(f"{subject} is beyond the range of doubles; change its unit.")
