"""The spectrum of a covariance that is known exactly, in integers.

Where columns nearly cancel, a float solver cannot see the small variances, and the refinement would be slow to find
them. Such a matrix is first written as FᵀF and replaced by F Fᵀ, which has the same eigenvalues but for the zeros.
That only saves time: if its error cannot be bounded, the matrix is refined as it is.
"""

import math
from typing import Any, Optional

from ..linalg.basis import Basis
from ..linalg.errors import ConvergenceError
from ..linalg.primitives import DOT_ROUNDS_ONCE, EPSILON, PRECISION, SMALLEST, bit_length, dot
from ..linalg.shapes import Vector
from ..linalg.vectors import mirrored, unit
from ..linalg.verified.conditioning import CONDITIONED, is_conditioned
from ..linalg.verified.fixed_point import FixedMatrix
from ..linalg.verified.floating_point import in_floats
from ..linalg.verified.integers import Integers, as_ratio, largest_bits, root_of, shift, to_float, to_floats
from ..linalg.verified.products import products
from ..linalg.verified.rank import PRIME, rank_of
from ..linalg.verified.square_root import integer_cholesky
from .options import few_of
from .spectrum import FAR_LARGER, Request, Spectrum, proved_spectrum

_FACTOR_BITS = PRECISION + 28  # a conditioned matrix keeps its eigenvalues to ε when its factor's rows are cut to this


def _is_conditioned(matrix: Integers, noise: list[int]) -> bool:
    """Whether no columns nearly cancel, and no direction has as little variance as the noise."""
    diagonal = [row[i] for i, row in enumerate(matrix)]
    if min(diagonal) <= 0:
        return False
    halves = [bit_length(x) // 2 - PRECISION for x in diagonal]
    lower = (
        to_floats([shift(x, -a - b) for x, b in zip(row[: i + 1], halves)], -2 * PRECISION)
        for i, (row, a) in enumerate(zip(matrix, halves))
    )
    return is_conditioned(lower, len(matrix), CONDITIONED + max(map(to_float, noise, diagonal)))


def _as_it_is(matrix: Integers, denominator: int, request: Request, rank: Optional[int], extra: int = 0) -> Spectrum:
    """`rank` is None unless the matrix is well conditioned. The test is `extra` bits stricter than the goal."""
    size, exponent = len(matrix), -2 * (bit_length(denominator) // 2)
    factor = root_of(1, denominator, -exponent)
    quick = in_floats(matrix, exponent) if DOT_ROUNDS_ONCE and rank is not None and not extra else None
    spectrum = quick and proved_spectrum(quick, factor, request, size, rank or 0, 0)
    if quick and spectrum:
        spectrum.axes = quick.integers(spectrum.axes)
        return spectrum
    zeros = size - rank_of(matrix, PRIME) if rank is None else 0
    exact = proved_spectrum(FixedMatrix(matrix, exponent, extra), factor, request, size, rank or 0, zeros)
    if not exact:
        raise ConvergenceError("The refinement", FixedMatrix.passes, 1.0)
    return exact


def _gram_of_factor(factor: Integers, kept: int) -> Any:
    """F Fᵀ, from the first `kept` bits of each row."""
    cuts = [max(0, largest_bits(row) - kept) for row in factor]
    short = [[x >> cut for x in row] for row, cut in zip(factor, cuts)]
    lower: Any = [[x << a + b for x, b in zip(row, cuts)] for row, a in zip(products(short, short, True), cuts)]
    return mirrored(lower)


def _clear_rank(factor: Integers, gram: Integers, noise: list[int], is_wide: bool) -> int:
    """How many components are not null, where that is plain without solving for them all; otherwise 0.

    It is if the first rows of F are far above the noise, and the rest leave less than the noise in every column.
    """
    loudest = max(noise)
    rank = len([row for i, row in enumerate(gram) if row[i] > loudest])
    left = [dot(column, column) for column in zip(*factor[rank:])]
    if not rank or left and is_wide or any(x > allowed for x, allowed in zip(left, noise)):
        return 0
    return rank * _is_conditioned([row[:rank] for row in gram[:rank]], [loudest] * rank)


def _by_square_root(
    matrix: Integers, denominator: int, noise: list[int], request: Request, is_wide: bool
) -> Optional[Spectrum]:
    # F's entries have `bits` bits, so A - FᵀF is 2 ** -bits of A. The last third of them keeps that clear of the floor,
    # and the rest reaches ε² of the least column's variance, where the cells' rounding lies.
    lengths = [bit_length(row[i]) for i, row in enumerate(matrix) if row[i] > 0]
    bits = 3 * (2 * PRECISION + 8 + max(lengths) - min(lengths)) // 2
    up, floor = 2 * (bits - max(lengths) // 2), 1 << bits + bits // 3
    factor, left_over = integer_cholesky([[shift(x, up) for x in row] for row in matrix], floor)
    size, count = len(matrix), len(factor)
    if left_over > 2 * size * floor or count < size and rank_of(matrix, PRIME) > count:
        return None  # A is indefinite, or has a variance below the floor
    # An axis leans towards the larger ones by as much as the test allows. A wide table's rows magnify that by the span
    # of the deviations, and floats can take it out again only across twice their own bits.
    span = largest_bits(factor[0]) - largest_bits(factor[-1])
    extra = span * is_wide + max(0, span - 2 * PRECISION)
    gram = _gram_of_factor(factor, _FACTOR_BITS + extra)
    is_truncated = few_of(count, request.wanted, request.solver)
    rank = _clear_rank(factor, gram, [shift(x, up) + floor for x in noise], is_wide) if is_truncated else 0
    if rank < count and not _is_conditioned(gram, [0]):
        return None
    # `up` may be of either sign, so it goes to the side of the ratio where it is exact.
    if up < 0:
        gram = [[x << -up for x in row] for row in gram]
    spectrum = _as_it_is(gram, denominator << max(up, 0), request, rank, extra)
    # By Weyl's theorem, what F leaves out moves no eigenvalue by more than its norm.
    least = spectrum.deviations[-1]
    error = 2 * (root_of(left_over + size, denominator, -up) / least) ** 2 if least >= SMALLEST else 1.0
    spectrum.axes, spectrum.error = products(spectrum.axes, list(zip(*factor))), spectrum.error + error
    if spectrum.rest and rank < size:
        spectrum.axes += factor[:rank]
    return spectrum if error <= request.goal else None


def exact_spectrum(matrix: Integers, denominator: int, noise: Vector, request: Request, is_wide: bool) -> Spectrum:
    """Of matrix / denominator, with the axes as rows of integers. `noise` bounds each coordinate's rounding errors."""
    solver, wanted, goal = request
    size = len(matrix)
    # Only a fit that leaves components out has to know beforehand whether some of them are null.
    floors = [p * p * denominator // (q * q) for p, q in map(as_ratio, noise if few_of(size, wanted, solver) else [0])]
    # Axes that come by way of a factor are only as orthogonal as the test is strict.
    strict = Request(solver, wanted, min(goal / 2, 16 * size * EPSILON))
    if _is_conditioned(matrix, floors):
        return _as_it_is(matrix, denominator, strict if is_wide else request, size)
    return _by_square_root(matrix, denominator, floors, strict, is_wide) or _as_it_is(matrix, denominator, strict, None)


def with_axes(spectrum: Spectrum, rows: Integers) -> Spectrum:
    """Integer rows as its axes, each cleared of far larger components, whose least overlap would swamp its scores."""
    deviations, axes = spectrum.deviations, [unit(to_floats(row, -largest_bits(row))) for row in rows]
    if deviations[0] > FAR_LARGER * deviations[-1]:
        larger = Basis(len(axes[0]))
        for i, deviation in enumerate(deviations):
            while deviation > 0 and deviations[len(larger.rows)] > FAR_LARGER * deviation:
                larger.append(axes[len(larger.rows)])
            bits = math.frexp(deviations[0])[1] - math.frexp(deviation)[1]
            for _ in range(1 + bits // (PRECISION - 12) if larger.rows else 0):  # a pass gains nearly a float's bits
                axes[i] = larger.project_out(axes[i])
    spectrum.axes = axes
    return spectrum
