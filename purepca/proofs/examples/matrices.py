"""Small matrices of fractions or intervals, as lists of rows."""

from __future__ import annotations

from typing import Any

from .intervals import Undefined, reciprocal, signs

Matrix = list[list[Any]]


def transposed(a: Matrix) -> Matrix:
    return [list(column) for column in zip(*a)]


def scaled(c: Any, a: Matrix) -> Matrix:
    return [[c * x for x in row] for row in a]


def added(a: Matrix, b: Matrix) -> Matrix:
    return [[x + y for x, y in zip(*rows)] for rows in zip(a, b)]


def subtracted(a: Matrix, b: Matrix) -> Matrix:
    return [[x - y for x, y in zip(*rows)] for rows in zip(a, b)]


def product(a: Matrix, b: Matrix) -> Matrix:
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


def identity(n: int) -> Matrix:
    return [[int(i == j) for j in range(n)] for i in range(n)]


def eliminated(rows: Matrix, width: int) -> tuple[Matrix, list[int], Any]:
    """Gauss–Jordan elimination in the first columns: the rows, the columns with a pivot, and their determinant."""
    rows, pivots, det = list(rows), list[int](), 1
    for j in range(width):
        k = len(pivots)
        found = next((i for i in range(k, len(rows)) if rows[i][j] != 0), None)
        if found is not None:
            rows[k], rows[found] = rows[found], rows[k]
            det, scale = det * rows[k][j] * (1 if found == k else -1), reciprocal(rows[k][j])
            top = [x * scale for x in rows[k]]
            rows = [[x - row[j] * y for x, y in zip(row, top)] if row[j] else row for row in rows]
            rows[k] = top
            pivots.append(j)
    return rows, pivots, det if len(pivots) == width else 0


def inverse(a: Matrix) -> Matrix:
    rows, pivots, _ = eliminated([row + unit for row, unit in zip(a, identity(len(a)))], len(a))
    if len(pivots) < len(a):
        raise Undefined
    return [row[len(a) :] for row in rows]


def form_signs(a: Matrix) -> set[int]:
    """The least sign of xᵀA x for x ≠ 0, by completing squares; several, if it cannot be told."""
    s, least = added(a, transposed(a)), 1
    while s:
        (pivot, *top), rest = s[0], s[1:]
        if any(len(signs(x)) > 1 for x in s[0]):
            return {-1, 0, 1}
        if signs(pivot) == {-1} or pivot == 0 and any(top):
            return {-1}
        least, scale = min(least, *signs(pivot)), reciprocal(pivot) if pivot else 0
        s = [[x - row[0] * scale * y for x, y in zip(row[1:], top)] for row in rest]
    return {least}
