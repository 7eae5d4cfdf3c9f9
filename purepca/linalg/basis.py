"""A growing set of orthonormal vectors, kept by Gram-Schmidt: x - Σ (q·x) q is orthogonal to every q.

A pass is repeated while it cancels much: Daniel, Gragg, Kaufman and Stewart, Math. Comp. 30 (1976).
"""

from .arithmetic import FLOAT, Arithmetic
from .primitives import dot
from .shapes import Matrix, Rows, Vector
from .vectors import times, unit


class Basis:
    """
    >>> basis = Basis(2, [[0.6, 0.8]])
    >>> [round(x, 12) for x in basis.any_other()]
    [0.8, -0.6]
    """

    def __init__(self, size: int, rows: Matrix = (), arithmetic: Arithmetic = FLOAT) -> None:
        self.arithmetic = arithmetic
        self.rows: Rows = [list(row) for row in rows]
        # Held both ways, so that combining the vectors is made of dot products too.
        self.columns: Rows = list(map(list, zip(*rows))) or [[] for _ in range(size)]

    def append(self, vector: list[float]) -> None:
        self.rows.append(vector)
        for column, entry in zip(self.columns, vector):
            column.append(entry)

    def project_out(self, x: Vector) -> list[float]:
        """One pass of Gram-Schmidt."""
        overlaps = times(self.rows, x)
        return [entry - dot(overlaps, column) for entry, column in zip(x, self.columns)]

    def outside(self, x: Vector) -> tuple[float, list[float]]:
        """The length and direction of the part of x that the basis does not span. With no such part, 0 and any."""
        hypot = self.arithmetic.hypot
        length = hypot(*x)
        for _ in range(8):
            x = self.project_out(x)
            before, length = length, hypot(*x)
            if length <= self.arithmetic.tiny:
                break
            if 10 * length > 7 * before:  # little cancelled, so little of what is left is rounding error
                return length, [entry / length for entry in x]
        return 0 * length, self.any_other()

    def any_other(self) -> list[float]:
        """A unit vector orthogonal to the basis, from the coordinate axis that it covers least."""
        covered = [dot(column, column) for column in self.columns]
        axis = [self.arithmetic.number(0)] * len(covered)
        axis[covered.index(min(covered))] += 1
        rest = self.project_out(axis)
        if 16 * min(covered) > 1:  # one pass hands on that much of the basis's own errors
            rest = self.project_out(rest)
        return unit(rest, self.arithmetic)
