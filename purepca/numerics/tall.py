"""A table with more rows than columns: from its sums to its d × d covariance, and that to its spectrum."""

import math
from typing import Any, Optional

from ..linalg.compact import ON_A_BOARD, integer_rows
from ..linalg.primitives import EPSILON, hypot
from ..linalg.shapes import Matrix, Rows
from ..linalg.vectors import mirrored
from ..linalg.verified.floating_point import FloatMatrix
from ..linalg.verified.lean import lean_pairs
from ..moments.filter import Scatter
from ..moments.scaling import Profile, Scaling, exact_profile, multipliers, scaling_for
from ..moments.sums import Sums, centred
from .integer_matrix import exact_spectrum, with_axes
from .options import Options, divisor_for, origins_for
from .spectrum import Spectrum, proved_spectrum, request_for


def _scaled_covariance(sums: Sums, rows: int, options: Options) -> tuple[Scaling, Any, int]:
    """Of the columns that vary: its lower triangle, as integers over one denominator."""
    (weight, *totals), (_, *squares) = zip(*[(row[0], row[-1]) for row in sums.lower])
    ends, denominators = sums.ends[1:], sums.denominators[1:]
    divisor = divisor_for(weight, sums.weight_denominator, rows, options)
    origins = origins_for(weight, totals, [low for low, _ in ends], options)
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


def from_sums(sums: Sums, rows: int, options: Options) -> tuple[Scaling, Spectrum]:
    scaling, triangle, denominator = _scaled_covariance(sums, rows, options)
    request = request_for(options, sums.error)
    lean = ON_A_BOARD and options.solver in ("auto", "jacobi") and lean_pairs(triangle, denominator, request.goal)
    if lean:
        spectrum = Spectrum(*lean)
    else:
        matrix: Any = mirrored(list(triangle))
        noise = [rounding for rounding, size in zip(scaling.rounding, scaling.deviation) if size]
        spectrum = exact_spectrum(matrix, denominator, noise, request, False)
    return scaling, with_axes(spectrum, spectrum.axes)


def from_scatter(scatter: Scatter, options: Options) -> Optional[tuple[Scaling, Spectrum]]:
    """The same for the filter's floats, unless they will not do. It has shown that no component is null."""
    n, guesses, totals, high, low, ends, rounded = scatter[:7]
    p, q = divisor_for(n, 1, n, options)
    per_row, profiles = math.sqrt(q / p), []
    for j, (guess, total) in enumerate(zip(guesses, totals)):
        mean, length = guess + total / n, math.sqrt(high[j][j])
        rounding = 2 * EPSILON * hypot(length, math.sqrt(n) * mean) * per_row * rounded[j]
        span = float(ends[j][1] - ends[j][0]) if ends else 0.0
        profiles.append(Profile(mean, (guess - mean) + total / n, length * per_row, span, rounding))
    scaling = scaling_for(profiles, options.scale)
    varying = [j for j, size in enumerate(scaling.deviation) if size]

    def part(matrix: Matrix) -> Rows:
        return [[matrix[i][j] for j in varying] for i in varying]

    if len(varying) < len(high):
        high, low = part(high), low and part(low)
    matrix = FloatMatrix(high, low, [1 / scaling.scale[j] for j in varying] if options.scale else None)
    spectrum = proved_spectrum(matrix, per_row, request_for(options, scatter.error), len(high), len(high), 0)
    return (scaling, spectrum) if spectrum else None
