"""Vector and matrix arithmetic, as dot products."""

import math
from typing import Optional

from .primitives import dot, hypot
from .shapes import Matrix, Pairs, Rows, Vector


def unit(x: Vector) -> list[float]:
    """x / ‖x‖."""
    length = hypot(*x)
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


def frobenius(matrix: Matrix) -> float:
    """‖A‖, the root of the sum of all squared entries. No eigenvalue is larger."""
    return hypot(*[hypot(*row) for row in matrix])


def diagonal_of(matrix: Matrix) -> list[float]:
    return [row[i] for i, row in enumerate(matrix)]


def plus_diagonal(matrix: Matrix, diagonal: Vector) -> Rows:
    """A + diag(d)."""
    rows = [list(row) for row in matrix]
    for i, entry in enumerate(diagonal):
        rows[i][i] += entry
    return rows


def scaled(matrix: Matrix, c: float) -> Rows:
    """c A."""
    return [[c * entry for entry in row] for row in matrix]


def identity(size: int) -> Rows:
    return plus_diagonal([[0.0] * size] * size, [1.0] * size)


def descending(values: Vector) -> list[int]:
    """The indices of the values, largest first."""
    return sorted(range(len(values)), key=lambda i: -values[i])


def largest_first(values: Vector, vectors: Rows) -> Pairs:
    order = descending(values)
    return [values[i] for i in order], [vectors[i] for i in order]


def patternless(size: int) -> list[float]:
    """Numbers between ½ and 1½ in size, with no pattern that data is likely to share, and the same on every run."""
    state, numbers = 1, []
    for _ in range(size):
        state = state * 16807 % 2147483647
        numbers.append((state % 1009 + 500) / (1000 if state & 1024 else -1000))
    return numbers


def generic_start(matrix: Matrix) -> list[float]:
    """A unit vector to start an iteration from.

    Each entry is in proportion to its row, as a leading eigenvector's is. Columns in small units then stay small
    through the whole iteration, and so do their rounding errors.
    """
    start = [hypot(*row) * x for row, x in zip(matrix, patternless(len(matrix)))]
    return unit(start if any(start) else [1.0] * len(start))


def identity_error(rows: Matrix, matrix: Optional[Matrix] = None) -> float:
    """An estimate of how far V Vᵀ, or V A Vᵀ, is from the identity, in d² steps instead of d³ (Freivalds' test).

    It is the largest error in the products with a few patternless vectors. Errors may cancel in one by chance, but
    hardly in all. A small matrix is checked in full.
    """
    size, columns = len(rows), list(zip(*rows))
    numbers = patternless(5 * size)
    errors = []
    for probe in identity(size) if size <= 8 else [numbers[i : i + size] for i in range(0, 5 * size, size)]:
        x = times(columns, probe)
        errors += [abs(a - b) for a, b in zip(times(rows, times(matrix, x) if matrix else x), probe)]
    return max(errors) if math.isfinite(sum(errors)) else math.inf
