"""Rayleigh-quotient maximisation: climb ρ(x) = xᵀA x on the unit sphere, whose summit is the leading eigenvector.

    x ← x cos θ + u sin θ,   u an uphill unit vector orthogonal to x

Along that great circle the quotient is a sinusoid in 2θ, so its highest point is known exactly, and no step goes down.
The steps follow the gradient, g = A x - ρ x, at 2d² multiplications each. Where the summit is a long ridge they
zigzag, so a finisher takes over: x ← (μI - A)⁻¹ x, for a μ just above every eigenvalue. That favours each
eigenvector the more, the larger its eigenvalue, so it still climbs; unlike Rayleigh quotient iteration, which takes
μ = ρ, it is never drawn to a lesser eigenvector.

Proofs: rayleigh_gradient, rayleigh_ascent, rayleigh_error_quadratic, residual_bound, rayleigh_step_code,
inverse_step_ascent.

>>> estimates = rayleigh_estimates([[2.0, 1.0], [1.0, 2.0]])
>>> round([next(estimates) for _ in range(2)][-1].value, 12)
3.0
"""

import math
from collections.abc import Iterator

from .cholesky import factorize, solve_factored, subtracted_from
from .deflation import Iterate, measure
from .primitives import dot
from .shapes import Matrix, Rows, Vector
from .vectors import generic_start, plus_multiple, times, unit


def rayleigh_step(matrix: Matrix, x: Vector, value: float, u: Vector) -> list[float]:
    """The highest point on the great circle through the orthonormal x and u, where value = ρ(x).

    There ρ(θ) = (ρ(x) + ρ(u)) / 2 + cos 2θ (ρ(x) - ρ(u)) / 2 + sin 2θ xᵀA u.
    """
    image = times(matrix, u)
    angle = math.atan2(2 * dot(x, image), value - dot(u, image)) / 2
    c, s = math.cos(angle), math.sin(angle)
    return [c * a + s * b for a, b in zip(x, u)]


def gradient_steps(size: int) -> int:
    """How many steps follow the gradient before the finisher starts."""
    return 20 + size // 8


def _factor_above(matrix: Matrix, here: Iterate) -> tuple[list[int], Rows]:
    """Factorise μI - A, raising μ from ρ until that succeeds, which shows that it is above every eigenvalue."""
    margin = here.residual
    while True:
        pivots, factor = factorize(subtracted_from(here.value + margin, matrix))
        if len(pivots) == len(matrix):
            return pivots, factor
        margin *= 4


def rayleigh_estimates(matrix: Matrix) -> Iterator[Iterate]:
    """Ever higher estimates of the largest eigenpair, for as long as the gradient is more than rounding."""
    here = measure(matrix, generic_start(matrix), 0)
    yield here
    for _ in range(gradient_steps(len(matrix))):
        uphill = unit(plus_multiple(here.gradient, -dot(here.gradient, here.vector), here.vector))  # less its rounding
        here = measure(matrix, unit(rayleigh_step(matrix, here.vector, here.value, uphill)), 1)
        yield here
    while True:
        pivots, factor = _factor_above(matrix, here)
        for _ in range(4):
            here = measure(matrix, unit(solve_factored(pivots, factor, here.vector)), 1)
            yield here
