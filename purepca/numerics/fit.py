"""The fit, from end to end: rows, sums, a scaled covariance, a proved spectrum. docs/accuracy.md follows it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

from ..linalg.compact import ON_A_BOARD, integer_rows, tidily
from ..linalg.floating_point import FloatMatrix
from ..linalg.integers import Integers, as_ratio, to_float
from ..linalg.lean import lean_pairs
from ..linalg.primitives import DOT_ROUNDS_ONCE, EPSILON, SMALLEST, dot, hypot
from ..linalg.vectors import mirrored
from ..moments.accumulator import Moments, in_integers
from ..moments.exact import float_column
from ..moments.filter import Scatter, filtered
from ..moments.rows import Block, Table
from ..moments.scaling import Profile, Scaling, exact_profile, multipliers, scaling_for
from ..moments.sums import Sums, centred
from .nulls import without_nulls
from .spectrum import (
    ACCURACY,
    Request,
    Spectrum,
    check_all_wanted,
    exact_spectrum,
    few_of,
    proved_pairs,
    spectrum_of,
    with_axes,
)
from .wide import wide_spectrum

_FILTER_ROWS = 2048  # the filter is judged a block at a time, and a longer block costs less for each row
# A scale takes at most five roundings of ε, and a deviation five more. Squaring doubles them, and rounds once.
_ROUNDING = 22 * EPSILON


class Options(NamedTuple):
    wanted: Optional[int]  # the number of components, if it is known beforehand
    center: bool
    scale: Optional[str]
    ddof: float
    solver: str


class Solution(NamedTuple):
    n: Optional[float]
    rows: int
    most: int  # how many components the table has
    scaling: Scaling
    spectrum: Spectrum


def request_for(options: Options, spent: float = 0.0) -> Request:
    """The test may use all the error that the sums and the last roundings leave."""
    return Request(options.solver, options.wanted, ACCURACY / 1.02 - _ROUNDING - spent, 0)


def _divisor(weight: int, unit: int, rows: int, options: Options) -> tuple[int, int]:
    """n - ddof in the weights' numerators, as a ratio; n is weight / unit."""
    n, (p, q) = to_float(weight, unit), as_ratio(options.ddof)
    if max(rows, n) < 2 and (options.center or options.ddof):
        raise ValueError("PCA needs at least 2 rows, but there is 1 sample; add rows")
    if n <= options.ddof * (1 if n == rows else 1.01):  # weights meant to add up to 1 may round to a little more
        raise ValueError(
            f"the rows count as {n:g} samples, which is too few for ddof={options.ddof}; add rows, lower ddof, "
            "or scale the weights up, since they count repeats"
        )
    if n == math.inf:
        raise ValueError("the weights add up to more than the largest float; divide them by a power of ten")
    return weight * q - p * unit, q


def _origins(weight: int, totals: Sequence[int], ends: Sequence[Sequence[int]], options: Options) -> Sequence[Any]:
    """W times each column's origin, or None where it stays at 0."""
    if options.scale == "minmax" and not ends:
        raise ValueError("scale='minmax' needs each column's ends, which this fit did not note; fit all rows afresh")
    if options.center:
        return totals
    return [weight * low for low, _ in ends] if options.scale == "minmax" else [None] * len(totals)


def _from_scatter(scatter: Scatter, options: Options) -> Optional[tuple[Scaling, Spectrum]]:
    """All in floats. The filter has shown that no component is null."""
    n, guesses, totals, high, low, ends, rounded = scatter[:7]
    p, q = _divisor(n, 1, n, options)
    divisor, profiles = p / q, []
    for j, (guess, total) in enumerate(zip(guesses, totals)):
        mean, square = guess + total / n, high[j][j]
        rounding = 2 * EPSILON * hypot(math.sqrt(square), math.sqrt(n) * mean) / math.sqrt(divisor) * rounded[j]
        span = float(ends[j][1] - ends[j][0]) if ends else 0.0
        profiles.append(Profile(mean, (guess - mean) + total / n, math.sqrt(square / divisor), span, rounding))
    scaling = scaling_for(profiles, options.scale)
    varying = [j for j, size in enumerate(scaling.deviation) if size]
    if len(varying) < len(high):
        high, low = _part(high, varying), low and _part(low, varying)
    factors = [1 / scaling.scale[j] for j in varying] if options.scale else None
    found = proved_pairs(FloatMatrix(high, low, factors), len(high), request_for(options, scatter.error))
    if not found:
        return None
    return scaling, spectrum_of(*found, 1 / math.sqrt(divisor), found[0].vectors, 0.0, len(high))


def _part(matrix: Sequence[Sequence[Any]], kept: list[int]) -> list[list[Any]]:
    return [[matrix[i][j] for j in kept] for i in kept]


def _scaled_covariance(sums: Sums, rows: int, options: Options) -> tuple[Scaling, Any, int]:
    """Of the columns that vary: its lower triangle, as integers over one denominator."""
    (weight, *totals), (_, *squares) = zip(*[(row[0], row[-1]) for row in sums.lower])
    ends, denominators = sums.ends[1:], sums.denominators[1:]
    divisor = _divisor(weight, sums.weight_denominator, rows, options)
    origins = _origins(weight, totals, ends, options)
    spans = [high - low for low, high in ends] or [0] * len(totals)
    columns = zip([(weight, s, t) for s, t in zip(totals, squares)], origins, spans, denominators, sums.rounded[1:])
    scaling = scaling_for([exact_profile(*column, divisor) for column in columns], options.scale)
    varying = [j for j, size in enumerate(scaling.deviation) if size]
    factors, common = multipliers([denominators[j] for j in varying], [scaling.scale[j] for j in varying])
    kept = [(j, totals[j], totals[j] - (origins[j] or 0), factor) for j, factor in zip(varying, factors)]
    triangle = integer_rows(
        [(centred(weight, row[j + 1], s, t) + e * f) * (a * b * divisor[1]) for j, t, f, b in kept[: place + 1]]
        for place, (row, (_, s, e, a)) in enumerate(zip((sums.lower[i + 1] for i in varying), kept))
    )
    return scaling, triangle, weight * divisor[0] * common * common


def _from_sums(sums: Sums, rows: int, options: Options) -> tuple[Scaling, Spectrum]:
    scaling, triangle, denominator = _scaled_covariance(sums, rows, options)
    request = request_for(options, sums.error)
    lean = ON_A_BOARD and options.solver in ("auto", "jacobi") and lean_pairs(triangle, denominator, request.goal)
    if lean:
        spectrum = Spectrum(lean[0], lean[1], lean[2], len(lean[0]), 0.0, 0.0)
    else:
        matrix: Any = mirrored(list(triangle))
        noise = [rounding for rounding, size in zip(scaling.rounding, scaling.deviation) if size]
        spectrum = exact_spectrum(matrix, denominator, noise, request, False)
    return scaling, with_axes(spectrum, spectrum.axes)


def _from_rows(moments: Moments, options: Options) -> tuple[Scaling, Spectrum]:
    columns, given = moments.waiting_columns()
    weights, unit = float_column(given or [1] * moments.rows)[:2]
    weight, divisor = sum(weights), _divisor(sum(weights), unit, moments.rows, options)
    lefts = [[w * x for w, x in zip(weights, c.numerators)] if given else c.numerators for c in columns]
    totals = list(map(sum, lefts))
    origins = _origins(weight, totals, [(c.low, c.high) for c in columns], options)
    profiles = [
        exact_profile((weight, s, dot(left, c.numerators)), origin, c.high - c.low, c.denominator, c.rounded, divisor)
        for c, left, s, origin in zip(columns, lefts, totals, origins)
    ]
    scaling = scaling_for(profiles, options.scale, len(columns) / moments.rows)
    varying = [j for j, size in enumerate(scaling.deviation) if size]
    factors, common = multipliers([columns[j].denominator for j in varying], [scaling.scale[j] for j in varying])
    analysed: Integers = []
    for j, factor in zip(varying, factors):
        near = (origins[j] or 0) // weight  # the origin itself, unless it is the mean
        analysed.append([(x - near) * factor for x in columns[j].numerators])
    noise = max([scaling.rounding[j] for j in varying])
    denominator = divisor[0] * common * common, divisor[1]
    return scaling, wide_spectrum(analysed, weights, options.center, denominator, noise, request_for(options))


def finished(scaling: Scaling, spectrum: Spectrum, error: float) -> Spectrum:
    """With the constant columns put back, the null components left out, and every source of error added up."""
    for j, size in enumerate(scaling.deviation):
        for axis in () if size else spectrum.axes:
            axis.insert(j, 0.0)
    if not spectrum.rest:
        spectrum = without_nulls(spectrum, scaling.rounding)
    if not spectrum.deviations:
        raise ValueError("the rows differ only by rounding, so there is no variance to analyse; check the data")
    if spectrum.deviations[-1] < SMALLEST:
        raise ValueError("a component's spread is too near the smallest float; multiply the data by a power of ten")
    deviations, axes, own, rank, rest, rest_norm = spectrum
    return Spectrum(deviations, axes, 1.01 * (error + own + _ROUNDING), rank, rest, rest_norm)


@tidily
def _solution(moments: Moments, options: Options, quick: bool) -> Solution:
    if not moments.rows:
        cause = "every row has a missing value" if moments.dropped else "the data is empty, or every weight is zero"
        raise ValueError(cause + "; PCA needs at least 2 rows")
    rows, width, sums, n = moments.rows, moments.width or 0, moments.folded().sums, moments.n_samples
    most = min(max(rows, int(n)), width) if n < math.inf else width
    if options.wanted and options.wanted > most:
        raise ValueError(
            f"n_components={options.wanted} is too many for {rows} rows and {width} columns; use 1 to {most}"
        )
    if not few_of(min(rows - 1, width), request_for(options)):
        check_all_wanted(rows, width)
    found = _from_scatter(sums, options) if DOT_ROUNDS_ONCE and quick and isinstance(sums, Scatter) else None
    scaling, spectrum = found or (
        _from_sums(in_integers(sums), rows, options) if sums else _from_rows(moments, options)
    )
    error = sums.error if sums else 0.0
    if sums and sums.doubt:  # the matrix is off by at most doubt × its trace, and so is each eigenvalue (Weyl)
        least = spectrum.deviations[: options.wanted][-1]
        error += sums.doubt * (hypot(*scaling.deviation) / least) ** 2
    return Solution(n, rows, most, scaling, finished(scaling, spectrum, error))


def solve_moments(moments: Moments, options: Options) -> Solution:
    solution = _solution(moments, options, False)
    if not solution.spectrum.error <= ACCURACY:
        raise ValueError("the sums of the first fit were only good for its few components; fit all rows afresh")
    return solution


def solve_table(table: Table, options: Options) -> tuple[Solution, Moments]:
    """The filter may leave the small variances in doubt when only a few are wanted, if the rows can be read again."""
    request = request_for(options)

    def attempt(few: bool) -> tuple[Solution, Moments]:
        def quick(block: Block) -> Optional[Scatter]:
            may_doubt = few and few_of(len(block.columns), request) > 0
            return filtered(block.columns, block.totals, ACCURACY * 0.72, options.scale == "minmax", may_doubt)

        can_filter = DOT_ROUNDS_ONCE and options.center and table.weights is None
        moments = Moments().read(table, _FILTER_ROWS, quick) if can_filter else Moments().read(table)
        return _solution(moments, options, True), moments

    solution, moments = attempt(table.rereadable)
    return (solution, moments) if solution.spectrum.error <= ACCURACY else attempt(False)
