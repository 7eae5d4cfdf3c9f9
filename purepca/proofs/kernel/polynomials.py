"""Polynomials with rational coefficients, and the clock that stops work on them."""

from __future__ import annotations

import time
from collections.abc import Iterable
from fractions import Fraction
from typing import Union

Rational = Union[int, Fraction]
Monomial = tuple[int, ...]  # the numbers of its factors, sorted
Poly = dict[Monomial, Rational]  # never changed once it is made, and never holding a zero
Frozen = tuple[tuple[Monomial, Rational], ...]
UNIT: Poly = {(): 1}


class Clock:
    """Counts work, not time, so that every machine gives the same verdicts.

    A unit is about a microsecond's work for CPython on a recent machine. As a safeguard, the clock also stops once the
    processor has spent `PATIENCE` times as long as it was meant to, and a second more.
    """

    PATIENCE = 4.0

    def __init__(self, seconds: float, outer: Clock | None = None) -> None:
        self._left, self._outer, self._unchecked = seconds * 1e6, outer, 0
        self._deadline = time.process_time() + self.PATIENCE * seconds + 1

    def tick(self, work: int) -> None:
        self._unchecked += work
        if self._unchecked > 1000:
            work, self._unchecked = self._unchecked, 0
            self._left -= work
            if self._outer:
                self._outer.tick(work)
            if self.is_up:
                raise TimeoutError

    def share(self, part: float) -> Clock:
        """A part of what is left, up to a second. What it spends, this clock spends too."""
        return Clock(min(1, part * self._left / 1e6), self)

    @property
    def is_up(self) -> bool:
        return self._left < 0 or time.process_time() > self._deadline


def constant(c: Rational) -> Poly:
    return {(): c.numerator if c.denominator == 1 else c} if c else {}


def ratio(a: Rational, b: Rational) -> Rational:
    """a / b, as an int where it is one: ints are many times faster."""
    c = Fraction(a, b)
    return c.numerator if c.denominator == 1 else c


def combined(parts: Iterable[tuple[Rational, Poly]]) -> Poly:
    """Σ coefficient × polynomial."""
    result: Poly = {}
    for c, p in parts:
        for monomial, coefficient in p.items():
            result[monomial] = result.get(monomial, 0) + c * coefficient
    return {monomial: c for monomial, c in result.items() if c}


def plus(p: Poly, q: Poly) -> Poly:
    return combined([(1, p), (1, q)])


def minus(p: Poly, q: Poly) -> Poly:
    return combined([(1, p), (-1, q)])


def scaled(c: Rational, p: Poly) -> Poly:
    return combined([(c, p)])


def frozen(p: Poly) -> Frozen:
    return tuple(sorted(p.items()))
