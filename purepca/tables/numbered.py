"""Column names that are numbers (years, wavelengths, 0 1 2) follow a pattern that the rows below them lack."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import sub

Row = Sequence[float]
DATA, DOUBTFUL, NAMES = range(3)


def judge(first: Row, body: Sequence[Row], cornered: bool, worded: bool) -> int:
    """What the numbers in a table's first line are, given those below them. A cell that holds none is NaN.

    `cornered`: the line starts with a usual name for labels, such as "sample". `worded`: it has a word above numbers.
    """

    def stands_out(pattern: Callable[[Row], bool]) -> bool:
        return pattern(first) and 2 * sum(map(pattern, body)) < len(body)

    if stands_out(_years) or (len(first) > 2 and stands_out(lambda row: _even(row) and _years(row))):
        return NAMES if len(first) > 1 or cornered else DOUBTFUL
    if not body or len(first) < 2 or not _ordered(first):
        return DATA
    columns = [[x for x in column if x == x] or [name] for name, column in zip(first, zip(*body))]
    above = min(first) > 2 * max(max(map(abs, column)) for column in columns)
    even = len(first) > 2 and stands_out(_even)
    outside = 2 * sum(not min(column) <= x <= max(column) for x, column in zip(first, columns)) > len(first)
    if cornered or (above and (even or worded)) or (len(first) > 7 and (above or outside) and stands_out(_ordered)):
        return NAMES
    several = len(first) > 2 and len(body) > 4
    whole = _whole(first) and not any(map(_whole, body)) and (several or list(first) == list(range(len(first))))
    return DOUBTFUL if whole or (several and (above or (outside and even))) else DATA


def _ordered(row: Row) -> bool:
    steps = list(map(sub, row[1:], row))
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def _even(row: Row) -> bool:
    """In equal steps, but for the rounding of an instrument's wavelengths."""
    steps = list(map(sub, row[1:], row))
    return _ordered(row) and max(steps) - min(steps) <= 0.02 * abs(steps[0])


def _whole(row: Row) -> bool:
    return all(x % 1 == 0 for x in row)


def _years(row: Row) -> bool:
    return _whole(row) and len(set(row)) == len(row) and 1700 <= min(row) <= max(row) <= 2100
