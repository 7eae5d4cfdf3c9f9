"""Power iteration: multiply by A again and again, and the leading eigenvector outgrows the rest.

    x ← (A - σI) x / ‖(A - σI) x‖

Written in eigenvectors, x = Σ cᵢ qᵢ, a step multiplies cᵢ / c₁ by (λᵢ - σ) / (λ₁ - σ). So with no shift σ the error
falls by λ₂ / λ₁ a step, at d² multiplications each. Three things can go wrong, and each has its safeguard:

- A negative eigenvalue may be the largest in size. `shift_below` then takes σ below them all.
- λ₂ / λ₁ may be close to 1. `squaring` makes one step do the work of 2, 4, 8, ...
- c₁ may be zero, so that a lesser pair is found. `deflating` goes on until no larger one is left.

Source: von Mises and Pollaczek-Geiringer, ZAMM 9 (1929); Wilkinson, The Algebraic Eigenvalue Problem (1965), chapter 9.
Proofs: power_step, power_rate, power_squaring, power_shift, power_step_code.

>>> vectors = power_iteration([[2.0, 1.0], [1.0, 2.0]], [1.0, 0.0])
>>> [round(x / y, 4) for _, (x, y) in zip(range(4), vectors)]
[2.0, 1.25, 1.0769, 1.025]
"""

from collections.abc import Iterator
from typing import Optional

from .arithmetic import FLOAT, Arithmetic
from .elimination import is_definite
from .iterates import Iterate, measure
from .shapes import Matrix, Vector
from .vectors import diagonal_of, frobenius, gram, minus_shift, plus_diagonal, scaled, times


def power_step(matrix: Matrix, x: Vector, arithmetic: Arithmetic = FLOAT) -> Vector:
    """A x / ‖A x‖. If A x = 0, then x is an eigenvector already."""
    image = times(matrix, x)
    length = arithmetic.length(*image)
    return [entry / length for entry in image] if length else x


def power_iteration(matrix: Matrix, x: Vector, arithmetic: Arithmetic = FLOAT) -> Iterator[Vector]:
    """The textbook's method."""
    while True:
        x = power_step(matrix, x, arithmetic)
        yield x


def shift_below(matrix: Matrix, arithmetic: Arithmetic) -> float:
    """A shift that leaves no eigenvalue negative, beyond rounding: 0 if that will do, and otherwise -‖A‖."""
    rounding = [4 * len(matrix) * arithmetic.epsilon * entry + arithmetic.tiny for entry in diagonal_of(matrix)]
    return 0 if is_definite(plus_diagonal(matrix, rounding)) else -frobenius(matrix, arithmetic)


def squaring(matrix: Matrix, x: Vector, arithmetic: Arithmetic) -> Iterator[tuple[Vector, int]]:
    """Power iteration with A, then A², A⁴, ... Yields each vector, and the power that made it."""
    stride = 1
    while True:
        for _ in range(20 + len(matrix) // 4):  # these steps cost about as much as the squaring
            x = power_step(matrix, x, arithmetic)
            yield x, stride
        matrix = gram(scaled(matrix, 1 / (frobenius(matrix, arithmetic) or 1)))
        stride *= 2


def power_iterates(
    matrix: Matrix, start: Vector, arithmetic: Arithmetic, plain: bool = False, shift: Optional[float] = None
) -> Iterator[Iterate]:
    """The start and then every step, without end."""
    if shift is None:
        shift = 0 if plain else shift_below(matrix, arithmetic)
    yield measure(matrix, start, arithmetic, "start", shift)
    multiplier = minus_shift(matrix, shift)
    if plain or not arithmetic.epsilon:  # squaring would only double the length of exact numbers
        vectors: Iterator[tuple[Vector, int]] = ((x, 1) for x in power_iteration(multiplier, start, arithmetic))
    else:
        vectors = squaring(multiplier, start, arithmetic)
    for x, stride in vectors:
        yield measure(matrix, x, arithmetic, "power" if stride == 1 else "squared", shift, stride)
