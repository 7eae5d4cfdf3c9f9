"""Jacobi's eigenvalue iteration: rotate A until it is diagonal.

    A ← J A Jᵀ,   V ← J V,   J a rotation in the plane of two coordinates p and q

The angle is chosen to make a_pq zero. That moves 2 a_pq² from off the diagonal onto it and changes no eigenvalue.
Later rotations refill the entry, but with less each time, and in the end the diagonal holds the eigenvalues and the
rows of V the eigenvectors. A sweep over all pairs costs 4d³ multiplications, and about ten sweeps are usual.

Proofs: rotation_orthogonal, rotation_zeroes_entry, rotation_invariants, rotation_progress, jacobi_contraction,
jacobi_angle_code, jacobi_rotation_code.

>>> a, v = [[2.0, 1.0], [1.0, 2.0]], [[1.0, 0.0], [0.0, 1.0]]
>>> list(jacobi_rotations(a, v)), a
([(1, 0, 1, 1.0)], [[1.0, 0.0], [0.0, 3.0]])
"""

import math
from collections.abc import Iterator

from .errors import ConvergenceError
from .primitives import EPSILON, TINY, hypot
from .shapes import Matrix, Rows, Vector

MAX_SWEEPS = 60


def tangent(a_pp: float, a_qq: float, a_pq: float) -> float:
    """tan θ for the rotation that zeroes a_pq: the smaller root of a_pq t² + (a_qq - a_pp) t - a_pq = 0.

    In this form nothing cancels, and the smaller root keeps |θ| ≤ 45°, which disturbs the other entries least.
    """
    gap = a_qq - a_pp
    return 2 * a_pq / (gap + math.copysign(hypot(gap, 2 * a_pq), gap))


def rotate_rows(x: Vector, y: Vector, t: float) -> tuple[list[float], list[float]]:
    """Turn two rows by the angle whose tangent is t."""
    c = 1 / hypot(1, t)
    s = t * c
    return [c * a - s * b for a, b in zip(x, y)], [s * a + c * b for a, b in zip(x, y)]


def rotate(a: Rows, p: int, q: int, t: float) -> None:
    """A ← J A Jᵀ in place, where t is the tangent that zeroes a_pq."""
    row_p, row_q = rotate_rows(a[p], a[q], t)
    row_p[p], row_q[q] = a[p][p] - t * a[p][q], a[q][q] + t * a[p][q]
    row_p[q] = row_q[p] = 0 * t
    a[p], a[q] = row_p, row_q
    for row, x, y in zip(a, row_p, row_q):  # by symmetry, the columns are the rows
        row[p], row[q] = x, y


def off_diagonal_norm(a: Matrix) -> float:
    return math.sqrt(2) * hypot(*[hypot(*row[:i]) for i, row in enumerate(a)])


def _matters(a: Matrix, p: int, q: int) -> bool:
    """Judge an entry by its own two diagonal neighbours, so that small eigenvalues keep their digits."""
    return abs(a[p][q]) > EPSILON * math.sqrt(abs(a[p][p])) * math.sqrt(abs(a[q][q])) + TINY


def jacobi_rotations(a: Rows, vectors: Rows) -> Iterator[tuple[int, int, int, float]]:
    """Diagonalise A in place, turning the vectors along with it. Yields (sweep, p, q, tan θ) after each rotation."""
    for sweep in range(1, MAX_SWEEPS + 1):
        pivots = [(p, q) for q in range(len(a)) for p in range(q) if _matters(a, p, q)]
        if not pivots:
            return
        pivots.sort(key=lambda pivot: -abs(a[pivot[0]][pivot[1]]))  # large entries first: they gain most
        for p, q in pivots:
            if _matters(a, p, q):
                t = tangent(a[p][p], a[q][q], a[p][q])
                rotate(a, p, q, t)
                vectors[p], vectors[q] = rotate_rows(vectors[p], vectors[q], t)
                yield sweep, p, q, t
    raise ConvergenceError("Jacobi iteration", MAX_SWEEPS, off_diagonal_norm(a))
