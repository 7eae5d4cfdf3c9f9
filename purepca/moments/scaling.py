"""Centring and scaling: the analysed data is z = (x - origin) / scale.

    centred: origin = mean        standard: scale = √(Σ (x - origin)² / (n - ddof))
    otherwise 0, or the minimum   minmax:   scale = maximum - minimum

Proofs: minmax_range, standardised_moments.

>>> standardized([1.0, 3.0, 5.0], 1.0, 0.0, 4.0)
[0.0, 0.5, 1.0]
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Optional

from ..linalg.primitives import EPSILON, PRECISION, SMALLEST, bit_length, hypot
from ..linalg.shapes import Vector
from ..linalg.verified.integers import as_ratio, root_of, shift, to_float
from .sums import centred, lcm


class Profile(NamedTuple):
    """What is known of one column. Its sizes are root mean squares over n - ddof."""

    origin: float
    remainder: float  # what rounding the origin left out
    spread: float  # the size of x - origin; 0 for a constant column
    span: float  # the maximum less the minimum
    rounding: float  # the size of the errors that rounding may have left in the cells


class Scaling(NamedTuple):
    origin: list[float]
    remainder: list[float]  # 0 unless it matters beside the spread
    scale: list[float]
    deviation: list[float]  # the root of each diagonal entry of z's covariance
    rounding: list[float]  # in z's units


def exact_profile(
    moments: Sequence[int], origin: Optional[int], span: int, denominator: int, rounded: bool, divisor: Sequence[int]
) -> Profile:
    """From the numerators of a column's W, s and T, W times its origin (None if that stays at 0), and n - ddof."""
    weight, total, square = moments
    scatter, offset = centred(weight, square, total, total), total - (origin or 0)
    unit = weight * divisor[0] * denominator * denominator
    nearest = to_float(origin or 0, weight * denominator)
    p, q = as_ratio(nearest)
    remainder = to_float((origin or 0) * q - p * weight * denominator, weight * denominator * q)
    rounding = root_of(weight * square * divisor[1], unit, 4 - 2 * PRECISION) if rounded else 0.0
    is_constant = origin is not None and (scatter << 2 * PRECISION - 4 <= weight * square if rounded else not scatter)
    if is_constant or not square:
        return Profile(nearest, remainder, 0.0, 0.0, rounding)
    spread = root_of((scatter + offset * offset) * divisor[1], unit)
    if spread < SMALLEST:
        raise ValueError("a column's spread is too near the smallest float to analyse; multiply it by a power of ten")
    return Profile(nearest, remainder, spread, to_float(span, denominator), rounding)


def scaling_for(profiles: Sequence[Profile], scale: Optional[str], crowding: float = 1.0) -> Scaling:
    """A constant column keeps the scale 1. In a wide table, `crowding` columns' rounding errors can line up."""
    origins, remainders, spreads, spans, roundings = zip(*profiles)
    scales = [x or 1.0 for x in (spreads if scale == "standard" else spans)] if scale else [1.0] * len(origins)
    deviations = [x / s for x, s in zip(spreads, scales)]
    if not math.isfinite(hypot(*deviations) + max(scales)):
        raise ValueError("the values are too near the largest float to analyse; divide them by a power of ten")
    if not any(deviations):
        raise ValueError("all rows are alike, up to rounding, so there is no variance to analyse; check the data")
    kept = [x if abs(x) > 8 * EPSILON * spread else 0.0 for x, spread in zip(remainders, spreads)]
    factor = math.sqrt(crowding)
    return Scaling(list(origins), kept, scales, deviations, [factor * x / s for x, s in zip(roundings, scales)])


def multipliers(denominators: Sequence[int], scales: Vector) -> tuple[list[int], int]:
    """1 / (denominator × scale) for each column, as integers over a common denominator.

    Without scaling they are exact. With it they are off by ε / 8, which changes each variance by at most ε / 4.
    """
    if set(scales) == {1}:
        common = 1
        for denominator in set(denominators):
            common = lcm(common, denominator)
        return [common // denominator for denominator in denominators], common
    ratios = [(p * denominator, q) for (p, q), denominator in zip(map(as_ratio, scales), denominators)]
    own = [PRECISION + 3 + bit_length(p) - bit_length(q) for p, q in ratios]
    bits = max(own + [0])
    return [shift(q, b) // p << bits - b for (p, q), b in zip(ratios, own)], 1 << bits


def standardized(column: Vector, origin: float, remainder: float, scale: float) -> list[float]:
    if remainder == 0 and scale == 1:  # the usual case, at twice the speed
        return [x - origin for x in column]
    return [((x - origin) - remainder) / scale for x in column]


def unscaled(column: Vector, origin: float, remainder: float, scale: float) -> list[float]:
    if remainder == 0 and scale == 1:
        return [z + origin for z in column]
    return [(z * scale + remainder) + origin for z in column]
