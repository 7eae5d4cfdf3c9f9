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
    """Counts the processor's time, so that a busy machine gives the same verdicts as an idle one."""

    def __init__(self, seconds: float) -> None:
        self._end = time.process_time() + seconds
        self._work = 0

    def tick(self, work: int = 1) -> None:
        self._work += work
        if self._work > 200:
            self._work = 0
            if self.is_up:
                raise TimeoutError

    def share(self, part: float) -> Clock:
        """A part of the time that is left, up to a second."""
        return Clock(min(1, part * (self._end - time.process_time())))

    @property
    def is_up(self) -> bool:
        return time.process_time() > self._end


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
