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


def _check_range(constants: Constants) -> None:
    vectors = constants.vectors
    sizes = [("mean", max(abs(x), 1)) for x in vectors["mean"]] + list(constants.limits.items())
    sizes += [(name, x) for name in ("scale", "deviation") for x in vectors[name]]
    sizes += [("spread", x) for x in constants.spreads if "give" in vectors]
    for name, x in sizes:
        if x and not _LEAST <= x <= _MOST:
            raise ValueError(
                f"the model has a {name} of size {x:.3g}, outside the range of 32-bit floats; "
                "fit it in other units, or export it without float32"
            )


def _check_resolved(constants: Constants, cells: Vector) -> None:
    errors = [size and cell + _EPSILON * size for cell, size in zip(cells, constants.spreads)]
    for i, (axis, deviation) in enumerate(zip(constants.components, constants.vectors["deviation"])):
        if 0 < deviation < math.hypot(*map(mul, axis, errors)):
            raise ValueError(
                f"PC{i + 1} varies less than rounding a row to 32 bits does, so its scores would be noise; "
                "keep fewer components, subtract large means first, or export it without float32"
            )


def _with_wider_check(constants: Constants, cells: Vector) -> Constants:
    """The cells and the sums now round to 32 bits, which must not raise the alarm."""
    vectors, limits, spreads = dict(constants.vectors), dict(constants.limits), constants.spreads
    spanning = [axis for axis, size in zip(constants.components, vectors["deviation"]) if size]
    limits["q_limit"] += _rounding_in_q(cells, spanning)
    in_sums = residual_errors([(2 + math.sqrt(len(cells))) * _EPSILON * size for size in spreads], spanning)
    vectors["slope"] = [slope + error for slope, error in zip(vectors["slope"], in_sums)]
    if "give" in vectors:
        columns = zip(vectors["stay"], vectors["mean"], vectors["scale"], spreads)
        vectors["stay"] = [stay + _EPSILON * (abs(mean) / scale + 8 * size) for stay, mean, scale, size in columns]
        vectors["give"] = [size and 8 * _EPSILON / size for size in spreads]
    return constants._replace(vectors=vectors, limits=limits)


def in_single_precision(constants: Constants) -> Constants:
    """Each mean is split afresh, so that its remainder holds what 32 bits leave out."""
    means = constants.vectors["mean"]
    parts = zip(means, _rounded(means), constants.vectors["remainder"])
    remainders = [mean - rounded + remainder for mean, rounded, remainder in parts]
    cells = _cell_errors(constants, remainders)
    if constants.limits:
        constants = _with_wider_check(constants, cells)
    _check_range(constants)
    _check_resolved(constants, cells)
    vectors = {name: _rounded(numbers) for name, numbers in {**constants.vectors, "remainder": remainders}.items()}
    return constants._replace(vectors=vectors, components=list(map(_rounded, constants.components)))
