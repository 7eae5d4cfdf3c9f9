"""Checking the cells and the weights of some rows, which go on as a block of columns."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Optional

from ..linalg.checks import as_number, is_whole
from ..linalg.shapes import Matrix, Vector

PLAIN_ROWS, PLAIN_CELLS = {list, tuple}, {float, int, bool}


class Block(NamedTuple):
    columns: Matrix  # floats and integers
    totals: Vector  # each column's plain sum
    only_floats: bool  # whether that is known of every cell
    weights: Optional[Vector]
    written: Optional[Sequence[Sequence[Any]]]  # the columns as they were given, if some cells are fractions or texts


def kinds_in(columns: Matrix) -> set[type]:
    kinds: set[type] = {float}
    for column in columns:
        if list(map(type, column)).count(float) < len(column):  # counting is quicker than making a set
            kinds.update(map(type, column))
    return kinds


def totals_of(columns: Matrix) -> list[float]:
    try:
        return [sum(column, 0.0) for column in columns]
    except (ArithmeticError, TypeError, ValueError):  # an integer beyond every float, or no number at all
        return [math.inf]


def are_finite(totals: Vector) -> bool:
    """They are only if every cell is, so one pass in C has checked them all."""
    return set(map(type, totals)) <= PLAIN_CELLS and math.isfinite(sum(totals))


def is_plain_row(row: Any, width: Optional[int]) -> bool:
    """Whether a row needs no further check or conversion, as most of a stream's do."""
    if type(row) not in PLAIN_ROWS or len(row) != width or not set(map(type, row)) <= PLAIN_CELLS:
        return False
    return math.isfinite(totals_of([row])[0])


def checked_cell(cell: Any, may_lack: bool) -> Any:
    """The cell as a float, unless it is an integer, a fraction or a decimal. NaN if it is missing."""
    if type(cell) is float and cell - cell == 0:
        return cell
    number = as_number(cell)
    if number != number:
        if may_lack:
            return number
        raise ValueError("the value is missing (None or NaN); fill it, or use missing='drop' or 'impute'")
    if is_whole(cell) and number % 1 == 0:
        return int(cell)
    return cell if hasattr(cell, "denominator") or hasattr(cell, "adjusted") else number


def take_weights(weights: Iterator[Any], start: int, count: int) -> list[float]:
    taken = []
    for i, weight in zip(range(start, start + count), weights):
        try:
            taken.append(math.nan if hasattr(weight, "__len__") else as_number(weight))
        except (TypeError, ValueError):
            taken.append(math.nan)
        if not taken[-1] >= 0:
            raise ValueError(f"sample_weight of row {i} is {weight!r}; a weight is a finite number, 0 or more")
    if len(taken) < count:
        raise ValueError(f"sample_weight ends before row {start + len(taken)}; give one weight for each row")
    return taken
