"""The one floating-point filter. It stands in for a block's exact sums only where its error is proved to be small.

`dot` works to the length of three floats and rounds once, so what cancels in it costs no digit. About a guess g at the
mean, each entry of the scatter is then one dot product of two columns as they are, with a few more terms:

    Tᵢⱼ = Σ (xᵢ - gᵢ)(xⱼ - gⱼ) = Σ xᵢ xⱼ - gᵢ sⱼ - rᵢ gⱼ,   where s = Σ x and r = s - n g

Let H be T scaled to a unit diagonal. If it has no eigenvalue below c, which one elimination shows, errors of norm η in
H change the scatter in any direction by at most η / c of itself. That is a bound on every eigenvalue, and it survives
scaling and more rows. Rounding T makes η = u ‖H‖, with u = ε / 2. If that is too much, a second `dot` finds what the
rounding lost.

Source: Shewchuk, Adaptive precision floating-point arithmetic (1997), for filters; Demmel and Veselić, Jacobi's method
is more accurate than QR (1992), theorem 2.3.
Proofs: filter_bound, filter_code.
"""

import math
from typing import NamedTuple, Optional

from ..linalg.primitives import EPSILON, dot, hypot, truediv
from ..linalg.shapes import Rows, Vector
from ..linalg.vectors import mirrored
from ..linalg.verified.conditioning import CONDITIONED, is_conditioned
from ..linalg.verified.integers import as_ratio, to_integer
from .cells import Block
from .sums import Sums

U = EPSILON / 2
_NARROW = 32  # with more columns, new floats are worth making: they lie together in memory


class Scatter(NamedTuple):
    n: int
    guesses: Vector
    offsets: Vector  # r
    high: Rows  # T
    low: Optional[Rows]  # what rounding it lost
    ends: list[tuple[float, float]]
    rounded: list[bool]
    error: float  # in any direction, relative to the scatter there
    doubt: float  # what `error` does not cover: entry (i, j) may be off by this much of √(Tᵢᵢ Tⱼⱼ)


class Tailed(NamedTuple):
    """A column, followed by the terms that centre its products. A constant one is all zeros."""

    entries: list[float]
    facing: Vector  # its other tail, for when it stands on the left
    guess: float
    offset: float
    rest: float  # what the plain sum lacks of s


def with_tail(entries: list[float], total: float, ones: Vector) -> Tailed:
    n, guess = len(entries), total / len(entries)
    entries.append(-total)
    rest = dot(entries, ones)
    offset = dot((total, rest, guess), (1.0, 1.0, -1.0 * n))
    entries[n:] = total, rest, guess, 1.0
    return Tailed(entries, (-guess, -guess, -offset, 0.0), guess, offset, rest)


def _tailed(entries: list[float], total: float, ones: Vector) -> Tailed:
    n, first = len(entries), entries[0]
    if abs(first * n - total) <= 4 * U * abs(total) and entries.count(first) == n:
        return Tailed([0.0] * (n + 4), [0.0] * 4, first, 0.0, 0.0)
    return with_tail(entries, total, ones)


def facing(column: Tailed) -> list[float]:
    entries = column.entries[:]
    entries[-4:] = column.facing
    return entries


def _is_ordinary(column: Tailed, square: float) -> bool:
    """Whether its spread is 0 or far from underflow, and it cannot have had an integer too long for a float."""
    return (square > 2.0**-100 or not any(column.entries)) and abs(column.guess) + math.sqrt(square) < 1 / EPSILON


def _rounded_products(columns: list[Tailed]) -> Optional[Rows]:
    """T, unless it is plain that the filter will fail."""
    lower: Rows = []
    rights = [column.entries for column in columns]
    for i, left in enumerate(map(facing, columns)):
        lower.append([dot(left, right) for right in rights[: i + 1]])
        if not _is_ordinary(columns[i], lower[i][i]):
            return None
        if i == 24 and not is_conditioned(lower, i + 1, CONDITIONED):  # collinear columns mostly show this early
            return None
    return mirrored(lower)


def _lost(columns: list[Tailed], high: Rows) -> Rows:
    """T - high."""
    lower: Rows = [[] for _ in columns]
    for i, left in enumerate(map(facing, columns)):
        for other, entry in zip(columns[: i + 1], high[i]):
            left[-1] = -entry
            lower[i].append(dot(left, other.entries))
    return mirrored(lower)


def _errors(columns: list[Tailed], high: Rows) -> tuple[float, float]:
    """η in two parts: that of rounding T, and all that is of the order of u², which a second `dot` leaves.

    Centring makes four errors in Tᵢⱼ, each at most aᵢ aⱼ: those of s and of r, `dot`'s own, and rᵢ rⱼ / n since g is
    not the mean. They count twice, since they move the scales too.
    """
    n, roots = len(columns[0].entries) - 4, [math.sqrt(row[i]) or math.inf for i, row in enumerate(high)]
    norm = hypot(*[hypot(*map(truediv, row, roots)) / root for row, root in zip(high, roots)])
    fine = math.sqrt(U * U + 16 * (4 * (n + 4) * U) ** 3)
    a = [(abs(column.rest) + abs(column.offset) + fine * n * abs(column.guess)) / math.sqrt(n) for column in columns]
    return U * norm, 8 * hypot(*map(truediv, a, roots)) ** 2 + 4 * len(high) * fine * fine


def _looks_rounded(column: Vector, total: float) -> bool:
    """No component of this block is null, so a column of fractions that passes for whole numbers does no harm."""
    return bool(total % 1 or any(x % 1 for x in column[:8]))


def filtered(block: Block, allowed: float, with_ends: bool, few: bool) -> Optional[Scatter]:
    """The scatter of a block, or None. If only a `few` large variances are wanted, T's rounding may stay in doubt."""
    cells, n, d = block.columns, len(block.columns[0]), len(block.columns)
    # `dot` is as accurate as this only for floats.
    floats = map(list, cells) if block.only_floats and d <= _NARROW else ([x + 0.0 for x in c] for c in cells)
    columns = list(map(_tailed, floats, block.totals, [[1.0] * (n + 1)] * d))
    high = _rounded_products(columns)
    if not high:
        return None
    rounding, slight = _errors(columns, high)
    eta, low, doubt = rounding + slight, None, 0.0
    # What the filter does not take of the error is left for the test, so it tries a quarter first.
    least = next((c for c in (4 * eta / allowed, eta / allowed) if is_conditioned(high, d, c)), 0.0)
    if not least:
        eta, least = slight, CONDITIONED + slight / allowed
        if not is_conditioned(high, d, least):
            return None
        low, doubt = (None, U) if few else (_lost(columns, high), 0.0)
    ends = [(min(column), max(column)) for column in cells] if with_ends else []
    _, _, guesses, offsets, _ = zip(*columns)
    rounded = list(map(_looks_rounded, cells, block.totals))
    return Scatter(n, guesses, offsets, high, low, ends, rounded, eta / least, doubt)


def as_sums(scatter: Scatter) -> Sums:
    """The same moments as integer sums about zero, which add to others. Each column is kept to 2⁻⁶⁴ of its spread."""
    n, guesses, offsets, high, low = scatter[:5]
    bits = [max(0, 64 - math.frexp(row[i] / n)[1] // 2) if row[i] else 0 for i, row in enumerate(high)]
    bits = [b if high[j][j] else as_ratio(guesses[j])[1].bit_length() - 1 for j, b in enumerate(bits)]
    origins, moves = list(map(to_integer, guesses, bits)), list(map(to_integer, offsets, bits))
    lower = [[n]]
    for i, (g, s, a) in enumerate(zip(origins, moves, bits)):
        row = [to_integer(x, a + b) for x, b in zip(high[i][: i + 1], bits)]
        if low:
            row = [t + to_integer(x, a + b) for t, x, b in zip(row, low[i], bits)]
        total = n * g + s
        lower.append([total] + [t + total * h + g * r for t, h, r in zip(row, origins, moves)])
    ends = [(to_integer(least, b), to_integer(greatest, b)) for (least, greatest), b in zip(scatter.ends, bits)]
    denominators = [1] + [1 << b for b in bits]
    return Sums(lower, denominators, 1, ends and [(1, 1)] + ends, [False] + scatter.rounded, *scatter[-2:])
