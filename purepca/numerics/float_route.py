"""The fast route, all in floats. It measures how far its own rounding errors are magnified, and gives up if too far.

The float covariance is C + D E D, with D the columns' deviations and E a few ε. That moves the variance along an axis
v by about ε ‖D v‖², which is harmless unless the variance is far below ‖D v‖²: unless columns nearly cancel along v.
Units alone do no harm.

Proofs: graded_error, centred_rows_reflection, covariance_code, one_row_fewer_code.
"""

import math
from typing import Optional

from ..linalg.cholesky import factorize, is_positive_definite
from ..linalg.lanczos import lanczos_pairs
from ..linalg.primitives import SAFE, TINY
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import diagonal_of, gram, identity_error, mirrored, plus_diagonal, scaled
from ..moments.scaling import Scaling, standardized
from ..moments.scatter import Scatter
from .factor import factor_spectrum
from .leading import leading_pairs
from .spectrum import ACCURACY, MAX_GROWTH, Goal, Spectrum, growth


def covariance_of(scatter: Scatter, scaling: Scaling, divisor: float) -> Rows:
    """The covariance of z = (x - origin) / scale: (S / scale scaleᵀ + n z̄ z̄ᵀ) / (n - ddof)."""
    lower = []
    for row, scale, offset in zip(scatter.lower, scaling.scale, scaling.offset):
        moment = scatter.n * offset
        lower.append([(s / scale / w + moment * z) / divisor for s, w, z in zip(row, scaling.scale, scaling.offset)])
    return mirrored(lower)


def looks_collinear(sample: Scatter) -> bool:
    """A guess from the first rows of a long table. It is worth making only if they are many for the columns."""
    if sample.n < 30 * len(sample.mean):
        return False
    matrix = mirrored([list(row) for row in sample.lower])
    return not is_positive_definite(
        plus_diagonal(matrix, [-x / MAX_GROWTH**2 if x else 1 for x in diagonal_of(matrix)])
    )


def _within(spectrum: Spectrum, sizes: Vector, limit: float) -> bool:
    safe = max(sizes) / limit
    return all(s > safe or growth(v, s, sizes) <= limit for s, v in zip(spectrum.deviations, spectrum.axes))


def _all_pairs(covariance: Rows) -> Optional[Spectrum]:
    """Straight from Lanczos' method, which promises accuracy only against the largest variance but mostly does better.

    The test is that whitened scores have the identity as their covariance. If they do to within δ, then every variance
    is right to within δ of itself.
    """
    values, axes = lanczos_pairs(covariance, len(covariance))
    if values[-1] <= 0:
        return None
    deviations = list(map(math.sqrt, values))
    whitening = [[x / deviation for x in axis] for axis, deviation in zip(axes, deviations)]
    if identity_error(whitening, covariance) > ACCURACY * min(1, math.sqrt(len(axes)) / 12):  # it adds up d errors
        return None
    return Spectrum(deviations, axes, len(axes), 0.0, 0.0, 0)


def _from_factor(covariance: Rows, sizes: Vector, goal: Goal) -> Optional[Spectrum]:
    pivots, factor = factorize(covariance)
    # A small pivot shows trouble early. Large ones do not rule it out, as Kahan's matrix shows.
    if len(pivots) < len(sizes) or any(f[p] ** 2 * MAX_GROWTH < sizes[p] ** 2 for p, f in zip(pivots, factor)):
        return None
    return factor_spectrum(factor, Goal(goal.solver, None, goal.noise))


def tall_spectrum(covariance: Rows, scaling: Scaling, goal: Goal) -> Optional[Spectrum]:
    """From the covariance of the columns that vary."""
    varying = [j for j, size in enumerate(scaling.deviation) if size]
    sizes, noise = [scaling.deviation[j] for j in varying], [goal.noise[j] for j in varying]
    if not 1 / SAFE < min(sizes) <= max(sizes) < SAFE:
        return None
    inner = covariance if len(varying) == len(covariance) else [[covariance[i][j] for j in varying] for i in varying]
    spectrum = leading_pairs(inner, goal, noise)
    # Across very different units the direct way mostly fails its test, and the attempt would be wasted.
    if not spectrum and goal.solver == "auto" and len(sizes) > 4 and max(sizes) < MAX_GROWTH**2 * min(sizes):
        spectrum = _all_pairs(inner)
    spectrum = spectrum or _from_factor(inner, sizes, goal)
    if not spectrum or spectrum.rank < len(sizes) or not _within(spectrum, sizes, math.sqrt(MAX_GROWTH)):
        return None
    for j, size in enumerate(scaling.deviation):
        for axis in () if size else spectrum.axes:
            axis.insert(j, 0.0)
    return spectrum


def one_row_fewer(column: Vector) -> list[float]:
    """Reflect a centred column so that its first entry is 0, and drop that. No dot product of two such changes."""
    shift = (column[0] + sum(column) / math.sqrt(len(column))) / (math.sqrt(len(column)) + 1)
    return [x - shift for x in column[1:]]


def wide_spectrum(columns: Matrix, scaling: Scaling, center: bool, divisor: float, goal: Goal) -> Optional[Spectrum]:
    """From the rows themselves, which are a factor of the covariance. As nothing is squared, growth costs less."""
    analysed = map(standardized, columns, scaling.origin, scaling.remainder, scaling.scale)
    rows = scaled(list(zip(*(map(one_row_fewer, analysed) if center else analysed))), 1 / math.sqrt(divisor))
    squared = gram(rows)
    # Wide rows leave room for an axis to turn in, so here the square of an error counts too: no variance may be tiny.
    if not is_positive_definite(plus_diagonal(squared, [-ACCURACY * sum(diagonal_of(squared)) - TINY] * len(rows))):
        return None
    spectrum = factor_spectrum(rows, goal, squared)
    return spectrum if _within(spectrum, scaling.deviation, MAX_GROWTH / 4) else None
