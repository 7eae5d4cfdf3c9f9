"""Deflation: all eigenpairs from a method that finds only the largest, by removing each pair once it is found.

Hotelling's way, A - λ v vᵀ, sends λ to 0 and keeps every other pair, but leaves rounding errors as large as ε λ where
the small eigenvalues are to be found. Householder's way reflects v onto a coordinate axis. That axis then carries
λ alone, and is dropped. What is left is a smaller problem, with its own scale, whose vectors are orthogonal to v
by construction. Either costs about 2d² multiplications.

Proofs: householder_reflection, householder_deflation, hotelling_deflation, deflation_code, reflection_code,
hotelling_code, residual_code.

>>> deflate([[2.0, 0.0], [0.0, 5.0]], *mirror_for([0.0, 1.0]))
[[2.0]]
"""

import math
from collections.abc import Iterator
from typing import Callable, NamedTuple

from .cholesky import all_below
from .errors import ConvergenceError
from .primitives import EPSILON, TINY, dot, hypot
from .shapes import Matrix, Rows, Vector
from .vectors import frobenius, identity, mirrored, plus_multiple, times


class Iterate(NamedTuple):
    vector: Vector
    value: float  # ρ = xᵀA x
    gradient: Vector  # A x - ρ x
    residual: float  # its length: some eigenvalue lies this close to ρ
    stride: int  # how many plain steps this one stands for


def measure(matrix: Matrix, x: Vector, stride: int) -> Iterate:
    image = times(matrix, x)
    value = dot(x, image)
    gradient = plus_multiple(image, -value, x)
    return Iterate(x, value, gradient, hypot(*gradient), stride)


def hotelling(matrix: Matrix, values: Vector, vectors: Matrix) -> Rows:
    """A - Σ λ v vᵀ."""
    columns = list(zip(*vectors))
    lower = []
    for i, column in enumerate(columns):
        weighted = [value * entry for value, entry in zip(values, column)]
        lower.append([entry - dot(weighted, other) for entry, other in zip(matrix[i], columns[: i + 1])])
    return mirrored(lower)


def mirror_for(v: Vector) -> tuple[list[float], int]:
    """The w for which I - w wᵀ reflects the unit vector v onto its nearest coordinate axis, and that axis."""
    sizes = [abs(entry) for entry in v]
    p = sizes.index(max(sizes))
    w = list(v)
    w[p] += math.copysign(1, v[p])
    root = math.sqrt(1 + sizes[p])
    return [entry / root for entry in w], p


def deflate(matrix: Matrix, w: Vector, p: int) -> Rows:
    """H A H without row and column p, where H = I - w wᵀ."""
    image = times(matrix, w)
    z = plus_multiple(image, -dot(w, image) / 2, w)  # H A H = A - w zᵀ - z wᵀ
    rows = [[a - (w_i * z_j + z_i * w_j) for a, w_j, z_j in zip(row, w, z)] for row, w_i, z_i in zip(matrix, w, z)]
    return [row[:p] + row[p + 1 :] for row in rows[:p] + rows[p + 1 :]]


def deflating(
    matrix: Matrix, k: int, estimates: Callable[[Matrix], Iterator[Iterate]], name: str
) -> Iterator[tuple[Iterate, Matrix, bool]]:
    """Run a method on what is left of A until the k largest pairs are among those found.

    Yields each iterate, the matrix that takes its vector to A's coordinates, and whether it has converged.
    """
    basis = identity(len(matrix))
    found: list[float] = []
    while True:
        size = len(matrix)
        tolerance = (8 + size) * EPSILON * frobenius(matrix) + TINY
        for count, here in enumerate(estimates(matrix)):
            converged = here.residual <= tolerance
            yield here, basis, converged
            if converged:
                break
            if count == step_limit(size):
                raise ConvergenceError(name, count, here.residual)
        found.append(here.value)
        w, p = mirror_for(here.vector)
        matrix = deflate(matrix, w, p)
        # A small residual shows an eigenpair, but an unlucky start may have missed a larger one.
        if size == 1 or (len(found) >= k and all_below(matrix, sorted(found)[-k] + tolerance)):
            return
        reflected = [plus_multiple(row, -dot(row, w), w) for row in basis]
        basis = [row[:p] + row[p + 1 :] for row in reflected]


def step_limit(size: int) -> int:
    """Room for power iteration to square its matrix 64 times, which separates any two floats."""
    return 64 * (20 + size // 4)
