"""`read_table`: a text table as a stream of rows of floats."""

from __future__ import annotations

from itertools import chain, islice

from .cells import NUMBER, Notation, find_decimal_mark, kind, show
from .columns import EMPTY, FEATURE, WORDS, Column, looks_like_row_number, name_apart
from .conversion import Converter
from .dialect import NAMES, Dialect
from .header import find_header
from .selection import Selection, fold, listing
from .source import Source
from .totals import Totals

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Container, Iterable, Iterator, Sequence
    from typing import IO, Any

    from .dialect import Record

BLOCK_CELLS = 10_000


def read_table(
    file: str | os.PathLike[str] | IO[Any],
    *,
    columns: Iterable[str | int] | None = None,
    exclude: Iterable[str | int] = (),
    label: Iterable[str | int] = (),
    weights: str | int | None = None,
    match: Sequence[str] | None = None,
    missing: str = "error",
    delimiter: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header: bool | None = None,
    skip_lines: Container[int] = (),
    encoding: str | None = None,
) -> Table:
    """Open a table of text, given as a path or an open file. The result goes straight into `PCA.fit`.

    Columns of numbers are the features, and the others are labels. `columns`, `exclude`, `label` and `weights`
    overrule that, by name or by number from 1; `match` takes a fitted model's feature names. A missing value is an
    error, or NaN with `missing="keep"`. The other options are worked out from the first lines unless given. What
    could be read in two ways raises ValueError. docs/files.md has the rules.

    >>> from io import StringIO
    >>> table = read_table(StringIO("town;rain;sun\\nBergen;2,25;1187\\nNice;0,73;2724\\n"))
    >>> table.columns, list(table), table.labels()
    (['rain', 'sun'], [(2.25, 1187.0), (0.73, 2724.0)], {'town': ['Bergen', 'Nice']})
    """
    if missing not in ("error", "keep"):
        raise ValueError(f"missing must be 'error' or 'keep' (PCA then drops or imputes), not {missing!r}")
    table = Table(Source(file, encoding), delimiter, skip_lines, header, match)
    table._adopt(Selection(table._all, columns, exclude, label, weights, match), decimal, thousands, missing == "keep")
    return table


class Block:
    """Consecutive rows of a table: their line numbers, features, weights (or None) and a list for each label column."""

    def __init__(
        self, lines: Sequence[int], rows: list[tuple[float, ...]], weights: list[float] | None, labels: list[list[str]]
    ) -> None:
        self.lines, self.rows, self.weights, self.labels = lines, rows, weights, labels


class Table:
    """What `read_table` returns. Iterating reads the file, a block at a time, and gives a tuple of floats a row."""

    columns: list[str]  # the features' names
    label_columns: list[str]

    def __init__(
        self,
        source: Source,
        delimiter: str | None,
        skip_lines: Container[int],
        header: bool | None,
        match: Sequence[str] | None,
    ) -> None:
        self._source = source
        self._dialect = Dialect(source.sample, delimiter, skip_lines)
        records = list(self._dialect.records(source.sample))
        if not source.sample_is_all and len(records) > 2:
            records.pop()  # it may stop inside a quoted cell
        if header is None and match and records and set(map(fold, match)) <= set(map(fold, records[0][1])):
            header = True
        headings, records, self._width = find_header(records, source.sample, self._dialect, header)
        self._first_line = records[0][0]
        self._sample_lines, self._sample = self._transpose(records)
        first_named = next((j for j, heading in enumerate(headings or ()) if heading), 0)
        self._all = [
            Column(j, headings[j] if headings else None, cells, j < first_named) for j, cells in enumerate(self._sample)
        ]
        self._notes = dict.fromkeys(name_apart(self._all))
        self._look_into_empty_columns()
        self.has_header = headings is not None

    def __iter__(self) -> Iterator[tuple[float, ...]]:
        return chain.from_iterable(block.rows for block in self.blocks())

    def blocks(self) -> Iterator[Block]:
        """One pass over the file, with labels and weights beside the rows."""
        chosen, totals = self._chosen, Totals()
        doubtful = [Column(c.index, None, ()) for c in self._all if chosen.automatic and c.role in (WORDS, EMPTY)]
        for lines, cells in self._blocks_of_cells():
            numbers, weights = self._converter.convert(lines, cells)
            for column in doubtful:
                self._watch(column, lines, cells[column.index])
            labels = [list(map(str.strip, cells[column.index])) for column in chosen.labels]
            block = Block(lines, list(zip(*numbers)), weights, labels)
            totals.add(numbers, block)
            yield block
        self._notes.update(dict.fromkeys(totals.check()))

    def labels(self) -> dict[str, list[str]]:
        """Each label column's cells. This reads the file."""
        labels: dict[str, list[str]] = {name: [] for name in self.label_columns}
        for block in self.blocks():
            for cells, more in zip(labels.values(), block.labels):
                cells += more
        return labels

    def weights(self) -> list[float] | None:
        """The column that `weights` named, for `sample_weight`. This reads the file."""
        return [w for block in self.blocks() for w in block.weights or ()] if self._chosen.weights else None

    @property
    def unused(self) -> dict[str, str]:
        """The columns that are not features, each with the reason."""
        return {c.name: c.role for c in self._all if c.role != FEATURE and (c.heading or c.role != EMPTY)}

    @property
    def notes(self) -> list[str]:
        """What the reader should be told, from the lines read so far."""
        return [*self._notes, *self._dialect.notes.values()]

    @property
    def layout(self) -> str:
        """How the file was read, in words."""
        parts = ["separated by " + NAMES.get(self._dialect.delimiter, repr(self._dialect.delimiter))]
        parts += ["decimal commas"] * (self._converter.notation.decimal == ",") + ["no header"] * (not self.has_header)
        return ", ".join(parts)

    def _adopt(self, chosen: Selection, decimal: str | None, thousands: str | None, keep_missing: bool) -> None:
        if not chosen.features:
            raise ValueError(
                f"there is no column of numbers to analyse among {listing(c.name for c in self._all)} (line "
                f"{self._first_line} starts with {show(self._sample[0][0])}). If the cells are cut wrongly, "
                "pass --delimiter"
            )
        self._chosen = chosen
        self.columns = [column.name for column in chosen.features]
        self.label_columns = [column.name for column in chosen.labels]
        for column in self._all if chosen.automatic else ():
            name = show(column.name)
            if column.role == FEATURE and looks_like_row_number(column.name, self._sample[column.index]):
                self._notes[f"Column {name} looks like a row number. If it is one, pass --label {name}."] = None
            elif column.role == WORDS and column.numbers:
                self._notes[f"Column {name} holds some numbers but mostly text, so it is not analysed."] = None

        if decimal is None and thousands in (",", "."):
            decimal = "." if thousands == "," else ","
        if decimal is None:
            sample = {column.name: self._sample[column.index] for column in chosen.features + chosen.weights}
            decimal = find_decimal_mark(sample, self._sample_lines, self._dialect.delimiter)
        self._converter = Converter(chosen, Notation(decimal, thousands), keep_missing)

    def _look_into_empty_columns(self) -> None:
        """A named column may start with a long gap."""
        empty = [column for column in self._all if column.role == EMPTY and column.heading]
        if empty and self._source.repeatable and not self._source.sample_is_all:
            for _, cells in self._blocks_of_cells():
                for column in empty:
                    column.observe(set(cells[column.index]))
                empty = [column for column in empty if column.role == EMPTY]
                if not empty:
                    break

    def _blocks_of_cells(self) -> Iterator[tuple[Sequence[int], list[Sequence[str]]]]:
        records = self._dialect.records(self._source.lines())
        data = chain([next((r for r in records if r[0] >= self._first_line), (self._first_line, []))], records)
        while block := list(islice(data, max(BLOCK_CELLS // self._width, 16))):
            yield self._transpose(block)

    def _transpose(self, records: list[Record]) -> tuple[Sequence[int], list[Sequence[str]]]:
        width = self._width
        lines, rows = zip(*records)
        if set(map(len, rows)) != {width}:
            for line, cells in records:
                if len(cells) < width or "".join(cells[width:]).strip():
                    cure = "mend the row" if len(cells) < width else "quote cells that hold the delimiter"
                    if len(cells) > width and self._dialect.delimiter == ",":
                        cure += " (a decimal comma or a thousands separator too)"
                    raise ValueError(
                        f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)} where the table has {width} "
                        f"columns: {cure}, or leave it out with --skip-lines {line}"
                    )
        return lines, list(islice(zip(*rows), width))

    def _watch(self, tally: Column, lines: Sequence[int], cells: Sequence[str]) -> None:
        """A column that began as text or empty must not turn out to be numbers."""
        tally.observe(cells)
        if tally.role == FEATURE and lines[-1] > self._sample_lines[-1]:
            column = self._all[tally.index]
            line = next((line for line, cell in zip(lines, cells) if kind(cell) == NUMBER), lines[0])
            raise ValueError(
                f"line {line}: column {show(column.name)} starts as {column.role} but goes on with numbers: name it in "
                "--columns to analyse it, or in --label or --exclude"
            )
