"""Irrational numbers, each between two fractions (Moore, Interval Analysis, 1966). Rational ones stay exact."""

from __future__ import annotations

import decimal
import math
from fractions import Fraction
from typing import Any

DIGITS = 40
ERROR = Fraction(1, 10 ** (DIGITS - 5))


class Undefined(ArithmeticError):
    """A formula has no value here, or none that can be told."""


class Interval:
    def __init__(self, *ends: Fraction) -> None:
        scale = 10 ** (2 * DIGITS)
        self.ends = Fraction(math.floor(min(ends) * scale), scale), Fraction(math.ceil(max(ends) * scale), scale)

    def __add__(self, other: Any) -> Interval:
        return Interval(*(a + b for a in self.ends for b in ends(other)))

    def __mul__(self, other: Any) -> Any:
        return Interval(*(a * b for a in self.ends for b in ends(other))) if other else 0

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __abs__(self) -> Interval:
        return Interval(*map(abs, self.ends), *[Fraction(0)] * (0 in signs(self)))

    def __str__(self) -> str:
        return f"about {decimal.Context(6).divide(*self.ends[0].as_integer_ratio())}"


def ends(x: Any) -> tuple[Fraction, Fraction]:
    return x.ends if isinstance(x, Interval) else (x, x)


def signs(x: Any) -> set[int]:
    """The signs that a number may have."""
    low, high = ends(x)
    return set(range((low > 0) - (low < 0), (high > 0) - (high < 0) + 1))


def reciprocal(x: Any) -> Any:
    if 0 in signs(x):
        raise Undefined
    return Interval(*(1 / end for end in x.ends)) if isinstance(x, Interval) else 1 / Fraction(x)


def sqrt(x: Any) -> Any:
    if -1 in signs(x):
        raise Undefined
    low, high = ends(x)
    root = Fraction(math.isqrt(low.numerator), math.isqrt(low.denominator))
    return root if root * root == low == high else _increasing("sqrt", x)


def _increasing(name: str, x: Any) -> Interval:
    """`decimal` rounds sqrt, ln and exp correctly, and ERROR is far more than that leaves."""
    found = []
    for end, rounding, side in zip(ends(x), (decimal.ROUND_FLOOR, decimal.ROUND_CEILING), (-1, 1)):
        context = decimal.Context(DIGITS, rounding)
        value = Fraction(getattr(context, name)(context.divide(end.numerator, end.denominator)))
        found.append(value + side * abs(value) * ERROR)
    return Interval(*found)


def _wave(x: Any, first: int) -> Interval:
    """Taylor's series of cos (from the power 0) or sin (from 1). Neither changes faster than its argument."""
    low, high = Interval(*ends(x)).ends
    error = Fraction(abs(low) ** (100 + first), math.factorial(100 + first)) + high - low
    value = sum(Fraction((-1) ** (k // 2) * low**k, math.factorial(k)) for k in range(first, 100, 2))
    return Interval(value - error, value + error)


def function(name: str, x: Any, other: Any = None) -> Any:
    if name == "π":
        return Interval(Fraction(314159265358979, 10**14), Fraction(314159265358980, 10**14))
    if name == "log" and signs(x) == {1}:
        return 0 if x == 1 else _increasing("ln", x)
    if name in ("exp", "cos", "sin") and max(map(abs, ends(x))) < 100:
        return int(name != "sin") if x == 0 else _increasing(name, x) if name == "exp" else _wave(x, name == "sin")
    if name == "atan2" and x == 0 and signs(other) == {1}:
        return 0
    raise Undefined
