"""Cholesky's factorisation with pivoting: A = FᵀF, for positive semidefinite A.

Each step takes the largest diagonal entry that is left, divides its row by the square root to get a row f of F, and
goes on with A - f fᵀ. The rows of F come out in falling size, and the singular values of F are the square roots of
A's eigenvalues. It breaks off early exactly when A is not positive definite, which makes it the cheapest way to
locate eigenvalues without finding them. It costs d³/6 multiplications.

Proofs: cholesky_step, cholesky_code.

>>> factorize([[4.0, 2.0], [2.0, 10.0]])[0]
[1, 0]
"""

import math
from collections.abc import Sequence
from typing import Any, Callable

from .primitives import dot, isqrt
from .shapes import Matrix, Rows, Vector
from .vectors import diagonal_of, plus_diagonal, scaled


def cholesky(
    diagonal: Sequence[Any], row_of: Callable[[int], Sequence[Any]], floors: Sequence[Any], integers: bool = False
) -> tuple[list[int], list[list[Any]]]:
    """The pivots and the rows of F, in floats or in integers. Only the pivots' rows of A are asked for.

    A column whose diagonal entry has fallen to its floor counts as a combination of the earlier ones.
    """
    inner: Any = dot
    square_root: Any = isqrt if integers else math.sqrt
    left = list(diagonal)
    columns: list[list[Any]] = [[] for _ in left]
    active: Sequence[int] = range(len(left))
    pivots: list[int] = []
    factor: list[list[Any]] = []
    while True:
        active = [i for i in active if left[i] > floors[i]]
        if not active:
            return pivots, factor
        p = max(active, key=lambda i: left[i])
        active.remove(p)
        row, above, root = row_of(p), columns[p], square_root(left[p])
        f = [0 * root] * len(left)
        f[p] = root
        for i in active:
            rest = row[i] - inner(columns[i], above)
            f[i] = entry = rest // root if integers else rest / root
            columns[i].append(entry)
            left[i] -= entry * entry
        pivots.append(p)
        factor.append(f)


def factorize(matrix: Matrix) -> tuple[list[int], Rows]:
    """The pivots and the rows of F: as many as A has rows, if A is positive definite."""
    return cholesky(diagonal_of(matrix), lambda p: matrix[p], [0.0] * len(matrix))


def is_positive_definite(matrix: Matrix) -> bool:
    return len(factorize(matrix)[0]) == len(matrix)


def subtracted_from(bound: float, matrix: Matrix) -> Rows:
    """bound I - A."""
    return plus_diagonal(scaled(matrix, -1.0), [bound] * len(matrix))


def solve_factored(pivots: list[int], factor: Matrix, b: Vector) -> list[float]:
    """The x with FᵀF x = b, by substituting forwards and then backwards."""
    columns = list(zip(*factor))
    y, x = [0.0] * len(b), [0.0] * len(b)
    for k, p in enumerate(pivots):
        y[k] = (b[p] - dot(columns[p], y)) / factor[k][p]
    for k, p in reversed(list(enumerate(pivots))):
        x[p] = (y[k] - dot(factor[k], x)) / factor[k][p]
    return x
