"""Cells into a batch of numbers. Nothing here touches the file, so any process can do it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count
from math import inf, isclose, isfinite, isnan
from operator import add, not_

from .cells import NUMBER, Notation, count_numbers, kind, mostly_numbers, show
from .columns import EMPTY, WEIGHTS, Field, Selection
from .dialect import TOTAL, Cells, skip_advice, span

_FOOTER = 4  # rows, such as Total, Mean, SD and a source


class Batch:
    """Consecutive rows. `numbers`, `texts` and `labels` have a sequence for each column."""

    def __init__(
        self, lines: Sequence[int], numbers: list[list[float]], texts: Cells, weights: list[float] | None, labels: Cells
    ) -> None:
        self.lines, self.numbers, self.texts, self.weights, self.labels = lines, numbers, texts, weights, labels

    @property
    def rows(self) -> list[tuple[float, ...]]:
        return list(zip(*self.numbers))


class Converter:
    def __init__(self, chosen: Selection, notation: Notation, keep_missing: bool, sampled: Sequence[int]) -> None:
        self.chosen, self.notation = chosen, notation
        self._keep_missing, self._first_line, self._last_sampled = keep_missing, sampled[0], sampled[-1]

    def convert(self, lines: Sequence[int], cells: Cells) -> Batch:
        chosen, width = self.chosen, len(self.chosen.features)
        columns = chosen.features + chosen.weights
        numbers, texts = map(list, zip(*(self.notation.read(cells[column.index]) for column in columns)))
        i, j = min((self._first_fault(*pair), j) for j, pair in enumerate(zip(columns, numbers)))
        if i < len(lines):
            column, cell = columns[j], cells[columns[j].index][i]
            line, place = (column.line, lines[i]) if column.line else (lines[i], column.index + 1)
            where = f"line {line}, column {place}" + f" ({show(column.name)})" * bool(column.heading)
            what = show(cell) if cell.strip() else "the empty cell"
            raise ValueError(f"{where}: {what} {self._problem(column, i, lines, cells, numbers[j][i])}")
        for column in chosen.watched if lines[-1] > self._last_sampled else ():
            if (len(lines) > 15 or column.role == EMPTY) and mostly_numbers(cells[column.index]):
                line = next(line for line, cell in zip(lines, cells[column.index]) if kind(cell) == NUMBER)
                raise ValueError(
                    f"line {line}: column {show(column.name)} starts as {column.role} but goes on with numbers: "
                    "name it in --columns to analyse it, or in --label or --exclude"
                )
        labels = [list(map(str.strip, cells[column.index])) for column in chosen.labels]
        return Batch(lines, numbers[:width], texts[:width], numbers[-1] if chosen.weights else None, labels)

    def _first_fault(self, column: Field, values: list[float]) -> int:
        """The place of the first value that is not allowed, or else the number of values."""
        if column.role == WEIGHTS:
            return next((i for i, x in enumerate(values) if not 0 <= x < inf), len(values))
        suspects = () if isfinite(sum(values)) else compress(count(), map(not_, map(isfinite, values)))
        return next((i for i in suspects if not (self._keep_missing and isnan(values[i]))), len(values))

    def _problem(self, column: Field, i: int, lines: Sequence[int], cells: Cells, value: float) -> str:
        cell, features = cells[column.index][i], [cells[other.index] for other in self.chosen.features]
        row, may_be_header = [other[i] for other in features], lines[i] == self._first_line and column.heading is None
        skip = ". If the line holds names, such as years, pass --header" * may_be_header
        if not column.line and (may_be_header or not count_numbers(row)):
            skip += ". " + skip_advice(list(zip(lines, map(list, zip(*cells)))), i, len(cells))
        mark = cell.strip() if cell.strip().isalnum() else show(cell)
        na = f". If it marks a missing value, pass --na {mark}" + " --missing drop" * (not self._keep_missing)
        if column.role == WEIGHTS and (value != inf or kind(cell) != NUMBER):
            return "is not a weight: give a number that is 0 or more"
        if isnan(value):
            return f'is a missing value: fill it in, or pass --missing drop or --missing impute (missing="keep"){skip}'
        if complaint := self.notation.complaint(cell):
            return complaint
        if sum(other.count(cell) for other in features) > row.count(cell) and count_numbers(cells[column.index]):
            return f"is not a number, and comes again{na}"
        if len(row) > 1 and skip:
            return "is not a number" + ": correct it" * may_be_header + na * (len({*row}) == 1) + skip
        return f"is not a number: correct it, or pass --label {show(column.name)} if the column holds labels{na}{skip}"


class Totals:
    """A row of totals would pass for the largest sample, so the first and last rows are compared with the sums."""

    def __init__(self, batch: Batch) -> None:
        self._sums = [sum(filter(isfinite, x)) if isnan(total := sum(x)) else total for x in batch.numbers]
        self._count = len(batch.lines)
        self._first, *self._last = (
            (batch.lines[i], [x[i] for x in batch.numbers], [x[i] for x in batch.labels if x.count(x[i]) == 1])
            for i in (0, *range(self._count)[-_FOOTER:])
        )

    def __add__(self, later: Totals) -> Totals:
        later._sums, later._count = list(map(add, self._sums, later._sums)), self._count + later._count
        later._first, later._last = self._first, (self._last + later._last)[-_FOOTER:]
        return later

    def check(self, transposed: bool) -> Iterator[str]:
        """Raise if a row is called the total, or is called a sum or a mean and is one. A lesser sign gets a note."""
        endings = [[self._first], *(self._last[i:] for i in range(len(self._last)))]  # a row and what goes with it
        for ending in (rows for rows in endings if self._count - len(rows) > 1):
            (line, row, labels), others, is_outermost = ending[0], self._count - len(ending), len(ending) == 1
            place = f"{'column' if transposed else 'line'} {line}"
            cure = "name it in --exclude" if transposed else f"pass --skip-lines {span(line, ending[-1][0])}"
            ends = (sum(filter(isfinite, cells)) for cells in zip(*(values for _, values, _ in ending)))
            pairs = [(x, total - end) for x, total, end in zip(row, self._sums, ends) if x and x == x]
            sums, means = (sum(isclose(x * n, rest, rel_tol=0.005) for x, rest in pairs) for n in (1, others))
            for label in labels:  # Summe and Totale are totals if they add up, but Summer is no mean
                agrees = re.match(TOTAL + r"\b" * (means > sums), label) and 2 * (sums + means) > len(pairs)
                if agrees or (is_outermost and label.lower().rstrip("s:") in ("total", "grand total")):
                    raise ValueError(f"{place} ({show(label)}) seems to hold totals or means: rename it, or {cure}")
            if is_outermost and (named := [label for label in labels if re.fullmatch(TOTAL, label)]):
                yield f"{place.capitalize()} is labelled {show(named[0])}. If it is not data, {cure}."
            elif others > 3 and sums == len(pairs) > 1:
                yield f"{place.capitalize()} is the sum of the others. If it holds totals, {cure}."
            elif is_outermost and all(map(isnan, row)):
                yield f"{place.capitalize()} has no numbers. If it is a remark, {cure}."
