"""Expectation-maximisation (EM): the normal distribution of standardised rows that have holes. Each round does

    E:  each hole gets its expected value under Σ, given the rest of its row;  U = the sum of the holes' covariances
    M:  Σ = (S + U + diag(ridge)) / n, where S is the scatter of the filled rows

Without U the fills would count as data, and one row could bend Σ towards itself (Dempster, Laird and Rubin, Maximum
likelihood from incomplete data, 1977). The ridge keeps few rows from being fitted too well (Schneider, Analysis of
incomplete climate data, 2001). It is estimated for each column as in MacKay's Bayesian interpolation (1992), so it
vanishes for a column that the others determine, and that column is filled exactly.

A table that is not `tall` comes transposed: its rows are then predicted from each other, and Σ is n × n.
"""

import math
from typing import Any, Callable, NamedTuple, Optional

from ..linalg.basis import Basis
from ..linalg.deflation import hotelling
from ..linalg.errors import ConvergenceError
from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.solvers import largest_pairs
from ..linalg.vectors import gram, identity, plus_diagonal, plus_multiple, scaled, times
from ..linalg.verified.conditioning import is_conditioned
from .filler import LEAST_NOISE, inverse_factor

MAX_ROUNDS = 1500
SETTLED = 1e-3  # the fills' last move, as a share of their own uncertainty
Progress = Optional[Callable[[int, float], Any]]
Patterns = dict[tuple[int, ...], list[int]]  # for each set of holes, the rows that have it


class Normal(NamedTuple):
    mean: list[float]
    precision: Rows  # Σ⁻¹
    noise: list[float]  # the part of Σ's diagonal that is the ridge
    scatter: Rows  # S
    uncertainty: Rows  # U
    relations: Rows  # orthonormal vectors along which the filled rows do not vary


def _expectation(z: Rows, weights: Vector, patterns: Patterns, mean: Vector, precision: Matrix) -> tuple[Rows, float]:
    """Move the fills to their expected values. Gives U, and how far they moved.

    With P = Σ⁻¹, a row's holes h have the covariance (P_hh)⁻¹, and their expected values make (P (z - mean))_h zero.
    """
    uncertainty = [[0.0] * len(mean) for _ in mean]
    squares = count = unsettled = 0.0
    for holes, members in patterns.items():
        at_holes = [precision[j] for j in holes]
        rows, columns = inverse_factor([[entries[j] for j in holes] for entries in at_holes])
        covariance, weight = gram(columns), sum(weights[i] for i in members)
        for j, entries in zip(holes, covariance):
            sums = uncertainty[j]
            for other, entry in zip(holes, entries):
                sums[other] += weight * entry
        for i in members:
            whitened = times(rows, times(at_holes, [x - m for x, m in zip(z[i], mean)]))
            for place, move in enumerate(times(columns, whitened)):
                z[i][holes[place]] -= move
                unsettled = max(unsettled, abs(move) / covariance[place][place])  # large only for an all but exact fill
            squares, count = squares + dot(whitened, whitened), count + len(holes)
    return uncertainty, max(math.sqrt(squares / max(count, 1)), SETTLED * unsettled)


def _scatter(z: Matrix, weights: Vector, center: bool) -> tuple[list[float], Rows]:
    total, roots = sum(weights), [math.sqrt(weight) for weight in weights]
    columns = list(zip(*z))
    mean = [dot(column, weights) / total if center else 0.0 for column in columns]
    return mean, gram([[root * (x - m) for x, root in zip(column, roots)] for column, m in zip(columns, mean)])


def _precision(covariance: Matrix, tall: bool) -> Rows:
    """Σ⁻¹. Each row of a transposed table has its own unknown mean, so a shift of all its cells must count as 0."""
    inverse = gram(inverse_factor(covariance)[1])
    sums = list(map(sum, inverse))
    return inverse if tall else hotelling(inverse, [1 / sum(sums)], [sums])


def _ridge(precision: Matrix, scatter: Matrix, uncertainty: Matrix, n: float, tall: bool) -> list[float]:
    """For each column's regression on the others, the residual variance over the mean squared coefficient.

    Only the rows that could show a residual count, less the fitted terms. The columns of a transposed table share one.
    """
    d = len(precision)
    terms = tall + min(d - 1, sum(map(dot, precision, scatter)) / n)
    regressions = [[x / row[j] for x in row] for j, row in enumerate(precision)]  # each gives its column's residual
    squares = [max(0.0, dot(b, times(scatter, b))) for b in regressions]
    freedom = [n - dot(b, times(uncertainty, p)) - terms for b, p in zip(regressions, precision)]
    coefficients = [max(1.0, dot(b, b) - 1) for b in regressions]
    if not tall:
        squares, freedom, coefficients = [sum(squares)] * d, [sum(freedom)] * d, [1.0] * d
    return [d * (s / f if s < f else 1) / c for s, f, c in zip(squares, freedom, coefficients)]


def _heaviness(column: Vector, weights: Vector) -> float:
    """The kurtosis over twice a normal one's, but at least 1. A column whose variance is in few cells says little."""
    squares = [x * x for x in column]
    return max(1.0, dot([x * x for x in squares], weights) * sum(weights) / dot(squares, weights) ** 2 / 6)


def _start(whole: Matrix, weights: Vector, d: int, tall: bool) -> tuple[list[float], Rows]:
    """The complete rows' mean and Σ, if they are enough: a relation that holds in them all is then there at once."""
    if len(whole) <= d:
        return [0.0] * d, identity(d)
    mean, scatter = _scatter(whole, weights, tall)
    return mean, plus_diagonal(scaled(scatter, 1 / sum(weights)), [LEAST_NOISE] * d)


def _relations(z: Rows, weights: Vector, patterns: Patterns, precision: Matrix) -> Rows:
    """The exact relations. The least noise lets the fills stray from those, so they are brought back.

    The fills' strays tilt the relations in turn, so where the complete rows are enough, the others count for little.
    """
    last, d = math.inf, len(precision)
    holed = {i for members in patterns.values() for i in members}
    weights = [w / 1000 if i in holed and len(z) - len(holed) > d else w for i, w in enumerate(weights)]
    while True:
        mean, scatter = _scatter(z, weights, True)
        values, vectors = ([], []) if is_conditioned(scatter, d, LEAST_NOISE) else largest_pairs(scatter, d, "auto")
        nulls = Basis(d, [v for value, v in zip(values, vectors) if value < LEAST_NOISE * sum(weights)])
        strays = [times(nulls.columns, times(nulls.rows, plus_multiple(row, -1, mean))) for row in z if nulls.rows]
        size = hypot(0, *[hypot(*stray) for stray in strays])
        if not EPSILON * math.sqrt(len(z)) < size < 0.99 * last:
            return nulls.rows
        mended, last = list(map(list, strays)), size
        _expectation(mended, weights, patterns, [0.0] * d, precision)
        z[:] = [[x + (new - old) for x, new, old in zip(*rows)] for rows in zip(z, mended, strays)]


def normal_estimate(z: Rows, weights: Vector, tall: bool, progress: Progress) -> Normal:
    """The NaNs in z are replaced by their fills."""
    patterns: Patterns = {}
    for i, row in enumerate(z):
        patterns.setdefault(tuple(j for j, x in enumerate(row) if x != x), []).append(i)
        z[i] = [x if x == x else 0.0 for x in row]
    n, d, whole = sum(weights), len(z[0]), patterns.pop((), [])
    holes = [(z[i], j) for columns, members in patterns.items() for i in members for j in columns]
    heaviness = [_heaviness(column, weights) if tall else 1.0 for column in zip(*z)]
    mean, covariance = _start([z[i] for i in whole], [weights[i] for i in whole], d, tall)
    precision, fills, run, least = _precision(covariance, tall), [0.0] * len(holes), 0, LEAST_NOISE
    for count in range(1, MAX_ROUNDS + 1):
        guesses = [row[j] for row, j in holes]
        uncertainty, moved = _expectation(z, weights, patterns, mean, precision)
        fills, earlier = [row[j] for row, j in holes], fills
        # Momentum, for as long as the rounds agree on the direction (O'Donoghue and Candès, Adaptive restart, 2015).
        run = run + 1 if sum((x - guess) * (x - last) for x, guess, last in zip(fills, guesses, earlier)) > 0 else 0
        for (row, j), x, last in zip(holes, fills, earlier):
            row[j] = x + max(0, run - 1) / (run + 3) * (x - last)
        if holes or count == 1:
            mean, scatter = _scatter(z, weights, tall)
        if count > 200 and count % 100 == 0:  # a relation that is this slow to settle rests on too few rows to trust
            least = math.sqrt(least)
        noise = [least + h * x / n for h, x in zip(heaviness, _ridge(precision, scatter, uncertainty, n, tall))]
        covariance = plus_diagonal([[(s + u) / n for s, u in zip(*pair)] for pair in zip(scatter, uncertainty)], noise)
        before, precision = precision, _precision(covariance, tall)
        change = max(moved, max(abs(precision[j][j] / before[j][j] - 1) for j in range(d)) / 10)
        if progress:
            progress(count, change)
        if change <= SETTLED:
            relations = _relations(z, weights, patterns, precision) if tall else []
            mean = _scatter(z, weights, tall)[0] if relations else mean
            return Normal(mean, precision, noise, scatter, uncertainty, relations)
    raise ConvergenceError("Imputation", MAX_ROUNDS, change, "leave out the emptiest columns, or use missing='drop'")
