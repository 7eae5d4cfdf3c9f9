"""Jacobi's eigenvalue iteration: rotate A until it is diagonal.

    A ← J A Jᵀ,   V ← J V,   J a rotation in the plane of two coordinates p and q

The angle is chosen to make a_pq zero. That moves 2 a_pq² from off the diagonal onto it and changes no eigenvalue.
Later rotations refill the entry, but with less each time, and in the end the diagonal holds the eigenvalues and the
rows of V the eigenvectors. A sweep over all pairs costs 4d³ multiplications, and about ten sweeps are usual.

The textbook takes the pairs row by row, or the largest entry each time. The safeguard is `matters`, which passes over
an entry only if it is negligible beside its own diagonal neighbours: so small eigenvalues keep their digits.

Source: Jacobi, J. reine angew. Math. 30 (1846); Golub and Van Loan, Matrix Computations (4th ed., 2013), section 8.5;
for the safeguard, Demmel and Veselić, SIAM J. Matrix Anal. Appl. 13 (1992); for thresholds, Rutishauser, Numer. Math. 9
(1966).
Proofs: rotation_orthogonal, rotation_zeroes_entry, rotation_invariants, rotation_progress, jacobi_contraction,
jacobi_convergence, jacobi_angle_code, jacobi_rotation_code.

>>> a, v = [[2.0, 1.0], [1.0, 2.0]], [[1.0, 0.0], [0.0, 1.0]]
>>> list(jacobi_rotations(a, v)), a
([(1, 0, 1, 1.0)], [[1.0, 0.0], [0.0, 3.0]])
"""

from collections.abc import Iterable, Iterator
from typing import Callable, Optional

from .arithmetic import FLOAT, Arithmetic
from .errors import ConvergenceError
from .shapes import Matrix, Rows

MAX_SWEEPS = 100
Pivots = Iterable[tuple[int, int]]
PivotRule = Callable[[Matrix, Arithmetic], Pivots]  # gives the pairs of one sweep


def jacobi_rotations(
    a: Rows, vectors: Rows, arithmetic: Arithmetic = FLOAT, rule: Optional[PivotRule] = None
) -> Iterator[tuple[int, int, int, float]]:
    """Diagonalise A in place, turning the vectors along with it. Yields (sweep, p, q, tan θ) after each rotation."""
    for sweep in range(1, MAX_SWEEPS + 1):
        finished = True
        for p, q in (rule or sorted_pivots)(a, arithmetic):
            if matters(a, p, q, arithmetic):
                t = tangent(a[p][p], a[q][q], a[p][q], arithmetic)
                rotate(a, vectors, p, q, t, arithmetic)
                finished = False
                yield sweep, p, q, t
        if finished:
            return
    raise ConvergenceError("Jacobi iteration", MAX_SWEEPS, off_diagonal_norm(a, arithmetic))


def tangent(a_pp: float, a_qq: float, a_pq: float, arithmetic: Arithmetic = FLOAT) -> float:
    """tan θ for the rotation that zeroes a_pq: the smaller root of a_pq t² + (a_qq - a_pp) t - a_pq = 0.

    In this form nothing cancels, and the smaller root keeps |θ| ≤ 45°, which disturbs the other entries least.
    """
    gap, twice = a_qq - a_pp, a_pq + a_pq
    root = arithmetic.hypot(gap, twice)
    return twice / (gap + root if gap >= 0 else gap - root)


def rotate(a: Rows, vectors: Rows, p: int, q: int, t: float, arithmetic: Arithmetic = FLOAT) -> None:
    """A ← J A Jᵀ and V ← J V in place, where t is the tangent that zeroes a_pq."""
    c = 1 / arithmetic.hypot(1, t)
    s = t * c
    a_p, a_q, v_p, v_q = a[p], a[q], vectors[p], vectors[q]
    a_pp, a_qq, moved = a_p[p], a_q[q], t * a_p[q]
    for j in range(len(a)):
        x, y, row = a_p[j], a_q[j], a[j]
        a_p[j] = row[p] = c * x - s * y  # by symmetry, the columns are the rows
        a_q[j] = row[q] = s * x + c * y
        x, y = v_p[j], v_q[j]
        v_p[j] = c * x - s * y
        v_q[j] = s * x + c * y
    a_p[p], a_q[q] = a_pp - moved, a_qq + moved
    a_p[q] = a_q[p] = c - c


def matters(a: Matrix, p: int, q: int, arithmetic: Arithmetic) -> bool:
    sqrt = arithmetic.sqrt
    return abs(a[p][q]) > arithmetic.epsilon * sqrt(abs(a[p][p])) * sqrt(abs(a[q][q])) + arithmetic.tiny


def cyclic_pivots(a: Matrix, arithmetic: Arithmetic) -> Pivots:
    """One sweep, row by row."""
    return [(p, q) for p in range(len(a)) for q in range(p + 1, len(a))]


def largest_pivots(a: Matrix, arithmetic: Arithmetic) -> Pivots:
    """Jacobi's own rule: search for the largest entry each time. As many rotations as there are pairs make a sweep."""
    pairs = cyclic_pivots(a, arithmetic)
    for _ in pairs:
        yield max(pairs, key=lambda pair: matters(a, pair[0], pair[1], arithmetic) and abs(a[pair[0]][pair[1]]))


def sorted_pivots(a: Matrix, arithmetic: Arithmetic) -> Pivots:
    """One sweep with the large entries first, which gains much of what the search does without its cost.

    A long sweep passes over the entries that have fallen below its median, since the larger ones would refill them.
    """
    entries = [(-abs(row[p]), q, p) for q, row in enumerate(a) for p in range(q) if matters(a, p, q, arithmetic)]
    entries.sort()
    threshold = -entries[len(entries) // 2][0] if len(entries) > 60 else 0
    return ((p, q) for _, q, p in entries if abs(a[p][q]) >= threshold)


def off_diagonal_norm(a: Matrix, arithmetic: Arithmetic = FLOAT) -> float:
    half = arithmetic.hypot(*[arithmetic.hypot(*row[:i]) for i, row in enumerate(a)])
    return half * arithmetic.sqrt(arithmetic.number(2))
