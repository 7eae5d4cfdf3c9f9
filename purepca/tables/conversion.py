"""A chunk of lines into a batch of numbers. Nothing here touches the file, so any process can do it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, islice
from math import isclose, isfinite, isinf, isnan
from operator import add, not_

from .cells import NUMBER, count_numbers, kind, mostly_numbers, show
from .columns import EMPTY, WEIGHTS, Field, Selection
from .dialect import TOTAL, Cells, skip_advice
from .notation import Notation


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
    def __init__(self, chosen: Selection, notation: Notation, keep_missing: bool, last_sampled: int) -> None:
        self.chosen, self.notation = chosen, notation
        self._keep_missing, self._last_sampled = keep_missing, last_sampled

    def convert(self, lines: Sequence[int], cells: Cells) -> Batch:
        chosen, width = self.chosen, len(self.chosen.features)
        columns = chosen.features + chosen.weights
        numbers, texts = map(list, zip(*(self.notation.read(cells[column.index]) for column in columns)))
        if faults := [(i, j) for j, pair in enumerate(zip(columns, numbers)) for i in islice(self._faults(*pair), 1)]:
            i, j = min(faults)
            column, cell = columns[j], cells[columns[j].index][i]
            line, place = (column.line, lines[i]) if column.line else (lines[i], column.index + 1)
            where = f"line {line}, column {place}" + f" ({show(column.name)})" * bool(column.heading)
            what = show(cell) if cell.strip() else "the empty cell"
            raise ValueError(f"{where}: {what} {self._problem(column, i, lines, cells, isnan(numbers[j][i]))}")
        for column in chosen.watched if lines[-1] > self._last_sampled else ():
            if (len(lines) > 15 or column.role == EMPTY) and mostly_numbers(cells[column.index]):
                line = next(line for line, cell in zip(lines, cells[column.index]) if kind(cell) == NUMBER)
                raise ValueError(
                    f"line {line}: column {show(column.name)} starts as {column.role} but goes on with numbers: "
                    "name it in --columns to analyse it, or in --label or --exclude"
                )
        labels = [list(map(str.strip, cells[column.index])) for column in chosen.labels]
        return Batch(lines, numbers[:width], texts[:width], numbers[-1] if chosen.weights else None, labels)

    def _faults(self, column: Field, values: list[float]) -> Iterable[int]:
        """The positions of the values that are not allowed."""
        if column.role == WEIGHTS:
            return (i for i, x in enumerate(values) if x < 0 or not isfinite(x))
        if isfinite(sum(values)):
            return ()
        return compress(count(), map(isinf, values) if self._keep_missing else map(not_, map(isfinite, values)))

    def _problem(self, column: Field, i: int, lines: Sequence[int], cells: Cells, missing: bool) -> str:
        cell, features = cells[column.index][i], [cells[other.index] for other in self.chosen.features]
        row = [other[i] for other in features]
        option = skip_advice(list(zip(lines, map(list, zip(*cells)))), i, len(cells))
        skip = f". If the line holds units or a remark, pass {option}" * (not column.line and not count_numbers(row))
        mark = cell.strip() if cell.strip().isalnum() else show(cell)
        na = f". If it marks a missing value, pass --na {mark}" + " --missing drop" * (not self._keep_missing)
        if column.role == WEIGHTS and (missing or kind(cell) != NUMBER or cell.strip().startswith("-")):
            return "is not a weight: give a number that is 0 or more"
        if missing:
            return f'is a missing value: fill it in, or pass --missing drop or --missing impute (missing="keep"){skip}'
        if complaint := self.notation.complaint(cell):
            return complaint
        if sum(other.count(cell) for other in features) > row.count(cell) and count_numbers(cells[column.index]):
            return f"is not a number, and comes again{na}"
        if skip and len(row) > 1:
            return "is not a number" + na * (len({*row}) == 1) + skip
        return f"is not a number: correct it, or pass --label {show(column.name)} if the column holds labels{na}{skip}"


class Totals:
    """A row of totals would pass for the largest sample, so the first and last rows are compared with the sums."""

    def __init__(self, batch: Batch) -> None:
        self._sums = [sum(filter(isfinite, x)) if isnan(total := sum(x)) else total for x in batch.numbers]
        self._count = len(batch.lines)
        self._first, self._last = (
            (batch.lines[i], [x[i] for x in batch.numbers], [x[i] for x in batch.labels if x.count(x[i]) == 1])
            for i in (0, -1)
        )

    def __add__(self, later: Totals) -> Totals:
        later._sums, later._count = list(map(add, self._sums, later._sums)), self._count + later._count
        later._first = self._first
        return later

    def check(self, transposed: bool) -> Iterator[str]:
        """Raise if a row is called a total and is one. Give a note if it is only one of the two."""
        others = self._count - 1
        for line, row, labels in (self._first, self._last) if others > 1 else ():
            place = f"{'column' if transposed else 'line'} {line}"
            cure = "leave it out with " + ("--exclude and its name" if transposed else f"--skip-lines {line}")
            pairs = [(x, total - x) for x, total in zip(row, self._sums) if x and x == x]
            sums, means = (sum(isclose(x * n, rest, rel_tol=0.005) for x, rest in pairs) for n in (1, others))
            for label in labels:  # Summe and Totale are totals, but Summer is no mean
                if re.match(TOTAL + r"\b" * (means > sums), label) and 2 * (sums + means) > len(pairs):
                    raise ValueError(f"{place} ({show(label)}) holds totals or means, not data: {cure}")
            if named := [label for label in labels if re.fullmatch(TOTAL, label)]:
                yield f"{place.capitalize()} is labelled {show(named[0])}. If it is not data, {cure}."
            elif others > 3 and sums == len(pairs) > 1:
                yield f"{place.capitalize()} is the sum of the others. If it holds totals, {cure}."
            elif all(map(isnan, row)):
                yield f"{place.capitalize()} has no numbers. If it is a remark, {cure}."
