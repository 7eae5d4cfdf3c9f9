"""`Moments`: all that PCA needs to know of any number of rows, in memory that does not grow with them."""

from collections.abc import Sequence
from typing import Any, Callable, Optional

from ..linalg.checks import check_choice
from ..linalg.compact import tidily
from ..linalg.primitives import BLOCK_ROWS, DOT_ROUNDS_ONCE
from ..linalg.shapes import Vector
from ..linalg.verified.integers import to_float
from .cells import Block, is_plain_row
from .exact import Column, float_column
from .filter import as_sums
from .names import arranged
from .rows import Table, check_size
from .sums import Sums, add_sums, sums_of
from .written import written_column


class Moments:
    """The exact sums of some rows. They add in any order, and pickle, so they can be mapped and reduced.

    A few rows wait until there is a block of them, and more of them than columns. Moments never change once they are
    made, so they can be shared, and an addition that is cut short spoils nothing.

    >>> (Moments([[1, 2], [3, 5]]) + Moments([[4, 4]])).n_samples
    3
    """

    def __init__(self, X: Any = (), sample_weight: Any = None, missing: str = "error") -> None:
        self.names: Optional[list[str]] = None
        self.width: Optional[int] = None
        self.rows = self.dropped = 0
        self.sums: Any = None  # Sums, or the filter's Scatter
        self.waiting: tuple[tuple[float, Sequence[Any]], ...] = ()  # each row's weight and cells
        self.written = False  # whether some waiting cell is neither a float nor an integer
        if missing != "error" or not (isinstance(X, tuple) and not X):
            check_choice("missing", missing, ("error", "drop"))
            self.read(Table(X, sample_weight, missing))

    def read(self, table: Table, size: int = BLOCK_ROWS, quick: Optional[Callable[[Block], Any]] = None) -> "Moments":
        """Fill new moments from a table. `quick` is the filter, which may stand in for a block's exact sums."""
        for block in table.blocks(size):
            count, self.width = len(block.columns[0]), len(block.columns)
            self.rows += count
            check_size(self.rows, self.width)
            if count <= self.width:
                rows = tuple(zip(block.weights or [1.0] * count, zip(*(block.written or block.columns))))
                self._wait(rows, bool(block.written))
            elif block.written:
                self._absorb(sums_of(list(map(written_column, block.written, block.columns)), block.weights))
            else:
                self._absorb(quick and quick(block) or sums_of(list(map(float_column, block.columns)), block.weights))
        self.names, self.dropped = table.names, table.dropped
        return self

    def with_rows(self, X: Any, sample_weight: Any, missing: str) -> "Moments":
        """New moments, with some more rows of the same columns."""
        if not (type(X) is list and len(X) == 1 and sample_weight is None and is_plain_row(X[0], self.width)):
            return self + Moments().read(Table(X, sample_weight, missing, self.width, self.names))
        total = Moments()  # for a single plain row, making a table would double the time
        total.names, total.width, total.rows, total.dropped = self.names, self.width, self.rows + 1, self.dropped
        check_size(total.rows, len(X[0]))
        total.sums = self.sums
        total._wait(self.waiting + ((1.0, tuple(X[0])),), self.written)
        return total

    def _absorb(self, sums: Any) -> None:
        self.sums = add_sums(in_integers(self.sums), in_integers(sums)) if self.sums else sums

    def _wait(self, rows: tuple[tuple[float, Sequence[Any]], ...], written: bool) -> None:
        self.waiting, self.written = self.waiting + rows, self.written or written
        if len(self.waiting) >= BLOCK_ROWS:
            self._fold()

    @tidily
    def _fold(self) -> None:
        if self.waiting and not self.is_wide():
            self._absorb(sums_of(*self.waiting_columns()))
            self.waiting, self.written = (), False

    def waiting_columns(self) -> tuple[list[Column], Optional[Vector]]:
        weights, rows = zip(*self.waiting)
        columns = [written_column(cells) if self.written else float_column(cells) for cells in zip(*rows)]
        return columns, None if weights.count(1.0) == len(weights) else weights

    def is_wide(self) -> bool:
        """Whether the rows themselves take less room than their d × d sums, so that all of them are waiting."""
        return self.rows <= (self.width or 0)

    def folded(self) -> "Moments":
        """The same moments with no row waiting, unless they are wide."""
        if not self.waiting:
            return self
        copy = self + Moments()
        copy._fold()
        return copy

    def __add__(self, other: "Moments") -> "Moments":
        if not isinstance(other, Moments):
            return NotImplemented
        if self.width and other.width and self.width != other.width:
            raise ValueError(f"cannot add moments of {self.width} and {other.width} columns; use the same columns")
        total = Moments()
        total.names, total.width = self.names or other.names, self.width or other.width
        if self.rows and other.rows and self.names != other.names:
            names: Any = total.names
            if self.names and other.names or arranged(names, None, total.width)[1]:
                raise ValueError(
                    f"cannot add moments of the columns {self.names} and {other.names}; use the same order"
                )
        total.rows, total.dropped = self.rows + other.rows, self.dropped + other.dropped
        check_size(total.rows, total.width or 0)
        total.sums = self.sums
        if other.sums:
            total._absorb(other.sums)
        total._wait(self.waiting + other.waiting, self.written or other.written)
        return total

    def __radd__(self, other: int) -> "Moments":
        """Lets `sum` start from 0."""
        return self if other == 0 else NotImplemented

    @property
    def n_samples(self) -> float:
        """The number of rows, or their total weight."""
        sums, waiting = self.sums, sum([weight for weight, _ in self.waiting])
        summed: float = self.rows - len(self.waiting)
        if isinstance(sums, Sums):
            weight, unit = sums.lower[0][0], sums.weight_denominator
            summed = to_float(weight, unit) if weight % unit else weight // unit
        total: float = summed + (int(waiting) if waiting % 1 == 0 else waiting)
        return int(total) if total % 1 == 0 else total

    def __getstate__(self) -> dict[str, Any]:
        return self.folded().__dict__  # so that the process that read the rows does the work, and no row travels

    def __repr__(self) -> str:
        return f"<Moments of {self.rows} rows and {self.width or 0} columns>"


def in_integers(sums: Any) -> Sums:
    whole: Sums = as_sums(sums) if DOT_ROUNDS_ONCE and not isinstance(sums, Sums) else sums
    return whole
