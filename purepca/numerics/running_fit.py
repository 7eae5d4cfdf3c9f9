"""The leading components of running sums, in little time and memory, to be found again after every row.

The covariance C is rounded once from the integer sums, and its pairs are tracked from the last ones. That gives each
variance to about ε of the largest. If a kept variance, or all that is left out, is too small for that, the pairs that
are sound are taken out of the integers, and what is left is rounded and solved afresh:

    g = C v / √(vᵀ C v),   C ← C - g gᵀ

That lowers the rank by exactly one for any v. If v is δ from an eigenvector, the other variances move by δ² of
themselves.

Source: Chu, Funderlic and Golub, A rank-one reduction formula and its applications, SIAM Review 37 (1995).
"""

import math
from collections.abc import Iterator
from typing import Optional

from ..linalg.basis import Basis
from ..linalg.compact import float_matrix, float_row, triangle_times
from ..linalg.primitives import EPSILON, MAX_EXPONENT, PRECISION, bit_length, dot, hypot, isqrt, mul
from ..linalg.shapes import Rows, Vector
from ..linalg.tracking import tracked_pairs, what_is_left
from ..linalg.verified.integers import times_power, to_float, to_integer
from ..moments.running import DEVIATION_BITS, Running, nearest, totals_and_squares, triangle
from ..moments.sums import centred
from .distances import residual_errors, row_distances

_LEAST_LEFT_OUT = 2.0**-15  # of the largest variance: on a board, Q's limit is then right to about 1%
_LEAST_KEPT = max(_LEAST_LEFT_OUT, math.sqrt(EPSILON))
_GRID_NOISE = 8  # a deviation of so many steps may be all the grid's doing
_GUARD_BITS = DEVIATION_BITS + 12  # of g after the point, so that a column which it explains is left with exactly 0
_LARGEST_FLOAT = math.ldexp(2 - EPSILON, MAX_EXPONENT - 1)
# The axes and their deviations; then a unit, and in it the trace and the norm of the covariance across them.
_Leading = tuple[Rows, Vector, float, float, float]


class _Covariance:
    """Integers in proportion to the covariance on the grid: (W T - s sᵀ) / 2 ** cut - Σ g gᵀ."""

    def __init__(self, running: Running) -> None:
        self.running, weight = running, running.packed[0]
        self.cut = 2 * bit_length(weight) - 2
        self.totals, squares = totals_and_squares(running)
        self.diagonal = [max(0, centred(weight, t, s, s) >> self.cut) for t, s in zip(squares, self.totals)]
        self.roots = list(map(math.sqrt, self.diagonal))
        self.per_root = math.sqrt((1 << self.cut) / (weight * weight - running.squared_weights))  # in steps
        self.taken: list[list[int]] = []  # the vectors g
        self.nulls: Rows = []  # those that were only rounding, in the scaled columns' units

    def _lower_rows(self) -> Iterator[list[int]]:
        rows, taken, cut = triangle(self.running), list(zip(*self.taken)), self.cut
        weight = next(rows)[0]
        for i, row in enumerate(rows):
            total = row[0]
            row = [weight * t - total * s >> cut for t, s in zip(row[1:], self.totals)]
            yield [t - nearest(dot(taken[i], g), 2 * _GUARD_BITS) for t, g in zip(row, taken)] if taken else row

    def rounded(self, deviations: Vector) -> tuple[Rows, Vector]:
        """For columns that had these deviations: the matrix, in units of the largest that is left; and those left."""
        columns = zip(deviations, self.diagonal, self.roots)
        left = [x * (math.sqrt(square) / root) if square > _GRID_NOISE**2 else 0 for x, square, root in columns]
        unit = max(left)
        self.sizes = [is_left and x / unit for is_left, x in zip(left, deviations)]
        factors = [x and x / root for x, root in zip(self.sizes, self.roots)]
        lower = ([a * t * b for t, b in zip(row, factors)] for row, a in zip(self._lower_rows(), factors))
        return float_matrix(lower), left

    def take_out(self, vector: Vector) -> list[float]:
        """Deflate along an eigenvector of the last rounded matrix, and give g in that one's unit."""
        on_grid = [size and x * size / root for x, size, root in zip(vector, self.sizes, self.roots)]
        bits = 2 * PRECISION - math.frexp(max(map(abs, on_grid)))[1]
        u = [to_integer(x, bits) for x in on_grid]
        image = triangle_times(self._lower_rows(), u)
        length = isqrt(dot(u, image) << 2 * _GUARD_BITS)
        g = [(y << 2 * _GUARD_BITS) // length for y in image]
        self.taken.append(g)
        self.diagonal = [t - nearest(x * x, 2 * _GUARD_BITS) for t, x in zip(self.diagonal, g)]
        return [size and math.ldexp(x, -_GUARD_BITS) / root * size for x, size, root in zip(g, self.sizes, self.roots)]


def _leading(covariance: _Covariance, k: int, start: Vector, deviations: Vector, roundings: Vector) -> _Leading:
    """For columns with these deviations and roundings: the first k components, or all that are not null."""
    matrix, left = covariance.rounded(deviations)
    found: list[float] = []
    axes: Rows = []
    while any(x > error for x, error in zip(left, residual_errors(roundings, axes) if axes else roundings)):
        unit = max(left)
        if len(found) == k:
            return (axes, found, unit) + what_is_left(matrix, (), ())
        values, vectors, left_out, norm = tracked_pairs(matrix, k - len(found), start, _LEAST_KEPT)
        del matrix  # a board has no room for two
        vectors = list(map(float_row, vectors))
        if not covariance.taken:
            null = (hypot(*roundings) / unit) ** 2  # all null components together have no more
            leaves_out = k < len(roundings)
            is_sound = not leaves_out or left_out > _LEAST_LEFT_OUT * values[0] + null
            if is_sound and values[-1] > _LEAST_KEPT * values[0] + null:
                return vectors, [unit * math.sqrt(x) for x in values], unit, leaves_out * left_out, norm
        basis, start = Basis(len(roundings), axes), ()
        for i, (value, vector) in enumerate(zip(values, vectors)):
            is_null = unit * math.sqrt(max(value, 0)) <= hypot(*map(mul, vector, roundings))
            if i and (is_null or value < _LEAST_KEPT * values[0]):
                break
            if is_null:  # it may stand above a real one, of columns in far smaller units
                covariance.nulls.append(float_row([unit * x for x in covariance.take_out(vector)]))
            else:
                length, axis = basis.outside(covariance.take_out(vector))
                basis.append(axis)
                found.append(unit * length)
        axes = list(map(float_row, basis.rows))
        del values, vectors, basis  # a board needs their room for the next matrix
        matrix, left = covariance.rounded(deviations)
    return axes, found, 0, 0, 0


def _split(n: int, places: int) -> tuple[float, float]:
    """n / 2 ** places as a float, and what that leaves out."""
    cut = max(0, bit_length(n) - 3 * PRECISION)
    leading = float(n >> cut)
    return times_power(leading, cut - places), math.ldexp((n >> cut) - int(leading), cut - places)


def _column(covariance: _Covariance, j: int, scale: Optional[str]) -> tuple[float, float, float, float, float]:
    """Its mean in two parts and its scale; and once scaled, its deviation and how much of one rounding can cause."""
    running = covariance.running
    weight, places = running.packed[0], running.places[j]
    mean, remainder = _split(running.origins[j] + (covariance.totals[j] + weight // 2) // weight, places)
    deviation = min(times_power(covariance.roots[j] * covariance.per_root, -places), _LARGEST_FLOAT)
    rounding = EPSILON * deviation if running.whole[j] else 2 * EPSILON * max(abs(mean), deviation)
    rounding = max(rounding, math.ldexp(_GRID_NOISE, -places))
    divisor = deviation if scale else 1
    if running.ends:
        divisor = min(to_float(running.ends[1][j] - running.ends[0][j], 1, -places), _LARGEST_FLOAT)
    if not (deviation > rounding and deviation / divisor):
        return mean, remainder, 1, 0, 0
    return mean, remainder, divisor, deviation / divisor, rounding / divisor


class RunningFit:
    """The attributes that end in _ are as `PCA`'s, with null components left out."""

    def __init__(self, running: Running, k: int, scale: Optional[str], start: Vector) -> None:
        self.rows, self.whole = running.rows, running.whole
        self.n = running.packed[0] ** 2 / running.squared_weights  # as many equal rows would say as much
        covariance = _Covariance(running)
        columns = [_column(covariance, j, scale) for j in range(len(running.places))]
        self.mean_, self.remainders, self.scale_, self.column_deviations_, roundings = map(float_row, zip(*columns))
        del columns
        self.constant = [j for j, x in enumerate(self.column_deviations_) if not x]
        axes, deviations, unit, left_out, norm = _leading(covariance, k, start, self.column_deviations_, roundings)
        self.components_, self.standard_deviations_ = axes, float_row(deviations)
        self.rank_ = len(axes)
        self.residual_deviation_ = unit * math.sqrt(left_out)
        self.freedom = left_out and (left_out / norm) ** 2
        # Unless it took deflation, Q is far above rounding.
        self.floors = self._floors(covariance.nulls) if covariance.taken else []

    def _floors(self, nulls: Rows) -> Rows:
        """As `residual_floors`. Null components are in Q but not in its limit, also in columns that round far less."""
        is_left_out = bool(self.residual_deviation_)
        share = 4 * EPSILON if is_left_out else 16 * EPSILON + 1e-12
        fixed = [x * (bool(nulls) or not is_left_out) for x in self._errors()]
        for g in nulls:
            fixed = [x + 8 * abs(y) for x, y in zip(fixed, g)]
        growing = [share * x for x in self.column_deviations_]
        return [float_row(residual_errors(errors, self.components_)) for errors in (fixed, growing)]

    def _errors(self) -> Vector:
        """What a scaled cell is allowed: eight times any spread that `_column` takes for rounding, or more.

        After a wild reading the deviation is far larger than a usual cell, so the cell's own rounding would not do.
        """
        columns = zip(self.column_deviations_, self.mean_, self.scale_, self.whole)
        return [16 * EPSILON * (x + (EPSILON if whole else 1) * abs(mean) / scale) for x, mean, scale, whole in columns]

    def distances(self, row: Vector) -> tuple[float, float, bool]:
        """√T², √Q, and whether a constant column has moved."""
        z = [
            (x - (mean if mean % 1 else int(mean)) - remainder) / scale  # so a long integer in the row stays exact
            for x, mean, remainder, scale in zip(row, self.mean_, self.remainders, self.scale_)
        ]
        errors = self._errors() if self.constant else ()
        moves = [z[j] for j in self.constant if abs(z[j]) > errors[j]]
        if not self.rank_:  # nothing has ever moved
            return 0.0, hypot(0, *moves), bool(moves)
        _, inside, outside = next(row_distances([z], self.components_, self.standard_deviations_, *self.floors))
        return inside, outside, bool(moves)
