"""Deflation: all eigenpairs from a method that finds only one, by removing each pair once it is found.

Hotelling's way, A - λ v vᵀ, sends λ to 0 and keeps every other pair, but leaves errors as large as ε λ where the small
eigenvalues are to be found. Householder's way reflects v onto a coordinate axis. That axis then carries λ alone, and is
dropped. What is left is a smaller problem, with its own scale, whose vectors are orthogonal to v by construction.
Either costs about 2d² multiplications.

Source: Hotelling, J. Educ. Psychol. 24 (1933); Wilkinson, The Algebraic Eigenvalue Problem (1965), chapter 9.
Proofs: householder_reflection, householder_deflation, hotelling_deflation, deflation_code, reflection_code,
hotelling_code, deflation_through_k.

>>> hotelling([[2.0, 0.0], [0.0, 5.0]], [5.0], [[0.0, 1.0]])
[[2.0, 0.0], [0.0, 0.0]]
>>> deflate([[2.0, 0.0], [0.0, 5.0]], *householder_vector([0.0, 1.0]))
[[2.0]]
"""

from typing import Callable, Union

from .arithmetic import FLOAT, Arithmetic
from .elimination import all_below
from .iterates import Search
from .primitives import dot
from .shapes import Matrix, Rows, Vector
from .vectors import frobenius, identity, mirrored, plus_multiple, times


def hotelling(matrix: Matrix, values: Vector, vectors: Matrix) -> Rows:
    """A - Σ λ v vᵀ."""
    columns = list(zip(*vectors))
    lower = []
    for i, column in enumerate(columns):
        weighted = [value * entry for value, entry in zip(values, column)]
        lower.append([entry - dot(weighted, other) for entry, other in zip(matrix[i], columns[: i + 1])])
    return mirrored(lower)


def householder_vector(v: Vector, arithmetic: Arithmetic = FLOAT) -> tuple[list[float], int]:
    """The w for which I - w wᵀ reflects the unit vector v onto its nearest coordinate axis, and that axis."""
    sizes = [abs(entry) for entry in v]
    p = sizes.index(max(sizes))
    w = list(v)
    w[p] += 1 if v[p] > 0 else -1
    root = arithmetic.sqrt(1 + sizes[p])
    return [entry / root for entry in w], p


def deflate(matrix: Matrix, w: Vector, p: int) -> Rows:
    """H A H without row and column p, where H = I - w wᵀ."""
    image = times(matrix, w)
    z = plus_multiple(image, -dot(w, image) / 2, w)  # H A H = A - w zᵀ - z wᵀ
    rows = [[a - (w_i * z_j + z_i * w_j) for a, w_j, z_j in zip(row, w, z)] for row, w_i, z_i in zip(matrix, w, z)]
    return [row[:p] + row[p + 1 :] for row in rows[:p] + rows[p + 1 :]]


class Householder:
    """What is left of A, in a basis that is orthogonal to the vectors found."""

    def __init__(self, matrix: Matrix, arithmetic: Arithmetic = FLOAT) -> None:
        self.matrix, self.arithmetic, self.norm = matrix, arithmetic, frobenius(matrix, arithmetic)
        self.basis = identity(len(matrix), arithmetic)  # as columns

    def remove(self, value: float, vector: Vector) -> None:
        w, p = householder_vector(vector, self.arithmetic)
        self.matrix = deflate(self.matrix, w, p)
        self.norm = frobenius(self.matrix, self.arithmetic)
        reflected = [plus_multiple(row, -dot(row, w), w) for row in self.basis]
        self.basis = [row[:p] + row[p + 1 :] for row in reflected]

    def lifted(self, x: Vector) -> list[float]:
        """A vector of what is left, in A's coordinates."""
        return times(self.basis, x)

    def restricted(self, x: Vector) -> Vector:
        """The part of one of A's vectors that lies in what is left."""
        return times(list(zip(*self.basis)), x)


class Hotelling:
    """A, with each eigenvalue that was found moved to `sunk`: 0 in the textbook, or the shift if there is one."""

    def __init__(self, matrix: Matrix, arithmetic: Arithmetic, sunk: float, plain: bool) -> None:
        self.matrix, self.arithmetic, self.norm = matrix, arithmetic, frobenius(matrix, arithmetic)
        self.sunk, self.plain = sunk, plain
        self.found: list[Vector] = []

    def remove(self, value: float, vector: Vector) -> None:
        self.matrix = hotelling(self.matrix, [(value - self.sunk) / dot(vector, vector)], [vector])
        if self.plain:
            self.norm = frobenius(self.matrix, self.arithmetic)
        else:  # keep to A's scale, which the errors have, and start clear of this vector
            self.found.append(vector)

    def lifted(self, x: Vector) -> Vector:
        return x

    def restricted(self, x: Vector) -> Vector:
        for v in self.found + self.found:  # a second pass removes the first one's rounding
            x = plus_multiple(x, -dot(v, x) / dot(v, v), v)
        return x


Remainder = Union[Householder, Hotelling]


def deflating(rest: Remainder, search: Callable[[], Search], k: int, unchecked: bool = False) -> Search:
    """Pair after pair: `search` finds one of what is left of A, which is then removed.

    A small residual shows an eigenpair, but an unlucky start may have missed a larger one. So unless `unchecked`, this
    goes on past k pairs until what is left is shown to have nothing larger.
    """
    found: list[float] = []
    most = k if unchecked else len(rest.matrix)
    while True:
        for here, converged in search():
            yield here, converged
        found.append(here.value)
        if len(found) == most:
            return
        doubt = max(here.residual, rounding_error(rest))
        rest.remove(here.value, here.vector)
        if len(found) >= k:
            bound = sorted(found)[-k] + doubt
            if rest.norm < bound or all_below(rest.matrix, bound):
                return


def rounding_error(rest: Remainder) -> float:
    """The residual that an iteration can be sure to reach."""
    return (8 + len(rest.matrix)) * rest.arithmetic.epsilon * rest.norm + rest.arithmetic.tiny


def step_limit(rest: Remainder) -> int:
    """Room for power iteration to square its matrix often enough to separate any two numbers."""
    return (rest.arithmetic.bits + 11) * (20 + len(rest.matrix) // 4)
