"""The inner loops and the facts about floats: all that differs between interpreters.

CPython runs a loop about four times as fast inside `math` as in bytecode, so the algorithms are written as dot
products and distances. PyPy compiles plain loops better than it runs `math`, and MicroPython has only plain loops.
"""

import math
import sys
from typing import Any, Callable

from .shapes import Vector


def _float_format() -> tuple[int, int]:
    """Measure the significand's bits and the largest exponent: (53, 1024), or (24, 128) on a board."""
    bits, step = 1, 0.5
    while 1.0 + step != 1.0:
        bits, step = bits + 1, step / 2
    exponent, power = 1, 2.0
    while math.isfinite(power):
        exponent, power = 2 * exponent, power * power
    return bits, exponent


PRECISION, MAX_EXPONENT = _float_format()
EPSILON = math.ldexp(1.0, 1 - PRECISION)
TINY = math.ldexp(1.0, PRECISION - MAX_EXPONENT)  # below this, rounding errors start to underflow
SAFE = math.ldexp(1.0, MAX_EXPONENT // 3)  # between 1 / SAFE and SAFE, squares and their sums are in range

_MICROPYTHON = sys.implementation.name == "micropython"
BLOCK_ROWS = 16 if _MICROPYTHON else 1000  # rows handled at once: they fit a board's heap, or a processor's cache
BUFFER_CELLS = 0 if _MICROPYTHON else 250_000  # a one-shot table up to this size is kept, to be read twice

# MicroPython cannot inherit from two built-in types.
NotFittedError: Any = type("NotFittedError", (ValueError,) if _MICROPYTHON else (ValueError, AttributeError), {})


def _looped_dot(a: Any, b: Any) -> Any:
    total = a[0] * b[0] if a else 0
    for i in range(1, len(a)):
        total += a[i] * b[i]
    return total


def _looped_hypot(*entries: float) -> float:
    squares = _looped_dot(entries, entries)
    if 1 / SAFE < squares < SAFE:
        return math.sqrt(squares)
    largest = max(map(abs, entries), default=0.0) or 1.0
    ratios = [x / largest for x in entries]
    return largest * math.sqrt(_looped_dot(ratios, ratios))


def _looped_distance(a: Vector, b: Vector) -> float:
    """With Kahan's correction, so that the error does not grow with the length."""
    total = lost = 0.0
    for i in range(len(a)):
        gap = a[i] - b[i]
        term = gap * gap - lost
        larger = total + term
        lost = (larger - total) - term
        total = larger
    return math.sqrt(total)


def _counted_bits(n: int) -> int:
    digits = hex(abs(n))
    return 4 * (len(digits) - 3) + math.frexp(int(digits[2], 16))[1]


def _newton_isqrt(n: int) -> int:
    root = 1 << (bit_length(n) + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root


dot: Callable[[Vector, Vector], float] = _looped_dot
hypot: Callable[..., float] = _looped_hypot
distance: Callable[[Vector, Vector], float] = _looped_distance
integer_dot: Callable[[Any, Any], Any] = _looped_dot
bit_length: Callable[[int], int] = _counted_bits if _MICROPYTHON else int.bit_length
isqrt: Callable[[int], int] = getattr(math, "isqrt", _newton_isqrt)

if sys.implementation.name == "cpython":
    from operator import mul

    hypot, distance = math.hypot, math.dist
    dot = integer_dot = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))
