"""What a fit is asked for, and what follows from that before any eigenvalue is found."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

from ..linalg.verified.integers import as_ratio, to_float


class Options(NamedTuple):
    wanted: Optional[int]  # the number of components, if it is known beforehand
    center: bool
    scale: Optional[str]
    ddof: float
    solver: str


def divisor_for(weight: int, unit: int, rows: int, options: Options) -> tuple[int, int]:
    """n - ddof in the weights' numerators, as a ratio; n is weight / unit."""
    n, (p, q) = to_float(weight, unit), as_ratio(options.ddof)
    if max(rows, n) < 2 and (options.center or options.ddof):
        raise ValueError("PCA needs at least 2 rows, but there is 1 sample; add rows")
    if n <= options.ddof * (1 if n == rows else 1.01):  # weights meant to add up to 1 may round to a little more
        raise ValueError(
            f"the rows count as {n:g} samples, which is too few for ddof={options.ddof}; add rows, lower ddof, "
            "or scale the weights up, since they count repeats"
        )
    if n == math.inf:
        raise ValueError("the weights add up to more than the largest float; divide them by a power of ten")
    return weight * q - p * unit, q


def origins_for(weight: int, totals: Sequence[int], lows: Sequence[int], options: Options) -> Sequence[Any]:
    """W times each column's origin, or None where it stays at 0."""
    if options.center:
        return totals
    return [weight * low for low in lows] if options.scale == "minmax" else [None] * len(totals)


def few_of(size: int, wanted: Optional[int], solver: str) -> int:
    """How many pairs to ask the solver for, if stopping there saves time; otherwise 0."""
    return wanted if wanted and wanted < {"auto": size // 5, "jacobi": 0}.get(solver, size) else 0


def check_all_wanted(rows: int, columns: int) -> None:
    """Refuse a fit of every component that would take more than minutes."""
    if min(rows, columns) > 1000 or min(rows, columns) ** 2 * columns > 5e9:
        raise ValueError(
            f"finding every component of {columns:,} columns would take too long in pure Python: the limit is 1,000 in "
            "a table's shorter direction, and 5e9 for rows × rows × columns in a wide one. Ask for a few components "
            "that stand clear of the next, or use fewer columns"
        )
