"""Checks on what callers hand in. Each error names the place and the cure."""

import math
from collections.abc import Sequence
from typing import Any, Callable, Optional

from .primitives import EPSILON, MAX_EXPONENT, SMALLEST
from .shapes import Rows
from .vectors import scaled

MAX_SIZE = 2500
MAX_DIGITS = 100_000
_OUT_OF_RANGE = "scale the matrix, or ask for digits (in a trace, arithmetic=Decimal)"


def check_choice(name: str, value: Any, choices: Sequence[Any]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def is_whole(value: Any) -> bool:
    """Whether this is an integer, Python's or an array library's, and not a truth value."""
    return not isinstance(value, bool) and (isinstance(value, int) or hasattr(value, "__index__"))


def check_count(name: str, value: Any, most: int) -> int:
    """A count from 1 to `most`; None means all."""
    if value is None:
        return most
    if not is_whole(value) or not 1 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}")
    return int(value)


def as_number(value: Any) -> float:
    """A real number as a float, or NaN for one that is missing. The caller adds the place to an error."""
    if value is None or type(value).__name__ == "NAType":  # pandas' missing value
        return math.nan
    if isinstance(value, (str, bytes, bytearray)):
        raise ValueError(f"{value[:40]!r} is text; convert the string to a number, or leave the column out")
    if "complex" in type(value).__name__:
        raise ValueError("Complex data not supported; give the real and imaginary parts a column each")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    except (TypeError, ValueError) as error:
        raise TypeError(f"a {type(value).__name__} is not a number; convert it or leave it out ({error})") from None
    if math.isinf(number):
        raise ValueError("the value is infinite (inf), or too large for a float; correct it, or use a larger unit")
    return number


def as_row(row: Any) -> Optional[Sequence[Any]]:
    """A row as a list or tuple, or None if it is not a row."""
    if hasattr(row, "tolist"):
        row = row.tolist()
    if isinstance(row, (list, tuple)):
        return row
    if isinstance(row, (str, bytes, set)) or hasattr(row, "keys"):
        return None
    try:
        return list(row)
    except TypeError:
        return None


def finite_number(value: Any) -> float:
    number = as_number(value)
    if math.isnan(number):
        raise ValueError("the value is missing (NaN); every entry is needed")
    return number


def square_rows(given: Any) -> list[Sequence[Any]]:
    """The rows of a square matrix, with its entries not yet looked at."""
    listed = as_row(given.to_numpy() if hasattr(given, "to_numpy") else given)
    if not listed:
        raise ValueError("the matrix is empty, or is not a list of rows; give a square list of rows")
    size = len(listed)
    if size > MAX_SIZE:
        raise ValueError(f"the matrix has {size:,} rows, over the limit of {MAX_SIZE:,}; use numpy.linalg.eigh")
    rows = [as_row(row) or () for row in listed]
    for i, row in enumerate(rows):
        if len(row) != size:
            raise ValueError(f"the matrix must be square: it has {size} rows, so row {i} needs {size} numbers")
    return rows


def at_each_entry(convert: Callable[[Any], Any], row: Sequence[Any], i: int) -> list[Any]:
    """Convert row i of a matrix, adding the place to an error."""
    numbers: list[Any] = []
    try:
        for value in row:
            numbers.append(convert(value))
    except (TypeError, ValueError) as error:
        raise type(error)(f"row {i}, column {len(numbers)}: {error}") from None
    return numbers


def asymmetry_error(i: int, j: int, a: Any, b: Any) -> ValueError:
    return ValueError(
        f"the matrix is not symmetric: row {i}, column {j} is {a}, but row {j}, column {i} is {b}; correct one, or "
        "average the matrix with its transpose"
    )


def _float_row(row: Sequence[Any], i: int) -> list[float]:
    is_clean = set(map(type, row)) == {float} and math.isfinite(sum(row))
    return list(row) if is_clean else at_each_entry(finite_number, row, i)


def in_range(values: list[float]) -> list[float]:
    if math.inf in values or -math.inf in values:
        raise ValueError(f"an eigenvalue is too large for a float; {_OUT_OF_RANGE}")
    return values


def symmetric_matrix(given: Any) -> tuple[Rows, float]:
    """A checked copy of a symmetric matrix, divided by a power of two to keep its squares in range; and that power."""
    rows = square_rows(given)
    matrix = [_float_row(row, i) for i, row in enumerate(rows)]
    largest = [max(max(row), -min(row)) for row in matrix]
    if max(largest) < SMALLEST and matrix != list(map(list, rows)):
        raise ValueError(f"the entries are too small for floats; {_OUT_OF_RANGE}")
    if matrix != list(map(list, zip(*matrix))):
        for i, row in enumerate(matrix):
            for j in range(i):
                a, b = row[j], matrix[j][i]
                if abs(a - b) > EPSILON**0.75 * math.sqrt(largest[i]) * math.sqrt(largest[j]):
                    raise asymmetry_error(i, j, a, b)
                row[j] = matrix[j][i] = a + (b - a) / 2
    exponent = math.frexp(max(largest))[1]
    if abs(exponent) < MAX_EXPONENT // 8:
        return matrix, 1.0
    unit = math.ldexp(1.0, max(2 - MAX_EXPONENT, min(exponent, MAX_EXPONENT - 2)))
    return scaled(matrix, 1 / unit), unit
