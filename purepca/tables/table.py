"""`read_table`: a text table as a stream of rows of floats. `read_matrix`: a square one, as written."""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, compress, product
from typing import IO, Any, TypeVar

from .cells import Notation
from .columns import EMPTY, FEATURE, Selection, doubts, several
from .conversion import Batch, Converter, Totals
from .dialect import NAMES, Cells, Dialect
from .sheet import Sheet
from .source import Source

T = TypeVar("T")


def read_table(
    file: str | os.PathLike[str] | IO[Any],
    *,
    columns: Iterable[str | int] | None = None,
    exclude: Iterable[str | int] = (),
    label: Iterable[str | int] = (),
    weights: str | int | None = None,
    match: Sequence[str] | None = None,
    missing: str = "error",
    na: Iterable[str | float] = (),
    transpose: bool = False,
    as_rows: bool = False,
    delimiter: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header: bool | None = None,
    skip_lines: Container[int] = (),
    encoding: str | None = None,
    _square: bool = False,
) -> TextTable:
    """Open a table of text, given as a path or an open file. The result goes straight into `PCA.fit`.

    Columns of numbers are the features, and the others are labels. `columns`, `exclude`, `label` and `weights`
    overrule that, by name or by number from 1; `match` takes a fitted model's feature names. A missing value is an
    error, or NaN with `missing="keep"`; `na` names more marks of one. `transpose` turns the file's rows into columns.
    What looks like a covariance matrix is refused without `as_rows`. The other options are worked out from the first
    lines unless given. What could be read in two ways raises ValueError. docs/files.md has the rules.

    >>> from io import StringIO
    >>> table = read_table(StringIO("town;rain;sun\\nBergen;2,25;1187\\nNice;0,73;2724\\n"))
    >>> table.columns, list(table), table.labels()
    (['rain', 'sun'], [(2.25, 1187.0), (0.73, 2724.0)], {'town': ['Bergen', 'Nice']})
    """
    if missing not in ("error", "keep"):
        raise ValueError(f"missing must be 'error' or 'keep' (PCA then drops or imputes), not {missing!r}")
    notation = Notation(decimal, thousands, several(na))
    sheet = Sheet(Source(file, encoding, whole=transpose or _square), delimiter, skip_lines, notation.na)
    sheet.find_columns(header, None if transpose else match, _square)
    if match is None and not (as_rows or _square) and sheet.is_matrix():
        raise ValueError(
            "this looks like a covariance or correlation matrix, not rows of data: pass --covariance to fit "
            "(read_matrix and fit_covariance), or --as-rows if they are rows"
        )
    if transpose:
        exclude, label = sheet.transpose(several(exclude), several(label))
    chosen = Selection(sheet.columns, columns, exclude, label, weights, match)
    notation.infer([column.cells for column in chosen.features + chosen.weights], sheet.dialect.delimiter)
    return TextTable(sheet, Converter(chosen, notation, missing == "keep", sheet.lines))


class TextTable:
    """What `read_table` returns. Iterating reads the file, a batch at a time, and gives a tuple of floats a row."""

    def __init__(self, sheet: Sheet, converter: Converter) -> None:
        self._sheet, self._converter, self._chosen, self._totals_notes = sheet, converter, converter.chosen, list[str]()
        self.columns = [column.name for column in converter.chosen.features]
        self.label_columns = [column.name for column in converter.chosen.labels]
        self.has_header, self.transposed = sheet.has_header, sheet.transposed
        self.unused = {c.name: c.role for c in sheet.columns if c.role != FEATURE and (c.heading or c.role != EMPTY)}
        self.layout = "separated by " + NAMES.get(sheet.dialect.delimiter, repr(sheet.dialect.delimiter))
        self.layout += ", decimal commas" * (converter.notation.decimal == ",")
        self.layout += ", no header" * (not self.has_header) + ", transposed" * self.transposed

    def __iter__(self) -> Iterator[tuple[float, ...]]:
        return chain.from_iterable(zip(*batch.numbers) for batch in self.blocks())

    def column_blocks(self) -> Iterator[tuple[list[list[float]], Cells]]:
        """One pass that gives columns of floats, and the same cells as written: the way into a fit."""
        return ((batch.numbers, batch.texts) for batch in self.blocks())

    def blocks(self) -> Iterator[Batch]:
        """One pass over the file, with labels and weights beside the rows."""
        return (batch for _, batch in self.scan(lambda batch: batch))

    def scan(self, job: Callable[[Batch], T], mapper: Any = map) -> Iterator[tuple[int, T]]:
        """One pass that gives each batch's length and `job(batch)`. `mapper` may share the work among processes."""
        sheet, totals = self._sheet, None
        work = partial(_work, job, self._converter, sheet.dialect, len(sheet.columns))
        results = [work((sheet.lines, sheet.cells), cut=False)] if sheet.is_held else mapper(work, sheet.chunks())
        for result, part, notes in filter(None, results):
            totals, sheet.dialect.notes = totals + part if totals else part, {**notes, **sheet.dialect.notes}
            yield result
        self._totals_notes = list(totals.check(sheet.transposed)) if totals else []

    def labels(self) -> dict[str, list[str]]:
        """Each label column's cells. This reads the file."""
        parts = zip(*(batch.labels for batch in self.blocks()))
        return {name: list(chain.from_iterable(cells)) for name, cells in zip(self.label_columns, parts)}

    def weights(self) -> list[float] | None:
        """The column that `weights` named, for `sample_weight`. This reads the file."""
        return [w for batch in self.blocks() for w in batch.weights or ()] if self._chosen.weights else None

    @property
    def notes(self) -> list[str]:
        """What the reader should be told, from the lines read so far."""
        sheet, chosen = self._sheet, self._chosen
        unsure = doubts(sheet.columns) if chosen.automatic and not self.transposed else ()
        return [*sheet.notes, *chosen.notes, *unsure, *self._totals_notes, *sheet.dialect.notes.values()]


def _work(job: Any, converter: Converter, dialect: Dialect, width: int, chunk: Any, cut: bool = True) -> Any:
    lines, cells = dialect.cut(chunk, width) if cut else chunk
    batch = converter.convert(lines, cells) if lines else None
    return batch and ((len(lines), job(batch)), Totals(batch), dialect.notes)


class SquareTable(list[list[Any]]):
    """Rows of Decimals with their printed digits. `columns` has their names, and `table` how the file was read."""

    def __init__(self, rows: list[list[Any]], table: TextTable) -> None:
        super().__init__(rows)
        self.rows, self.columns, self.table = rows, table.columns, table


def read_matrix(file: str | os.PathLike[str] | IO[Any], **options: Any) -> SquareTable:
    """Read a matrix for `PCA.fit_covariance`. An entry that is left out, as in print, is taken from its mirror image.

    >>> from io import StringIO
    >>> read_matrix(StringIO("1\\n0.60 1\\n"))
    [[Decimal('1'), Decimal('0.60')], [Decimal('0.60'), Decimal('1')]]
    """
    from decimal import Decimal

    table = read_table(file, missing="keep", _square=True, **options)
    columns = [list(map(Decimal, texts)) for texts in next(table.blocks()).texts]
    if len(columns[0]) != len(columns):
        raise ValueError(f"a square matrix is needed, but this is {len(columns[0])} by {len(columns)}")
    rows = [[b if a.is_nan() else a for a, b in zip(row, column)] for row, column in zip(zip(*columns), columns)]
    for name, other in compress(product(table.columns, repeat=2), map(Decimal.is_nan, chain(*rows))):
        raise ValueError(f"the entry for {name!r} and {other!r} is missing: fill it in")
    return SquareTable(rows, table)
