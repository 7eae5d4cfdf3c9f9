"""How large T² and the squared reconstruction error Q get in rows of a normal population.

T² of a new row:     k (n² - 1) / (n (n - k)) × F(k, n - k)
T² of a fitted row:  (n - 1)² / n × Beta(k / 2, (n - k - 1) / 2)
Q:                   θ₁ / h × χ²(h), with θ₁ = Σ λ and h = θ₁² / Σ λ² over the components left out

Tracy, Young and Mason, Multivariate control charts for individual observations (1992), give the first two, and Box,
Some theorems on quadratic forms (1954), the third. All are tails of the beta distribution. They are written in its
odds x / (1 - x), and with no difference of large logarithms, so that they hold in single precision for any n.

>>> round(quantile(lambda q: q_tail(q, 1.0, 1.0), 0.95), 4)
3.8415
"""

import math
from typing import Any, Callable

from ..linalg.errors import ConvergenceError
from ..linalg.primitives import EPSILON, TINY

_MOST_TERMS = 10000
_ENDLESS = 1e18  # χ²(h) / h is F(h, ∞)


def _log1p(x: float) -> float:
    """log(1 + x), which boards lack (Goldberg, What every computer scientist should know, 1991, theorem 4)."""
    rounded = 1 + x
    return x if rounded == 1 else math.log(rounded) * (x / (rounded - 1))


def _stirling_rest(x: float) -> float:
    """What Stirling's formula leaves out of log Γ(x). From x = 10 on, this is right to 1e-12."""
    s = 1 / x / x
    return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s / 1680))) / x


def _log_rise(x: float, a: float) -> float:
    """log(Γ(x + a) / (Γ(x) xᵃ)), which tends to 0 as x grows."""
    y, factor = x, 1.0
    while y < 10:
        y, factor = y + 1, factor * y / (y + a)
    stirling = (y + a - 0.5) * _log1p(a / y) - a + _stirling_rest(y + a) - _stirling_rest(y)
    return stirling + a * math.log(y / x) + math.log(factor)


def log_gamma(x: float) -> float:
    """log Γ(x), which boards lack, for x ≥ 1."""
    return _log_rise(1, x - 1)


def _tail_fraction(a: float, b: float, inverse_odds: float) -> float:
    """Gauss's continued fraction for ₂F₁(1 - a, 1; b + 1; -1 / odds), by Lentz's method (1976)."""
    value = above = 1.0
    below = 0.0
    for step in range(1, _MOST_TERMS):
        m = step // 2
        top = (1 - a + m) * (b + m) if step % 2 else m * (a + b + m - 1)
        term = top / (b + step - 1) * (inverse_odds / (b + step))
        above, below = (1 + term / above) or TINY, 1 / ((1 + term * below) or TINY)
        change = above * below
        value *= change
        if not abs(change - 1) > 4 * EPSILON:
            return 1 / value
    raise ConvergenceError("A control limit", _MOST_TERMS, abs(change - 1), "keep fewer components")


def beta_tail(odds: float, a: float, b: float) -> float:
    """The chance that x / (1 - x) exceeds these odds, for x from Beta(a, b)."""
    if odds < TINY or odds > 1 / TINY:
        return float(odds < 1)
    small, large, ratio = (a, b, odds) if a < b else (b, a, 1 / odds)
    power = small * (math.log(ratio) + math.log(large)) - (a + b) * _log1p(ratio)
    density = small * math.exp(power + _log_rise(large, small) - _log_rise(1, small))  # xᵃ (1 - x)ᵇ / B(a, b)
    if odds > (a + 1) / (b + 1):  # the fraction converges quickly on the far side of the peak
        return density / b * (1 + 1 / odds) * _tail_fraction(a, b, 1 / odds)
    return 1 - density / a * (1 + odds) * _tail_fraction(b, a, odds)


def t2_tail(t2: float, n: float, k: int, center: bool = True) -> float:
    """The chance that a new row's T² is larger, under k components whose variances have the divisor n - center."""
    freedom = n - center
    return beta_tail(t2 / freedom / (1 + center / n), k / 2, (freedom - k + 1) / 2)


def q_tail(q: float, left_out: float, freedom: float) -> float:
    """The chance that a row's Q is larger. `left_out` is θ₁, and `freedom` is h."""
    return beta_tail(q / left_out * freedom / _ENDLESS, freedom / 2, _ENDLESS / 2)


def q_growth(fit: Any, h: float, n: float, freedom: float) -> float:
    """About how much larger Q is in new rows than in the n fitted ones, to which the axes have bent.

    Far from a tie each axis takes one degree of freedom from the fitted rows, and costs new rows as much again. Near
    one it costs more (Lawley, Tests of significance for the latent roots, 1956).
    """
    ratios = [(fit.residual_deviation_ / x) ** 2 / h for x in fit.standard_deviations_]
    bending = sum([x / max(1 - x, freedom**-0.5) for x in ratios])
    growth: float = (1 + 1 / n) * (1 + 2 * bending / freedom) * (freedom / (freedom - len(ratios))) ** 2
    return growth if (growth - 1) ** 2 * h > 1 / 3 else 1.0  # under 0.4 of Q's own spread, the usual limit stands


def quantile(tail: Callable[[float], float], level: float) -> float:
    """The value that a share `level` of a positive quantity stays below, by bisection to the last bit."""
    low, high = 0.0, 1.0
    while tail(high) > 1 - level:
        low, high = high, 2 * high
    middle = (low + high) / 2
    while low < middle < high:
        low, high = (middle, high) if tail(middle) > 1 - level else (low, middle)
        middle = (low + high) / 2
    return high
