"""From a factor F of the covariance, C = FᵀF, to principal axes and standard deviations: F's singular pairs.

Working on F rather than C is what keeps the small variances: nothing is squared, and each row keeps its own scale.
For speed, the eigenvectors W of F Fᵀ are found first. The rows of W F are then orthogonal already, or so nearly that
Jacobi's iteration has little left to do but confirm it.

Proofs: gram_eigenpairs.
"""

import math
from typing import Optional

from ..linalg.basis import Basis
from ..linalg.one_sided import singular_pairs
from ..linalg.primitives import EPSILON, PRECISION, SAFE, hypot
from ..linalg.shapes import Matrix, Pairs, Rows, Vector
from ..linalg.solvers import largest_pairs
from ..linalg.vectors import (
    gram,
    identity_error,
    largest_first,
    product,
    scaled,
    unit,
)
from .leading import leading_pairs
from .spectrum import ACCURACY, MAX_GROWTH, Goal, Spectrum, growth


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
    return largest_first(lengths, basis.rows)


def _singular_pairs(rows: Matrix, solver: str) -> Pairs:
    """By Jacobi's iteration, unless the rows are many and orthogonal already."""
    lengths = [hypot(*row) for row in rows]
    if solver == "auto" and len(rows) > 8 and all(lengths):
        lengths, axes = largest_first(lengths, [unit(row) for row in rows])
        if identity_error(axes) < min(ACCURACY / 8, 4 * len(rows[0]) * EPSILON):
            return lengths, axes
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


def factor_spectrum(factor: Matrix, goal: Goal, squared: Optional[Rows] = None) -> Spectrum:
    """The spectrum of FᵀF, null components still included. `squared` is F Fᵀ, if the caller has it."""
    size, solver = len(factor), goal.solver
    lengths = [hypot(*row) for row in factor]
    longest = max(lengths)
    in_range = min(lengths) * SAFE > longest and 1 / SAFE < longest < SAFE
    climbing = solver in ("power", "rayleigh")
    if climbing or (solver == "auto" and size > 4 and in_range):
        squared = (squared or gram(factor)) if in_range else gram(scaled(factor, 1 / longest))
        top = leading_pairs(squared, goal, [max(goal.noise)] * size) if in_range else None
        if top:
            deviations, axes = _one_by_one(product(top.axes, factor))
            return Spectrum(deviations, axes, size, top.rest, top.rest_norm, 0)
        mixer = largest_pairs(squared, size, solver)[1]
        factor = product(mixer, factor) if climbing else _nearly_orthogonal(factor, lengths, mixer)
    deviations, axes = _one_by_one(factor) if climbing else _singular_pairs(factor, solver)
    rank = size - deviations.count(0.0)
    return Spectrum(deviations[:rank], _uncorrelated(deviations[:rank], axes[:rank]), rank, 0.0, 0.0, 0)
