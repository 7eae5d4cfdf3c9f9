"""What shows only over a whole pass: a row of totals at the end, and a column of text that turns into numbers."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose, isnan
from typing import NamedTuple

from .cells import NUMBER, TOTALS, is_total, kind, show
from .columns import Column, census
from .conversion import Batch, Cells


class Digest(NamedTuple):
    """The little that is needed of one batch."""

    lines: Sequence[int]
    sums: list[float]
    last_row: list[float]
    last_labels: list[str]  # those that no other row has
    leads: list[tuple[int, int]]  # for each watched column: its numbers less its words, and its first number's line


def digest(batch: Batch, cells: Cells, watched: list[Column]) -> Digest:
    sums = [sum(x for x in column if x == x) if isnan(total := sum(column)) else total for column in batch.numbers]
    leads = []
    for column in watched:
        numbers, words = census(cells[column.index])
        numbered = (line for line, cell in zip(batch.lines, cells[column.index]) if kind(cell) == NUMBER)
        leads.append((numbers - words, next(numbered) if numbers else 0))
    labels = [column[-1] for column in batch.labels if column.count(column[-1]) == 1]
    return Digest(batch.lines, sums, [column[-1] for column in batch.numbers], labels, leads)


class Watch:
    def __init__(self, watched: list[Column], sampled_lines: int) -> None:
        self._watched, self._sampled_lines = watched, sampled_lines
        self._leads, self._count = [0] * len(watched), 0
        self._sums: list[float] = []

    def add(self, part: Digest) -> None:
        self._sums = [a + b for a, b in zip(self._sums, part.sums)] if self._sums else part.sums
        self._count, self._last = self._count + len(part.lines), part
        for j, (column, (lead, line)) in enumerate(zip(self._watched, part.leads)):
            self._leads[j] += lead
            if self._leads[j] > 0 and line and part.lines[-1] > self._sampled_lines:
                raise ValueError(
                    f"line {line}: column {show(column.name)} starts as {column.role} but goes on with numbers: "
                    "name it in --columns to analyse it, or in --label or --exclude"
                )

    def check_totals(self, transposed: bool) -> list[str]:
        """Raise if the last row is called a total and is one. Return a note if it is only one of the two."""
        if self._count < 3:
            return []
        line, above = self._last.lines[-1], self._count - 1
        pairs = [(x, total - x) for x, total in zip(self._last.last_row, self._sums) if x and x == x]
        place, cure = f"line {line}", f"leave it out with --skip-lines {line}"
        if transposed:
            place, cure = f"column {line}", "leave it out by its name, with --exclude"
        for label in self._last.last_labels:
            agree = [isclose(x, total, rel_tol=0.005) or isclose(x * above, total, rel_tol=0.005) for x, total in pairs]
            if label.lower().startswith(TOTALS) and 2 * sum(agree) > len(agree):
                raise ValueError(f"{place} ({show(label)}) holds totals or means, not data: {cure}")
            if is_total(label):
                return [f"{place.capitalize()} is labelled {show(label)}. If it is not data, {cure}."]
        if above > 3 and len(pairs) > 1 and all(isclose(x, total, rel_tol=1e-6) for x, total in pairs):
            return [f"{place.capitalize()} is the sum of those before it. If it holds totals, {cure}."]
        return []
