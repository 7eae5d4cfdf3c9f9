"""From a symmetric matrix to its proved spectrum: a solver proposes axes, and the test accepts or refines them.

Where columns nearly cancel, a float solver cannot see the small variances, and the refinement would be slow to find
them. Such a matrix is first written as FᵀF in integers and replaced by F Fᵀ, which has the same eigenvalues but for
the zeros. docs/accuracy.md has the whole argument.
"""

import math
from typing import Any, NamedTuple, Optional

from ..linalg.basis import Basis
from ..linalg.conditioning import is_conditioned
from ..linalg.errors import ConvergenceError
from ..linalg.fixed_point import FixedMatrix
from ..linalg.floating_point import in_floats
from ..linalg.integers import Integers, as_ratio, largest_bits, root_of, shift, to_float, to_floats
from ..linalg.leading import Rest, left_out
from ..linalg.primitives import DOT_ROUNDS_ONCE, EPSILON, PRECISION, SMALLEST, bit_length, dot
from ..linalg.products import products
from ..linalg.rank import PRIME, rank_of
from ..linalg.refinement import Accepted, refined
from ..linalg.shapes import Vector
from ..linalg.solvers import largest_pairs
from ..linalg.square_root import integer_cholesky
from ..linalg.vectors import mirrored, unit

ACCURACY = max(1e-12, 64 * EPSILON)  # the promise
TIE = EPSILON**0.6  # variances tie when they agree to this, 4e-10
# Above this least eigenvalue, in a matrix scaled to a unit diagonal, errors of ε² or 2⁻²⁶ ε in it stay below ε.
_CONDITIONED = 2.0**-24


class Request(NamedTuple):
    solver: str
    wanted: Optional[int]  # how many components, if that is known beforehand
    goal: float  # for the test
    rank: int  # how many components are not null, if that is known and some are; otherwise 0


class Spectrum(NamedTuple):
    deviations: list[float]  # largest first; negative for a negative eigenvalue
    axes: Any  # unit vectors as rows. If some are unsolved and some null, `rank` more follow, which span the data
    error: float
    rank: int
    rest: float  # √(Σ λ) over the components that were not computed
    rest_norm: float  # and the fourth root of Σ λ²


def few_of(size: int, request: Request) -> int:
    """How many pairs to ask the solver for, if stopping there saves time; otherwise 0."""
    most = {"auto": size // 5, "jacobi": 0}.get(request.solver, size)
    return request.wanted if request.wanted and request.wanted < most else 0


def proved_pairs(matrix: Any, size: int, request: Request, nullity: int = 0) -> Optional[tuple[Accepted, Rest]]:
    """The few wanted pairs if they can be proved alone, and otherwise all."""
    solver, _, goal, rank = request
    few = min(few_of(size, request), rank or size)
    found = few and refined(matrix, largest_pairs(matrix.rounded(), few, solver, True)[1], goal, solver)
    rest = found and left_out(matrix.rounded(), found.matrix.floats(found.vectors), goal)
    if found and rest and found.error + rest.error <= goal and (rest.trace or few == rank):
        return found, rest if few != rank else Rest(0.0, 0.0, rest.error)
    check_all_wanted(size, size)
    every = refined(matrix, largest_pairs(matrix.rounded(), size, solver)[1], goal, solver, nullity)
    return every and (every, Rest(0.0, 0.0, 0.0))


def check_all_wanted(rows: int, columns: int) -> None:
    """Refuse a fit of every component that would take more than minutes."""
    if min(rows, columns) > 1000 or min(rows, columns) ** 2 * columns > 5e9:
        raise ValueError(
            f"finding every component of {columns:,} columns would take too long in pure Python: the limit is 1,000 in "
            "a table's shorter direction, and 5e9 for rows × rows × columns in a wide one. Ask for a few components "
            "that stand clear of the next, or use fewer columns"
        )


def spectrum_of(found: Accepted, rest: Rest, factor: float, axes: Any, error: float, rank: int) -> Spectrum:
    """Without the eigenvalues that are exactly 0."""
    deviations = [found.matrix.deviation(value) * (factor if value > 0 else -factor) for value in found.values if value]
    least, error = deviations[-1], error + found.error + rest.error
    axes, rank = [axis for axis, value in zip(axes, found.values) if value], rank if rest.trace else len(deviations)
    return Spectrum(deviations, axes, error, rank, least * math.sqrt(rest.trace), least * math.sqrt(rest.norm))


def _is_conditioned(matrix: Integers, noise: list[int]) -> bool:
    """Whether no columns nearly cancel, and no direction has as little variance as the noise."""
    diagonal = [row[i] for i, row in enumerate(matrix)]
    if min(diagonal) <= 0:
        return False
    halves = [bit_length(x) // 2 - PRECISION for x in diagonal]
    lower = [
        to_floats([shift(x, -a - b) for x, b in zip(row[: i + 1], halves)], -2 * PRECISION)
        for i, (row, a) in enumerate(zip(matrix, halves))
    ]
    return is_conditioned(lower, _CONDITIONED + max(map(to_float, noise, diagonal)))


def _solve(
    matrix: Integers, exponent: int, request: Request, conditioned: bool, extra: int = 0
) -> tuple[Accepted, Rest]:
    size = len(matrix)
    quick = in_floats(matrix, exponent) if DOT_ROUNDS_ONCE and conditioned and not extra else None
    found = quick and proved_pairs(quick, size, request)
    if not found:
        nullity = 0 if conditioned else size - rank_of(matrix, PRIME)
        request = request if conditioned else Request(request.solver, None, request.goal, 0)
        found = proved_pairs(FixedMatrix(matrix, exponent, extra), size, request, nullity)
    if not found:
        raise ConvergenceError("The refinement", FixedMatrix.passes, 1.0)
    return found


def _gram_of_factor(factor: Integers, kept: int) -> Integers:
    """F Fᵀ, from the first `kept` bits of each row."""
    cuts = [max(0, largest_bits(row) - kept) for row in factor]
    short = [[x >> cut for x in row] for row, cut in zip(factor, cuts)]
    lower: Any = [[x << a + b for x, b in zip(row, cuts)] for row, a in zip(products(short, short, True), cuts)]
    gram: Any = mirrored(lower)
    return gram  # type: ignore[no-any-return]


def _clear_rank(factor: Integers, gram: Integers, noise: list[int], is_gram: bool) -> int:
    """How many components are not null, where that is plain without solving for them all; otherwise 0.

    It is if the first rows of F are far above the noise, and the rest leave less than the noise in every column.
    """
    loudest = max(noise)
    rank = len([row for i, row in enumerate(gram) if row[i] > loudest])
    left = [dot(column, column) for column in zip(*factor[rank:])]
    if not rank or left and is_gram or any(x > allowed for x, allowed in zip(left, noise)):
        return 0
    return rank * _is_conditioned([row[:rank] for row in gram[:rank]], [loudest] * rank)


def _by_square_root(
    matrix: Integers, exponent: int, noise: list[int], request: Request, is_gram: bool
) -> Optional[tuple[Accepted, Rest, Integers, float, int, Integers]]:
    """The pairs of F Fᵀ, the axes that they give, the added error, the rank and that many rows of F; or None."""
    lengths = [bit_length(row[i]) for i, row in enumerate(matrix) if row[i] > 0]
    bits = 3 * PRECISION + 12 + 3 * (max(lengths) - min(lengths)) // 2  # resolves ε² of the least column's variance
    up = 2 * (bits - max(lengths) // 2)
    longer, floor = [[shift(x, up) for x in row] for row in matrix], 1 << bits + bits // 3
    factor, left_over = integer_cholesky(longer, floor)
    rank = len(factor)
    if left_over > 2 * len(matrix) * floor or rank < len(matrix) and rank_of(matrix, PRIME) > rank:
        return None
    # The rows behind a Gram matrix magnify an error in its axes by the root of its condition number.
    sizes = [2 * largest_bits(row) for row in factor]
    extra = (sizes[0] - sizes[-1]) // 2 * is_gram
    gram = _gram_of_factor(factor, PRECISION + 28 + extra)
    if not _is_conditioned(gram, [0]):
        return None
    if few_of(rank, request):
        rank = _clear_rank(factor, gram, [shift(x, up) + floor for x in noise], is_gram)
        request = Request(request.solver, request.wanted if rank else None, request.goal, rank)
    found, rest = _solve(gram, exponent - up, request, True, extra)
    least = found.matrix.deviation(found.values[-1])
    error = (root_of(left_over + len(matrix), 1, exponent - up) / least) ** 2 if least >= SMALLEST else 1.0
    if error > request.goal / 4:
        return None
    axes = products(found.matrix.integers(found.vectors), list(zip(*factor)))
    return found, rest, axes, 2 * error, rank, factor[:rank]


def exact_spectrum(matrix: Integers, denominator: int, noise: Vector, request: Request, is_gram: bool) -> Spectrum:
    """Of matrix / denominator, with the axes as rows of integers. `noise` bounds each coordinate's rounding errors."""
    exponent = -2 * (bit_length(denominator) // 2)
    factor = root_of(1, denominator, -exponent)
    # Only a fit that leaves components out has to know beforehand whether some of them are null.
    floors = [p * p * denominator // (q * q) for p, q in map(as_ratio, noise if few_of(len(matrix), request) else [0])]
    conditioned = _is_conditioned(matrix, floors)
    tight = Request(request.solver, request.wanted, min(request.goal / 2, 16 * len(matrix) * EPSILON), 0)
    quick = None if conditioned else _by_square_root(matrix, exponent, floors, tight, is_gram)
    if quick:
        spectrum = spectrum_of(quick[0], quick[1], factor, *quick[2:5])
        spectrum.axes.extend(quick[5] if spectrum.rest and spectrum.rank < len(matrix) else ())
        return spectrum
    found, rest = _solve(matrix, exponent, tight if is_gram else request, conditioned)
    return spectrum_of(found, rest, factor, found.matrix.integers(found.vectors), 0.0, len(matrix))


def with_axes(spectrum: Spectrum, rows: Integers) -> Spectrum:
    """Integer rows as its axes, each cleared of far larger components, whose least overlap would swamp its scores."""
    deviations, axes = spectrum.deviations, [unit(to_floats(row, -largest_bits(row))) for row in rows]
    if deviations[0] > 1024 * deviations[-1]:
        larger = Basis(len(axes[0]))
        for i, deviation in enumerate(deviations):
            while deviation > 0 and deviations[len(larger.rows)] > 1024 * deviation:
                larger.append(axes[len(larger.rows)])
            bits = math.frexp(deviations[0])[1] - math.frexp(deviation)[1]
            for _ in range(1 + bits // (PRECISION - 12) if larger.rows else 0):
                axes[i] = larger.project_out(axes[i])
    return Spectrum(deviations, axes, *spectrum[2:])
