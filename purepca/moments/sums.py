"""Sums of products in integers: the exact route.

    W = Σ w,   s = Σ w x,   T = Σ w x xᵀ,   and then   W S = W T - s sᵀ

In floats that last subtraction is the classic way to lose every digit. In integers it loses none, and sums about the
origin have the simplest merge there is: they add, in any order.

Proofs: centring_integer_sums, exact_sums_code.

>>> from .integers import gridded
>>> sums = sums_of(gridded([(1, 3), (0, 4)], None))
>>> sums.weight, sums.totals, sums.lower
(2, [4, 4], [[10], [12, 16]])
"""

import math
from typing import NamedTuple, Optional

from ..linalg.primitives import PRECISION, SAFE, bit_length, integer_dot
from .integers import Gridded, root_of, to_float, to_integer
from .scatter import Scatter


class Sums(NamedTuple):
    """Column j counts in units of 2 ** grids[j], and the weights in units of 2 ** weight_grid."""

    weight: int
    totals: list[int]
    squares: list[int]  # the diagonal of T
    lower: Optional[list[list[int]]]  # the lower triangle of T; left out for a wide table
    grids: list[int]
    weight_grid: int


def centred(weight: int, product: int, total_i: int, total_j: int) -> int:
    """W S_ij, from W, T_ij, s_i and s_j."""
    return weight * product - total_i * total_j


def weighted(block: Gridded, j: int) -> list[int]:
    return [w * x for w, x in zip(block.weights, block.columns[j])] if block.weights else block.columns[j]


def _unpacked(number: int, widths: list[int]) -> list[int]:
    entries = []
    for width in widths:
        half = 1 << width - 1
        number += half  # makes this slot's entry positive, so that it borrows nothing from the next
        entries.append((number & 2 * half - 1) - half)
        number >>= width
    return entries


def sums_of(block: Gridded, all_products: bool = True) -> Sums:
    """For T, each row is packed side by side into one integer, so that one multiplication does a row of products."""
    columns, weights = block.columns, block.weights
    lefts = [weighted(block, j) for j in range(len(columns))]
    weight = sum(weights) if weights else len(columns[0])
    if not all_products:
        squares = list(map(integer_dot, lefts, columns))
        return Sums(weight, list(map(sum, lefts)), squares, None, block.grids, block.weight_grid)
    bits = [bit_length(to_integer(max(b, -a), grid)) + 1 for a, b, grid in zip(block.low, block.high, block.grids)]
    widths = [size + max(bits[j:]) + bit_length(weight) for j, size in enumerate(bits)]
    packed, lower, position = [0] * len(columns[0]), [], 0
    for j, column in enumerate(columns):
        packed = [row + (x << position) for row, x in zip(packed, column)]
        position += widths[j]
        lower.append(_unpacked(integer_dot(lefts[j], packed), widths[: j + 1]))
    totals = _unpacked(integer_dot(weights, packed) if weights else sum(packed), widths)
    return Sums(weight, totals, [row[-1] for row in lower], lower, block.grids, block.weight_grid)


def _regridded(sums: Sums, grids: list[int], weight_grid: int) -> Sums:
    if sums.grids == grids and sums.weight_grid == weight_grid:
        return sums
    w, up = sums.weight_grid - weight_grid, [old - new for old, new in zip(sums.grids, grids)]
    lower = [[t << w + a + b for t, b in zip(row, up)] for row, a in zip(sums.lower or (), up)]
    totals = [s << w + a for s, a in zip(sums.totals, up)]
    return Sums(sums.weight << w, totals, [row[-1] for row in lower], lower, grids, weight_grid)


def add_sums(a: Sums, b: Sums) -> Sums:
    grids, weight_grid = list(map(min, a.grids, b.grids)), min(a.weight_grid, b.weight_grid)
    a, b = _regridded(a, grids, weight_grid), _regridded(b, grids, weight_grid)
    lower = [[s + t for s, t in zip(p, q)] for p, q in zip(a.lower or (), b.lower or ())]
    totals = [s + t for s, t in zip(a.totals, b.totals)]
    return Sums(a.weight + b.weight, totals, [row[-1] for row in lower], lower, grids, weight_grid)


def means_of(sums: Sums) -> tuple[list[float], list[float], list[float]]:
    """Each column's mean, what rounding it left out, and the root mean square distance from it."""
    weight = sums.weight
    means, remainders, spreads = [], [], []
    for total, square, grid in zip(sums.totals, sums.squares, sums.grids):
        mean = to_float(total, weight, grid)
        finer = PRECISION + bit_length(weight)
        means.append(mean)
        remainders.append(to_float((total << finer) - weight * to_integer(mean, grid - finer), weight, grid - finer))
        spreads.append(root_of(centred(weight, square, total, total), weight * weight, 2 * grid))
    return means, remainders, spreads


def rounded_scatter(sums: Sums) -> Optional[Scatter]:
    """The scatter, rounded once, or None if it is out of the range that floats can square."""
    weight, columns = sums.weight, list(zip(sums.totals, sums.grids))
    lower = []
    for row, (s, a) in zip(sums.lower or (), columns):
        exact = [centred(weight, product, s, t) for product, (t, _) in zip(row, columns)]
        lower.append([to_float(entry, weight, a + b + sums.weight_grid) for entry, (_, b) in zip(exact, columns)])
        if exact[-1] and not 1 / SAFE**2 < lower[-1][-1] < SAFE**2:
            return None
    means, remainders, _ = means_of(sums)
    return Scatter(to_float(weight, 1, sums.weight_grid), means, remainders, lower)


def sums_from_scatter(scatter: Scatter) -> Sums:
    """Sums with this scatter and these means, for a whole number of rows."""
    n = int(scatter.n)
    grids = [math.frexp(row[-1] ** 0.5 or mean)[1] - 3 * PRECISION for row, mean in zip(scatter.lower, scatter.mean)]
    means = [to_integer(x, grid) + to_integer(e, grid) for x, e, grid in zip(scatter.mean, scatter.remainder, grids)]
    lower = [
        [to_integer(entry, a + b) + n * x * y for entry, y, b in zip(row, means, grids)]
        for row, x, a in zip(scatter.lower, means, grids)
    ]
    return Sums(n, [n * x for x in means], [row[-1] for row in lower], lower, grids, 0)
