"""How many components to keep: by count, by share of the variance, or by a rule.

The rules see each variance as a share of the whole, so units do not matter to them.
"""

import math
from collections.abc import Iterator
from typing import Any

from ..linalg.basis import Basis
from ..linalg.checks import is_whole
from ..linalg.lanczos import lanczos_steps
from ..linalg.primitives import TINY, hypot
from ..linalg.shapes import Vector
from ..linalg.tridiagonal import ql_values
from ..linalg.vectors import gram, unit
from .limits import log_gamma
from .spectrum import ACCURACY

RULES = ("kaiser", "parallel", "mle")


def check_components(wanted: Any) -> None:
    if isinstance(wanted, str):
        valid = wanted in RULES
    elif is_whole(wanted):
        valid = True
        if wanted < 1:
            raise ValueError(f"n_components={wanted} must be between 1 and min(n_samples, n_features); None keeps all")
    else:
        valid = wanted is None or ("float" in type(wanted).__name__ and 0 < wanted < 1)
    if not valid:
        raise ValueError(
            "n_components must be None, a whole number from 1, a share strictly between 0 and 1, "
            f"'kaiser', 'parallel' or 'mle', not {wanted!r}"
        )


def by_share(shares: Vector, wanted: float) -> int:
    """The fewest components that reach the share, to within the accuracy of the variances."""
    reached = 0.0
    for i, share in enumerate(shares):
        reached += share
        if reached >= wanted * (1 - ACCURACY):
            return i + 1
    return len(shares)


def kaiser(shares: Vector, columns: int) -> int:
    """The components with more variance than the average column: more than 1, when standardised (Kaiser, 1960)."""
    return sum(share * columns > 1 + ACCURACY for share in shares)


def _normal_numbers() -> Iterator[float]:
    """Box and Muller's normal numbers, from a 64-bit congruential generator: the same on every interpreter."""
    state = 1
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
        radius = math.sqrt(-2 * math.log(((state >> 40) + 0.5) / 0x1000000))
        angle = (state >> 20 & 0xFFFFF) * math.pi / 0x80000
        yield radius * math.cos(angle)
        yield radius * math.sin(angle)


def _chi(freedom: int, normal: Iterator[float]) -> float:
    """The length of a vector of normal numbers; for a long one, by Wilson and Hilferty's cube-root rule."""
    if freedom < 100:
        return hypot(*[next(normal) for _ in range(freedom)])
    spread = 2 / (9 * freedom)
    return math.sqrt(freedom * (1 - spread + next(normal) * math.sqrt(spread)) ** 3)


def _shares_by_chance(sizes: Vector, freedom: int, normal: Iterator[float]) -> list[float]:
    """The spectrum of independent normal columns of these sizes. Bartlett's triangle stands in for all the rows."""
    rank = min(freedom, len(sizes))
    columns = []
    for j, size in enumerate(sizes):
        column = [next(normal) for _ in range(min(j, rank))]
        if j < rank:
            column += [_chi(freedom - j, normal)] + [0.0] * (rank - j - 1)
        columns.append([size * x for x in unit(column)])
    alphas, betas = zip(*reversed(list(lanczos_steps(gram(list(zip(*columns))), Basis(rank)))))
    return sorted(ql_values(alphas, betas[1:]), reverse=True)


def parallel(shares: Vector, sizes: Vector, freedom: int) -> int:
    """The leading components that beat 95% of tables with the same columns but no correlation (Horn, 1965)."""
    sizes = sorted([size for size in unit(sizes) if size], reverse=True)
    normal = _normal_numbers()
    trials = 100 if len(sizes) <= 50 else 20  # the larger the table, the less its spectrum varies
    by_chance = zip(*[_shares_by_chance(sizes, freedom, normal) for _ in range(trials)])
    count = 0
    for share, chance in zip(shares, by_chance):
        if share <= sorted(chance)[trials * 19 // 20]:
            break
        count += 1
    return count


def minka(shares: Vector, n: float, d: int) -> int:
    """The k with the most evidence under probabilistic PCA, by Laplace's approximation (Minka, 2000)."""
    if n < d:
        raise ValueError("n_components='mle' is only supported if n_samples >= n_features; use 'parallel' or a number")
    if len(shares) < d:  # no noise is left at the rank, so the evidence for it is infinite
        return len(shares)
    values = [max(share, TINY) for share in shares]

    # Two variances a share g apart fix the angle of their axes to within √(2π / n) / g. The approximation lets that
    # width, and so the evidence, grow without end at a tie. But an angle has only the range π, and the directions that
    # an axis may take are at most all: half the sphere, since its sign is free.
    least_gap, log_width = math.sqrt(2 / math.pi / n), math.log(2 * math.pi / n) / 2

    def log_gap(larger: float, smaller: float) -> float:
        return math.log(max(larger - smaller, least_gap * larger))

    evidence, log_kept = [], 0.0
    freedoms: list[float] = []  # for each kept axis, the log of the share of its sphere that the data leaves open
    for k in range(1, d):
        newest, noise, half = values[k - 1], sum(values[k:]) / (d - k), (d - k + 1) / 2
        log_sphere = math.log(2) + half * math.log(math.pi) - log_gamma(half)
        freedoms = [x - log_gap(1 / newest, 1 / kept) / 2 for x, kept in zip(freedoms, values)]
        freedoms.append(sum(log_width - log_gap(newest, other) / 2 for other in values[k:]) - log_sphere)
        with_noise = [x - (d - k) * log_gap(1 / noise, 1 / kept) / 2 for x, kept in zip(freedoms, values)]
        log_kept += math.log(newest)
        fit = -n / 2 * (log_kept + (d - k) * math.log(noise))
        evidence.append(fit + k * log_width + sum(min(x, -math.log(2)) for x in with_noise))
    return evidence.index(max(evidence)) + 1 if evidence else 1


def choose_count(wanted: Any, shares: Vector, sizes: Vector, n: Any, most: int, center: bool) -> int:
    """`shares` are those of the components that are not null, and `sizes` the columns' deviations."""
    if wanted is None or is_whole(wanted):
        return int(wanted or most)
    if wanted in ("parallel", "mle") and (n or 0) < 2:
        cure = "scale the weights up to add up to it" if n else "give n_samples"
        raise ValueError(f"n_components={wanted!r} depends on the number of rows; {cure}")
    if wanted == "kaiser":
        count = kaiser(shares, sum(size > 0 for size in sizes))
    elif wanted == "parallel":
        count = parallel(shares, sizes, round(n) - center)
    elif wanted == "mle":
        count = minka(shares, n, len(sizes))
    else:
        count = by_share(shares, wanted)
    return max(1, min(count, most))
