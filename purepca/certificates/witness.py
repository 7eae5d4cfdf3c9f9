"""Finding the witness: eigenvectors with as many bits as the proof needs. None of this has to be trusted.

The float eigenvectors are made orthonormal in fixed point, and Jacobi's rotations go on from there. Near the answer a
sweep doubles the number of correct bits; far from it, among ties and tiny variances, the sweeps still converge.
"""

from fractions import Fraction
from math import ceil, frexp, isqrt
from typing import Callable, NamedTuple, Optional

from ..linalg import ConvergenceError, eigenpairs
from .verifier import MAX_BITS, Enclosure, Integers, check_size, congruent, dot, enclose, products

_TIE_BITS = 200  # variances are left in one group only if they agree to this many bits more than were asked for
_MAX_SWEEPS = 100


def _orthonormal(vectors: Integers, known: int, bits: int) -> Integers:
    """From vectors in units of 2 ** -known to units of 2 ** -bits, by Newton's step V ← V - (V Vᵀ - I) V / 2."""
    while known < bits:
        finer = min(2 * known - 2 * len(vectors).bit_length() - 4, bits)
        excess = products(vectors, vectors, 0)
        for i, row in enumerate(excess):
            row[i] -= 1 << 2 * known
        columns = list(zip(*vectors))
        vectors = [
            [(x << finer - known) - (dot(row, column) >> 3 * known + 1 - finer) for x, column in zip(v, columns)]
            for v, row in zip(vectors, excess)
        ]
        known = finer
    return vectors


def _rotate(rows: Integers, p: int, q: int, cosine: int, sine: int, bits: int) -> None:
    pairs = list(zip(rows[p], rows[q]))
    rows[p] = [(cosine * x - sine * y) >> bits for x, y in pairs]
    rows[q] = [(sine * x + cosine * y) >> bits for x, y in pairs]


def _is_slight(entry: int, gap: int, bits: int) -> bool:
    """Whether the angle entry / gap is so small that its square is lost in rounding."""
    return abs(entry) << bits // 2 < abs(gap)


def _nudged(vectors: Integers, b: Integers, i: int, bits: int) -> list[int]:
    """Vector i after all the slight rotations. They commute, so one product does them, several times as fast."""
    gaps = [b[i][i] - row[j] for j, row in enumerate(b)]
    angles = [(entry << bits) // gap if _is_slight(entry, gap, bits) else 0 for entry, gap in zip(b[i], gaps)]
    return [x + (dot(angles, column) >> bits) for x, column in zip(vectors[i], zip(*vectors))]


def _diagonalised(matrix: Integers, vectors: Integers, bits: int) -> Integers:
    """The orthonormal vectors, turned until V A Vᵀ is diagonal but for rounding; the largest value's comes first."""
    b, size, one = congruent(matrix, vectors, bits), len(matrix), 1 << bits
    for _ in range(_MAX_SWEEPS):
        order = sorted(range(size), key=lambda i: -b[i][i])
        finished = True
        for position, p in enumerate(order):
            for q in order[position + 1 :]:
                entry, first, second = b[p][q], b[p][p], b[q][q]
                gap = second - first
                if abs(entry) <= 16 * size or _is_slight(entry, gap, bits):
                    continue
                finished = False
                root = isqrt((gap * gap + 4 * entry * entry) << 2 * bits)
                tangent = (2 * entry << 2 * bits) // ((gap << bits) + (root if gap >= 0 else -root))
                cosine = (one << bits) // isqrt((one << bits) + tangent * tangent)
                for rows in (b, vectors):
                    _rotate(rows, p, q, cosine, tangent * cosine >> bits, bits)
                moved = tangent * entry >> bits
                b[p][p], b[q][q], b[p][q], b[q][p] = first - moved, second + moved, 0, 0
                for row, x, y in zip(b, b[p], b[q]):
                    row[p], row[q] = x, y
        if finished:
            return [_nudged(vectors, b, i, bits) for i in order]
    raise ConvergenceError("Refining the witness", _MAX_SWEEPS, max(abs(x) for x in b[0][1:]) / one)


class Goal(NamedTuple):
    size: int  # of the matrix
    width: int  # the number of eigenvalues; in a wide table, those past `size` are 0
    rank: int  # so many are known not to be 0
    digits: int
    floor: Optional[Fraction]  # the others must be proved less than this
    signed: bool = False  # whether they may be negative


def _shortfall(enclosure: Enclosure, goal: Goal, for_values: int, for_angles: int) -> int:
    """How many more bits it takes to know each eigenvalue, and each squared sine, to so many bits."""
    bits, _, factor, values, error, groups = enclosure
    least, margin = min(sorted(map(abs, values))[goal.width - goal.rank :], default=1 << bits), 4 * goal.width * error
    if least <= margin:
        return bits  # a value that is not 0 is still hidden in the error
    has_ties = any(len(group) > 1 and abs(values[group.start]) >= least for group in groups)
    gap = min((values[group.start - 1] - values[group.start] for group in groups[1:]), default=least)
    needs = [
        for_values + has_ties * _TIE_BITS - least.bit_length(),
        for_angles - gap.bit_length() + ((bits - least.bit_length()) // 2 if factor else 0),
        ceil(1 / goal.floor).bit_length() - bits if goal.floor else -bits,
    ]
    return max(needs) + margin.bit_length()


def find_enclosure(
    fixed_point: Callable[[int], tuple[Integers, Optional[Integers]]], goal: Goal, least_bits: int
) -> Enclosure:
    """Add bits until the verifier's own bounds are narrow enough."""
    for_values = (goal.digits + 1) * 10 // 3 + 1
    for_angles = 2 * for_values + 8 if goal.signed else 116  # a float's axis is no closer than 2 ** -58
    base = max(for_values, for_angles) + 4 * goal.width.bit_length()  # enough if no gap is small
    bits, known = max(base + 24, least_bits), 48
    vectors: Integers = []
    while True:
        check_size(goal.size, goal.width, bits)
        matrix, factor = fixed_point(bits)
        if not vectors:
            values, start = eigenpairs([[x / 2**bits for x in row] for row in matrix])
            vectors = [[round(x * 2**known) for x in v] for v in start]
            gap = min((a - b for a, b in zip(values[: goal.rank], values[1:] + [0.0])), default=1.0)
            foreseen = base + 4 - frexp(max(abs(gap), 2**-known))[1]
            if foreseen > bits:  # to start again now is cheaper than after the sweeps
                bits = foreseen
                continue
        vectors = _diagonalised(matrix, _orthonormal(vectors, known, bits), bits)
        enclosure = enclose(matrix, factor, vectors, bits, goal.signed)
        shortfall = _shortfall(enclosure, goal, for_values, for_angles)
        if shortfall <= 0:
            return enclosure
        known, bits = bits - 16, max(min(bits + shortfall + 8, MAX_BITS), bits + 1)
        vectors = [[x >> 16 for x in v] for v in vectors]  # the last bits are rounding errors
