"""A model's constants as 32-bit floats, for processors that have no others."""

import math
from array import array

from ..linalg.primitives import dot, mul
from ..linalg.shapes import Matrix, Vector
from ..numerics.distances import residual_errors
from .constants import Constants

_EPSILON, _LEAST, _MOST = 2.0**-23, 2.0**-126, 2.0**127


def _rounded(numbers: Vector) -> Vector:
    return array("f", numbers).tolist()


def _cell_errors(constants: Constants, remainders: Vector) -> Vector:
    """Near the mean, a constant column is off by its remainder, and another by up to half a unit in the last place."""
    vectors = constants.vectors
    return [
        (math.ldexp(_EPSILON / 2, math.frexp(mean)[1] - 1) if mean and varies else abs(remainder)) / scale
        for mean, remainder, scale, varies in zip(vectors["mean"], remainders, vectors["scale"], constants.spreads)
    ]


def _rounding_in_q(cells: Vector, spanning: Matrix) -> float:
    """Only what lies across the components counts, which is little for a column that makes one up alone."""
    across = [cell * math.sqrt(max(0, 1 - dot(column, column))) for cell, column in zip(cells, zip(*spanning))]
    length = 1.01 * min(math.hypot(*cells), sum(across))
    return length * length


def _check_resolved(constants: Constants, cells: Vector) -> None:
    errors = [size and cell + _EPSILON * size for cell, size in zip(cells, constants.spreads)]
    for i, (axis, deviation) in enumerate(zip(constants.components, constants.vectors["deviation"])):
        if 0 < deviation < math.hypot(*map(mul, axis, errors)):
            raise ValueError(
                f"PC{i + 1} varies less than rounding a row to 32 bits does, so its scores would be noise; "
                "keep fewer components, subtract large means first, or export it without float32"
            )


def in_single_precision(constants: Constants) -> Constants:
    """Each mean is split afresh, so that its remainder holds what 32 bits leave out."""
    vectors = {name: _rounded(numbers) for name, numbers in constants.vectors.items()}
    parts = zip(constants.vectors["mean"], vectors["mean"], constants.vectors["remainder"])
    remainders = vectors["remainder"] = _rounded([mean - rounded + remainder for mean, rounded, remainder in parts])
    if "give" in vectors:  # the cells and the sums now round to 32 bits
        columns = zip(vectors["stay"], vectors["mean"], vectors["scale"], constants.spreads)
        vectors["stay"] = _rounded([stay + _EPSILON * (abs(m) / scale + 8 * size) for stay, m, scale, size in columns])
        vectors["give"] = _rounded([size and 8 * _EPSILON / size for size in constants.spreads])
    limits, cells = dict(constants.limits), _cell_errors(constants, remainders)
    if limits:  # rounding must not raise the alarm
        spanning = [axis for axis, size in zip(constants.components, constants.vectors["deviation"]) if size]
        limits["q_limit"] += _rounding_in_q(cells, spanning)
        errors = residual_errors(
            [(2 + math.sqrt(len(cells))) * _EPSILON * size for size in constants.spreads], spanning
        )
        vectors["slope"] = _rounded([slope + error for slope, error in zip(vectors["slope"], errors)])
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
    _check_resolved(constants, cells)
    return constants._replace(vectors=vectors, components=list(map(_rounded, constants.components)), limits=limits)
