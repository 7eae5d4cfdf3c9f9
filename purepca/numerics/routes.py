"""Which way a fit goes: the float route first, and the exact route when that gives up."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional, Union

from ..linalg.primitives import BLOCK_ROWS, BUFFER_CELLS, EPSILON
from ..linalg.shapes import Matrix, Vector
from ..moments.accumulator import Moments
from ..moments.integers import ends_of, gridded
from ..moments.rows import Block, Table, check_size
from ..moments.scaling import Profile, Scaling, scaling_for
from ..moments.scatter import Scatter, block_scatter, merge_all, two_sum, unit_column
from ..moments.sums import means_of, rounded_scatter, sums_from_scatter, sums_of
from .exact_route import exact_factor, exact_spectrum
from .float_route import covariance_of, looks_collinear, tall_spectrum, wide_spectrum
from .spectrum import Goal, Spectrum, without_nulls


class Options(NamedTuple):
    wanted: Optional[int]  # the number of components, if it is known beforehand
    center: bool
    scale: Optional[str]
    ddof: float
    solver: str


class Solution(NamedTuple):
    n: float
    most: int  # how many components the table has
    scaling: Scaling
    spectrum: Spectrum


class FloatMoments(NamedTuple):
    """What the float route leaves behind, so that `partial_fit` can go on from a fit."""

    scatter: Scatter
    low: list[float]
    high: list[float]


def _prepare(profile: Profile, rows: int, options: Options) -> tuple[int, float, Scaling, Goal]:
    n, width = profile.n, len(profile.mean)
    if max(rows, n) < 2 and (options.center or options.ddof):
        raise ValueError("PCA needs at least 2 rows, but there is 1 sample; add rows")
    if n <= options.ddof * (1 if n == rows else 1.01):  # weights meant to add up to 1 may round to a little more
        raise ValueError(
            f"the rows count as {n:g} samples, which is too few for ddof={options.ddof}; add rows, lower ddof, "
            "or scale the weights up, since they count repeats"
        )
    most = min(max(rows, int(n)), width)
    if options.wanted and options.wanted > most:
        raise ValueError(
            f"n_components={options.wanted} is too many for {rows} rows and {width} columns; use 1 to {most}"
        )
    if options.scale == "minmax" and not profile.low:
        raise ValueError("scale='minmax' needs each column's ends, which these moments lack; fit from the rows")
    divisor = n - options.ddof
    scaling = scaling_for(profile, options.center, options.scale, divisor)
    if not any(scaling.deviation):
        raise ValueError("all rows are alike, so there is no variance to analyse; check the data")
    ulps = 2 * EPSILON * math.sqrt(max(1, width / rows))  # in a wide table, errors from many columns can line up
    return most, divisor, scaling, Goal(options.solver, options.wanted, [ulps * x for x in scaling.magnitude])


def _solution(n: float, most: int, scaling: Scaling, spectrum: Optional[Spectrum], goal: Goal) -> Optional[Solution]:
    if spectrum and not spectrum.rest:
        spectrum = without_nulls(spectrum.deviations, spectrum.axes, goal.noise)
    return spectrum and Solution(n, most, scaling, spectrum)


def _profile(scatter: Scatter, low: Vector, high: Vector) -> Profile:
    spread = [math.sqrt(max(row[-1], 0.0) / scatter.n) for row in scatter.lower]
    return Profile(scatter.n, scatter.mean, scatter.remainder, spread, low, high)


def _solve_tall(floats: FloatMoments, rows: int, options: Options) -> Optional[Solution]:
    most, divisor, scaling, goal = _prepare(_profile(*floats), rows, options)
    spectrum = tall_spectrum(covariance_of(floats.scatter, scaling, divisor), scaling, goal)
    return _solution(floats.scatter.n, most, scaling, spectrum, goal)


def _solve_wide(columns: Matrix, options: Options) -> Optional[Solution]:
    n = len(columns[0])
    means, spreads = [], []
    for column in columns:
        try:
            guess, length, drift, _ = unit_column(column, sum(column))
        except OverflowError:
            return None
        means.append(two_sum(guess, length * drift))
        spreads.append(length * math.sqrt(max(0.0, 1 / n - drift * drift)))
    low, high = ends_of(columns) if options.scale == "minmax" else ([], [])
    profile = Profile(n, [x for x, _ in means], [e for _, e in means], spreads, low, high)
    most, divisor, scaling, goal = _prepare(profile, n, options)
    return _solution(n, most, scaling, wide_spectrum(columns, scaling, options.center, divisor, goal), goal)


def solve_moments(moments: Moments, options: Options, floats_failed: bool = False) -> Solution:
    if not moments.rows:
        cause = "every row has a missing value" if moments.dropped else "the data is empty, or every weight is zero"
        raise ValueError(cause + "; PCA needs at least 2 rows")
    moments.fold()
    sums, block, low, high = moments.sums, None, moments.low, moments.high
    if sums:
        scatter = None if floats_failed else rounded_scatter(sums)
        solution = scatter and _solve_tall(FloatMoments(scatter, low, high), moments.rows, options)
    else:
        solution = None if moments.weights else _solve_wide(moments.waiting, options)
    if solution:
        return solution
    if not sums:
        block = gridded(moments.waiting, moments.weights)
        sums, low, high = sums_of(block, False), block.low, block.high
    n, (mean, remainder, spread) = moments.n_samples, means_of(sums)
    most, divisor, scaling, goal = _prepare(Profile(n, mean, remainder, spread, low, high), moments.rows, options)
    factor, grid = exact_factor(sums, block, scaling, options.center, divisor, [0.0] * len(mean))
    return Solution(n, most, scaling, exact_spectrum(factor, grid, goal))


def _resumed(head: list[Block], rest: Iterator[Block]) -> Iterator[Block]:
    while head:
        yield head.pop(0)
    yield from rest


def _float_moments(blocks: Iterable[Block], with_ends: bool) -> Optional[FloatMoments]:
    """The float scatter of unweighted rows, or None as soon as it is plain that floats will not do."""
    low: list[float] = []
    high: list[float] = []

    def parts() -> Iterator[Scatter]:
        for i, block in enumerate(blocks):
            if with_ends:
                least, greatest = ends_of(block.columns)
                low[:], high[:] = list(map(min, least, low or least)), list(map(max, greatest, high or greatest))
            part = block_scatter(block.columns, block.totals)
            if i == 0 and part.n == BLOCK_ROWS and looks_collinear(part):
                raise ArithmeticError
            yield part

    try:
        return FloatMoments(merge_all(parts()), low, high)
    except ArithmeticError:
        return None


def solve_table(table: Table, options: Options) -> tuple[Solution, Union[Moments, FloatMoments]]:
    """Rows that can be read twice try the float route. A long one-shot stream has one chance, so it goes exactly."""
    rest = iter(table)
    head: list[Block] = []
    rows = width = 0
    is_whole = True
    for block in rest:
        head.append(block)
        rows, width = rows + len(block.columns[0]), len(block.columns)
        check_size(len(table.source) if table.rereadable else rows, width)
        if rows > width and (table.rereadable or rows * width > BUFFER_CELLS):
            is_whole = False
            break
    blocks: Iterable[Block] = head if is_whole else _resumed(head, rest)
    try_floats = rows > width and table.weights is None and (is_whole or table.rereadable)
    if try_floats:
        floats = _float_moments(blocks, options.scale == "minmax")
        solution = floats and _solve_tall(floats, int(floats.scatter.n), options)
        if floats and solution:
            return solution, floats
        blocks = head if is_whole else table
    moments = Moments().read(table, blocks)
    return solve_moments(moments, options, try_floats), moments


def moments_from(floats: FloatMoments) -> Moments:
    """Moments as good as the float scatter. More rows only add variance, so its errors can only matter less."""
    moments = Moments()
    moments.rows, moments.width = int(floats.scatter.n), len(floats.scatter.mean)
    moments.sums, moments.low, moments.high = sums_from_scatter(floats.scatter), floats.low, floats.high
    return moments
