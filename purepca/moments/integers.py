"""Floats as integers: every float in a column is a whole multiple of one power of two, the column's grid."""

import math
from typing import NamedTuple, Optional

from ..linalg.primitives import EPSILON, MAX_EXPONENT, PRECISION, bit_length
from ..linalg.shapes import Matrix, Vector


class Gridded(NamedTuple):
    """A block of rows: the cell (i, j) is columns[j][i] * 2 ** grids[j], and likewise the weights."""

    columns: list[list[int]]
    grids: list[int]
    weights: Optional[list[int]]
    weight_grid: int
    low: list[float]
    high: list[float]


def shifted(n: int, bits: int) -> int:
    """n * 2 ** bits, rounded down."""
    return n << bits if bits >= 0 else n >> -bits


def to_integer(x: float, grid: int) -> int:
    fraction, exponent = math.frexp(x)
    return shifted(int(math.ldexp(fraction, PRECISION)), exponent - PRECISION - grid)


def times_power(x: float, exponent: int) -> float:
    """x * 2 ** exponent, or an infinity."""
    try:
        return math.ldexp(x, exponent)
    except OverflowError:
        return x * math.inf


def to_float(numerator: int, denominator: int, exponent: int) -> float:
    """numerator / denominator * 2 ** exponent, for integers of any size."""
    extra = PRECISION + 11 + bit_length(denominator) - bit_length(numerator)
    return times_power(float(shifted(numerator, extra) // denominator), exponent - extra)


def root_of(numerator: int, denominator: int, exponent: int) -> float:
    """The square root of that number, which may be in range where the number is not."""
    half = (exponent + bit_length(numerator) - bit_length(denominator)) // 2
    return times_power(math.sqrt(to_float(numerator, denominator, exponent - 2 * half)), half)


def _on_grid(column: Vector, low: float, high: float, finest: int) -> tuple[list[int], int]:
    if column[0] % 1 == 0 and max(high, -low) * EPSILON < 1:  # counts and codes need no bits below 1
        whole = list(map(math.floor, column))
        if whole == list(column):
            return whole, 0
    least = low if low > 0 else -high if high < 0 else min(map(abs, column))
    least = least or min(filter(None, map(abs, column)))
    grid = max(math.frexp(least)[1] - PRECISION, finest)
    if max(math.frexp(max(high, -low))[1], 0) - grid < MAX_EXPONENT:
        factor, floor = math.ldexp(1.0, -grid), math.floor
        return [floor(x * factor) for x in column], grid
    return [to_integer(x, grid) for x in column], grid


def ends_of(columns: Matrix) -> tuple[list[float], list[float]]:
    return [float(min(column)) for column in columns], [float(max(column)) for column in columns]


def gridded(columns: Matrix, weights: Optional[Vector]) -> Gridded:
    """Exact, but for bits more than three floats' precision below the smallest column's largest cell.

    Those cannot reach a variance that is not null, and keeping them would make a column of p-values slow.
    """
    low, high = ends_of(columns)
    finest = min([math.frexp(max(b, -a))[1] for a, b in zip(low, high) if a or b], default=0) - 3 * PRECISION
    counts, weight_grid = None, 0
    if weights:
        counts, weight_grid = _on_grid(weights, min(weights), max(weights), -2 * MAX_EXPONENT)
        finest -= bit_length(max(counts) // min(counts))  # a column's largest cell may count for little
    pairs = [_on_grid(column, a, b, finest) for column, a, b in zip(columns, low, high)]
    return Gridded([cells for cells, _ in pairs], [grid for _, grid in pairs], counts, weight_grid, low, high)
