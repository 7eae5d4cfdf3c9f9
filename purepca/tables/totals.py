"""A spreadsheet's row of totals below the data would pass for the largest sample of all."""

from __future__ import annotations

from math import isclose, isnan

from .cells import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .table import Block

_WORDS = ("total", "grand total", "sum", "gesamt", "mean", "average", "avg")


class Totals:
    """Keeps each column's running sum, to compare the last row with the rows above it."""

    def __init__(self) -> None:
        self._sums: list[float] = []
        self._count = 0

    def add(self, columns: list[list[float]], block: Block) -> None:
        sums = list(map(sum, columns))
        sums = [sum(x for x in column if x == x) if isnan(total) else total for total, column in zip(sums, columns)]
        self._sums = [a + b for a, b in zip(self._sums, sums)] if self._sums else sums
        self._count += len(block.rows)
        self._last = block

    def check(self) -> list[str]:
        """Raise if the last row is called a total and is one. Return a note if it is only one of the two."""
        if self._count < 3:
            return []
        line, row, above = self._last.lines[-1], self._last.rows[-1], self._count - 1
        pairs = [(x, total - x) for x, total in zip(row, self._sums) if x and x == x]
        cure = f"leave it out with --skip-lines {line}"
        for cells in self._last.labels:
            if cells[-1].lower().startswith(_WORDS) and cells.count(cells[-1]) == 1:
                agree = [
                    isclose(x, total, rel_tol=0.005) or isclose(x * above, total, rel_tol=0.005) for x, total in pairs
                ]
                if 2 * sum(agree) > len(agree):
                    raise ValueError(f"line {line} ({show(cells[-1])}) is a row of totals or means, not data: {cure}")
                if cells[-1].lower().rstrip(":s") in _WORDS:
                    return [f"Line {line} is labelled {show(cells[-1])}. If it is not data, {cure}."]
        if above > 3 and len(pairs) > 1 and all(isclose(x, total, rel_tol=1e-6) for x, total in pairs):
            return [f"Line {line} is the sum of the rows above it. If it is a row of totals, {cure}."]
        return []
