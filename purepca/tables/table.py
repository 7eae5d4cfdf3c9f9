"""`read_table`: a text table as a stream of rows of floats."""

from __future__ import annotations

from itertools import chain, islice
from math import isnan

from . import columns as roles
from .cells import MISSING, NUMBER, Notation, count_numbers, find_decimal_mark, kind, show
from .columns import Column, find, fold, listing, looks_like_row_number, match_model, name_apart
from .dialect import NAMES, Dialect
from .header import find_header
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
    table = Table(Source(file, encoding), delimiter, skip_lines, header, match, missing == "keep")
    table._choose(columns, exclude, label, weights, match)
    table._settle_notation(decimal, thousands)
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
        keep_missing: bool,
    ) -> None:
        self._source, self._keep_missing = source, keep_missing
        self._dialect = Dialect(source.sample, delimiter, skip_lines)
        records = list(self._dialect.records(source.sample))
        if not source.sample_is_all and len(records) > 2:
            records.pop()  # it may stop inside a quoted cell
        if header is None and match and records and set(map(fold, match)) <= set(map(fold, records[0][1])):
            header = True
        headings, records, self._width = find_header(records, source.sample, self._dialect, header)
        self._first_line = records[0][0]
        self._sample_lines, self._sample = self._transpose(records)
        self._all = [Column(j, headings[j] if headings else None, self._sample[j]) for j in range(self._width)]
        self._notes = dict.fromkeys(name_apart(self._all))
        self._look_into_empty_columns()
        self.has_header = headings is not None

    def __iter__(self) -> Iterator[tuple[float, ...]]:
        return chain.from_iterable(block.rows for block in self.blocks())

    def blocks(self) -> Iterator[Block]:
        """One pass over the file, with labels and weights beside the rows."""
        numeric = self._features + self._weights
        doubtful = [Column(c.index, None, ()) for c in self._all if self._automatic and c.role in _GUESSED]
        totals = Totals()
        for lines, cells in self._blocks_of_cells():
            values = [self._notation.clean_numbers(cells[column.index]) for column in numeric]
            numbers = self._convert_with_care(values, lines, cells)
            weights = numbers.pop() if self._weights else None
            if weights and min(weights) < 0:
                i, column = weights.index(min(weights)), self._weights[0]
                raise self._bad_cell(lines[i], column, cells[column.index][i])
            for column in doubtful:
                self._watch(column, lines, cells[column.index])
            labels = [list(map(str.strip, cells[column.index])) for column in self._labels]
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
        return [w for block in self.blocks() for w in block.weights or ()] if self._weights else None

    @property
    def unused(self) -> dict[str, str]:
        """The columns that are not features, each with the reason."""
        return {c.name: c.role for c in self._all if c.role != roles.FEATURE and (c.heading or c.role != roles.EMPTY)}

    @property
    def notes(self) -> list[str]:
        """What the reader should be told, from the lines read so far."""
        return [*self._notes, *self._dialect.notes.values()]

    @property
    def layout(self) -> str:
        """How the file was read, in words."""
        parts = ["separated by " + NAMES.get(self._dialect.delimiter, repr(self._dialect.delimiter))]
        parts += ["decimal commas"] * (self._notation.decimal == ",") + ["no header"] * (not self.has_header)
        return ", ".join(parts)

    def _choose(
        self,
        columns: Iterable[str | int] | None,
        exclude: Iterable[str | int],
        label: Iterable[str | int],
        weights: str | int | None,
        match: Sequence[str] | None,
    ) -> None:
        self._weights = find(self._all, [] if weights is None else [weights], "--weights")
        self._labels = find(self._all, label, "--label")
        for role, chosen in (
            (roles.EXCLUDED, find(self._all, exclude, "--exclude")),
            (roles.LABEL, self._labels),
            (roles.WEIGHTS, self._weights),
        ):
            for column in chosen:
                column.role = role
        numeric = [column for column in self._all if column.role == roles.FEATURE]
        self._automatic = columns is None and match is None
        if columns is not None:
            self._features = [c for c in find(self._all, columns, "--columns") if c.role != roles.EXCLUDED]
        else:
            self._features = numeric if match is None else match_model(self._all, match)
        for column in numeric:
            column.role = roles.NOT_CHOSEN
        for column in self._features:
            if column.role in (roles.LABEL, roles.WEIGHTS, roles.EXCLUDED):
                raise ValueError(f"column {show(column.name)} cannot be both a feature and {column.role}: choose one")
            column.role = roles.FEATURE
        if not self._features:
            raise ValueError(
                f"there is no column of numbers to analyse among {listing(c.name for c in self._all)} (line "
                f"{self._first_line} starts with {show(self._sample[0][0])}). If the cells are cut wrongly, "
                "pass --delimiter"
            )
        self._labels += [c for c in self._all if c.role in roles.LABELS and c.role != roles.LABEL]
        self.columns = [column.name for column in self._features]
        self.label_columns = [column.name for column in self._labels]
        for column in self._all if self._automatic else ():
            name = show(column.name)
            if column.role == roles.FEATURE and looks_like_row_number(column.name, self._sample[column.index]):
                self._notes[f"Column {name} looks like a row number. If it is one, pass --label {name}."] = None
            elif column.role == roles.WORDS and column.numbers:
                self._notes[f"Column {name} holds some numbers but mostly text, so it is not analysed."] = None

    def _settle_notation(self, decimal: str | None, thousands: str | None) -> None:
        if decimal is None and thousands in (",", "."):
            decimal = "." if thousands == "," else ","
        if decimal is None:
            sample = {column.name: self._sample[column.index] for column in self._features + self._weights}
            decimal = find_decimal_mark(sample, self._sample_lines, self._dialect.delimiter)
        self._notation = Notation(decimal, thousands)

    def _look_into_empty_columns(self) -> None:
        """A named column may start with a long gap."""
        empty = [column for column in self._all if column.role == roles.EMPTY and column.heading]
        if empty and self._source.repeatable and not self._source.sample_is_all:
            for _, cells in self._blocks_of_cells():
                for column in empty:
                    column.observe(set(cells[column.index]))
                empty = [column for column in empty if column.role == roles.EMPTY]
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

    def _convert_with_care(
        self, clean: list[list[float] | None], lines: Sequence[int], cells: list[Sequence[str]]
    ) -> list[list[float]]:
        """Fill in the columns that were not clean, row by row so that the first bad cell is the one reported."""
        numbers = [values or [] for values in clean]
        rest = [(column, values) for column, values in zip(self._features + self._weights, numbers) if not values]
        for i, line in enumerate(lines if rest else ()):
            for column, values in rest:
                cell = cells[column.index][i]
                value = self._notation.number(cell)
                if value is None or (isnan(value) and (not self._keep_missing or column.role == roles.WEIGHTS)):
                    raise self._bad_cell(line, column, cell, [cells[c.index][i] for c in self._features])
                values.append(value)
        return numbers

    def _bad_cell(self, line: int, column: Column, cell: str, row: Sequence[str] = ()) -> ValueError:
        what = show(cell) if cell.strip() else "the empty cell"
        place = f"line {line}, column {column.index + 1}" + (f" ({show(column.name)})" if column.heading else "")
        if column.role == roles.WEIGHTS and (kind(cell) != NUMBER or cell.strip().startswith("-")):
            problem = "is not a weight: give a number that is 0 or more"
        elif kind(cell) == MISSING:
            problem = 'is a missing value: fill it in, or pass --missing drop or --missing impute (missing="keep")'
        elif len(row) > 1 and not count_numbers(row):
            problem = f"is not a number. If the line holds units, names or a remark, pass --skip-lines {line}"
        else:
            problem = self._notation.complaint(cell) or (
                f"is not a number: correct it, or pass --label {show(column.name)} if the column holds labels"
            )
        return ValueError(f"{place}: {what} {problem}")

    def _watch(self, tally: Column, lines: Sequence[int], cells: Sequence[str]) -> None:
        """A column that began as text or empty must not turn out to be numbers."""
        tally.observe(cells)
        if tally.role == roles.FEATURE and lines[-1] > self._sample_lines[-1]:
            column = self._all[tally.index]
            line = next((line for line, cell in zip(lines, cells) if kind(cell) == NUMBER), lines[0])
            raise ValueError(
                f"line {line}: column {show(column.name)} starts as {column.role} but goes on with numbers: name it in "
                "--columns to analyse it, or in --label or --exclude"
            )


_GUESSED = (roles.WORDS, roles.EMPTY)
