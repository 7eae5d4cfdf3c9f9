"""Rayleigh quotient iteration: inverse iteration whose shift is always the latest quotient.

    x ← (A - ρI)⁻¹ x,   ρ = ρ(x)

A step multiplies the error in x by the error in ρ, over the gap to the next eigenvalue. The error in ρ is the square of
the error in x, so the correct digits triple at every step, for d³/3 multiplications. It heads for an eigenvalue near
the first ρ, not for the largest, and from midway between two eigenvectors it swings from side to side for ever. The
safeguards are `deflating` for the first and `_off_centre` for the second.

Source: Ostrowski, Arch. Rational Mech. Anal. 1 (1958); Parlett, The Symmetric Eigenvalue Problem (1980), chapter 4.
Proofs: rayleigh_error_quadratic, inverse_step_code.

>>> a = [[4.0, 0.0], [0.0, 1.0]]
>>> iterates = rayleigh_quotient_iteration(a, measure(a, [2.0, 1.0]))
>>> [round(abs(x / y)) for x, y in (next(iterates).vector for _ in range(3))]
[8, 512, 134217728]
"""

from collections.abc import Iterator

from .arithmetic import FLOAT, Arithmetic
from .elimination import solve
from .iterates import Iterate, measure
from .shapes import Matrix, Vector
from .vectors import minus_shift, unit


def inverse_step(matrix: Matrix, x: Vector, shift: float, arithmetic: Arithmetic = FLOAT) -> list[float]:
    return unit(solve(minus_shift(matrix, shift), x, arithmetic.tiny), arithmetic)


def rayleigh_quotient_iteration(matrix: Matrix, here: Iterate, arithmetic: Arithmetic = FLOAT) -> Iterator[Iterate]:
    """The textbook's method."""
    while True:
        here = measure(matrix, inverse_step(matrix, here.vector, here.value, arithmetic), arithmetic, "rqi", here.value)
        yield here


def _off_centre(matrix: Matrix, here: Iterate, arithmetic: Arithmetic) -> Iterate:
    """A step that breaks a stall. Midway between two eigenvectors, ρ plus the residual is the larger eigenvalue."""
    shift = here.value + here.residual
    return measure(matrix, inverse_step(matrix, here.vector, shift, arithmetic), arithmetic, "inverse", shift)


def rqi_iterates(matrix: Matrix, start: Vector, arithmetic: Arithmetic, plain: bool = False) -> Iterator[Iterate]:
    """The start and then every step, without end."""
    here = measure(matrix, start, arithmetic)
    yield here
    while True:
        before, here = here, next(rayleigh_quotient_iteration(matrix, here, arithmetic))
        yield here
        if not plain and 100 * here.residual > 99 * before.residual:
            here = _off_centre(matrix, here, arithmetic)
            yield here
