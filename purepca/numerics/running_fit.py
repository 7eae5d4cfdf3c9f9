"""The leading components of running sums, in little time and memory, to be found again after every row.

The covariance C is rounded once from the exact sums, and its pairs are tracked from the last ones. That gives each
variance to about ε of the largest. If a kept variance, or all that is left out, is too small for that, the pairs that
are sound are taken out of the integers, and what is left is rounded and solved afresh:

    g = C v / √(vᵀ C v),   C ← C - g gᵀ

That lowers the rank by exactly one for any v. If v is δ from an eigenvector, the other variances move by δ² of
themselves.

Source: Chu, Funderlic and Golub, A rank-one reduction formula and its applications, SIAM Review 37 (1995).
"""

import math
from collections.abc import Iterator, Sequence
from typing import Optional

from ..linalg.basis import Basis
from ..linalg.compact import float_matrix, float_row, triangle_times
from ..linalg.primitives import EPSILON, PRECISION, TINY, bit_length, dot, hypot, isqrt
from ..linalg.shapes import Rows, Vector
from ..linalg.tracking import tracked_pairs
from ..linalg.vectors import diagonal_of, frobenius
from ..linalg.verified.integers import root_of, times_power, to_float, to_integer
from ..moments.running import Running, totals_and_squares, triangle
from ..moments.sums import centred
from .distances import residual_errors, row_distances
from .projection import residual_floors

_LEAST_LEFT_OUT = 2.0**-15  # of the largest variance: on a board, Q's limit is then right to about 1%
_LEAST_KEPT = max(_LEAST_LEFT_OUT, math.sqrt(EPSILON))
_GUARD_BITS = 2 * PRECISION + 8  # that a deviation keeps through deflation; its square is still in range


class _Covariance:
    """C_ij = (4^_GUARD_BITS (W T_ij - s_i s_j) - Σ g_i g_j) f_i f_j / 2^(h_i + h_j), with shifts h and factors f."""

    def __init__(self, running: Running, totals: list[int], shifts: Sequence[int], factors: Vector) -> None:
        self.running, self.totals, self.shifts, self.factors = running, totals, shifts, factors
        self.taken: list[list[int]] = []  # the vectors g

    def _lower_rows(self) -> Iterator[list[float]]:
        rows, taken = triangle(self.running), list(zip(*self.taken))
        weight, shifts = next(rows)[0] << 2 * _GUARD_BITS, self.shifts
        for i, row in enumerate(rows):
            total, shift, factor = row[0] << 2 * _GUARD_BITS, shifts[i], self.factors[i]
            exact = [weight * t - total * s for t, s in zip(row[1:], self.totals)]
            if taken:
                exact = [t - dot(taken[i], g) for t, g in zip(exact, taken)]
            yield [factor * (t >> shift + h) * f for t, h, f in zip(exact, shifts, self.factors)]

    def rounded(self) -> Rows:
        return float_matrix(self._lower_rows())

    def take_out(self, vector: Vector) -> list[float]:
        """Deflate along this vector, and give g."""
        shifts, factors = self.shifts, self.factors
        bits = 2 * PRECISION + max(h - math.frexp(f)[1] for h, f in zip(shifts, factors))
        u = [to_integer(x * f, bits - h) for x, h, f in zip(vector, shifts, factors)]
        weight, products = self.running.packed[0], triangle_times(triangle(self.running), [0] + u)
        image = [weight * t - products[0] * s << 2 * _GUARD_BITS for t, s in zip(products[1:], self.totals)]
        for g in self.taken:
            along = dot(g, u)
            image = [y - along * x for y, x in zip(image, g)]
        root = isqrt(dot(u, image))
        self.taken.append([y // root for y in image])
        return [f * to_float(x, 1, -h) for x, h, f in zip(self.taken[-1], shifts, factors)]


def _deflated_pairs(
    covariance: _Covariance, found: Vector, vectors: Rows, roundings: Vector
) -> tuple[list[float], Rows, float, float]:
    """`tracked_pairs` again, from what it gave, with every variance accurate. Null components are left out."""
    k, basis = len(found), Basis(len(roundings))
    values: list[float] = []
    while found[0] > TINY:
        for i, (value, vector) in enumerate(zip(found, vectors)):
            is_null = value <= hypot(*[x * r for x, r in zip(vector, roundings)]) ** 2
            if i and (is_null or value < _LEAST_KEPT * found[0]):
                break
            length, axis = basis.outside(covariance.take_out(vector))
            basis.append(axis)
            values.append(length * length)
        rest = covariance.rounded()
        variances = diagonal_of(rest)
        if sum(variances) <= 0 or all(x <= e * e for x, e in zip(variances, residual_errors(roundings, basis.rows))):
            break
        if len(values) == k:
            return values, basis.rows, sum(variances), frobenius(rest)
        found, vectors = tracked_pairs(rest, k - len(values), ())[:2]
    return values, basis.rows, 0, 0


def _column(running: Running, total: int, square: int, places: int) -> tuple[float, float, float, int]:
    """The mean, what rounding it left out, and the root of W T - s² as a float and a power of two."""
    weight = running.packed[0]
    exact, spread = (total << 2 * PRECISION) // weight, centred(weight, square, total, total)
    faded = weight << 24 if running.next_weight > 1 else 0
    half = bit_length(max(spread, faded)) // 2
    if spread < faded:  # its last move is forgotten, but for what fading rounded
        exact, spread = (total + weight // 2) // weight << 2 * PRECISION, 0
    cut = max(0, bit_length(exact) - 3 * PRECISION)
    leading, exponent = float(exact >> cut), cut - places - 2 * PRECISION
    remainder = float((exact >> cut) - int(leading))
    root = math.sqrt(spread << 2 * _GUARD_BITS >> 2 * half)
    return times_power(leading, exponent), times_power(remainder, exponent), root, half


class RunningFit:
    """The attributes that end in _ are as `PCA`'s. Without a scale all columns share one, to keep squares in range."""

    def __init__(self, running: Running, k: int, scale: Optional[str], start: Vector) -> None:
        self.rows = running.rows
        self.n = to_float(running.packed[0] ** 2, running.squared_weights)  # as many equal rows would say as much
        covariance, roundings = self._scale_columns(running, scale)
        values, axes, left_out, norm = tracked_pairs(covariance.rounded(), k, start)
        null = hypot(*roundings) ** 2  # all null components together have no more
        sound = values[-1] > _LEAST_KEPT * values[0] + null
        sound = sound and (k == len(roundings) or left_out > _LEAST_LEFT_OUT * values[0] + null)
        if not sound:
            values, axes, left_out, norm = _deflated_pairs(covariance, values, axes, roundings)
        self.components_ = list(map(float_row, axes))
        self.standard_deviations_ = float_row(list(map(math.sqrt, values)))
        self.rank_ = len(axes)
        self.left_out = left_out if k < len(roundings) else 0
        self.residual_deviation_ = math.sqrt(self.left_out)
        self.freedom = self.left_out and (left_out / norm) ** 2
        self.floors = [] if sound else list(map(float_row, residual_floors(self)))

    def _scale_columns(self, running: Running, scale: Optional[str]) -> tuple[_Covariance, Vector]:
        """Also gives the spread that rounding can have put in each column, be it the cells' or the arithmetic's."""
        places, (totals, squares) = running.places, totals_and_squares(running)
        columns = [_column(running, *each) for each in zip(totals, squares, places)]
        means, remainders, roots, halves = zip(*columns)
        up = bit_length(running.packed[0])
        per_row = root_of(1, running.packed[0] ** 2 - running.squared_weights, 2 * (up - _GUARD_BITS))
        deviations = [times_power(root * per_row, half - up - bits) for root, half, bits in zip(roots, halves, places)]
        roundings = [2 * EPSILON * hypot(mean, x) if bits else 0 for mean, x, bits in zip(means, deviations, places)]
        sizes = [x if x > rounding else 0 for x, rounding in zip(deviations, roundings)]
        self.unit = 1 if scale else max(sizes) or 1
        scales = sizes if scale else [self.unit] * len(sizes)
        if running.ends:
            scales = [x and to_float(high - low, 1, -bits) for x, bits, low, high in zip(sizes, places, *running.ends)]
        self.mean_, self.remainders = float_row(means), float_row(remainders)
        self.scale_ = float_row([x or 1 for x in scales])
        self.column_deviations_ = float_row([x / s for x, s in zip(sizes, self.scale_)])
        self.constant = [j for j, size in enumerate(self.column_deviations_) if not size]
        factors = float_row([x and x / root for x, root in zip(self.column_deviations_, roots)])
        roundings = [x and max(r, EPSILON * x) / s for x, r, s in zip(sizes, roundings, self.scale_)]
        return _Covariance(running, totals, halves, factors), float_row(roundings)

    def distances(self, row: Vector) -> tuple[float, float, bool]:
        """√T², √Q in multiples of `unit`, and whether a constant column has moved."""
        z = [
            (x - (mean if mean % 1 else int(mean)) - remainder) / scale  # so a long integer in the row stays exact
            for x, mean, remainder, scale in zip(row, self.mean_, self.remainders, self.scale_)
        ]
        moves = [z[j] for j in self.constant if abs(z[j]) > 16 * EPSILON * abs(self.mean_[j]) / self.scale_[j]]
        if not self.rank_:  # nothing has ever moved
            return 0.0, hypot(0, *moves), bool(moves)
        _, inside, outside = next(row_distances([z], self.components_, self.standard_deviations_, *self.floors))
        return inside, outside, bool(moves)
