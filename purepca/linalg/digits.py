"""Every eigenvalue of a matrix as written, to any number of proved digits, by the fit's own test and refinement.

A common denominator makes the entries integers, and their rank tells how many eigenvalues are exactly 0.

>>> decimal_pairs([[1, 1], [1, 0]], 1, "auto", 20)[0]
[Decimal('1.61803398874989484820')]
"""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any, Optional

from .checks import MAX_DIGITS, check_count
from .errors import ConvergenceError
from .fixed_point import FixedMatrix
from .integers import Integers
from .primitives import PRECISION
from .rank import PRIME, rank_of
from .refinement import refined
from .solvers import largest_pairs
from .written import written_matrix

_SPARE_BITS = 24


def exact_pairs(entries: Integers, bits: int, solver: str = "auto") -> tuple[list[int], int, Integers, int]:
    """The values, largest first, in units of 2 ** exponent; that exponent; the vectors as rows; and their bits.

    Each value is within 2 ** -bits of its eigenvalue, relative to it, so a zero is exact. The vectors count in units of
    2 ** -(their bits), and are orthogonal to within 2 ** -bits.
    """
    size, most = len(entries), len({tuple(row) for row in entries if any(row)})
    nullity = size - (most if rank_of(entries, PRIME) == most else rank_of(entries))  # the first can only be too low
    if nullity == size:
        return [0] * size, 0, [[(i == j) << bits for j in range(size)] for i in range(size)], bits
    matrix = FixedMatrix(entries, 0, max(0, bits + 8 - PRECISION))
    found = refined(matrix, largest_pairs(matrix.rounded(), size, solver)[1], 2.0 ** (7 - PRECISION), solver, nullity)
    if not found:
        raise ConvergenceError("The refinement", matrix.passes, 1.0)
    return found.values, found.matrix.unit, found.vectors, found.matrix.bits


def _bits_lost_to_gaps(values: list[int], bits: int) -> int:
    """A vector's error is its value's, over the relative gap to the next. Values that agree to all bits are ties."""
    losses = [abs(a).bit_length() - (a - b).bit_length() for a, b in zip(values, values[1:]) if a != b]
    return max((loss for loss in losses if loss <= bits + 8), default=0)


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

    bits = math.ceil(places * math.log2(10))
    values, exponent, vectors, _ = exact_pairs(integers, bits + _SPARE_BITS, solver)
    lost = _bits_lost_to_gaps(values[: k + 1], bits)
    if lost > _SPARE_BITS - 8:
        values, exponent, vectors, _ = exact_pairs(integers, bits + _SPARE_BITS + lost, solver)

    context = Context(places, Emin=MIN_EMIN, Emax=MAX_EMAX)
    unit = Fraction(2) ** exponent / denominator
    rounded = [_of_length(10**places, vector) for vector in vectors[:k]]
    return (
        [context.divide(value * unit.numerator, unit.denominator) for value in values[:k]],
        [[context.scaleb(x, -places) if x else Decimal(0) for x in vector] for vector in rounded],
    )
