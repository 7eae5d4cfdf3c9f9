"""`Moments`: all that PCA needs to know of any number of rows, in memory that does not grow with them."""

from collections.abc import Iterable
from typing import Any, Optional

from ..linalg.checks import check_choice
from ..linalg.primitives import BLOCK_ROWS
from ..linalg.shapes import Matrix, Rows, Vector
from .integers import gridded, to_float
from .rows import Block, Table, check_size
from .sums import Sums, add_sums, sums_of


class Moments:
    """The exact sums of some rows. They add in any order, and pickle, so they can be mapped and reduced.

    Rows wait until there is a block of them, and more of them than columns; then they are folded into the sums.

    >>> (Moments([[1, 2], [3, 5]]) + Moments([[4, 4]])).n_samples
    3
    """

    def __init__(self, X: Any = (), sample_weight: Any = None, missing: str = "error") -> None:
        check_choice("missing", missing, ("error", "drop"))
        self.names: Optional[list[str]] = None
        self.width: Optional[int] = None
        self.rows = self.dropped = 0
        self.sums: Optional[Sums] = None
        self.low: list[float] = []  # of the folded rows
        self.high: list[float] = []
        self.waiting: Rows = []  # by column
        self.weights: Optional[list[float]] = None  # of the waiting rows
        if not (isinstance(X, tuple) and not X):
            table = Table(X, sample_weight, missing)
            self.read(table, table)

    def read(self, table: Table, blocks: Iterable[Block]) -> "Moments":
        for block in blocks:
            self.rows += len(block.columns[0])
            check_size(self.rows, len(block.columns))
            self._wait(block.columns, block.weights)
        self.names, self.dropped = table.names, table.dropped
        return self

    def _wait(self, columns: Matrix, weights: Optional[Vector]) -> None:
        self.width = len(columns)
        if not self.waiting:
            self.waiting = [[] for _ in columns]
        if weights or self.weights:
            self.weights = self.weights or [1.0] * len(self.waiting[0])
            self.weights.extend(weights or [1.0] * len(columns[0]))
        for held, column in zip(self.waiting, columns):
            held.extend(column)
        if len(self.waiting[0]) >= BLOCK_ROWS:
            self.fold()

    def is_wide(self) -> bool:
        """Whether the rows themselves take less room than their d × d sums, so that none has been folded."""
        return self.sums is None and self.rows <= (self.width or 0)

    def fold(self) -> None:
        if self.waiting and not self.is_wide():
            block = gridded(self.waiting, self.weights)
            self._absorb(sums_of(block), block.low, block.high)
            self.waiting, self.weights = [], None

    def _absorb(self, sums: Sums, low: list[float], high: list[float]) -> None:
        if self.sums:
            sums, low, high = add_sums(self.sums, sums), list(map(min, self.low, low)), list(map(max, self.high, high))
        self.sums, self.low, self.high = sums, low, high

    def include(self, other: "Moments") -> "Moments":
        """Add other moments to these, in place."""
        if self.width and other.width and self.width != other.width:
            raise ValueError(f"cannot add moments of {self.width} and {other.width} columns; use the same columns")
        if self.names and other.names and self.names != other.names:
            raise ValueError(f"cannot add moments of the columns {self.names} and {other.names}; use the same order")
        check_size(self.rows + other.rows, self.width or other.width or 0)
        self.names, self.width = self.names or other.names, self.width or other.width
        self.rows += other.rows
        self.dropped += other.dropped
        if other.sums:
            self._absorb(other.sums, other.low, other.high)
        if other.waiting:
            self._wait(other.waiting, other.weights)
        return self

    def __add__(self, other: "Moments") -> "Moments":
        if not isinstance(other, Moments):
            return NotImplemented
        return Moments().include(self).include(other)

    def __radd__(self, other: int) -> "Moments":
        """Lets `sum` start from 0."""
        return self + Moments() if other == 0 else NotImplemented

    @property
    def n_samples(self) -> float:
        """The number of rows, or their total weight."""
        folded = to_float(self.sums.weight, 1, self.sums.weight_grid) if self.sums else 0
        total = folded + (sum(self.weights) if self.weights else len(self.waiting[0]) if self.waiting else 0)
        return int(total) if total % 1 == 0 else total

    def __getstate__(self) -> dict[str, Any]:
        self.fold()  # so that the work is done by the process that read the rows, and the rows do not travel
        return self.__dict__

    def __repr__(self) -> str:
        return f"<Moments of {self.rows} rows and {self.width or 0} columns>"
