"""A chunk of lines into a batch of numbers. Nothing here touches the file, so any process can do it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from math import isfinite, isinf, isnan

from .cells import NUMBER, Notation, count_numbers, kind, show
from .columns import WEIGHTS, Column
from .dialect import skip_advice
from .selection import Selection

Cells = Sequence[Sequence[str]]  # a sequence for each column


class Batch:
    """Consecutive rows. `numbers`, `texts` and `labels` have a sequence for each column; iterating gives the rows."""

    def __init__(
        self, lines: Sequence[int], numbers: list[list[float]], texts: Cells, weights: list[float] | None, labels: Cells
    ) -> None:
        self.lines, self.numbers, self.texts, self.weights, self.labels = lines, numbers, texts, weights, labels

    def __iter__(self) -> Iterator[tuple[float, ...]]:
        return zip(*self.numbers)

    @property
    def rows(self) -> list[tuple[float, ...]]:
        return list(self)

    def column_blocks(self) -> Iterator[tuple[list[list[float]], Cells]]:
        return iter([(self.numbers, self.texts)] if self.lines else [])

    def complete(self) -> Batch:
        """Without the rows that have a missing value."""
        holed = [column for column in self.numbers if isnan(sum(column))]
        keep = [not any(map(isnan, cells)) for cells in zip(*holed)]
        if all(keep):
            return self
        numbers, texts, labels = ([list(compress(c, keep)) for c in x] for x in (self.numbers, self.texts, self.labels))
        weights = self.weights and list(compress(self.weights, keep))
        return Batch(list(compress(self.lines, keep)), numbers, texts, weights, labels)  # type: ignore[arg-type]


class Converter:
    def __init__(self, chosen: Selection, notation: Notation, keep_missing: bool) -> None:
        self.chosen, self.notation, self._keep_missing = chosen, notation, keep_missing

    def convert(self, lines: Sequence[int], cells: Cells) -> Batch:
        columns, width = self.chosen.features + self.chosen.weights, len(self.chosen.features)
        numbers, texts = map(list, zip(*(self.notation.read(cells[column.index]) for column in columns)))
        faults = [(i, j) for j, pair in enumerate(zip(columns, numbers)) if (i := self._fault(*pair)) is not None]
        if faults:
            i, j = min(faults)
            column = columns[j]
            cell = cells[column.index][i]
            what = show(cell) if cell.strip() else "the empty cell"
            problem = self._problem(column, i, lines, cells, isnan(numbers[j][i]))
            raise ValueError(f"{column.place(lines[i])}: {what} {problem}")
        labels = [list(map(str.strip, cells[column.index])) for column in self.chosen.labels]
        return Batch(lines, numbers[:width], texts[:width], numbers[-1] if self.chosen.weights else None, labels)

    def _fault(self, column: Column, values: list[float]) -> int | None:
        """The position of the first value that is not allowed."""
        if column.role == WEIGHTS:
            return next((i for i, x in enumerate(values) if x < 0 or not isfinite(x)), None)
        if isfinite(sum(values)) or (self._keep_missing and not any(map(isinf, values))):
            return None
        return next((i for i, x in enumerate(values) if isinf(x) or (isnan(x) and not self._keep_missing)), None)

    def _problem(self, column: Column, i: int, lines: Sequence[int], cells: Cells, missing: bool) -> str:
        cell, features = cells[column.index][i], [cells[other.index] for other in self.chosen.features]
        if column.role == WEIGHTS and (missing or kind(cell) != NUMBER or cell.strip().startswith("-")):
            return "is not a weight: give a number that is 0 or more"
        row = [other[i] for other in features]
        skip = skip_advice(list(zip(lines, map(list, zip(*cells)))), i, len(cells))
        if missing:
            remark = f"; if the line is a remark, pass {skip}" * (len(row) > 1 and not any(map(str.strip, row)))
            return (
                f'is a missing value: fill it in, or pass --missing drop or --missing impute (missing="keep"){remark}'
            )
        if complaint := self.notation.complaint(cell):
            return complaint
        mark = cell.strip() if cell.strip().isalnum() else show(cell)
        as_missing = f"If it marks a missing value, pass --na {mark}" + " --missing drop" * (not self._keep_missing)
        if sum(other.count(cell) for other in features) > row.count(cell) and count_numbers(cells[column.index]):
            return f"is not a number, and comes again. {as_missing}"
        if len(cells) > 1 and not count_numbers(row) and column.line is None:
            return f"is not a number. {as_missing + '. ' if len({*row}) == 1 < len(row) else ''}If the line holds units or a remark, pass {skip}"
        return (
            f"is not a number: correct it, or pass --label {show(column.name)} if the column holds labels. {as_missing}"
        )
