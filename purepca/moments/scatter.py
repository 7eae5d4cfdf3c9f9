"""Means and scatter in floats: the fast route. The covariance is the scatter divided by n - ddof.

    S = Σ (x - x̄)(x - x̄)ᵀ

Each block of rows is centred on its own mean, so that an offset or a drift costs no digits, and the blocks are merged
in pairs. Within a block, centred columns of length 1 have u·v = 1 - ‖u - v‖² / 2, and a distance is the fastest
accurate loop that Python has. Every entry ends within a few ε of √(S_ii S_jj). It costs n d² / 2 multiplications.

Proofs: distance_identity, moments_merge, scatter_code, merge_code.

>>> block_scatter([(1.0, 3.0), (0.0, 4.0)], [4.0, 4.0]).mean
[2.0, 2.0]
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..linalg.primitives import EPSILON, SAFE, distance
from ..linalg.shapes import Matrix, Rows, Vector


class Scatter(NamedTuple):
    n: float  # the number of rows, or their total weight
    mean: list[float]
    remainder: list[float]  # what rounding the mean left out; under a large offset it matters
    lower: Rows  # the lower triangle of S


def two_sum(a: float, b: float) -> tuple[float, float]:
    """The rounded sum, and exactly what the rounding lost."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def unit_column(column: Vector, total: float) -> tuple[float, float, float, Vector]:
    """Write a column as guess + length * u, with ‖u‖ = 1 and the guess near its mean. Gives those, and u's mean.

    Raises OverflowError if the column's square is out of range.
    """
    n = len(column)
    guess = total / n
    length = distance(column, (guess,) * n)
    if length <= n * n * EPSILON * abs(guess) and column.count(column[0]) == n:
        return float(column[0]), 0.0, 0.0, (0.0,) * n
    if not 1 / SAFE < length < SAFE:
        raise OverflowError
    inverse = 1 / length
    u = tuple([(x - guess) * inverse for x in column])  # noqa: C409 - a list comprehension is the faster
    offset_matters = n * guess * guess > 4 * length * length
    return guess, length, sum(u) / n if offset_matters else 0.0, u


def block_scatter(columns: Matrix, totals: Vector) -> Scatter:
    n = len(columns[0])
    mean, remainder, lower = [], [], []
    seen = []
    for column, total in zip(columns, totals):
        guess, length, drift, u = unit_column(column, total)
        seen.append((length, drift, u))
        excess = n * drift
        row = [length * other * (1 - distance(u, v) ** 2 / 2 - excess * e) for other, e, v in seen[:-1]]
        row.append(length * length * (1 - excess * drift))
        lower.append(row)
        rounded, lost = two_sum(guess, length * drift)
        mean.append(rounded)
        remainder.append(lost)
    return Scatter(n, mean, remainder, lower)


def merge(a: Scatter, b: Scatter) -> Scatter:
    """The moments of two sets of rows together: S = S_a + S_b + (n_a n_b / n) δ δᵀ, δ the gap between the means."""
    n = a.n + b.n
    gap = [(y - x) + (f - e) for x, e, y, f in zip(a.mean, a.remainder, b.mean, b.remainder)]
    means = [two_sum(x, e + g * b.n / n) for x, e, g in zip(a.mean, a.remainder, gap)]
    weighted = [g * a.n * b.n / n for g in gap]
    lower = [[s + t + w * g for s, t, g in zip(p, q, gap)] for p, q, w in zip(a.lower, b.lower, weighted)]
    return Scatter(n, [x for x, _ in means], [e for _, e in means], lower)


def merge_all(parts: Iterable[Scatter]) -> Scatter:
    """Merging parts of equal size keeps the error down to log n roundings."""
    stack: list[Scatter] = []
    for part in parts:
        while stack and stack[-1].n <= part.n:
            part = merge(stack.pop(), part)
        stack.append(part)
    whole = stack.pop()
    while stack:
        whole = merge(stack.pop(), whole)
    return whole
