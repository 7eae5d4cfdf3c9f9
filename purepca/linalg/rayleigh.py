"""Rayleigh-quotient maximisation: climb ρ(x) = xᵀA x on the unit sphere, whose summit is the leading eigenvector.

    x ← x cos θ + u sin θ,   u the direction of the gradient, A x - ρ x

Along that great circle the quotient is a sinusoid in 2θ, so its highest point is known exactly, and no step goes down.
A step costs 2d² multiplications. Where the summit is a long ridge the steps zigzag, and the safeguard is to go over to
`inverse_iteration`: x ← (μI - A)⁻¹ x, for a μ just above every eigenvalue. That favours each eigenvector the more, the
larger its eigenvalue, so it still climbs; unlike rqi.py, which takes μ = ρ, it is never drawn to a lesser eigenvector.

Source: Hestenes and Karush, J. Res. Nat. Bur. Standards 47 (1951); for inverse iteration, Ipsen, SIAM Review 39 (1997).
Proofs: rayleigh_gradient, rayleigh_ascent, rayleigh_error_quadratic, rayleigh_step_code, inverse_step_ascent.

>>> a = [[2.0, 1.0], [1.0, 2.0]]
>>> round(next(gradient_ascent(a, measure(a, [1.0, 0.0]))).value, 12)
3.0
"""

from collections.abc import Iterator

from .arithmetic import FLOAT, Arithmetic
from .elimination import ldl, solve_ldl
from .iterates import Iterate, measure
from .primitives import dot
from .shapes import Matrix, Vector
from .vectors import minus_shift, plus_multiple, scaled, times, unit


def rayleigh_step(matrix: Matrix, x: Vector, value: float, u: Vector, arithmetic: Arithmetic = FLOAT) -> Vector:
    """The highest point on the great circle through the orthonormal x and u, where value = ρ(x).

    There ρ(θ) = (ρ(x) + ρ(u)) / 2 + cos 2θ (ρ(x) - ρ(u)) / 2 + sin 2θ xᵀA u, so tan 2θ = 2 xᵀA u / (ρ(x) - ρ(u)).
    """
    image = times(matrix, u)
    slope, gap = 2 * dot(x, image), value - dot(u, image)
    swing = arithmetic.hypot(gap, slope)
    if not swing:
        return x
    c, s = (swing + gap, slope) if gap >= 0 else (slope, swing - gap)  # so that nothing cancels
    length = arithmetic.hypot(c, s)
    c, s = c / length, s / length
    return [c * a + s * b for a, b in zip(x, u)]


def gradient_ascent(matrix: Matrix, here: Iterate, arithmetic: Arithmetic = FLOAT) -> Iterator[Iterate]:
    """The textbook's method."""
    while True:
        x = here.vector
        uphill = plus_multiple(here.gradient, -dot(here.gradient, x), x)  # the gradient is tangent, but for rounding
        slope = arithmetic.hypot(*uphill)
        if 2 * slope > here.residual:
            x = rayleigh_step(matrix, x, here.value, [entry / slope for entry in uphill], arithmetic)
        here = measure(matrix, unit(x, arithmetic), arithmetic, "ascent")
        yield here


def inverse_iteration(matrix: Matrix, here: Iterate, arithmetic: Arithmetic) -> Iterator[Iterate]:
    """Raise μ from ρ until μI - A is positive definite, take a few steps with it, and start again from the new ρ."""
    negated, margin = scaled(matrix, -1), here.residual
    while True:
        shift = here.value + margin
        lower, pivots = ldl(minus_shift(negated, -shift))
        if len(pivots) < len(matrix):
            margin *= 4
            continue
        for _ in range(4):
            x = solve_ldl(lower, pivots, [margin * entry for entry in here.vector])  # of a size that cannot overflow
            here = measure(matrix, unit(x, arithmetic), arithmetic, "inverse", shift)
            yield here
        margin = here.residual


def ascent_iterates(matrix: Matrix, start: Vector, arithmetic: Arithmetic, plain: bool = False) -> Iterator[Iterate]:
    """The start and then every step, for as long as the residual is not zero."""
    here = measure(matrix, start, arithmetic)
    yield here
    ascent = gradient_ascent(matrix, here, arithmetic)
    if plain:
        yield from ascent  # which has no end
    for _ in range(20 + len(matrix) // 8):
        here = next(ascent)
        yield here
    yield from inverse_iteration(matrix, here, arithmetic)
