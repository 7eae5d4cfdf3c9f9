"""A model's constants as 32-bit floats, for processors that have no others."""

import math
from array import array

from ..linalg.shapes import Vector
from .constants import Constants

_EPSILON, _LEAST, _MOST = 2.0**-23, 2.0**-126, 2.0**127


def _rounded(numbers: Vector) -> Vector:
    return array("f", numbers).tolist()


def _rounding_in_q(constants: Constants, remainders: Vector) -> float:
    """The Q that 32-bit rounding alone can give a row within the limit of T². That must not raise the alarm."""
    vectors = constants.vectors
    # A constant column is off by its mean's remainder, and another by up to half a unit in the last place.
    cells = [
        (math.ldexp(_EPSILON / 2, math.frexp(mean)[1] - 1) if mean and varies else remainder) / scale
        for mean, remainder, scale, varies in zip(vectors["mean"], remainders, vectors["scale"], constants.spreads)
    ]
    farthest = vectors["deviation"][0] * math.sqrt(constants.limits["t2_limit"])
    length = math.hypot(*cells) + 2 * _EPSILON * math.sqrt(len(cells)) * farthest
    return length * length


def in_single_precision(constants: Constants) -> Constants:
    """Each mean is split afresh, so that its remainder holds what 32 bits leave out."""
    vectors = {name: _rounded(numbers) for name, numbers in constants.vectors.items()}
    parts = zip(constants.vectors["mean"], vectors["mean"], constants.vectors["remainder"])
    remainders = vectors["remainder"] = _rounded([mean - rounded + remainder for mean, rounded, remainder in parts])
    if "give" in vectors:  # the cells and the sums now round to 32 bits
        columns = zip(vectors["stay"], vectors["mean"], vectors["scale"], constants.spreads)
        vectors["stay"] = _rounded([stay + _EPSILON * (abs(m) / scale + 8 * size) for stay, m, scale, size in columns])
        vectors["give"] = _rounded([size and 8 * _EPSILON / size for size in constants.spreads])
    limits = dict(constants.limits)
    if limits:
        limits["q_limit"] = max(limits["q_limit"], _rounding_in_q(constants, remainders))
    sizes = {"mean": [max(abs(x), 1) for x in constants.vectors["mean"]]}
    sizes.update({name: [*filter(None, constants.vectors[name])] for name in ("scale", "deviation")})
    sizes["spread"] = [size for size in constants.spreads if size and "give" in vectors]
    sizes.update({name: [limit] for name, limit in limits.items() if limit})
    for name, numbers in sizes.items():
        for x in numbers:
            if not _LEAST <= x <= _MOST:
                raise ValueError(
                    f"the model has a {name} of size {x:.3g}, outside the range of 32-bit floats; "
                    "fit it in other units, or export it without float32"
                )
    return constants._replace(vectors=vectors, components=list(map(_rounded, constants.components)), limits=limits)
