"""The inner loops and the facts about floats: all that differs between interpreters.

CPython runs a loop about four times as fast inside `math` as in bytecode, so the algorithms are written as dot
products. PyPy compiles plain loops better than it runs `math`, and boards have only plain loops.
"""

import gc
import math
import sys
from typing import Any, Callable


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
SMALLEST = math.ldexp(1.0, 2 - MAX_EXPONENT)  # a smaller float has fewer digits
SAFE = math.ldexp(1.0, MAX_EXPONENT // 3)  # between 1 / SAFE and SAFE, squares and their sums are in range

SMALL_HEAP = hasattr(gc, "mem_free")  # only MicroPython and its forks count their heap
BLOCK_ROWS = 8 if SMALL_HEAP else 1000  # rows handled at once: they fit a board's heap, or a processor's cache

try:
    NotFittedError: Any = type("NotFittedError", (ValueError, AttributeError), {})
    NotFittedAttribute: Any = NotFittedError
except TypeError:  # boards cannot inherit from two built-in types: there a method raises one, an attribute the other
    NotFittedError, NotFittedAttribute = ValueError, AttributeError


def _looped_dot(a: Any, b: Any) -> Any:
    total = i = 0
    for x in a:
        total += x * b[i]
        i += 1  # noqa: SIM113 - on a board, enumerate and zip make a tuple for each term
    return total


def _looped_hypot(*entries: float) -> float:
    squares = 0.0
    for x in entries:
        squares += x * x
    if 1 / SAFE < squares < SAFE:
        return math.sqrt(squares)
    largest = max(map(abs, entries), default=0.0) or 1.0
    ratios = [x / largest for x in entries]
    return largest * math.sqrt(_looped_dot(ratios, ratios))


def _counted_bits(n: int) -> int:
    n, dropped = abs(n), 0
    while n >> 120:  # beyond a board's floats
        n, dropped = n >> 120, dropped + 120
    bits = math.frexp(n)[1]
    return dropped + bits - (n and not n >> bits - 1)  # as a float, n may have rounded up to a power of two


def _newton_isqrt(n: int) -> int:
    root = 1 << (bit_length(n) + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root


def _euclid_gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a


dot: Callable[[Any, Any], Any] = _looped_dot
hypot: Callable[..., float] = _looped_hypot
bit_length: Callable[[int], int] = getattr(int, "bit_length", _counted_bits)
isqrt: Callable[[int], int] = getattr(math, "isqrt", _newton_isqrt)
mul: Callable[[Any, Any], Any] = lambda a, b: a * b  # noqa: E731
truediv: Callable[[Any, Any], Any] = lambda a, b: a / b  # noqa: E731
gcd: Callable[[int, int], int] = getattr(math, "gcd", _euclid_gcd)

# From 3.12, CPython's `dot` keeps three floats' length and rounds once. Without that, every proof is done in integers.
DOT_ROUNDS_ONCE = False

if sys.implementation.name == "cpython":
    import operator

    mul, truediv = operator.mul, operator.truediv
    hypot = math.hypot
    dot = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))
    DOT_ROUNDS_ONCE = dot([1 + EPSILON, 1e9, -1e9, -1.0], [1 - EPSILON, 1.0, 1.0, 1.0]) == -EPSILON * EPSILON
