"""`read_table`: a text table as a stream of rows of floats."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from math import inf
from typing import Any, TypeVar

from .cells import Notation, find_decimal_mark, fold, listing, show
from .columns import EMPTY, FEATURE, WORDS, Column, doubts, name_apart
from .conversion import Batch, Cells, Converter
from .dialect import NAMES, Chunk, Dialect
from .selection import Selection
from .sheet import Sheet
from .source import File, Source
from .watch import Digest, Watch, digest

T = TypeVar("T")
BATCH_CELLS = 10_000


def read_table(
    file: File,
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
) -> TextTable:
    """Open a table of text, given as a path or an open file. The result goes straight into `PCA.fit`.

    Columns of numbers are the features, and the others are labels. `columns`, `exclude`, `label` and `weights`
    overrule that, by name or by number from 1; `match` takes a fitted model's feature names. A missing value is an
    error, or NaN with `missing="keep"`; `na` names more marks of one. `transpose` turns the file's rows into columns.
    What looks like a covariance matrix is refused without `as_rows`. The other options are worked out from the first
    lines unless given. What could be read in two ways raises ValueError.
    docs/files.md has the rules.

    >>> from io import StringIO
    >>> table = read_table(StringIO("town;rain;sun\\nBergen;2,25;1187\\nNice;0,73;2724\\n"))
    >>> table.columns, list(table), table.labels()
    (['rain', 'sun'], [(2.25, 1187.0), (0.73, 2724.0)], {'town': ['Bergen', 'Nice']})
    """
    if missing not in ("error", "keep"):
        raise ValueError(f"missing must be 'error' or 'keep' (PCA then drops or imputes), not {missing!r}")
    source, marks = Source(file, encoding), [str(mark).strip().lower() for mark in _several(na)]
    if transpose:
        source.take_sample(inf)
    read = partial(Sheet, source, delimiter, skip_lines, header, None if transpose else match, marks, transpose)
    sheet = read()
    if match is None and not as_rows and sheet.starts_as_matrix():
        source.take_sample(2 * sheet.width + sheet.lines[0])
        if read().starts_as_matrix():
            raise ValueError(
                "this looks like a covariance or correlation matrix, not rows of data: pass --covariance to fit (read_matrix "
                "and fit_covariance), or --as-rows if they are rows"
            )
    if transpose:
        spent = sheet.turn(exclude := _several(exclude), label := _several(label))
        exclude, label = ([name for name in names if fold(str(name)) not in spent] for names in (exclude, label))
    sheet.notes += name_apart(sheet.columns)
    sheet.look_into_empty_columns()
    chosen = Selection(sheet.columns, columns, exclude, label, weights, match)
    return TextTable(sheet, chosen, decimal, thousands, marks, missing == "keep")


def _several(items: Any) -> list[Any]:
    return [items] if isinstance(items, (str, int, float)) else list(items)


class TextTable:
    """What `read_table` returns. Iterating reads the file, a batch at a time, and gives a tuple of floats a row."""

    def __init__(
        self, sheet: Sheet, chosen: Selection, decimal: str | None, thousands: str | None, na: list[str], keep: bool
    ) -> None:
        if not chosen.features:
            raise ValueError(
                f"there is no column of numbers to analyse among {listing(c.name for c in sheet.columns)} (line "
                f"{sheet.lines[0]} starts with {show(sheet.sample[0][0])}). Choose some with --columns or, if the "
                "cells are cut wrongly, pass --delimiter"
            )
        if decimal is None and thousands in (",", "."):
            decimal = "." if thousands == "," else ","
        if decimal is None:
            sample = {column.name: sheet.sample[column.index] for column in chosen.features + chosen.weights}
            decimal = find_decimal_mark(sample, sheet.lines, sheet.dialect.delimiter)
        self._sheet, self.converter = sheet, Converter(chosen, Notation(decimal, thousands, na), keep)
        self._watched = [column for column in sheet.columns if chosen.automatic and column.role in (WORDS, EMPTY)]
        self._late_notes: dict[str, None] = {}
        self.columns = [column.name for column in chosen.features]
        self.label_columns = [column.name for column in chosen.labels]
        self.has_header, self.transposed = sheet.has_header, sheet.transposed

    def __iter__(self) -> Iterator[tuple[float, ...]]:
        return chain.from_iterable(self.blocks())

    def column_blocks(self) -> Iterator[tuple[list[list[float]], Cells]]:
        """One pass that gives columns of floats, and the same cells as written: the way into a fit."""
        return ((batch.numbers, batch.texts) for batch in self.blocks())

    def blocks(self) -> Iterator[Batch]:
        """One pass over the file, with labels and weights beside the rows."""
        return self.scan(lambda batch: batch)

    def scan(self, job: Callable[[Batch], T], mapper: Any = map, cells: int = BATCH_CELLS) -> Iterator[T]:
        """One pass that gives `job(batch)` for each batch in turn. `mapper` may share that work among processes."""
        sheet = self._sheet
        watch = Watch(self._watched, sheet.lines[-1])
        if sheet.source.sample_is_all and (sheet.transposed or not sheet.triangular):
            batch = self.converter.convert(sheet.lines, sheet.sample)
            results = [(digest(batch, sheet.sample, []), job(batch), sheet.dialect.notes)]
        else:
            work = partial(_work, job, sheet.dialect, sheet.width, self.converter, self._watched)
            results = filter(None, mapper(work, sheet.chunks(cells)))  # type: ignore[assignment]
        for part, result, notes in results:
            watch.add(part)
            sheet.dialect.notes = {**notes, **sheet.dialect.notes}
            yield result
        self._late_notes.update(dict.fromkeys(watch.check_totals(sheet.transposed)))

    def labels(self) -> dict[str, list[str]]:
        """Each label column's cells. This reads the file."""
        parts = zip(*(batch.labels for batch in self.blocks()))
        return {name: list(chain.from_iterable(cells)) for name, cells in zip(self.label_columns, parts)}

    def weights(self) -> list[float] | None:
        """The column that `weights` named, for `sample_weight`. This reads the file."""
        return [w for batch in self.blocks() for w in batch.weights or ()] if self.converter.chosen.weights else None

    @property
    def unused(self) -> dict[str, str]:
        """The columns that are not features, each with the reason."""
        return {c.name: c.role for c in self._sheet.columns if c.role != FEATURE and (c.heading or c.role != EMPTY)}

    @property
    def notes(self) -> list[str]:
        """What the reader should be told, from the lines read so far."""
        sheet = self._sheet
        unsure = doubts(sheet.columns, sheet.sample) if self.converter.chosen.automatic and not self.transposed else ()
        return [*sheet.notes, *unsure, *self._late_notes, *sheet.dialect.notes.values()]

    @property
    def layout(self) -> str:
        """How the file was read, in words."""
        delimiter = self._sheet.dialect.delimiter
        parts = ["separated by " + NAMES.get(delimiter, repr(delimiter))]
        parts += ["decimal commas"] * (self.converter.notation.decimal == ",") + ["no header"] * (not self.has_header)
        return ", ".join(parts + ["transposed"] * self.transposed)


def _work(
    job: Callable[[Batch], T], dialect: Dialect, width: int, converter: Converter, watched: list[Column], chunk: Chunk
) -> tuple[Digest, T, dict[str, str]] | None:
    lines, cells = dialect.cut(chunk, width)
    if not lines:
        return None
    batch = converter.convert(lines, cells)
    return digest(batch, cells, watched), job(batch), dialect.notes
