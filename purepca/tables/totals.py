"""A spreadsheet's row of totals below the data would pass for the largest sample of all."""

from __future__ import annotations

import re
from math import isclose, isfinite, isnan
from operator import add

from .cells import show
from .conversion import Batch
from .dialect import TOTAL


class Totals:
    """Each column's sum, and the last row to compare with the rows above it."""

    def __init__(self, batch: Batch) -> None:
        self._sums = [
            sum(filter(isfinite, column)) if isnan(total := sum(column)) else total for column in batch.numbers
        ]
        self._count, self._line, self._row = len(batch.lines), batch.lines[-1], [column[-1] for column in batch.numbers]
        self._labels = [column[-1] for column in batch.labels if column.count(column[-1]) == 1]

    def after(self, earlier: Totals | None) -> Totals:
        if earlier:
            self._sums, self._count = list(map(add, self._sums, earlier._sums)), self._count + earlier._count
        return self

    def check(self, transposed: bool) -> list[str]:
        """Raise if the last row is called a total and is one. Return a note if it is only one of the two."""
        above, pairs = self._count - 1, [(x, total - x) for x, total in zip(self._row, self._sums) if x and x == x]
        place = f"{'column' if transposed else 'line'} {self._line}"
        cure = "leave it out with " + ("--exclude and its name" if transposed else f"--skip-lines {self._line}")
        agree = [isclose(x, total, rel_tol=0.005) or isclose(x * above, total, rel_tol=0.005) for x, total in pairs]
        for label in self._labels if above > 1 else ():
            if re.match(TOTAL, label) and 2 * sum(agree) > len(agree):
                raise ValueError(f"{place} ({show(label)}) holds totals or means, not data: {cure}")
            if re.fullmatch(TOTAL, label):
                return [f"{place.capitalize()} is labelled {show(label)}. If it is not data, {cure}."]
        if above > 3 and len(pairs) > 1 and all(isclose(x, total, rel_tol=1e-6) for x, total in pairs):
            return [f"{place.capitalize()} is the sum of those before it. If it holds totals, {cure}."]
        return []
