"""A file's batches in the forms that the library takes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress
from math import isnan
from typing import Any

from ..tables import Batch


class Rows:
    """Batches as one table for PCA, with the cells as they were written."""

    def __init__(self, batches: Iterable[Batch], columns: list[str] | None = None, progress: Any = None) -> None:
        self._batches, self.columns = batches, columns
        self.imputation_progress: Callable[[int, float], None] | None = progress

    def __iter__(self) -> Iterator[Sequence[float]]:
        return chain.from_iterable(batch.rows for batch in self._batches)

    def column_blocks(self) -> Iterator[Any]:
        return ((batch.numbers, batch.texts) for batch in self._batches if batch.lines)


class HeldRows(Rows, list[Sequence[float]]):
    """The same in memory, with each row's line in the file (its column, under --transpose) and its weight."""

    def __init__(self, batches: list[Batch], columns: list[str], progress: Any, transposed: bool) -> None:
        super().__init__(batches, columns, progress)
        self.extend(row for batch in batches for row in batch.rows)
        self.lines, self.transposed = [line for batch in batches for line in batch.lines], transposed
        self.weights = [weight for batch in batches for weight in batch.weights or ()] or None


def complete(batch: Batch) -> Batch:
    """Without the rows that have a missing value."""
    keep = [not any(map(isnan, cells)) for cells in zip(*(x for x in batch.numbers if isnan(sum(x))))]

    def kept(column: Any) -> Any:
        return column and list(compress(column, keep))

    if all(keep):
        return batch
    numbers, texts, labels = (list(map(kept, columns)) for columns in (batch.numbers, batch.texts, batch.labels))
    return Batch(kept(batch.lines), numbers, texts, kept(batch.weights), labels)
