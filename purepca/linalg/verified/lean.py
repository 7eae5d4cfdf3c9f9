"""Propose, test and refine in a quarter of the memory, for boards.

The test is the same, on the same exact B and G, but only a row of them is ever held as integers. Rounded, they go to
Jacobi's iteration, which keeps the digits of a graded B's small entries, and its rotations are applied to V exactly.

Source: Demmel and Veselić, Jacobi's method is more accurate than QR, SIAM J. Matrix Anal. Appl. 13 (1992).

>>> deviations, vectors, error = lean_pairs([[5], [3, 5]], 2, 1e-13)
>>> [round(x, 12) for x in deviations], error <= 1e-13
([2.0, 1.0], True)
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, Optional

from ..arithmetic import FLOAT, Arithmetic
from ..compact import PackedRows, float_matrix, float_row, triangle_times
from ..jacobi import jacobi_rotations
from ..primitives import PRECISION, bit_length, dot, isqrt, truediv
from ..shapes import Matrix, Rows
from ..vectors import descending, diagonal_of, mirrored
from .acceptance import error_bound
from .integers import root_of, to_float, to_integer
from .rank import rank_of

_SMALL_PRIMES = (32749, 32719, 32717)  # their products are no objects on a board
_LEAN_PASSES = 7


def _scaled_congruence(lower: Any, vectors: PackedRows, bits: int, rank: int) -> tuple[Rows, Rows, list[int]]:
    """The lower triangles of G and of B, B's entry (i, j) divided by roots i and j; and those roots.

    A null vector's root is the least of the others'.
    """
    b: Rows = []
    g: Rows = []
    roots: list[int] = []
    for i, vector in enumerate(vectors):
        image = triangle_times(lower, vector)
        roots.append(isqrt(dot(image, vector)) or 1 if i < rank else min(roots))
        b.append(float_row([to_float(dot(image, other), roots[i] * root) for root, other in zip(roots, vectors)]))
        g.append(float_row([to_float(dot(vector, other), 1, -2 * bits) for _, other in zip(roots, vectors)]))
    return b, g, roots


def _pivots_in_turn(matrix: Matrix, _: Any) -> Iterable[tuple[int, int]]:
    return ((p, q) for q in range(len(matrix)) for p in range(q))  # never held in a list


def _turns(b: Rows, g: Rows, roots: list[int], slight: float) -> Rows:
    """The W for which W V is better, largest first. To make V orthogonal it moves the larger of each pair."""
    lengths = [math.sqrt(row[-1]) for row in g]
    sizes = [to_float(root, max(roots), PRECISION) / length for root, length in zip(roots, lengths)]
    matrix = float_matrix(
        [(x * other - y * size) * size for x, y, other in zip(b_row[:-1], g_row, sizes)] + [b_row[-1] * size * size]
        for b_row, g_row, size in zip(b, g, sizes)
    )
    turns = [float_row([0.0] * i + [1 / x] + [-row[i] for row in g[i + 1 :]]) for i, x in enumerate(lengths)]
    del b[:], g[:]
    arithmetic = Arithmetic(*(FLOAT[:4] + (slight,) + FLOAT[5:]))
    for _, p, q, _ in jacobi_rotations(matrix, turns, arithmetic, _pivots_in_turn):
        for rows in matrix, turns:
            rows[p], rows[q] = float_row(rows[p]), float_row(rows[q])
    return [turns[i] for i in descending(diagonal_of(matrix))]


def _turned(turns: Rows, vectors: PackedRows, bits: int) -> Iterator[list[int]]:
    """The rows of W V. Each row of W is let go once it is used."""
    while turns:
        total = [0] * len(turns[0])
        for weight, vector in zip(turns.pop(0), vectors):
            whole = to_integer(weight, bits)
            total = [t + whole * x for t, x in zip(total, vector)]
        yield [t >> bits for t in total]


def _rank(lower: Any) -> int:
    """The largest rank modulo a few primes. The residues go through floats, which makes them short integers."""
    rank = 0
    for prime in _SMALL_PRIMES:
        residues: Any = mirrored([[int(float(x % prime)) for x in row] for row in lower])
        rank = max(rank, rank_of(residues, prime))
        if rank == len(residues):
            break
    return rank


def lean_pairs(lower: Any, denominator: int, goal: float) -> Optional[tuple[list[float], PackedRows, float]]:
    """For a positive semidefinite matrix, lower / denominator: the roots of its eigenvalues that are not 0, largest
    first, their vectors, and the proved error. None if its eigenvalues are too far apart for floats."""
    spans = [bit_length(row[-1]) for row in lower]
    size, bits, rank = len(spans), 2 * PRECISION + 8 + (max(spans) - min(spans)) // 2, _rank(lower)
    vectors = PackedRows([0] * i + [1 << bits] + [0] * (size - 1 - i) for i in range(size))
    for _ in range(_LEAN_PASSES):
        b, g, roots = _scaled_congruence(lower, vectors, bits, rank)
        ones = [1.0] * size  # G's diagonal is within a few ε of 1, which the bound's slack covers
        error = error_bound(b, g, ones, ones, truediv) + sum([row[-1] for row in b[rank:]])
        if error <= goal:
            squares = [dot(vector, vector) * denominator for vector in vectors]
            deviations = [root_of(root * root, square) for root, square in zip(roots[:rank], squares)]
            order = descending(deviations)
            vectors.rows = [vectors.rows[i] for i in order]
            return [deviations[i] for i in order], vectors, error
        vectors = PackedRows(_turned(_turns(b, g, roots, goal / size / 2), vectors, bits))
    return None
