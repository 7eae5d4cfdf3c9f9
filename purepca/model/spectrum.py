"""From a factor F of the covariance, C = FᵀF, to principal axes and standard deviations: F's singular pairs.

Working on F rather than C is what keeps the small variances: nothing is squared, and each row keeps its own scale.
For speed, the eigenvectors W of F Fᵀ are found first. The rows of W F are then orthogonal already, or so nearly that
Jacobi's iteration has little left to do but confirm it.

Proofs: gram_eigenpairs.
"""

import math
from typing import NamedTuple, Optional

from ..linalg.basis import Basis
from ..linalg.cholesky import all_below, is_positive_definite
from ..linalg.deflation import hotelling
from ..linalg.one_sided import singular_pairs
from ..linalg.primitives import EPSILON, PRECISION, SAFE, dot, hypot
from ..linalg.shapes import Matrix, Pairs, Rows, Vector
from ..linalg.solvers import largest_pairs
from ..linalg.vectors import (
    descending,
    diagonal_of,
    frobenius,
    gram,
    identity_error,
    plus_diagonal,
    plus_multiple,
    product,
    scaled,
    times,
    unit,
)

MAX_GROWTH = EPSILON**-0.17  # how far rounding errors may be magnified: 460 times
ACCURACY = EPSILON**0.77  # what that leaves: 1e-12
TIE = EPSILON**0.6  # variances tie when they agree to this, 4e-10


class Goal(NamedTuple):
    solver: str
    wanted: Optional[int]  # how many components are wanted, if that is known beforehand
    noise: Vector  # the spread that rounding the inputs could cause in each column


class Spectrum(NamedTuple):
    deviations: list[float]  # largest first, in units of 2 ** exponent; null components are left out
    axes: Rows
    rank: int
    rest: float  # √(Σ λ) over the components that were not computed
    rest_norm: float  # and the fourth root of Σ λ²
    exponent: int


def growth(direction: Vector, deviation: float, sizes: Vector) -> float:
    """How much errors in proportion to each coordinate's size are magnified in the deviation along a direction."""
    return hypot(*[x * size for x, size in zip(direction, sizes)]) / deviation


def leading_pairs(matrix: Rows, goal: Goal, noise: Vector) -> Optional[Spectrum]:
    """Only the wanted pairs of C or F Fᵀ, if that saves time, they are accurate, and none of the rest is null."""
    k, size = goal.wanted, len(matrix)
    if not k or goal.solver == "jacobi" or k >= (size // 5 if goal.solver == "auto" else size):
        return None
    diagonal = diagonal_of(matrix)
    if not is_positive_definite(plus_diagonal(matrix, [-TIE * a - 4 * b * b for a, b in zip(diagonal, noise)])):
        return None
    values, vectors = largest_pairs(matrix, k, goal.solver)
    sizes = [math.sqrt(entry) for entry in diagonal]
    slack = MAX_GROWTH * EPSILON * (1 if goal.solver == "auto" else size)
    for value, v in zip(values, vectors):
        residual = hypot(*plus_multiple(times(matrix, v), -value, v))
        if not residual < slack * value or growth(v, math.sqrt(value), sizes) ** 2 > MAX_GROWTH:
            return None
    rest = hotelling(matrix, values, vectors)
    left = sum(diagonal_of(rest))
    if left < values[0] * EPSILON**0.4 or not all_below(rest, values[-1] * (1 - TIE)):
        return None
    return Spectrum(list(map(math.sqrt, values)), vectors, size, math.sqrt(left), math.sqrt(frobenius(rest)), 0)


def _nearly_orthogonal(factor: Matrix, lengths: Vector, mixer: Matrix) -> Matrix:
    """W F; or F itself, if W would bury a short row under the rounding errors of long ones."""
    limit = 8 * math.sqrt(len(factor))
    for w, length in zip(mixer, sorted(lengths, reverse=True)):
        if growth(w, length, lengths) > limit:
            return factor
    return product(mixer, factor)


def _one_by_one(rows: Matrix) -> Pairs:
    """The lengths and directions of nearly orthogonal rows, each cleared of what it has of the longer ones."""
    basis, lengths = Basis(len(rows[0])), []
    for row in rows:
        length, direction = basis.outside(row)
        lengths.append(length)
        basis.append(direction)
    order = descending(lengths)
    return [lengths[i] for i in order], [basis.rows[i] for i in order]


def _singular_pairs(rows: Matrix, solver: str) -> Pairs:
    """By Jacobi's iteration, unless the rows are many and orthogonal already."""
    lengths = [hypot(*row) for row in rows]
    if solver == "auto" and len(rows) > 8 and all(lengths):
        order = descending(lengths)
        axes = [unit(rows[i]) for i in order]
        if identity_error(axes) < min(ACCURACY / 8, 4 * len(rows[0]) * EPSILON):
            return [lengths[i] for i in order], axes
    return singular_pairs(rows)


def _uncorrelated(deviations: Vector, axes: Rows) -> Rows:
    """Clear each axis of far larger components. An overlap of ε with one would swamp this axis's scores."""
    if deviations[0] > MAX_GROWTH * deviations[-1]:
        larger = Basis(len(axes[0]))
        for i, deviation in enumerate(deviations):
            while deviations[len(larger.rows)] > MAX_GROWTH * deviation:
                larger.append(axes[len(larger.rows)])
            if larger.rows:
                bits = math.frexp(deviations[0])[1] - math.frexp(deviation)[1]
                for _ in range(1 + bits // (PRECISION - 12)):
                    axes[i] = larger.project_out(axes[i])
    return axes


def without_nulls(deviations: Vector, axes: Rows, noise: Vector) -> Spectrum:
    """Leave out the components whose spread rounding alone could cause.

    The noise along an axis, over its deviation, is at least 1 for a null one. The same noise cannot explain two
    components, so what a null one accounts for is taken out before the next is judged.
    """
    loudest = max(noise)
    suspects = {
        i: [x * size / deviation for x, size in zip(axes[i], noise)]
        for i, deviation in enumerate(deviations)
        if deviation <= loudest and growth(axes[i], deviation, noise) >= 1
    }
    nulls = set()
    while suspects:
        size, i = max((hypot(*vector), i) for i, vector in suspects.items())
        if size < 1:
            break
        nulls.add(i)
        explained = unit(suspects.pop(i))
        suspects = {j: plus_multiple(v, -dot(v, explained), explained) for j, v in suspects.items()}
    kept = [i for i in range(len(axes)) if i not in nulls]
    return Spectrum([deviations[i] for i in kept], [axes[i] for i in kept], len(kept), 0.0, 0.0, 0)


def factor_spectrum(factor: Matrix, goal: Goal, squared: Optional[Rows] = None) -> Spectrum:
    """The spectrum of FᵀF, null components still included. `squared` is F Fᵀ, if the caller has it."""
    size, solver = len(factor), goal.solver
    lengths = [hypot(*row) for row in factor]
    longest = max(lengths)
    in_range = min(lengths) * SAFE > longest and 1 / SAFE < longest < SAFE
    climbing = solver in ("power", "rayleigh")
    if climbing or (solver == "auto" and size > 4 and in_range):
        squared = squared or gram(factor) if in_range else gram(scaled(factor, 1 / longest))
        top = leading_pairs(squared, goal, [max(goal.noise)] * size) if in_range else None
        if top:
            deviations, axes = _one_by_one(product(top.axes, factor))
            return Spectrum(deviations, axes, size, top.rest, top.rest_norm, 0)
        mixer = largest_pairs(squared, size, solver)[1]
        factor = product(mixer, factor) if climbing else _nearly_orthogonal(factor, lengths, mixer)
    deviations, axes = _one_by_one(factor) if climbing else _singular_pairs(factor, solver)
    rank = size - deviations.count(0.0)
    return Spectrum(deviations[:rank], _uncorrelated(deviations[:rank], axes[:rank]), rank, 0.0, 0.0, 0)
