"""Eigenvectors for the refinement to start from, also where the eigenvalues span more digits than a float has.

With A = FᵀF in integers, F Fᵀ is graded, so that floats find even its least pairs (λ, u). Then v = √λ F⁻¹ u. Fᵀu has
the same direction, but would magnify the errors of u that F⁻¹ damps.
Nothing here is trusted: without it, the refinement takes one more pass for every ten decades or so.

Source: Veselić and Hari, A note on a one-sided Jacobi algorithm (1989).

>>> values, vectors, bits = proposal([[10**40, 10**40], [10**40, 10**40 + 2]], "auto", 0)
>>> f"{values[1] / values[0]:.3e}", abs(sum(vectors[1])) * 10**35 < 2**bits
('5.000e-41', True)
"""

import math
from typing import Optional

from ..primitives import MAX_EXPONENT, PRECISION, dot
from ..solvers import largest_pairs
from ..vectors import frobenius, gram, minus_shift
from .integers import Integers, largest_bits, shift, to_floats, to_integer
from .square_root import integer_cholesky

Proposal = tuple[list[float], Integers, int]  # the values, in any unit; the vectors, in units of 2 ** -bits; the bits
_KEPT = PRECISION + 12  # bits of the least eigenvalue


def _factor(matrix: Integers) -> Integers:
    """F, up to a power of two. No rows if the matrix is not positive definite, or F Fᵀ is beyond the floats' range."""
    top = max(map(largest_bits, matrix))
    for span in 4 * PRECISION, 8 * PRECISION, MAX_EXPONENT - 2 * _KEPT:
        bits = span + _KEPT
        floor = 1 << bits + _KEPT
        factor, left_over = integer_cholesky([[shift(x, 2 * bits - top) for x in row] for row in matrix], floor)
        if len(factor) == len(matrix):
            return factor
        if left_over > 2 * len(matrix) * floor:
            break
    return []


def _solutions(factor: Integers, sides: Integers) -> Integers:
    """Each x with F x = b, by back-substitution. A row's pivot is its one entry in a column that later rows lack."""
    order: list[int] = []
    for row in reversed(factor):
        order.append(next(j for j, x in enumerate(row) if x and j not in order))
    rows = [([row[j] for j in order[:i]], row[order[i]]) for i, row in enumerate(reversed(factor))]
    places, solutions = list(map(order.index, range(len(order)))), []
    for b in sides:
        x: list[int] = []
        for (row, pivot), entry in zip(rows, reversed(b)):
            x.append((entry - dot(row, x)) // pivot)
        solutions.append([x[place] for place in places])
    return solutions


def _by_square_root(factor: Integers) -> Optional[Proposal]:
    top = largest_bits(factor[0])
    values, turns = largest_pairs(gram([to_floats(row, -top) for row in factor]), len(factor), "jacobi")
    roots = [math.sqrt(abs(value)) for value in values]
    needed = [_KEPT - math.frexp(root)[1] for root in roots]  # the smaller the value, the more bits its vector needs
    sides = [[to_integer(x * root, top + bits) for x in u] for u, root, bits in zip(turns, roots, needed)]
    most = max(needed)
    vectors = [[x << most - bits for x in v] for v, bits in zip(_solutions(factor, sides), needed)]
    overlap = frobenius(minus_shift(gram([to_floats(v, -most) for v in vectors]), 1))
    return (values, vectors, most) if overlap < 0.01 else None  # Newton's step needs nearly orthonormal vectors


def proposal(matrix: Integers, solver: str, nullity: int) -> Proposal:
    factor = [] if nullity else _factor(matrix)
    found = factor and largest_bits(factor[0]) - largest_bits(factor[-1]) > PRECISION and _by_square_root(factor)
    if found:
        return found
    top = max(map(largest_bits, matrix))
    values, axes = largest_pairs([to_floats(row, -top) for row in matrix], len(matrix), solver)
    return values, [[to_integer(x, _KEPT) for x in v] for v in axes], _KEPT
