"""Integers of any size as numbers: to and from floats. They never round, and have no range to leave."""

import math
from collections.abc import Sequence

from ..primitives import MAX_EXPONENT, PRECISION, bit_length

Integers = list[list[int]]


def times_power(x: float, exponent: int) -> float:
    """x * 2 ** exponent, or an infinity."""
    try:
        return math.ldexp(x, exponent)
    except OverflowError:
        return x * math.inf


def shift(n: int, bits: int) -> int:
    """n * 2 ** bits, rounded down."""
    return n << bits if bits >= 0 else n >> -bits


def largest_bits(row: Sequence[int]) -> int:
    return bit_length(max(max(row), -min(row)))


def to_integer(x: float, bits: int) -> int:
    """x * 2 ** bits, without its fraction."""
    try:
        return int(math.ldexp(x, bits))
    except OverflowError:
        fraction, exponent = math.frexp(x)
        return shift(int(math.ldexp(fraction, PRECISION)), exponent - PRECISION + bits)


def as_ratio(x: float) -> tuple[int, int]:
    """A float or an integer as a numerator over a power of two."""
    if x % 1 == 0:
        return int(x), 1
    bits = PRECISION - math.frexp(x)[1]
    return to_integer(x, bits), 1 << bits


def to_float(numerator: int, denominator: int = 1, exponent: int = 0) -> float:
    """numerator / denominator * 2 ** exponent, to within ε.

    >>> to_float(10**400, 8 * 10**400, 1)
    0.25
    """
    extra = PRECISION + 8 + bit_length(denominator) - bit_length(numerator)
    return times_power(float(shift(numerator, extra) // denominator), exponent - extra)


def root_of(numerator: int, denominator: int = 1, exponent: int = 0) -> float:
    """The square root of that number, which may be in range where the number is not."""
    half = (exponent + bit_length(numerator) - bit_length(denominator)) // 2
    return times_power(math.sqrt(to_float(numerator, denominator, exponent - 2 * half)), half)


def to_floats(row: Sequence[int], exponent: int) -> list[float]:
    """Each entry times 2 ** exponent."""
    if max(abs(exponent), largest_bits(row)) < MAX_EXPONENT - 2:  # all is in range, so the plain way is as good
        unit = math.ldexp(1.0, exponent)
        return [x * unit for x in row]
    return [to_float(x, 1, exponent) for x in row]
