"""The door: whatever table a caller has is checked once, here, and goes on as blocks of columns."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Optional

from ..linalg.checks import MAX_SIZE, as_row
from ..linalg.primitives import BLOCK_ROWS
from ..linalg.shapes import Vector
from .cells import PLAIN_CELLS, PLAIN_ROWS, Block, are_finite, checked_cell, kinds_in, take_weights, totals_of
from .names import arranged, labels_of

MAX_WORK = 5e10
_SHAPE = "Reshape your data so that each sample is a row of numbers, as in [[1, 2], [3, 4]]"


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that pure Python would need hours for."""
    shorter = min(rows, columns)
    if shorter > MAX_SIZE or shorter * shorter * columns > MAX_WORK:
        raise ValueError(
            f"a table of {rows:,} or more rows and {columns:,} columns is too large for pure Python: the limit is "
            f"{MAX_SIZE:,} in the shorter direction, and {MAX_WORK:.0e} for rows × rows × columns in a wide table. "
            "Use fewer columns or a sample of the rows, or use scikit-learn's randomized PCA"
        )


def plain_array(X: Any) -> Any:
    """The array that X stands for, if it is only a stand-in."""
    return X.__array__() if hasattr(X, "__array__") and not hasattr(X, "tolist") else X


def _in_order(items: Any, complaint: str) -> Any:
    """The items, if going through them gives values in a definite order: not characters, keys or a set's members."""
    items = plain_array(items)
    if isinstance(items, (str, bytes, dict, set)):
        raise TypeError(complaint)
    try:
        iter(items)
    except TypeError:
        raise TypeError(complaint) from None
    return items


def weights_of(given: Any) -> Optional[Iterator[Any]]:
    complaint = "sample_weight must be a list with one number for each row"
    return None if given is None else iter(_in_order(given, complaint))


def _row_source(X: Any) -> Any:
    if isinstance(X, list):
        return X
    if hasattr(X, "toarray"):
        raise TypeError("a sparse matrix is not supported; make it dense with X.toarray()")
    complaint = f"X must be a table, not a {type(X).__name__}. {_SHAPE}; purepca.read_table reads a file"
    if hasattr(X, "iloc") and hasattr(X, "columns") and len(set(X.dtypes)) > 1:
        return X.to_numpy(dtype=object)  # one type for all columns would round long integers
    return X.to_numpy() if hasattr(X, "to_numpy") else _in_order(X, complaint)


class Table:
    """Rows to be read as blocks. `missing` is "error", "drop", or "keep" to pass missing cells on as NaN.

    >>> [block.columns for block in Table([[1, 2], [3, None], [5, 6]], missing="drop")]
    [[(1, 5), (2, 6)]]
    """

    may_round = False  # whether the reader takes fractions for floats anyway, so that they need not be looked for

    def __init__(
        self,
        X: Any,
        weights: Any = None,
        missing: str = "error",
        width: Optional[int] = None,
        names: Optional[Sequence[str]] = None,
    ) -> None:
        """`width` and `names` are what earlier data had, and what this must match."""
        self.source, self.weights, self.missing = _row_source(X), weights, missing
        self.rereadable = isinstance(self.source, (list, tuple)) or hasattr(self.source, "tolist")
        self.names = None if names is None else list(names)
        self.width, self.expected = width, width is not None
        self.picks = None
        labels = labels_of(X) if hasattr(X, "columns") else None
        if labels:
            self.names, self.picks = arranged(labels, names, width)
            self.width = len(labels) if self.picks else width
        self.dropped = 0

    def chunks(self, size: int = BLOCK_ROWS) -> Iterator[list[Any]]:
        source = self.source
        if self.rereadable:
            for start in range(0, len(source), size):
                chunk: Any = source[start : start + size]
                yield chunk.tolist() if hasattr(chunk, "tolist") else chunk
            return
        chunk = []
        for row in source:
            cells = self._cells(row)
            chunk.append(row if cells is None else tuple(cells))  # a copy, since a generator may fill one list again
            if len(chunk) == size:
                yield chunk
                chunk = []
        if chunk:
            yield chunk

    def _cells(self, row: Any) -> Optional[Sequence[Any]]:
        """A row's cells, or None if it is no row. Labelled ones are put in the order of the first, or of the fit."""
        cells, labels = as_row(row), None if type(row) in PLAIN_ROWS else labels_of(row)
        if cells and labels and (self.expected or len(cells) == (self.width or len(cells))):
            self.names, picks = arranged(labels, self.names, self.width)
            cells = [cells[j] for j in picks] if picks else cells
            self.width = self.width or len(cells)
        return cells

    def __iter__(self) -> Iterator[Block]:
        return self.blocks(BLOCK_ROWS)

    def blocks(self, size: int) -> Iterator[Block]:
        self.dropped = start = 0
        weights = weights_of(self.weights)
        as_text = getattr(self.source, "column_blocks", None)
        for part in as_text() if as_text else self.chunks(size):
            columns, texts = part if as_text else (self._columns(part, start), None)
            if self.picks:
                columns, texts = [columns[j] for j in self.picks], texts and [texts[j] for j in self.picks]
            elif self.expected and len(columns) != self.width:
                self._plain_rows(list(zip(*columns)), start)
            count = len(columns[0])
            block = self._checked(
                columns, texts, start, None if weights is None else take_weights(weights, start, count)
            )
            start += count
            if block.columns:
                yield block
        if weights is not None and next(weights, self) is not self:
            raise ValueError(f"sample_weight is longer than the {start} rows; give one weight for each row")

    def _columns(self, chunk: list[Any], start: int) -> list[Any]:
        if self.width is None and type(chunk[0]) in PLAIN_ROWS:
            self.width = len(chunk[0]) or None
        if not set(map(type, chunk)) <= PLAIN_ROWS or set(map(len, chunk)) != {self.width}:
            chunk = self._plain_rows(chunk, start)
        return list(zip(*chunk))

    def _checked(self, columns: Any, written: Any, start: int, weights: Optional[Vector]) -> Block:
        kinds = set() if written or self.may_round else kinds_in(columns)
        if kinds <= PLAIN_CELLS and (not weights or all(weights)):
            totals = totals_of(columns)
            if are_finite(totals):
                return Block(columns, totals, kinds == {float}, weights, written)
        rows, kept = [], []
        for i, row in enumerate(zip(*columns)):
            numbers = self._numbers(row, start + i)
            if self.missing == "drop" and any(map(math.isnan, numbers)):
                self.dropped += 1
            elif not weights or weights[i]:
                rows.append(numbers)
                kept.append(i)
        columns, written = list(zip(*rows)), written and [[texts[i] for i in kept] for texts in written]
        if not kinds_in(columns) <= PLAIN_CELLS:
            columns, written = [tuple(map(float, column)) for column in columns], columns
        return Block(columns, totals_of(columns), False, weights and [weights[i] for i in kept], written)

    def _plain_rows(self, chunk: list[Any], start: int) -> list[Any]:
        rows = list(map(self._cells, chunk))
        for i, row in enumerate(rows):
            if row is None:
                raise ValueError(f"row {start + i} is a {type(chunk[i]).__name__}, not a row of numbers. {_SHAPE}")
            if self.width is None:
                self.width = len(row)
            if not self.width:
                raise ValueError(
                    f"the rows are empty: 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required."
                )
            if len(row) != self.width:
                cause = f"has {len(row)} columns, but row 0 has {self.width}"
                if self.expected:
                    cause = f"of X has {len(row)} features, but PCA is expecting {self.width} features as input"
                raise ValueError(f"row {start + i} {cause}; give every row the same columns")
        return rows

    def _numbers(self, row: Sequence[Any], i: int) -> list[Any]:
        numbers: list[Any] = []
        try:
            for cell in row:
                numbers.append(checked_cell(cell, self.missing != "error"))
        except (TypeError, ValueError) as error:
            j = len(numbers)
            name = f" ({self.names[j]!r})" if self.names else ""
            raise type(error)(f"row {i}, column {j}{name}: {error}") from None
        return numbers


class _NamedRows(list):  # type: ignore[type-arg]
    columns: Optional[list[str]]
    column_blocks: Any = None


def held(X: Any) -> Any:
    """X, if it can be read twice; otherwise its rows in a list that keeps its column names."""
    table = Table(X)
    if table.rereadable:
        return X
    rows = _NamedRows()
    blocks = []
    as_text = getattr(X, "column_blocks", None)
    for part in as_text() if as_text else table.chunks():
        rows.extend(zip(*part[0]) if as_text else part)
        blocks.append(part)
        check_size(len(rows), len(as_row(rows[0]) or ()))
    rows.columns, rows.column_blocks = table.names, as_text and blocks.__iter__
    return rows
