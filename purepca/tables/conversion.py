"""A block of cells into numbers: whole columns at once where they are clean, and cell by cell where not."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

from .cells import MISSING, NUMBER, Notation, count_numbers, kind, show
from .columns import WEIGHTS, Column
from .selection import Selection


class Converter:
    def __init__(self, chosen: Selection, notation: Notation, keep_missing: bool) -> None:
        self._chosen, self.notation, self._keep_missing = chosen, notation, keep_missing

    def convert(self, lines: Sequence[int], cells: list[Sequence[str]]) -> tuple[list[list[float]], list[float] | None]:
        """The features' columns, and the weights if there are any."""
        features, weighted = self._chosen.features, bool(self._chosen.weights)
        columns = features + self._chosen.weights
        numbers = [self.notation.clean_numbers(cells[column.index]) or [] for column in columns]
        for j, column in enumerate(features if self._keep_missing else ()):
            numbers[j] = numbers[j] or self.notation.numbers_with_holes(cells[column.index]) or []
        if weighted and min(numbers[-1], default=0) < 0:
            numbers[-1] = []
        unclean = [(column, values) for column, values in zip(columns, numbers) if not values]
        for i, line in enumerate(lines if unclean else ()):  # row by row, so that the first bad cell is reported
            for column, values in unclean:
                cell = cells[column.index][i]
                value = self.notation.number(cell)
                if value is None or not (
                    value >= 0 if column.role == WEIGHTS else self._keep_missing or not isnan(value)
                ):
                    raise self._bad_cell(line, column, cell, [cells[other.index][i] for other in features])
                values.append(value)
        return numbers[: len(features)], numbers[-1] if weighted else None

    def _bad_cell(self, line: int, column: Column, cell: str, row: Sequence[str]) -> ValueError:
        what = show(cell) if cell.strip() else "the empty cell"
        place = f"line {line}, column {column.index + 1}" + (f" ({show(column.name)})" if column.heading else "")
        if column.role == WEIGHTS and (kind(cell) != NUMBER or cell.strip().startswith("-")):
            problem = "is not a weight: give a number that is 0 or more"
        elif kind(cell) == MISSING:
            problem = 'is a missing value: fill it in, or pass --missing drop or --missing impute (missing="keep")'
        elif len(row) > 1 and not count_numbers(row):
            problem = f"is not a number. If the line holds units, names or a remark, pass --skip-lines {line}"
        else:
            problem = self.notation.complaint(cell) or (
                f"is not a number: correct it, or pass --label {show(column.name)} if the column holds labels"
            )
        return ValueError(f"{place}: {what} {problem}")
