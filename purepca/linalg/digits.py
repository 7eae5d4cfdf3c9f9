"""Every eigenvalue of an integer matrix to any number of proved bits, by the fit's own test and refinement.

>>> values, exponent, _, _ = exact_pairs([[1, 1], [1, 1]], 200)
>>> abs(values[0] - 2 ** (1 - exponent)) * 2**200 <= values[0], values[1]
(True, 0)
"""

from .errors import ConvergenceError
from .fixed_point import FixedMatrix
from .integers import Integers
from .primitives import PRECISION
from .rank import PRIME, rank_of
from .refinement import refined
from .solvers import largest_pairs


def exact_pairs(entries: Integers, bits: int, solver: str = "auto") -> tuple[list[int], int, Integers, int]:
    """The values, largest first, in units of 2 ** exponent; that exponent; the vectors as rows; and their bits.

    Each value is within 2 ** -bits of its eigenvalue, relative to it, so a zero is exact. The vectors count in units of
    2 ** -(their bits), and are orthogonal to within 2 ** -bits.
    """
    size = len(entries)
    nullity = 0 if rank_of(entries, PRIME) == size else size - rank_of(entries)
    if nullity == size:
        return [0] * size, 0, [[(i == j) << bits for j in range(size)] for i in range(size)], bits
    matrix = FixedMatrix(entries, 0, max(0, bits + 8 - PRECISION))
    found = refined(matrix, largest_pairs(matrix.rounded(), size, solver)[1], 2.0 ** (7 - PRECISION), solver, nullity)
    if not found:
        raise ConvergenceError("The refinement", matrix.passes, 1.0)
    return found.values, found.matrix.unit, found.vectors, found.matrix.bits
