"""Finding the witness: eigenvectors with as many bits as the proof needs. None of this has to be trusted."""

from fractions import Fraction
from math import ceil, frexp
from typing import Callable, NamedTuple, Optional

from ..linalg import ConvergenceError, eigenpairs
from ..linalg.primitives import EPSILON, PRECISION
from ..linalg.shapes import Matrix, Vector
from ..linalg.verified.fixed_point import FixedMatrix
from ..linalg.verified.refinement import refined
from .verifier import MAX_BITS, Enclosure, Integers, check_size, enclose, length

_TIE_BITS = 200  # values are left in one group only if they agree to this many bits more than were asked for


class Goal(NamedTuple):
    size: int  # of the matrix
    width: int  # the number of eigenvalues; in a wide table, those past `size` are 0
    rank: int  # so many are known not to be 0
    digits: int  # of each of those
    sine_bits: int  # of each squared sine
    floor: Optional[Fraction] = None  # the other values must be proved less than this
    signed: bool = False  # whether values may be negative


def _refined(matrix: Integers, start: Matrix, width: int, bits: int, has_ties: bool) -> Integers:
    """The verifier's errors are absolute. A shift keeps the vectors, and makes the refinement's errors absolute too."""
    shifted = [[x + (2 * width << bits) * (i == j) for j, x in enumerate(row)] for i, row in enumerate(matrix)]
    reach = bits if has_ties else 2 * PRECISION  # a matrix cut short splits its ties, and the vectors would follow
    found = refined(FixedMatrix(shifted, extra=bits - PRECISION, reach=reach), start, 4 * EPSILON, "auto")
    if not found:
        raise ConvergenceError("Refining the witness", FixedMatrix.passes, 1.0)
    return [[(x << bits) // size for x in v] for v, size in zip(found.vectors, map(length, found.vectors))]


def _bits_for(goal: Goal, least: int, gap: int, has_ties: bool) -> int:
    """How small the error must be, if the least value that is not 0 and the least gap are about 2 to these powers."""
    for_values = (goal.digits + 1) * 10 // 3 + 1 + has_ties * _TIE_BITS - least
    for_angles = goal.sine_bits - gap - (least // 2 if goal.size < goal.width else 0)
    return max(for_values, for_angles, ceil(1 / goal.floor).bit_length() if goal.floor else 0)


def _foreseen(values: Vector, goal: Goal) -> tuple[int, bool]:
    """By the float eigenvalues: the bits that will probably do, since too few double the time; and whether any tie."""
    blur = goal.width * EPSILON
    sizes = sorted(sorted(values, key=abs)[len(values) - goal.rank :])
    least = min(map(abs, sizes), default=1.0)
    gap = min([least] + [b - a for a, b in zip(sizes, sizes[1:])])
    bits = _bits_for(goal, frexp(max(least, blur))[1], frexp(max(gap, blur))[1], gap < blur)
    return bits + 4 * goal.width.bit_length() + 8, gap < blur


def _shortfall(enclosure: Enclosure, goal: Goal) -> int:
    """How many more bits it takes."""
    bits, _, _, values, error, groups = enclosure
    least, margin = min(sorted(map(abs, values))[goal.width - goal.rank :], default=1 << bits), 4 * goal.width * error
    if least <= margin:
        return bits  # a value that is not 0 is still hidden in the error
    has_ties = any(len(group) > 1 and abs(values[group.start]) >= least for group in groups)
    gap = min((values[group.start - 1] - values[group.start] for group in groups[1:]), default=least)
    return _bits_for(goal, least.bit_length() - bits, gap.bit_length() - bits, has_ties) + margin.bit_length() - bits


def find_enclosure(fixed: Callable[[int], tuple[Integers, Optional[Integers]]], goal: Goal, bits: int = 0) -> Enclosure:
    """Add to `bits` until the verifier's own bounds are narrow enough. `fixed(bits)` is the matrix and its factor."""
    check_size(goal.size, goal.width, bits)
    values, start = eigenpairs([[x / 2**64 for x in row] for row in fixed(64)[0]])
    enough, has_ties = _foreseen(values, goal)
    bits = max(bits, enough)
    while True:
        check_size(goal.size, goal.width, bits)
        matrix, factor = fixed(bits)
        enclosure = enclose(matrix, factor, _refined(matrix, start, goal.width, bits, has_ties), bits, goal.signed)
        shortfall = _shortfall(enclosure, goal)
        if shortfall <= 0:
            return enclosure
        bits = max(min(bits + shortfall + 8, MAX_BITS), bits + 1)
