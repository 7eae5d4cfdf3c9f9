"""Writing a vector as a combination of others with no negative weight, by the simplex method (Dantzig, 1947).

Where the numbers are of ordinary size, floats find which vectors to use, and fractions then find their exact weights.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..kernel.polynomials import Clock

Vector = Mapping[Any, Any]
TARGET = -1  # the column of the right-hand side


def weights(vectors: Sequence[Vector], target: Vector, clock: Clock) -> dict[int, Fraction] | None:
    """
    >>> weights([{"x": 1, "y": -1}, {"y": 2}], {"x": 3}, Clock(1))
    {0: Fraction(3, 1), 1: Fraction(3, 2)}
    """
    clock.tick(sum(map(len, vectors)))
    columns = _useful(dict(enumerate(vectors)), target)
    if columns and all(1e-5 < abs(c) < 1e5 for vector in (target, *columns.values()) for c in vector.values()):
        rough = _phase_one({**columns, TARGET: target}, float, 1e-9, clock)
        columns = None if rough is None else {j: columns[j] for j in rough}
    return None if columns is None else _phase_one({**columns, TARGET: target}, Fraction, 0, clock)


def _useful(columns: dict[int, Vector], target: Vector) -> dict[int, Vector] | None:
    """Drop each vector with an entry that nothing could cancel. None if the target has such an entry."""
    while True:
        signs = {(key, c > 0) for vector in columns.values() for key, c in vector.items()}
        if any((key, c > 0) not in signs for key, c in target.items()):
            return None
        signs |= {(key, c < 0) for key, c in target.items()}
        kept = {j: vector for j, vector in columns.items() if all((key, c < 0) in signs for key, c in vector.items())}
        if len(kept) == len(columns):
            return kept
        columns = kept


def _phase_one(columns: dict[int, Vector], number: Any, tiny: float, clock: Clock) -> dict[int, Any] | None:
    by_key: dict[Hashable, dict[int, Any]] = defaultdict(dict)
    cost: dict[int, Any] = defaultdict(number)  # the sum of the rows that still lack a column of their own
    for j, vector in columns.items():
        for key, c in vector.items():
            by_key[key][j] = number(-c if columns[TARGET].get(key, 0) < 0 else c)
            cost[j] += by_key[key][j]
    rows, basis = list(by_key.values()), dict[int, int]()
    for turn in range(10 * len(rows) + 10):
        if cost.get(TARGET, 0) <= tiny:
            return {j: rows[r][TARGET] for r, j in sorted(basis.items()) if rows[r].get(TARGET, 0) > tiny}
        rising = [j for j, c in cost.items() if c > tiny and j != TARGET]
        if not rising:
            break
        j = max(rising, key=cost.__getitem__) if turn < 2 * len(rows) else min(rising)  # Bland's rule cannot cycle
        limits = [
            (row.get(TARGET, 0) / row[j], basis.get(r, -1), r) for r, row in enumerate(rows) if row.get(j, 0) > tiny
        ]
        if not limits:
            break
        r = min(limits)[2]
        basis[r], pivot = j, {k: c / rows[r][j] for k, c in rows[r].items()}
        for row in (*rows, cost):
            if factor := row.get(j):
                clock.tick(len(pivot) // 8 if tiny else 2 * len(pivot))
                for k, c in pivot.items():
                    if abs(value := row.pop(k, 0) - factor * c) > tiny:
                        row[k] = value
        rows[r] = pivot
    return None
