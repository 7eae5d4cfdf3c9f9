"""The two ways to run a solver: for its answer (`eigenpairs`), or to watch it (`steps`)."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Optional, Union

from .checks import check_choice, check_count, symmetric_matrix
from .cholesky import factorize
from .deflation import deflating
from .jacobi import jacobi_rotations, off_diagonal_norm
from .lanczos import lanczos_pairs
from .one_sided import row_rotations
from .power import power_estimates
from .primitives import EPSILON, dot
from .rayleigh import rayleigh_estimates
from .shapes import Matrix, Pairs, Rows, Vector
from .vectors import diagonal_of, gram, identity, largest_first, times

SOLVERS = ("auto", "jacobi", "power", "rayleigh")
_CLIMBERS = {"power": (power_estimates, "Power iteration"), "rayleigh": (rayleigh_estimates, "Rayleigh ascent")}
_FACTOR_FROM = 40  # rows from which Jacobi's iteration pays for a Cholesky factorisation


class Rotation(NamedTuple):
    """One step of Jacobi's iteration."""

    number: int  # from 1
    sweep: int  # from 1
    p: int  # the entry (p, q) was made zero
    q: int
    angle: float  # in radians
    off_norm: float  # of all that is still off the diagonal
    matrix: tuple[tuple[float, ...], ...]  # after the rotation


class Estimate(NamedTuple):
    """One step of power iteration or Rayleigh ascent."""

    number: int  # from 0, the start, for each component
    component: int  # how many pairs have been deflated
    value: float  # the Rayleigh quotient
    vector: tuple[float, ...]
    residual: float  # ‖A x - value x‖ in the deflated matrix
    stride: int  # the power of the matrix that this step applied: 0 at the start, above 1 after squaring
    converged: bool  # if so, the pair is deflated next


def factor_to_rotate(matrix: Matrix) -> Rows:
    """The factor F of a large positive definite A = FᵀF, on which Jacobi's iteration is faster; otherwise no rows."""
    factor = factorize(matrix)[1] if len(matrix) >= _FACTOR_FROM else []
    return factor if len(factor) == len(matrix) else []


class _Jacobi:
    """Jacobi's iteration on A itself, or on its factor."""

    def __init__(self, matrix: Rows) -> None:
        size = len(matrix)
        factor = factor_to_rotate(matrix)
        self.factored = bool(factor)
        self.matrix, self.weights = matrix, [1.0] * size
        self.vectors = factor or identity(size)
        self.rotations = (
            row_rotations(self.weights, factor) if self.factored else jacobi_rotations(matrix, self.vectors)
        )

    def pairs(self) -> Pairs:
        for _ in self.rotations:
            pass
        return [w * w for w in self.weights] if self.factored else diagonal_of(self.matrix), self.vectors

    def records(self, unit: float) -> Iterator[Rotation]:
        rows, weights = self.vectors, self.weights
        shown = gram(rows) if self.factored else self.matrix
        for number, (sweep, p, q, t) in enumerate(self.rotations):
            for i in (p, q) if self.factored else ():  # the matrix that is being rotated is F Fᵀ
                for j, row in enumerate(rows):
                    shown[i][j] = shown[j][i] = weights[i] * weights[j] * dot(rows[i], row)
            matrix = tuple(tuple(row if unit == 1 else [entry * unit for entry in row]) for row in shown)
            yield Rotation(number + 1, sweep, p, q, math.atan(t), off_diagonal_norm(matrix), matrix)


def _estimates(matrix: Matrix, k: int, solver: str, unit: float) -> Iterator[Estimate]:
    number = component = 0
    for here, basis, converged in deflating(matrix, k, *_CLIMBERS[solver]):
        vector = tuple(times(basis, here.vector))
        yield Estimate(number, component, here.value * unit, vector, here.residual * unit, here.stride, converged)
        number, component = (0, component + 1) if converged else (number + 1, component)


def largest_pairs(matrix: Rows, k: int, solver: str) -> Pairs:
    """`eigenpairs` for a matrix that is known to be symmetric and within the safe range. Jacobi overwrites it."""
    if solver == "auto":
        return lanczos_pairs(matrix, k)
    if solver == "jacobi":
        values, vectors = _Jacobi(matrix).pairs()
    else:
        found = [(here, basis) for here, basis, converged in deflating(matrix, k, *_CLIMBERS[solver]) if converged]
        values, vectors = [here.value for here, _ in found], [times(basis, here.vector) for here, basis in found]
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


def eigenpairs(A: Any, k: Optional[int] = None, solver: str = "auto") -> Pairs:
    """The k largest eigenvalues of a real symmetric matrix, and their unit eigenvectors as rows.

    >>> values, vectors = eigenpairs([[3, 4], [4, -3]])
    >>> [round(value, 12) for value in values], [round(entry, 3) for entry in vectors[0]]
    ([5.0, -5.0], [0.894, 0.447])
    """
    check_choice("solver", solver, SOLVERS)
    matrix, unit = symmetric_matrix(A)
    values, vectors = largest_pairs(matrix, check_count("k", k, len(matrix)), solver)
    return [value * unit for value in values], oriented(values, vectors)


def steps(A: Any, solver: str = "jacobi", k: Optional[int] = None) -> Iterator[Union[Rotation, Estimate]]:
    """The iteration that `eigenpairs(A, k, solver)` runs, one immutable record a step.

    >>> [(step.p, step.q, step.off_norm) for step in steps([[2, 1], [1, 2]])]
    [(0, 1, 0.0)]
    """
    check_choice("solver", solver, SOLVERS[1:])
    matrix, unit = symmetric_matrix(A)
    k = check_count("k", k, len(matrix))
    return _Jacobi(matrix).records(unit) if solver == "jacobi" else _estimates(matrix, k, solver, unit)
