"""Column names that are numbers (years, wavelengths, 0 1 2) follow a pattern that the rows below them lack."""

from __future__ import annotations

from collections.abc import Callable, Sequence

Row = Sequence[float]


def look_like_names(first: Row, body: Sequence[Row], headed: bool) -> bool:
    """`headed` says that the cell before these numbers reads like a column's name, such as "sample"."""
    body = [row for row in body if len(row) == len(first)]
    if not first or not body:
        return False

    def stands_out(pattern: Callable[[Row], bool]) -> bool:
        return pattern(first) and 2 * sum(map(pattern, body)) < len(body)

    if stands_out(_years) or (headed and _ordered(first) and (len(first) > 1 or _years(first))):
        return True
    if len(first) > 2 and stands_out(lambda row: _even(row) and _years(row)):
        return True
    # Whole numbers in order, above rows that all have fractions.
    counting = len(first) > 1 and list(first) == list(range(len(first)))
    telling = counting or (len(first) > 2 and len(body) > 5)
    if telling and _ordered(first) and _whole(first) and not any(map(_whole, body)):
        return True
    ranges = [(x, min(column), max(column)) for x, column in zip(first, zip(*body))]
    if len(first) < 3 or len(body) < 5 or 2 * sum(not low <= x <= high for x, low, high in ranges) <= len(first):
        return False
    far = all(abs(x - low) > 5 * (high - low) for x, low, high in ranges)
    return stands_out(_even) or ((far or len(first) > 7) and stands_out(_ordered))


def _steps(row: Row) -> list[float]:
    return [b - a for a, b in zip(row, row[1:])]


def _ordered(row: Row) -> bool:
    return all(step > 0 for step in _steps(row)) or all(step < 0 for step in _steps(row))


def _even(row: Row) -> bool:
    return _ordered(row) and max(_steps(row)) - min(_steps(row)) <= 1e-9 * abs(row[1] - row[0])


def _whole(row: Row) -> bool:
    return all(x % 1 == 0 for x in row)


def _years(row: Row) -> bool:
    return _whole(row) and len(set(row)) == len(row) and 1800 <= min(row) <= max(row) <= 2100
