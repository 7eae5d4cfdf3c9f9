"""Centring and scaling: the analysed data is z = (x - origin) / scale.

    centred: origin = mean        standard: scale = √(Σ (x - origin)² / (n - ddof))
    otherwise 0, or the minimum   minmax:   scale = maximum - minimum

Proofs: minmax_range, standardised_moments, scaling_code, scale_choice_code.

>>> standardized([1.0, 3.0, 5.0], 1.0, 0.0, 4.0)
[0.0, 0.5, 1.0]
"""

import math
from typing import NamedTuple, Optional

from ..linalg.primitives import EPSILON, TINY, hypot
from ..linalg.shapes import Vector


class Profile(NamedTuple):
    """What is known of each column on its own."""

    n: float
    mean: Vector
    remainder: Vector
    spread: Vector  # the root mean square distance from the mean
    low: Vector  # the ends are needed only for min-max scaling
    high: Vector


class Scaling(NamedTuple):
    origin: list[float]
    remainder: list[float]  # what rounding the origin left out, where that matters beside the spread
    scale: list[float]
    offset: list[float]  # the mean of z
    deviation: list[float]  # the root of each diagonal entry of z's covariance
    magnitude: list[float]  # the size of the cells in z's units, which sets their rounding error


def scaling_for(profile: Profile, center: bool, scale: Optional[str], divisor: float) -> Scaling:
    """A column with no spread keeps the scale 1."""
    zeros = [0.0] * len(profile.mean)
    origin = list(profile.mean if center else profile.low if scale == "minmax" else zeros)
    offset = zeros if center else [(m - o) + e for m, e, o in zip(profile.mean, profile.remainder, origin)]
    per_sample = math.sqrt(profile.n / divisor)
    deviation = [per_sample * hypot(s, o) for s, o in zip(profile.spread, offset)]
    magnitude = [per_sample * hypot(s, m) if t else 0.0 for s, m, t in zip(profile.spread, profile.mean, deviation)]
    widths = [1.0] * len(zeros)
    if scale:
        ranges = [b - a for a, b in zip(profile.low, profile.high)]
        if any(0 < span < TINY * EPSILON for span in ranges + deviation):  # such a scale has lost digits itself
            raise ValueError("a column's spread is too near the smallest float to scale; multiply it by a power of ten")
        widths = [span or 1.0 for span in (deviation if scale == "standard" else ranges)]
        offset, deviation, magnitude = ([x / w for x, w in zip(v, widths)] for v in (offset, deviation, magnitude))
    if not math.isfinite(hypot(*magnitude) + max(widths)):
        raise ValueError("the values are too near the largest float to analyse; divide them by a power of ten")
    remainder = [e if center and abs(e) > 8 * EPSILON * s else 0.0 for e, s in zip(profile.remainder, profile.spread)]
    return Scaling(origin, remainder, widths, offset, deviation, magnitude)


def standardized(column: Vector, origin: float, remainder: float, scale: float) -> list[float]:
    if remainder == 0 and scale == 1:  # the usual case, at twice the speed
        return [x - origin for x in column]
    return [((x - origin) - remainder) / scale for x in column]


def unscaled(column: Vector, origin: float, remainder: float, scale: float) -> list[float]:
    if remainder == 0 and scale == 1:
        return [z + origin for z in column]
    return [(z * scale + remainder) + origin for z in column]
