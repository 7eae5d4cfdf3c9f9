"""Quantiles of the beta and chi-squared distributions, which control limits are made of."""

import math
from collections.abc import Iterator
from itertools import accumulate, count
from operator import mul
from typing import Callable


def _series(ratios: Iterator[float]) -> float:
    """1 + r₀ + r₀ r₁ + ..., for positive ratios that are, or fall, below 1."""
    total = 1.0
    for term in accumulate(ratios, mul):
        if total + term == total:
            break
        total += term
    return total


def _gamma_cdf(a: float, x: float) -> float:
    front = a * math.log(x) - x - math.lgamma(a + 1)
    if front < -600:  # far out in a tail, where the series would overflow
        return float(x > a)
    return math.exp(front) * _series(x / (a + i) for i in count(1))


def _beta_cdf(a: float, b: float, x: float) -> float:
    if x > 0.5:
        return 1 - _beta_cdf(b, a, 1 - x) if x < 1 else 1.0
    front = a * math.log(x) + b * math.log1p(-x) + math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b)
    if front < -600:
        return float(x > a / (a + b))
    return math.exp(front) * _series(x * (a + b + i) / (a + 1 + i) for i in count())


def _quantile(cdf: Callable[[float], float], level: float, high: float) -> float:
    """By bisection, to the last bit."""
    low = 0.0
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if cdf(middle) < level else (low, middle)
    return high


def chi_squared_quantile(level: float, freedom: float) -> float:
    """
    >>> round(chi_squared_quantile(0.95, 1), 4)
    3.8415
    """
    return 2 * _quantile(lambda x: _gamma_cdf(freedom / 2, x), level, 2 * freedom + 100)


def beta_quantile(level: float, a: float, b: float) -> float:
    return _quantile(lambda x: _beta_cdf(a, b, x), level, 1.0)
