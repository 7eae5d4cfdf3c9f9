"""A file as cells, before any is taken as a number: its dialect, its columns and a sample of each."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from math import isclose

from .cells import MISSING, NUMBER, count_numbers, fold, kind, listing, plain_number
from .columns import EMPTY, FEATURE, LABEL, Column, make_columns
from .conversion import Cells
from .dialect import Chunk, Dialect, Record, filled, span
from .header import Top
from .source import Source

LONGEST_PREAMBLE = 3000  # lines


class Sheet:
    """`sample` has the first cells of each of the `columns`, and `lines` says where they stand in the file."""

    def __init__(
        self,
        source: Source,
        delimiter: str | None,
        skip_lines: Container[int],
        header: bool | None,
        match: Sequence[str] | None = None,
        na: Container[str] = (),
        transpose: bool = False,
        square: bool = False,
    ) -> None:
        self.source, self.transposed = source, False
        while True:
            self.dialect = Dialect(source.sample, delimiter, skip_lines)
            records = list(self.dialect.records(source.sample))
            if not source.sample_is_all and len(records) > 2:
                records.pop()  # it may stop inside a quoted cell
            self.triangular = _pad_triangle(records)
            written = dict(records)
            if na:
                records = [(line, ["NA" if _is_word(c, na) else c for c in cells]) for line, cells in records]
            top = Top(records, source.sample, self.dialect)
            if source.sample_is_all or top.is_settled() or len(source.sample) > LONGEST_PREAMBLE:
                break
            source.take_sample(4 * len(source.sample))

        attributes = self.dialect.attributes
        if (
            square
            and header is None
            and len(records) == top.width
            and all(map(count_numbers, zip(*written.values())))
            and all(kind(c) in (NUMBER, MISSING) for c in records[0][1])
            and records[0][1][0].strip()
        ):
            header = False
        first_line, headings, records = top.split(False if attributes else header, match)
        if attributes:
            headings, top.width = [name for name, _ in attributes], len(attributes)
        if not transpose:
            top.refuse_second_header(records, headings is not None)
        self.has_header, self.width = headings is not None, top.width
        self.lines, masked = self.dialect.to_columns(records, top.width)
        self.sample: Cells = masked
        if na:
            self.sample = self.dialect.to_columns([(line, written[line]) for line in self.lines], top.width)[1]
        self.columns = make_columns(headings, masked)
        for column, (_, numeric) in zip(self.columns, attributes):
            column.role = column.role if numeric or column.role != FEATURE else LABEL
        last = self.dialect.declared_lines if attributes else max((n for n in written if n < first_line), default=0)
        lines = span(1 if attributes else min(written), last)
        self.notes = [f"Skipped line{'s' * ('-' in lines)} {lines}, above the table."] * bool(last)
        self._na = na

    def chunks(self, cells: int) -> Iterator[Chunk]:
        """The data's lines, in runs of about so many cells."""
        first = self.lines[0]
        return self.dialect.chunks(islice(self.source.lines(), first - 1, None), first, max(cells // self.width, 16))

    def look_into_empty_columns(self) -> None:
        """A named column may start with a long gap."""
        empty = [column for column in self.columns if column.role == EMPTY and column.heading]
        for chunk in self.chunks(10_000) if empty and self.source.repeatable and not self.source.sample_is_all else ():
            cells = self.dialect.cut(chunk, self.width)[1]
            for column in empty if cells else ():
                column.observe(cell for cell in cells[column.index] if not _is_word(cell, self._na))
            if not (empty := [column for column in empty if column.role == EMPTY]):
                break

    def turn(self, exclude: Iterable[str | int], label: Iterable[str | int]) -> set[str]:
        """Make each row a column, named by its first label. Return the options' names that meant the file's columns."""
        left_out, naming = ({fold(str(name)) for name in names} for names in (exclude, label))
        labels = [c for c in self.columns if fold(c.name) in naming]
        labels += [c for c in self.columns if c.role not in (FEATURE, EMPTY) and fold(c.name) not in left_out]
        kept = [c for c in self.columns if c.role == FEATURE and fold(c.name) not in left_out | naming]
        if not kept:
            raise ValueError(
                "there is no column of numbers to transpose. If the cells are cut wrongly, pass --delimiter"
            )
        self.notes += [
            f"Not transposed: {listing(c.name for c in others)}."
            for others in [[c for c in self.columns if c.heading and c not in {*kept, *labels[:1]}]]
            if others
        ]
        spent = (left_out | naming) & {fold(c.name) for c in self.columns}
        names = [cell.strip() for cell in self.sample[labels[0].index]] if labels else None
        lines, self.lines = self.lines, [c.index + 1 for c in kept]
        self.sample = list(zip(*(self.sample[c.index] for c in kept)))
        masked = (
            [["NA" if _is_word(c, self._na) else c for c in cells] for cells in self.sample]
            if self._na
            else self.sample
        )
        self.columns = [Column(j, names[j] if names else None, cells) for j, cells in enumerate(masked)]
        for column, line in zip(self.columns, lines):
            column.line = line
        if self.has_header:
            self.sample.append(tuple(c.name for c in kept))
            self.columns.append(Column(len(self.columns), "sample", self.sample[-1], before_names=True))
        self.transposed = True
        return spent

    def starts_as_matrix(self) -> bool:
        """Whether the sample could be a covariance matrix: a triangle, or symmetric with 1s or its names on the diagonal."""
        numeric = [column for column in self.columns if column.role == FEATURE]
        size = len(self.lines)
        if not (size == len(numeric) > 1 if self.source.sample_is_all else size <= len(numeric)):
            return False
        square = [self.sample[column.index] for column in numeric[:size]]
        pairs = ((square[i][j], square[j][i]) for i in range(size) for j in range(i))
        if not all(MISSING in map(kind, pair) or _agree(*pair) for pair in pairs):
            return False
        names = [fold(column.name) for column in numeric[:size]]
        empty_above = size > 2 and not any(count_numbers(cells[:j]) for j, cells in enumerate(square))
        return (
            empty_above
            or all(_agree(cells[j], "1") for j, cells in enumerate(square))
            or any(names == list(map(fold, cells)) for cells in self.sample if cells not in square)
        )


def _agree(a: str, b: str) -> bool:
    x, y = plain_number(a), plain_number(b)
    return x is not None and y is not None and isclose(x, y, rel_tol=1e-6)


def _is_word(cell: str, na: Container[str]) -> bool:
    return cell.strip().lower() in na and kind(cell) != NUMBER


def _pad_triangle(records: list[Record]) -> bool:
    """Fill out the last rows, if each has a cell more than the one before and the first has a single number."""
    rows = [cells for _, cells in reversed(records)]
    steps = list(
        takewhile(lambda i: filled(rows[i]) == filled(rows[0]) - i and count_numbers(rows[i][-2:]), range(len(rows)))
    )
    if len(steps) < 2 or filled(rows[steps[-1]]) > 2 or len(steps) < filled(rows[0]) - 1:
        return False
    for i in steps:
        rows[i] += [""] * (len(rows[0]) - len(rows[i]))
    return True
