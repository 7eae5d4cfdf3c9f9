"""A few components of many, without solving for the rest.

That is allowed only if it changes no answer. So the pairs must be accurate against their own size, the last must
stand clear of the next, and what is left out must hold nothing null and enough variance to be known as a difference.

Proofs: residual_bound, hotelling_deflation.
"""

import math
from typing import Optional

from ..linalg.cholesky import all_below, is_positive_definite
from ..linalg.deflation import hotelling
from ..linalg.lanczos import lanczos_pairs
from ..linalg.primitives import EPSILON, hypot
from ..linalg.shapes import Rows, Vector
from ..linalg.solvers import largest_pairs
from ..linalg.vectors import (
    diagonal_of,
    frobenius,
    plus_diagonal,
    plus_multiple,
    times,
)
from .spectrum import MAX_GROWTH, TIE, Goal, Spectrum, growth


def leading_pairs(matrix: Rows, goal: Goal, noise: Vector) -> Optional[Spectrum]:
    """Only the wanted pairs of C or F Fᵀ, or None if that saves no time or is not allowed."""
    k, size = goal.wanted, len(matrix)
    if not k or goal.solver == "jacobi" or k >= (size // 5 if goal.solver == "auto" else size):
        return None
    diagonal = diagonal_of(matrix)
    if not is_positive_definite(plus_diagonal(matrix, [-TIE * a - 4 * b * b for a, b in zip(diagonal, noise)])):
        return None
    values, vectors = lanczos_pairs(matrix, k, True) if goal.solver == "auto" else largest_pairs(matrix, k, goal.solver)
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
