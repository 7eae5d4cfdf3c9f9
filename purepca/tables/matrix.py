"""`read_matrix`: a square table, or one triangle of it, with every entry as written."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from decimal import Decimal
from math import inf

from .columns import FEATURE, IDENTIFIER, name_apart
from .selection import Selection
from .sheet import Sheet
from .source import File, Source
from .table import TextTable


class SquareTable:
    """`rows` holds Decimals with their printed digits, `columns` their names, and `table` how the file was read."""

    def __init__(self, rows: list[list[Decimal]], table: TextTable) -> None:
        self.rows, self.columns, self.table = rows, table.columns, table

    def __iter__(self) -> Iterator[list[Decimal]]:
        return iter(self.rows)


def read_matrix(
    file: File,
    *,
    exclude: Iterable[str | int] = (),
    label: Iterable[str | int] = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header: bool | None = None,
    skip_lines: Container[int] = (),
    encoding: str | None = None,
) -> SquareTable:
    """Read a matrix for `PCA.fit_covariance`. An entry that is left out, as in print, is taken from its mirror image.

    >>> from io import StringIO
    >>> read_matrix(StringIO("1\\n0.60 1\\n")).rows
    [[Decimal('1'), Decimal('0.60')], [Decimal('0.60'), Decimal('1')]]
    """
    source = Source(file, encoding)
    source.take_sample(inf)
    sheet = Sheet(source, delimiter, skip_lines, header, square=True)
    sheet.notes += name_apart(sheet.columns)
    if sheet.width == len(sheet.lines):
        for column in sheet.columns:
            column.role = FEATURE if column.role == IDENTIFIER else column.role
    chosen = Selection(sheet.columns, None, exclude, label, None, None)
    chosen.automatic = False
    table = TextTable(sheet, chosen, decimal, thousands, [], True)
    texts = table.converter.convert(sheet.lines, sheet.sample).texts
    if len(sheet.lines) != len(texts):
        raise ValueError(f"a square matrix is needed, but this is {len(sheet.lines)} by {len(texts)}")
    columns = [list(map(Decimal, cells)) for cells in texts]
    rows = [[b if a.is_nan() else a for a, b in zip(row, column)] for row, column in zip(zip(*columns), columns)]
    for row, name in zip(rows, table.columns):
        for entry, other in zip(row, table.columns):
            if entry.is_nan():
                raise ValueError(f"the entry for {name!r} and {other!r} is missing: fill it in")
    return SquareTable(rows, table)
