"""Every eigenvalue of a matrix as written, to any number of proved digits, by the fit's own test and refinement.

A common denominator makes the entries integers, and their rank tells how many eigenvalues are exactly 0.

>>> decimal_pairs([[1, 1], [1, 0]], 1, "auto", 20)[0]
[Decimal('1.61803398874989484820')]
"""

import math
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any, Optional

from ..checks import MAX_DIGITS, check_count
from ..errors import ConvergenceError
from ..primitives import MAX_EXPONENT, PRECISION
from .fixed_point import FixedMatrix
from .integers import Integers, shift, to_integer
from .proposal import proposal
from .rank import exact_rank
from .refinement import improved
from .written import written_matrix


class _TrimmingMatrix(FixedMatrix):
    """The larger its eigenvalue, the fewer bits a vector needs here. A fit needs all, for its axes' tiny entries."""

    def sharpened(self, sizes: Sequence[int], vectors: Integers) -> tuple[FixedMatrix, Integers]:
        least = min(sizes).bit_length()
        cuts = [max(0, min((size.bit_length() - least) // 2, self.bits - self.reach - 12) - 8) for size in sizes]
        return super().sharpened(sizes, [[x >> cut << cut for x in v] for v, cut in zip(vectors, cuts)])


def _bits_lost_to_gaps(values: list[int], bits: int) -> int:
    """A vector's error is its value's, over the relative gap to the next. Values that agree to all bits are ties."""
    losses = [abs(a).bit_length() - (a - b).bit_length() for a, b in zip(values, values[1:]) if a != b]
    return max([0] + [loss for loss in losses if loss <= bits])


def exact_pairs(entries: Integers, k: int, bits: int, solver: str) -> tuple[list[int], int, Integers]:
    """The values, largest first, in units of 2 ** exponent; that exponent; and the vectors as rows, of any length.

    Each value is within 2 ** -bits of its eigenvalue, relative to it, so a zero is exact. The goal is finer by what
    the first k vectors lose to gaps, and if those turn out narrower than was guessed, the refinement goes on.
    """
    size, nullity = len(entries), len(entries) - exact_rank(entries)
    if nullity == size:
        return [0] * size, 0, [[(i == j) << bits for j in range(size)] for i in range(size)]
    guesses, vectors, held = proposal(entries, solver, nullity)
    values = sorted((to_integer(x, MAX_EXPONENT) for x in guesses), reverse=True)
    lost, reach = _bits_lost_to_gaps(values, PRECISION - 8), 2 * PRECISION
    while True:
        sizes = sorted(map(abs, values))[nullity:]
        span = min(sizes[-1].bit_length() - sizes[0].bit_length(), 2 * held)
        matrix = _TrimmingMatrix(entries, 0, max(0, bits + lost + 10 - PRECISION), span, reach)
        vectors = [[shift(x, matrix.bits - held) for x in row] for row in vectors]
        found = improved(matrix, vectors, 2.0 ** (7 - PRECISION), solver, nullity)  # at most 2 ** -(bits + lost + 3)
        if not found:
            raise ConvergenceError("The refinement", matrix.passes, 1.0)
        values, vectors, held = found.values, found.vectors, found.matrix.bits
        allowed, lost = lost, _bits_lost_to_gaps(values[: k + 1], bits)
        if lost <= allowed + 1:
            return values, found.matrix.unit, vectors
        reach = 3 * bits


def _of_length(wanted: int, direction: list[int]) -> list[int]:
    """The nearest integers. The largest is positive; among entries that tie up to the last place, the first."""
    length = math.isqrt(sum(x * x for x in direction))
    vector = [(2 * x * wanted + length) // (2 * length) for x in direction]
    largest = max(map(abs, vector))
    return vector if next(x for x in vector if abs(x) >= largest - 1) > 0 else [-x for x in vector]


def decimal_pairs(A: Any, k: Optional[int], solver: str, digits: int) -> tuple[list[Decimal], list[list[Decimal]]]:
    """Each value has a relative error below 10 ** -digits, which takes one more digit than that to write down."""
    places = check_count("digits", digits, MAX_DIGITS) + 1
    matrix = written_matrix(A)
    k = check_count("k", k, len(matrix))
    denominator = math.lcm(*{x.denominator for row in matrix for x in row})
    integers = [[x.numerator * (denominator // x.denominator) for x in row] for row in matrix]

    values, exponent, vectors = exact_pairs(integers, k, math.ceil(places * math.log2(10)), solver)
    context = Context(places, Emin=MIN_EMIN, Emax=MAX_EMAX)
    unit = Fraction(2) ** exponent / denominator
    rounded = [_of_length(10**places, vector) for vector in vectors[:k]]
    return (
        [context.divide(value * unit.numerator, unit.denominator) for value in values[:k]],
        [[context.scaleb(x, -places) if x else Decimal(0) for x in vector] for vector in rounded],
    )
