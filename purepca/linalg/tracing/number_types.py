"""The number types other than float that a solver can be traced in.

A type needs + - * /, comparison, construction from an integer, and a `sqrt` method. Its precision is measured, so
Decimal and mpmath's mpf are not special cases. Fractions have no roots, and no rounding.
"""

import decimal
import math
from array import array
from collections.abc import Iterator
from contextlib import nullcontext
from fractions import Fraction
from functools import partial
from typing import Any, Callable, TypeVar

from ..arithmetic import Arithmetic
from ..verified.written import as_fraction, written_matrix

Item = TypeVar("Item")


def _rounded(operation: Any) -> Any:
    return lambda *operands: Float32(operation(*operands))


class Float32(float):
    """IEEE single precision. A double's result, rounded once more, is the right one for + - * / and roots.

    Source: Figueroa, SIGNUM Newsletter 30 (1995).

    >>> Float32(1) + 1e-8 == 1, Float32(1) / 3
    (True, 0.3333333432674408)
    """

    def __new__(cls, value: Any) -> "Float32":
        return super().__new__(cls, array("f", [value])[0])

    __add__, __radd__, __sub__, __rsub__ = map(_rounded, (float.__add__, float.__radd__, float.__sub__, float.__rsub__))
    __mul__, __rmul__, __neg__, __abs__ = map(_rounded, (float.__mul__, float.__rmul__, float.__neg__, float.__abs__))
    __truediv__, __rtruediv__ = map(_rounded, (float.__truediv__, float.__rtruediv__))


_HYPOT32 = _rounded(math.hypot)
FLOAT32 = Arithmetic(Float32, _rounded(math.sqrt), _HYPOT32, _HYPOT32, Float32(2**-23), Float32(2**-104), 24)


def _fraction_root(x: Fraction) -> Fraction:
    """For reporting a residual: the root if it is rational, and otherwise 64 bits of it."""
    root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
    scale = Fraction(2) ** (64 - (x.numerator.bit_length() - x.denominator.bit_length()) // 2)
    return root if root * root == x else math.isqrt(int(x * scale * scale)) / scale


def _arithmetic_for(kind: Any, matrix: list[list[Any]]) -> Arithmetic:
    def hypot(*entries: Any) -> Any:
        return sqrt(sum((x * x for x in entries), kind(0)))

    epsilon = abs(3 * (kind(4) / 3 - 1) - 1)  # 4/3 is a third of a last place off, in binary and in decimal
    sqrt: Any = kind.sqrt if epsilon else _fraction_root
    if not epsilon:
        return Arithmetic(kind, sqrt, hypot, lambda *entries: max(entries, key=abs), 0, 0, 53)
    if 100 * epsilon > 1:
        raise ValueError("the arithmetic has under 3 digits, too few to tell an answer from rounding; give it more")
    smallest = min((abs(x) for row in matrix for x in row if x), default=1)
    bits = as_fraction(epsilon).denominator.bit_length()
    return Arithmetic(kind, sqrt, hypot, hypot, epsilon, epsilon**20 * smallest, bits)


def converted(kind: Any, value: Any, unit: Any = 1) -> Any:
    """value / unit, rounded once to the type."""
    exact = as_fraction(value) / as_fraction(unit)
    if hasattr(kind, "context"):  # mpf would round the numerator first
        return kind.context.fdiv(exact.numerator, exact.denominator)
    if kind is not Float32:
        return kind(exact.numerator) / exact.denominator
    if abs(exact) >= 2**128 - 2**103:
        raise ValueError("a value is too large for float32; scale it down")
    last_place = Fraction(2) ** max(math.frexp(exact)[1] - 24, -149)
    return Float32(float(round(exact / last_place) * last_place))


def read_as(kind: Any, given: Any) -> tuple[Arithmetic, list[list[Any]], Any]:
    """The type's arithmetic; a checked copy of a symmetric matrix, in that type and divided by a unit; and the unit."""
    single = isinstance(kind, str) and kind == "float32"
    if not (single or kind is Fraction or (isinstance(kind, type) and hasattr(kind, "sqrt"))):
        raise ValueError(f"arithmetic must be float, 'float32', Decimal, Fraction or mpmath.mpf, not {kind!r}")
    written = written_matrix(given)
    matrix = [[converted(Float32 if single else kind, x) for x in row] for row in written]
    if not single:
        return _arithmetic_for(kind, matrix), matrix, 1
    largest = max(abs(x) for row in matrix for x in row)
    if largest < 2**-126 and matrix != written:
        raise ValueError("the entries are too small for float32; scale them up")
    unit = 2.0 ** math.frexp(largest)[1]  # keeps squares in range
    return FLOAT32, [[x / unit for x in row] for row in matrix], unit


def keeping_precision(kind: Any) -> Callable[[Iterator[Item]], Iterator[Item]]:
    """Makes an iterator work at the precision that is in force now, wherever it is later used."""
    scope: Any = nullcontext
    if kind is decimal.Decimal:
        scope = partial(decimal.localcontext, decimal.getcontext().copy())
    elif hasattr(kind, "context"):
        scope = partial(kind.context.workprec, kind.context.prec)

    def kept(items: Iterator[Item]) -> Iterator[Item]:
        while True:
            with scope():
                item = next(items, None)
            if item is None:
                return
            yield item

    return kept
