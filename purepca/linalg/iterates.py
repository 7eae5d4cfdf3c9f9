"""How good a vector is as an eigenvector. The methods that find one pair at a time all report this.

    ρ = xᵀA x / xᵀx,   r = ‖A x - ρ x‖ / ‖x‖

The Rayleigh quotient ρ is the value that fits x best, and some eigenvalue lies within the residual r of it.

Source: Parlett, The Symmetric Eigenvalue Problem (1980), chapter 4.
Proofs: residual_bound, residual_code.

>>> here = measure([[4.0, 1.0], [1.0, 3.0]], [2.0, 0.0])
>>> here.value, here.residual
(4.0, 1.0)
"""

from collections.abc import Iterator
from typing import Callable, NamedTuple

from .arithmetic import FLOAT, Arithmetic
from .errors import ConvergenceError
from .primitives import dot
from .shapes import Matrix, Vector
from .vectors import times


class Iterate(NamedTuple):
    vector: Vector
    value: float  # ρ
    gradient: Vector  # A x - ρ x
    residual: float
    phase: str  # the kind of step that led here
    shift: float  # that step used A - shift I
    stride: int  # and stands for this many plain steps


Search = Iterator[tuple[Iterate, bool]]  # each iterate, and whether it has converged


def measure(
    matrix: Matrix, x: Vector, arithmetic: Arithmetic = FLOAT, phase: str = "start", shift: float = 0, stride: int = 1
) -> Iterate:
    image, square = times(matrix, x), dot(x, x)
    value = dot(x, image) / square
    gradient = [y - value * entry for y, entry in zip(image, x)]
    return Iterate(x, value, gradient, arithmetic.hypot(*gradient) / arithmetic.sqrt(square), phase, shift, stride)


def converging(iterates: Iterator[Iterate], is_small: Callable[[float], bool], limit: int, name: str) -> Search:
    """A method's steps, up to the first whose residual is small enough."""
    for count, here in enumerate(iterates):
        converged = is_small(here.residual)
        yield here, converged
        if converged:
            return
        if count == limit:
            raise ConvergenceError(name, count, here.residual)
