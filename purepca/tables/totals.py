"""A spreadsheet's row of totals above or below the data would pass for the largest sample of all."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import isclose, isfinite, isnan
from operator import add

from .cells import show
from .conversion import Batch
from .dialect import TOTAL


class Totals:
    """Each column's sum, and the first and the last row to compare with all the others."""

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
