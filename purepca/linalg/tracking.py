"""The largest eigenpairs of a matrix that has changed a little, by Lanczos' method from its last eigenvectors.

If the start is a sum of k eigenvectors, k steps span them all. After a small change a few more steps make up the
difference, so this costs about (k + 3) d² multiplications. The start may miss a pair that has since grown, so an early
answer stands only if all that is left of the matrix is smaller than its k-th value. Otherwise all d steps are taken.

Source: Comon and Golub, Tracking a few extreme singular values and vectors in signal processing, Proc. IEEE 78 (1990).

>>> values, vectors, trace, norm = tracked_pairs([[2.0, 0.0], [0.0, 3.0]], 1, [1.0, 0.0])
>>> values, trace, norm
([3.0], 2.0, 2.0)
"""

import math

from .basis import Basis
from .compact import float_row
from .lanczos import lanczos_steps
from .primitives import EPSILON, dot
from .shapes import Matrix, Rows, Vector
from .tridiagonal import tridiagonal_pairs
from .vectors import plus_multiple, times, unit


def what_is_left(matrix: Matrix, values: Vector, vectors: Matrix) -> tuple[float, float]:
    """The trace and the Frobenius norm of A - Σ λ v vᵀ, which a board has no room to hold."""
    trace = squares = 0.0
    for i, whole_row in enumerate(matrix):
        row = whole_row[: i + 1]
        for value, vector in zip(values, vectors):
            row = plus_multiple(row, -value * vector[i], vector)
        trace += row[i]
        squares += 2 * dot(row, row) - row[i] * row[i]
    return trace, math.sqrt(squares)


def tracked_pairs(matrix: Matrix, k: int, start: Vector, least: float = 0) -> tuple[list[float], Rows, float, float]:
    """The k largest values, their vectors, and the rest's trace and norm.

    A is positive semidefinite, with a norm near 1. Pairs below the share `least` of the largest value may be wrong.
    """
    basis = Basis(len(matrix))
    alphas: list[float] = []
    betas: list[float] = []
    next_look = k + 2
    for alpha, beta in lanczos_steps(matrix, basis, unit(start) if any(start) else None):
        alphas.append(alpha)
        done = len(alphas) == len(matrix)
        if done or len(alphas) == next_look:
            values, inner = tridiagonal_pairs(alphas, betas, k)
            next_look += 1 + next_look // 2
            floor = least * values[0]
            residuals = [abs(beta * z[-1]) for value, z in zip(values, inner) if value >= floor]
            if done or max(residuals, default=0) <= EPSILON * values[0]:
                vectors = [times(basis.columns, z) for z in inner]
                trace, norm = what_is_left(matrix, values, vectors)
                if done or norm <= max(values[-1], floor):
                    break
                next_look = 0
            basis.columns = list(map(float_row, basis.columns))  # a board has no room for a long basis in lists
        if len(alphas) >= k + 2:
            basis.rows[-1] = float_row(basis.rows[-1])
        betas.append(beta)
    return values, vectors, trace, norm
