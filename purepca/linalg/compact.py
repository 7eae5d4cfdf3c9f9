"""Matrices in few objects, for boards.

There each float or long integer in a list is an object of its own, and is left among the garbage that made it. A few
hundred of them cut the heap into useless gaps. So a row of floats becomes an array, and a row of integers bytes.

>>> list(PackedRows([[1], [-2, 300]]))
[[1], [-2, 300]]
"""

import gc
from array import array
from collections.abc import Iterable, Iterator
from typing import Any, Callable, TypeVar

from .primitives import PRECISION, SMALL_HEAP, dot
from .shapes import Rows, Vector
from .verified.integers import largest_bits

ON_A_BOARD = SMALL_HEAP and PRECISION <= 24
_collector: Any = gc
SPARE_HEAP = 0  # the bytes that a board has free once the code is loaded
if ON_A_BOARD:
    gc.collect()
    SPARE_HEAP = _collector.mem_free()
Function = TypeVar("Function", bound=Callable[..., Any])


def tidily(function: Function, garbage: int = SPARE_HEAP // 16) -> Function:
    """On a board, run it with a collection whenever so many bytes have been taken.

    That keeps all that lasts together, at the foot of the heap, and the top clear for long objects.
    """
    if not (ON_A_BOARD and hasattr(gc, "threshold")):
        return function

    def run(*arguments: Any) -> Any:
        usual = _collector.threshold()
        _collector.threshold(garbage)
        try:
            return function(*arguments)
        finally:
            _collector.threshold(usual)

    return run  # type: ignore[return-value]


def float_row(row: Vector) -> Any:
    return array("f", row) if ON_A_BOARD else list(row)


def float_matrix(lower: Iterable[Vector]) -> Rows:
    """The symmetric matrix with this lower triangle."""
    rows: Rows = []
    for row in lower:
        for above, entry in zip(rows, row):
            above.append(entry)
        rows.append(float_row(row))
    return rows


class PackedRows:
    """Rows of integers that can only be read. A row's bytes start with the length of each entry."""

    def __init__(self, rows: Iterable[list[int]]) -> None:
        self.rows = []
        for row in rows:
            size = largest_bits(row) // 8 + 1
            half = 1 << 8 * size - 1
            self.rows.append(
                b"".join([size.to_bytes(2, "little")] + [(x + half).to_bytes(size, "little") for x in row])
            )

    def __getitem__(self, i: int) -> list[int]:
        row, read = self.rows[i], int.from_bytes
        size = read(row[:2], "little")
        half = 1 << 8 * size - 1
        return [read(row[start : start + size], "little") - half for start in range(2, len(row), size)]

    def __iter__(self) -> Iterator[list[int]]:
        return map(self.__getitem__, range(len(self.rows)))


integer_rows: Any = PackedRows if ON_A_BOARD else list


def triangle_times(lower: Iterable[list[int]], x: list[int]) -> list[int]:
    """A x, reading each row of A's lower triangle once."""
    image: list[int] = []
    for row, entry in zip(lower, x):
        image = [total + a * entry for total, a in zip(image, row)] + [dot(row, x[: len(row)])]
    return image
