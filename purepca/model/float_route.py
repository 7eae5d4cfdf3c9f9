"""The fast route, all in floats. It measures how far its own rounding errors are magnified, and gives up if too far.

The float covariance is C + D E D, with D the columns' deviations and E a few ε. That moves the variance along an axis
v by about ε ‖D v‖², which is harmless unless the variance is far below ‖D v‖²: unless columns nearly cancel along v.
Units alone do no harm.
"""

import math
from typing import Optional

from ..linalg.cholesky import factorize
from ..linalg.primitives import SAFE
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import mirrored
from ..moments.scaling import Scaling, standardized
from ..moments.scatter import Scatter
from .spectrum import MAX_GROWTH, Goal, Spectrum, factor_spectrum, growth, leading_pairs


def covariance_of(scatter: Scatter, scaling: Scaling, divisor: float) -> Rows:
    """The covariance of z = (x - origin) / scale: (S / scale scaleᵀ + n z̄ z̄ᵀ) / (n - ddof)."""
    lower = []
    for row, scale, offset in zip(scatter.lower, scaling.scale, scaling.offset):
        moment = scatter.n * offset
        lower.append([(s / scale / w + moment * z) / divisor for s, w, z in zip(row, scaling.scale, scaling.offset)])
    return mirrored(lower)


def _within(spectrum: Spectrum, sizes: Vector, limit: float) -> bool:
    safe = max(sizes) / limit
    return all(s > safe or growth(v, s, sizes) <= limit for s, v in zip(spectrum.deviations, spectrum.axes))


def tall_spectrum(covariance: Rows, sizes: Vector, goal: Goal) -> Optional[Spectrum]:
    """From the covariance, where `sizes` are the roots of its diagonal."""
    varying = [j for j, size in enumerate(sizes) if size]
    if not all(1 / SAFE < sizes[j] < SAFE for j in varying):
        return None
    if goal.wanted and goal.wanted < len(varying):
        inner = covariance if all(sizes) else [[covariance[i][j] for j in varying] for i in varying]
        top = leading_pairs(inner, goal, [goal.noise[j] for j in varying])
        if top:
            for axis in top.axes:
                for j in range(len(sizes)):
                    if not sizes[j]:
                        axis.insert(j, 0.0)
            return top
    pivots, factor = factorize(covariance)
    limit = math.sqrt(MAX_GROWTH)
    if len(pivots) < len(varying) or any(f[p] * limit < sizes[p] for p, f in zip(pivots, factor)):
        return None
    # Small pivots show trouble early, but large ones do not rule it out, as Kahan's matrix shows.
    spectrum = factor_spectrum(factor, Goal(goal.solver, None, goal.noise))
    return spectrum if spectrum.rank == len(varying) and _within(spectrum, sizes, limit) else None


def one_row_fewer(column: Vector) -> list[float]:
    """Reflect a centred column so that its first entry is 0, and drop that. No dot product of two such changes."""
    shift = (column[0] + sum(column) / math.sqrt(len(column))) / (math.sqrt(len(column)) + 1)
    return [x - shift for x in column[1:]]


def wide_spectrum(columns: Matrix, scaling: Scaling, center: bool, divisor: float, goal: Goal) -> Optional[Spectrum]:
    """From the rows themselves, which are a factor of the covariance. As nothing is squared, growth costs less."""
    analysed = []
    for column, origin, remainder, scale in zip(columns, scaling.origin, scaling.remainder, scaling.scale):
        z = standardized(column, origin, remainder, scale * math.sqrt(divisor))
        analysed.append(one_row_fewer(z) if center else z)
    rows = list(zip(*analysed))
    if not all(map(any, rows)) or len(rows) > len(columns) - scaling.deviation.count(0.0):
        return None
    spectrum = factor_spectrum(rows, goal)
    return spectrum if spectrum.rank == len(rows) and _within(spectrum, scaling.deviation, MAX_GROWTH / 4) else None
