"""Jacobi's iteration on a factor (Hestenes' one-sided form): rotate the rows of F until they are orthogonal.

    F ← J F   leaves FᵀF alone, and applies Jacobi's rotation to F Fᵀ

Once the rows are orthogonal, FᵀF = Σ f fᵀ is an eigendecomposition: each row's direction is an eigenvector and its
squared length the eigenvalue. No eigenvectors have to be carried along, and nothing is squared, so a short row keeps
its digits beside a long one. A sweep over r rows of d entries costs 1.5 r²d multiplications.

Proofs: one_sided_rotation, gram_eigenpairs, one_sided_code.

>>> lengths, rows = singular_pairs([[3.0, 0.0], [4.0, 5.0]])
>>> [round(length**2, 12) for length in lengths]
[45.0, 5.0]
"""

import math
from collections.abc import Iterator

from .errors import ConvergenceError
from .jacobi import MAX_SWEEPS, tangent
from .primitives import EPSILON, SAFE, dot, hypot
from .shapes import Matrix, Pairs, Rows
from .vectors import largest_first, plus_multiple


def normalize_rows(weights: list[float], rows: Rows) -> None:
    """Move each row's length into its weight."""
    for i, row in enumerate(rows):
        length = hypot(*row)
        weights[i] *= length
        if length:
            rows[i] = [entry / length for entry in row]


def _rotate_pair(weights: list[float], rows: Rows, lengths: list[float], p: int, q: int, overlap: float) -> float:
    """Make rows p and q orthogonal, and return tan θ. The weights take up cos θ, which halves the arithmetic."""
    ratio = max(weights[q] / weights[p], 1 / SAFE)  # past that, the short row's turn no longer depends on it
    t = tangent(lengths[p] ** 2 / ratio, lengths[q] ** 2 * ratio, overlap)
    x, y = rows[p], rows[q]
    rows[p], rows[q] = plus_multiple(x, -t * ratio, y), plus_multiple(y, t / ratio, x)
    lengths[p], lengths[q] = hypot(*rows[p]), hypot(*rows[q])
    secant = hypot(1, t)
    weights[p] /= secant
    weights[q] /= secant
    return t


def row_rotations(weights: list[float], rows: Rows) -> Iterator[tuple[int, int, int, float]]:
    """Orthogonalise the rows weights[i] * rows[i] in place. Yields (sweep, p, q, tan θ) after each rotation.

    The weights keep the rows near length 1, so that no product overflows. At the end the rows are unit vectors.
    """
    tolerance = 2 * EPSILON * math.sqrt(len(rows[0]) + 8)
    normalize_rows(weights, rows)
    worst = 0.0
    for sweep in range(1, MAX_SWEEPS + 1):
        order = [i for i, weight in enumerate(weights) if weight]
        lengths = [1.0] * len(rows)
        last_worst, worst, finished = worst, 0.0, True
        while len(order) > 1:
            order.sort(key=lambda i: -weights[i] * lengths[i])  # the longest row that is left goes next
            p = order.pop(0)
            for q in order:
                overlap = dot(rows[p], rows[q])
                if abs(overlap) > tolerance * lengths[p] * lengths[q] > 0:
                    cosine = abs(overlap) / (lengths[p] * lengths[q])
                    worst = max(worst, cosine)
                    # A rotation costs ten dot products, so a pair waits while others are far worse.
                    if 50 * cosine > min(worst, last_worst):
                        yield sweep, p, q, _rotate_pair(weights, rows, lengths, p, q, overlap)
                    else:
                        finished = False
        if worst:
            normalize_rows(weights, rows)
        if finished and worst * worst * len(rows) < tolerance * _least_gap(weights):
            return
    raise ConvergenceError("Jacobi iteration", MAX_SWEEPS, worst)


def _least_gap(lengths: list[float]) -> float:
    """The smallest relative gap. A rotation's angle is about its cosine over that, and so is what it disturbs."""
    ordered = sorted(length for length in lengths if length)
    return min([1 - a / b for a, b in zip(ordered, ordered[1:])], default=1.0) + EPSILON


def singular_pairs(factor: Matrix) -> Pairs:
    """The singular values of F, largest first, and its right singular vectors."""
    lengths, rows = [1.0] * len(factor), [list(row) for row in factor]
    for _ in row_rotations(lengths, rows):
        pass
    return largest_first(lengths, rows)
