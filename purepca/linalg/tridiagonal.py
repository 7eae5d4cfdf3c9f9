"""Eigenpairs of a symmetric tridiagonal T, given its diagonal α and the entries β beside it.

The values come from the QL iteration with Wilkinson's shift, in O(d²). Each vector then comes from one factorisation
of T - λI, in O(d). That cannot tell apart eigenvalues that agree to the last digits, so there the QL iteration runs
again and carries the vectors along, in O(d³).

Source: Bowdler, Martin, Reinsch and Wilkinson, Numer. Math. 11 (1968); for the vectors, Parlett and Dhillon, Linear
Algebra Appl. 267 (1997).
Proofs: rotation_orthogonal, rotation_invariants, ql_sweep_code.

>>> values, vectors = tridiagonal_pairs([2.0, 2.0], [1.0], 2)
>>> [round(value, 12) for value in values]
[3.0, 1.0]
"""

from typing import Callable, Optional

from .arithmetic import FLOAT, Arithmetic
from .errors import ConvergenceError
from .jacobi import MAX_SWEEPS
from .shapes import Pairs, Rows, Vector
from .vectors import descending, identity, plus_multiple, times, unit


def _ql_sweep(
    alpha: list[float], beta: list[float], top: int, end: int, rows: Optional[Rows], hypot: Callable[..., float]
) -> None:
    """Factorise T - σI = QL between rows top and end, and put T ← LQ + σI, which makes β[top] far smaller.

    σ is subtracted from each entry in turn. The usual implicit shift would be lost beside a large last entry.
    """
    half_gap = (alpha[top + 1] - alpha[top]) / 2
    root = hypot(half_gap, beta[top])
    shift = alpha[top] - beta[top] * (beta[top] / (half_gap + root if half_gap >= 0 else half_gap - root))
    lead, c, s = alpha[end] - shift, root / root, root - root
    finished = lead
    for i in range(end - 1, top - 1, -1):
        a, b = alpha[i], beta[i]
        length = hypot(lead, b)
        beta[i + 1], beside = s * length, c * b
        c, s = lead / length, b / length
        lead = c * (a - shift) - s * beside
        previous, finished = finished, c * lead
        alpha[i + 1] = previous + (a - finished)
        if rows:
            x, y = rows[i], rows[i + 1]
            rows[i], rows[i + 1] = [c * u - s * v for u, v in zip(x, y)], [s * u + c * v for u, v in zip(x, y)]
    alpha[top], beta[top] = finished + shift, s * lead


def ql_values(
    diagonal: Vector, beside: Vector, arithmetic: Arithmetic = FLOAT, rows: Optional[Rows] = None
) -> list[float]:
    """The eigenvalues, in no order. Rows that start as the identity end as the eigenvectors.

    Small eigenvalues keep their digits if the small entries come first.
    """
    hypot, tiny, share = arithmetic.hypot, arithmetic.tiny, arithmetic.epsilon / 4
    alpha, beta = list(diagonal), list(beside) + [arithmetic.number(0)]
    rounding = arithmetic.epsilon * hypot(*(alpha + beta)) + tiny
    for top in range(len(alpha)):
        for sweep in range(MAX_SWEEPS):
            floor = tiny if sweep < 8 else rounding  # past that, rounding in large entries is what holds it up
            end = top
            while beta[end] and abs(beta[end]) > share * (abs(alpha[end]) + abs(alpha[end + 1])) + floor:
                end += 1
            if end == top:
                break
            _ql_sweep(alpha, beta, top, end, rows, hypot)
        else:
            raise ConvergenceError("The QL iteration", MAX_SWEEPS, abs(beta[top]))
    return alpha


def _twisted_vector(alpha: Vector, beta: Vector, value: float, arithmetic: Arithmetic) -> tuple[list[float], float]:
    """An eigenvector and its residual: eliminate from both ends, meeting at the row where least is left over."""
    tiny, last = arithmetic.tiny, len(beta)
    pivots, down, up = [alpha[0] - value], [], list(beta)  # down and up: ratios of the vector's neighbouring entries
    for i, b in enumerate(beta):
        down.append(-b / (pivots[i] or tiny))
        pivots.append(alpha[i + 1] - value + down[i] * b)
    twist, least, pivot = last, abs(pivots[last]), alpha[last] - value
    for i in range(last - 1, -1, -1):
        up[i] = ratio = -beta[i] / (pivot or tiny)
        from_below = ratio * beta[i]
        pivot = alpha[i] - value + from_below
        if abs(pivots[i] + from_below) < least:
            twist, least = i, abs(pivots[i] + from_below)
    z = [arithmetic.number(1)] * len(alpha)
    for i in range(twist - 1, -1, -1):
        z[i] = down[i] * z[i + 1]
    for i in range(twist, last):
        z[i + 1] = up[i] * z[i]
    length = arithmetic.hypot(*z)
    return [entry / length for entry in z], least / length


def _separate_vectors(
    alpha: list[float], beta: list[float], values: Vector, norm: float, arithmetic: Arithmetic
) -> Optional[Rows]:
    """Orthonormal eigenvectors for the values, or None if they cannot be told apart."""
    tolerance = (8 + len(alpha)) * arithmetic.epsilon
    vectors: Rows = []
    near = 0
    for value in values:
        z, residual = _twisted_vector(alpha, beta, value, arithmetic)
        while values[near] - value > norm / 8:  # two vectors overlap by about ε ‖T‖ / gap
            near += 1
        overlaps = times(vectors[near:], z)
        length = arithmetic.hypot(*overlaps)
        if not (residual <= tolerance * norm and 10 * length < 1):
            return None
        if length > tolerance / 4:
            for other, overlap in zip(vectors[near:], overlaps):
                if abs(overlap) > tolerance / 8:
                    z = plus_multiple(z, -overlap, other)
            z = unit(z, arithmetic)
        vectors.append(z)
    return vectors


def tridiagonal_pairs(alpha: list[float], beta: list[float], k: int, arithmetic: Arithmetic = FLOAT) -> Pairs:
    """The k largest eigenpairs. Any large entries are expected first, where Lanczos' method leaves them."""
    values = sorted(ql_values(alpha[::-1], beta[::-1], arithmetic), reverse=True)
    vectors = _separate_vectors(alpha, beta, values[:k], max(values[0], -values[-1]), arithmetic)
    if vectors is None:
        rows = identity(len(alpha), arithmetic)[::-1]
        vectors = [rows[i] for i in descending(ql_values(alpha[::-1], beta[::-1], arithmetic, rows))[:k]]
    return values[:k], vectors
