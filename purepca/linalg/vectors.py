"""Vector and matrix arithmetic, as dot products."""

import math
from typing import Optional

from .arithmetic import FLOAT, Arithmetic
from .primitives import dot
from .shapes import Matrix, Pairs, Rows, Vector


def unit(x: Vector, arithmetic: Arithmetic = FLOAT) -> list[float]:
    """x / ‖x‖."""
    length = arithmetic.length(*x)
    return [entry / length for entry in x]


def plus_multiple(x: Vector, c: float, y: Vector) -> list[float]:
    """x + c y."""
    return [a + c * b for a, b in zip(x, y)]


def times(matrix: Matrix, x: Vector) -> list[float]:
    """A x."""
    return [dot(row, x) for row in matrix]


def product(left: Matrix, right: Matrix) -> Rows:
    """A B."""
    return list(map(list, zip(*[times(left, column) for column in zip(*right)])))


def mirrored(lower: Rows) -> Rows:
    """Complete a lower triangle to a symmetric matrix, in place."""
    for i, row in enumerate(lower):
        for j in range(i):
            lower[j].append(row[j])
    return lower


def gram(rows: Matrix) -> Rows:
    """A Aᵀ: the dot products of all pairs of rows."""
    return mirrored([times(rows[: i + 1], row) for i, row in enumerate(rows)])


def frobenius(matrix: Matrix, arithmetic: Arithmetic = FLOAT) -> float:
    """‖A‖, the root of the sum of all squared entries. No eigenvalue is larger."""
    hypot = arithmetic.hypot
    return hypot(*[hypot(*row) for row in matrix])


def diagonal_of(matrix: Matrix) -> list[float]:
    return [row[i] for i, row in enumerate(matrix)]


def plus_diagonal(matrix: Matrix, diagonal: Vector) -> Rows:
    """A + diag(d)."""
    rows = [list(row) for row in matrix]
    for i, entry in enumerate(diagonal):
        rows[i][i] += entry
    return rows


def minus_shift(matrix: Matrix, shift: float) -> Rows:
    """A - shift I."""
    return plus_diagonal(matrix, [-shift] * len(matrix))


def scaled(matrix: Matrix, c: float) -> Rows:
    """c A."""
    return [[c * entry for entry in row] for row in matrix]


def identity(size: int, arithmetic: Arithmetic = FLOAT) -> Rows:
    return plus_diagonal([[arithmetic.number(0)] * size] * size, [1] * size)


def descending(values: Vector) -> list[int]:
    """The indices of the values, largest first."""
    return sorted(range(len(values)), key=lambda i: -values[i])


def largest_first(values: Vector, vectors: Rows) -> Pairs:
    order = descending(values)
    return [values[i] for i in order], [vectors[i] for i in order]


def pseudorandom(size: int) -> list[int]:
    """Integers of either sign, 500 to 1508 in size and the same on every run (Park and Miller's generator, 1988)."""
    state, numbers = 1, []
    for _ in range(size):
        state = state * 16807 % 2147483647
        numbers.append((state % 1009 + 500) * (1 if state & 1024 else -1))
    return numbers


def generic_start(matrix: Matrix, arithmetic: Arithmetic = FLOAT) -> list[float]:
    """A unit vector to start an iteration from.

    Each entry is in proportion to its row, as a leading eigenvector's is. Columns in small units then stay small
    through the whole iteration, and so do their rounding errors.
    """
    hypot = arithmetic.hypot
    start = [hypot(*row) * x for row, x in zip(matrix, pseudorandom(len(matrix)))]
    return unit(start if any(start) else [arithmetic.number(1)] * len(start), arithmetic)


def identity_error(rows: Matrix, matrix: Optional[Matrix] = None) -> float:
    """An estimate of how far V Vᵀ, or V A Vᵀ, is from the identity, in d² steps instead of d³ (Freivalds' test).

    It is the largest error in the products with a few pseudorandom vectors. Errors may cancel in one by chance, but
    hardly in all. A small matrix is checked in full.
    """
    size, columns = len(rows), list(zip(*rows))
    numbers = [n / 1000 for n in pseudorandom(5 * size)]
    errors = []
    for probe in identity(size) if size <= 8 else [numbers[i : i + size] for i in range(0, 5 * size, size)]:
        x = times(columns, probe)
        errors += [abs(a - b) for a, b in zip(times(rows, times(matrix, x) if matrix else x), probe)]
    return max(errors) if math.isfinite(sum(errors)) else math.inf
