"""The one floating-point filter. It stands in for a block's exact sums only where its error is proved to be small.

Take a guess g at the mean from each column, z = x - g, and let T = ZᵀZ, with H the same scaled to a unit diagonal.
Suppose that H has no eigenvalue below c, which one elimination shows. Then, with u = ε / 2:

- rounding each z changes the scatter in any direction by at most 2u √(d / c) of itself;
- an error of norm η in H changes it by at most η / c. `dot` rounds each entry once, so η = u ‖H‖. If that is too much,
  a second `dot` finds what the rounding lost.

So c follows from the error that is allowed. A bound on the scatter in every direction is one on every eigenvalue, and
it survives scaling and more rows.

Source: Shewchuk, Adaptive precision floating-point arithmetic (1997), for filters; Demmel and Veselić, Jacobi's method
is more accurate than QR (1992), theorem 2.3.
Proofs: filter_bound, filter_code.
"""

import math
from typing import NamedTuple, Optional

from ..linalg.primitives import EPSILON, PRECISION, dot, hypot, truediv
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import diagonal_of, mirrored
from ..linalg.verified.conditioning import is_conditioned
from ..linalg.verified.integers import as_ratio, to_integer
from .sums import Sums

U = EPSILON / 2


class Scatter(NamedTuple):
    n: int
    guesses: list[float]
    totals: list[float]  # Σ z
    high: Rows  # T
    low: Optional[Rows]  # what rounding it lost
    ends: list[tuple[float, float]]
    rounded: list[bool]
    error: float  # in any direction, relative to the scatter there
    doubt: float  # what `error` does not cover: entry (i, j) may be off by this much of √(Tᵢᵢ Tⱼⱼ)


def least_eigenvalue(width: int, eta: float, allowed: float) -> float:
    """A c for which 2u √(d / c) + η / c is within the allowed error."""
    return (2 * U * math.sqrt(width) / allowed + math.sqrt(eta / allowed)) ** 2


def _is_ordinary(column: Vector, guess: float, z: Vector, square: float) -> bool:
    """Whether a column is constant, or has a spread far from underflow, overflow and the rounding of its cells."""
    if abs(guess) + math.sqrt(square) >= 2.0**PRECISION and int in map(type, column):  # x - g would round x first
        return False
    return max(2.0**-100, len(z) * guess * guess * 2.0**-60) < square < 2.0**100 or not any(z)


def _looks_rounded(column: Vector, total: float) -> bool:
    """No component of this block is null, so a column of fractions that passes for whole numbers does no harm."""
    return bool(total % 1 or any(x % 1 for x in column[:8]) or isinstance(column[0], float) and abs(column[0]) > 1 / U)


def _lost(columns: Rows, high: Rows) -> Rows:
    """T - high, by putting -highᵢⱼ × 1 at the end of each dot product."""
    lower: Rows = []
    for column in columns:
        column.append(1.0)
    for i, column in enumerate(columns):
        lower.append([])
        copy = column[:]
        for other, entry in zip(columns[: i + 1], high[i]):
            copy[-1] = -entry
            lower[i].append(dot(copy, other))
    return mirrored(lower)


def _products(centred: Rows, allowed: float) -> Optional[Rows]:
    """T. Collinear columns mostly show among the first few, and then the rest is not worth summing."""
    lower: Rows = []
    for i, z in enumerate(centred):
        if i == 24 and not is_conditioned(lower, i, least_eigenvalue(len(centred), 0.0, allowed)):
            return None
        lower.append([dot(z, other) for other in centred[: i + 1]])
    return mirrored(lower)


def filtered(columns: Matrix, totals: Vector, allowed: float, with_ends: bool, few: bool) -> Optional[Scatter]:
    """The scatter of a block of floats, or None. If only a `few` large variances are wanted, η may be left in doubt."""
    n, d = len(columns[0]), len(columns)
    means = [total / n for total in totals]
    guesses = [float(x[0]) if abs(x[0] - mean) <= 4 * U * abs(mean) else mean for x, mean in zip(columns, means)]
    centred = [[x - guess for x in column] for column, guess in zip(columns, guesses)]
    high = _products(centred, allowed)
    if not high or not all(map(_is_ordinary, columns, guesses, centred, diagonal_of(high))):
        return None
    ones, roots = [1.0] * n, [math.sqrt(row[i]) or math.inf for i, row in enumerate(high)]
    sums = [dot(z, ones) for z in centred]
    # T is about the guess, not the mean. The difference counts as error, and so does all that is of the order of u².
    offset = hypot(*map(truediv, sums, roots)) ** 2 / n + 4 * d * U * U
    eta = offset + U * hypot(*[hypot(*map(truediv, row, roots)) / root for row, root in zip(high, roots)])

    def proves(eta: float, error: float) -> bool:
        return is_conditioned(high, d, least_eigenvalue(d, eta, error))

    low, doubt = None, 0.0
    if proves(eta, allowed / 4):  # which leaves more for the test
        error = allowed / 4
    elif proves(eta, allowed):
        error = allowed
    elif proves(offset, allowed * 2 / 3):  # then the rounding of T is made up for, or left in doubt
        error = allowed * 2 / 3
        low, doubt = (None, U) if few else (_lost(centred, high), 0.0)
    else:
        return None
    ends = [(min(column), max(column)) for column in columns] if with_ends else []
    return Scatter(n, guesses, sums, high, low, ends, list(map(_looks_rounded, columns, totals)), error, doubt)


def as_sums(scatter: Scatter) -> Sums:
    """The same moments as integer sums about zero, which add to others. Each z is kept to 2⁻⁶⁴ of its spread."""
    n, guesses, totals, high, low = scatter[:5]
    bits = [max(0, 64 - math.frexp(row[i] / n)[1] // 2) if row[i] else 0 for i, row in enumerate(high)]
    bits = [b if high[j][j] else as_ratio(guesses[j])[1].bit_length() - 1 for j, b in enumerate(bits)]
    origins, offsets = list(map(to_integer, guesses, bits)), list(map(to_integer, totals, bits))
    lower = [[n]]
    for i, (g, s, a) in enumerate(zip(origins, offsets, bits)):
        row = [to_integer(x, a + b) for x, b in zip(high[i][: i + 1], bits)]
        if low:
            row = [t + to_integer(x, a + b) for t, x, b in zip(row, low[i], bits)]
        total = n * g + s
        lower.append([total] + [t + total * h + g * r for t, h, r in zip(row, origins, offsets)])
    ends = [(to_integer(least, b), to_integer(greatest, b)) for (least, greatest), b in zip(scatter.ends, bits)]
    denominators = [1] + [1 << b for b in bits]
    return Sums(lower, denominators, 1, ends and [(1, 1)] + ends, [False] + scatter.rounded, *scatter[-2:])
