"""Gaussian elimination, for the two things that the solvers ask of it. It takes no roots, so it runs on fractions too.

A symmetric A is positive definite exactly when elimination meets only positive pivots, A = L D Lᵀ. At d³/6
multiplications, that is the cheapest way to locate eigenvalues without finding them. Any other system is solved with
row exchanges, at d³/3.

Source: Golub and Van Loan, Matrix Computations (4th ed., 2013), sections 3.4 and 4.1.
Proofs: cholesky_step, elimination_code, inverse_step_code.

>>> all_below([[2.0, 1.0], [1.0, 2.0]], 3.1), all_below([[2.0, 1.0], [1.0, 2.0]], 2.9)
(True, False)
>>> solve([[0.0, 2.0], [4.0, 1.0]], [2.0, 9.0], 0.0)
[2.0, 1.0]
"""

from .primitives import dot
from .shapes import Matrix, Rows, Vector
from .vectors import minus_shift, plus_multiple, scaled


def _forward(lower: Matrix, b: Vector) -> list[float]:
    """The y with L y = b, for as many rows as L has."""
    y: list[float] = []
    for row, entry in zip(lower, b):
        y.append(entry - dot(row, y))
    return y


def ldl(matrix: Matrix) -> tuple[Rows, list[float]]:
    """The rows of L below its diagonal of ones, and the pivots D. It breaks off at a pivot that is not positive."""
    lower: Rows = []
    pivots: list[float] = []
    for i, row in enumerate(matrix):
        y = _forward(lower, row)
        multipliers = [entry / pivot for entry, pivot in zip(y, pivots)]
        pivot = row[i] - dot(multipliers, y)
        if not pivot > 0:
            break
        lower.append(multipliers)
        pivots.append(pivot)
    return lower, pivots


def solve_ldl(lower: Matrix, pivots: Vector, b: Vector) -> list[float]:
    """The x with L D Lᵀ x = b."""
    rest = [entry / pivot for entry, pivot in zip(_forward(lower, b), pivots)]
    x = []
    for row in reversed(lower):
        x.append(rest[-1])
        rest = plus_multiple(rest, -rest[-1], row)
    return x[::-1]


def is_definite(matrix: Matrix) -> bool:
    """Whether every eigenvalue of a symmetric matrix is positive."""
    return len(ldl(matrix)[1]) == len(matrix)


def all_below(matrix: Matrix, bound: float) -> bool:
    """Whether every eigenvalue of a symmetric matrix is less than the bound."""
    return is_definite(minus_shift(scaled(matrix, -1), -bound))


def solve(matrix: Matrix, b: Vector, tiny: float) -> list[float]:
    """The x with A x = b. If A is singular, an x with A x = 0: the direction in which the solution has run off."""
    rows = [list(row) + [entry] for row, entry in zip(matrix, b)]
    upper: Rows = []
    x: list[float] = []
    while rows:
        sizes = [abs(row[0]) for row in rows]
        if max(sizes) <= tiny:
            zero = 0 * b[0]
            x, upper = [zero + 1] + [zero] * (len(rows) - 1), [row[:-1] + [zero] for row in upper]
            break
        top = rows.pop(sizes.index(max(sizes)))
        rows = [plus_multiple(row, -row[0] / top[0], top)[1:] for row in rows]
        upper.append(top)
    for row in reversed(upper):
        x.insert(0, (row[-1] - dot(row[1:-1], x)) / row[0])
    return x
