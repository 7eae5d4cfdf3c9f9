"""What every route is asked for and gives back, how accurate it must be, and which components are null."""

from typing import NamedTuple, Optional

from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Rows, Vector
from ..linalg.vectors import (
    plus_multiple,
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
