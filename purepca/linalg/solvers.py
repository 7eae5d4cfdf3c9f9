"""Running a solver in floats for its answer. tracing/ drives the same code to be watched."""

from .arithmetic import FLOAT
from .deflation import Householder, deflating, rounding_error, step_limit
from .iterates import Search, converging
from .jacobi import jacobi_rotations
from .lanczos import lanczos_pairs
from .power import power_iterates
from .primitives import EPSILON
from .rayleigh import ascent_iterates
from .shapes import Pairs, Rows, Vector
from .vectors import diagonal_of, generic_start, identity, largest_first

SOLVERS = ("auto", "jacobi", "power", "rayleigh")
METHODS = {"power": (power_iterates, "Power iteration"), "rayleigh": (ascent_iterates, "Rayleigh ascent")}


def _suits_jacobi(matrix: Rows) -> bool:
    """Whether the matrix is so tiny that Jacobi is faster, or small and so graded that Lanczos would lose digits."""
    if len(matrix) <= 3:
        return True
    sizes = [abs(row[i]) for i, row in enumerate(matrix) if row[i]] or [0.0]
    return len(matrix) <= 16 and min(sizes) < 100 * EPSILON * max(sizes)


def _pair_by_pair(matrix: Rows, k: int, solver: str, unchecked: bool) -> Pairs:
    (iterates, name), rest = METHODS[solver], Householder(matrix)

    def search() -> Search:
        run, tolerance = iterates(rest.matrix, generic_start(rest.matrix), FLOAT), rounding_error(rest)
        return converging(run, lambda residual: residual <= tolerance, step_limit(rest), name)

    values, vectors = [], []
    for here, converged in deflating(rest, search, k, unchecked):
        if converged:
            values.append(here.value)
            vectors.append(rest.lifted(here.vector))
    return values, vectors


def largest_pairs(matrix: Rows, k: int, solver: str, unchecked: bool = False) -> Pairs:
    """`eigenpairs` for a matrix that is known to be symmetric and within the safe range. Jacobi overwrites it.

    `unchecked` leaves it to the caller to show that no larger pair was missed.
    """
    if solver in METHODS:
        values, vectors = _pair_by_pair(matrix, k, solver, unchecked)
    elif solver == "jacobi" or _suits_jacobi(matrix):
        vectors = identity(len(matrix))
        for _ in jacobi_rotations(matrix, vectors):
            pass
        values = diagonal_of(matrix)
    else:
        return lanczos_pairs(matrix, k, unchecked)
    values, vectors = largest_first(values, vectors)
    return values[:k], vectors[:k]


def oriented(values: Vector, vectors: Rows) -> Rows:
    """Sign each vector so that its largest entry is positive; among entries that tie up to rounding, the first."""
    signed = []
    for i, vector in enumerate(vectors):
        # Rounding moves a vector by ε over its relative gap, so that is how far apart tied entries can be.
        gap = size = abs(values[i])
        if i:
            gap = min(gap, values[i - 1] - values[i])
        if i + 1 < len(values):
            gap = min(gap, values[i] - values[i + 1])
        slack = min(4096 * EPSILON * size / gap, 1e-4) if gap > 0 else 1e-8
        high, low = max(vector), -min(vector)
        if abs(high - low) <= slack:
            high = next(entry for entry in vector if abs(entry) >= max(high, low) - slack)
            low = 0
        signed.append(vector if high > low else [0.0 - entry for entry in vector])
    return signed
