"""A column of floats as integers over one denominator, with nothing rounded."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..linalg.primitives import EPSILON, MAX_EXPONENT, PRECISION
from ..linalg.verified.integers import to_integer


class Column(NamedTuple):
    numerators: Sequence[int]
    denominator: int
    low: int  # the least numerator
    high: int
    rounded: bool  # whether the cells may be what is left of other numbers after rounding


def column_of(numerators: Sequence[int], denominator: int, rounded: bool) -> Column:
    return Column(numerators, denominator, min(numerators), max(numerators), rounded)


def float_column(cells: Sequence[float]) -> Column:
    """Floats, and integers of any size. Every float is a whole multiple of the last bit of the smallest.

    >>> float_column([0.5, 3])[2:4] == (2**52, 6 * 2**52)
    True
    """
    low, high = min(cells), max(cells)
    largest = max(high, -low)
    if low % 1 == 0 and high % 1 == 0:
        whole = list(map(math.floor, cells))
        if whole == list(cells):  # counts and codes were not rounded, if a float can hold all their digits
            return Column(whole, 1, int(low), int(high), largest * EPSILON > 2 and float in map(type, cells))
    least = low if low > 0 else -high if high < 0 else min(map(abs, cells)) or min(filter(None, map(abs, cells)))
    bits = PRECISION - math.frexp(least)[1]
    if largest * EPSILON < 1 and bits + PRECISION < MAX_EXPONENT:
        unit, floor = math.ldexp(1.0, bits), math.floor
        return Column([floor(x * unit) for x in cells], 1 << bits, floor(low * unit), floor(high * unit), True)
    return column_of([x << bits if isinstance(x, int) else to_integer(x, bits) for x in cells], 1 << bits, True)
