"""Power iteration: multiply by A again and again, and the leading eigenvector outgrows the rest.

    x ← A x / ‖A x‖

Written in eigenvectors, x = Σ cᵢ qᵢ, a step multiplies cᵢ / c₁ by λᵢ / λ₁. So the error falls by λ₂ / λ₁ a step, at
d² multiplications each. Two things can go wrong, and each has a remedy that keeps the method what it is:

- A negative eigenvalue may be the largest in size. Then iterate with A + ‖A‖ I, which has none.
- λ₂ / λ₁ may be close to 1. Then square the matrix now and then, so that one step does the work of 2, 4, 8, ...

Proofs: power_step, power_squaring, power_shift, power_step_code.

>>> estimates = power_estimates([[2.0, 1.0], [1.0, 2.0]])
>>> round([next(estimates) for _ in range(20)][-1].value, 12)
3.0
"""

from collections.abc import Iterator

from .cholesky import is_positive_definite
from .deflation import Iterate, measure
from .primitives import EPSILON, TINY
from .shapes import Matrix, Vector
from .vectors import diagonal_of, frobenius, generic_start, gram, plus_diagonal, scaled, times, unit


def power_step(matrix: Matrix, x: Vector) -> list[float]:
    return unit(times(matrix, x))


def _shift(matrix: Matrix) -> float:
    """What to add to the diagonal so that no eigenvalue is negative, beyond rounding."""
    rounding = [4 * len(matrix) * EPSILON * entry + TINY for entry in diagonal_of(matrix)]
    return 0.0 if is_positive_definite(plus_diagonal(matrix, rounding)) else frobenius(matrix)


def power_estimates(matrix: Matrix) -> Iterator[Iterate]:
    """Ever better estimates of the largest eigenpair, without end."""
    x = generic_start(matrix)
    yield measure(matrix, x, 0)
    multiplier = plus_diagonal(matrix, [_shift(matrix)] * len(matrix))
    stride = 1
    while True:
        for _ in range(20 + len(matrix) // 4):  # these steps cost about as much as the squaring
            x = power_step(multiplier, x)
            yield measure(matrix, x, stride)
        multiplier = gram(scaled(multiplier, 1 / frobenius(multiplier)))
        stride *= 2
