"""A file as cells, before any is taken as a number: its columns with a sample of each, and their shape."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from math import isclose
from typing import Any

from .cells import MISSING, NUMBER, TEXT, count_numbers, fold, kind, listing, plain_number
from .columns import EMPTY, FEATURE, IDENTIFIER, NOMINAL, ROW_NAMES, Field, make_columns, role_of
from .dialect import Chunk, Dialect, span, to_columns
from .header import Top
from .source import Source

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(numeric|real|integer)?"""  # ARFF's name and type


class Sheet:
    """`cells` has the sample's columns as written, and `lines` says where its rows stand in the file."""

    def __init__(self, source: Source, delimiter: str | None, skip_lines: Container[int], na: Container[str]) -> None:
        self.source, self.dialect, self._na = source, Dialect(source.sample, delimiter, skip_lines), na
        self.is_held, self.transposed = source.sample_is_all, False
        self._records = list(self.dialect.records(source.sample))
        if not self._records:
            raise ValueError("there are no rows: the file is empty, or holds only comments")
        if not self.is_held and len(self._records) > 2:
            self._records.pop()  # it may stop inside a quoted cell

    def find_columns(self, header: bool | None, match: Sequence[str] | None, square: bool) -> None:
        records, declared, first = self._records, self.source.sample[: self.dialect.declared_lines], self._records[0][1]
        attributes = re.findall(_ATTRIBUTE, "".join(declared)) if declared else []
        for i, (_, row) in enumerate(records[::-1] if square else ()):  # a lower triangle is filled out
            if len(row) + i != len(records[-1][1]) or not count_numbers(row[-1:]):
                break
            row += [""] * i
        if attributes or (square and len(first) == len(records) and TEXT not in map(kind, first) and first[0].strip()):
            header = False
        top = Top([(line, self._masked(cells)) for line, cells in records], self.source.sample, self.dialect)
        at, names, start = top.split(header, match)
        names = [name.strip("'\"") for name, _ in attributes] or names
        self.lines, self.cells = to_columns(records[start:], len(attributes) or top.width)
        self.columns, self.has_header = make_columns(names, list(map(self._masked, self.cells))), names is not None
        for column, (_, numeric) in zip(self.columns, attributes):
            column.role = column.role if numeric or column.role != FEATURE else NOMINAL
        if square and len(self.columns) == len(self.lines) and self.columns[0].role == IDENTIFIER:
            self.columns[0].role = FEATURE
        skipped = [1, len(declared)] * (len(declared) > 1) + [line for line, _ in records[:at]]
        lines = span(skipped[0], skipped[-1]) if skipped else ""
        self.notes = [f"Skipped above the table: line{'s' * ('-' in lines)} {lines}."] if lines else []

        empty = [column for column in self.columns if column.role == EMPTY and column.heading]  # so far, at least
        for chunk in self.chunks() if empty and self.source.repeatable and not self.is_held else ():
            cells = self.dialect.cut(chunk, len(self.columns))[1]
            for column in empty if cells else ():
                column.role = role_of(self._masked(cells[column.index]))
            if not (empty := [column for column in empty if column.role == EMPTY]):
                break

    def is_matrix(self) -> bool:
        """Whether the sample is symmetric, with a unit diagonal, the same names on both sides or a triangle empty."""
        numeric = [column for column in self.columns if column.role == FEATURE]
        square, labels = numeric[: len(self.lines)], {*self.columns} - {*numeric}
        pairs = ((a.cells[j], b.cells[i]) for i, a in enumerate(square) for j, b in enumerate(square[:i]))
        if not (1 < len(square) == len(self.lines) and all(MISSING in map(kind, x) or _agree(*x) for x in pairs)):
            return False
        records = self.dialect.records(self.source.head(self.lines[0] + 2 * len(numeric)))  # it may outrun the sample
        return sum(line >= self.lines[0] for line, _ in records) == len(numeric) and (
            all(_agree(column.cells[i], "1") for i, column in enumerate(square))
            or any(all(fold(a.name) == fold(b) for a, b in zip(square, label.cells)) for label in labels)
            or (len(square) > 2 and not any(count_numbers(column.cells[:i]) for i, column in enumerate(square)))
        )

    def transpose(self, exclude: list[Any], label: list[Any]) -> Iterator[list[Any]]:
        """Make each row a column, named by its first label. Gives the options, less the names that it has used."""
        own, (out, naming) = {fold(c.name) for c in self.columns}, ({*map(fold, map(str, x))} for x in (exclude, label))
        wanted = [column for column in self.columns if fold(column.name) not in out and column.role != EMPTY]
        kept = [column for column in wanted if column.role == FEATURE and fold(column.name) not in naming]
        labels = sorted({*wanted} - {*kept}, key=lambda column: (fold(column.name) not in naming, column.index))
        if not kept:
            raise ValueError("there is no column of numbers to transpose: check the delimiter (--delimiter)")
        self.notes += [f"Not transposed: {listing(column.name for column in labels[1:])}."] * (len(labels) > 1)
        names = [cell.strip() for cell in self.cells[labels[0].index]] if labels else [None] * len(self.lines)
        self.cells = list(zip(*(self.cells[column.index] for column in kept)))
        self.columns = [Field(j, names[j], self._masked(x), line=self.lines[j]) for j, x in enumerate(self.cells)]
        if self.has_header:
            self.cells = [*self.cells, [column.name for column in kept]]
            self.columns.append(Field(len(names), "sample", self.cells[-1]))
            self.columns[-1].role = ROW_NAMES
        self.lines, self.transposed = [column.index + 1 for column in kept], True
        return ([name for name in names if fold(str(name)) not in own] for names in (exclude, label))

    def chunks(self) -> Iterator[Chunk]:
        """The data's lines, in runs that fit the processor's cache, yet repay a fit's d × d work for each."""
        first, width = self.lines[0], len(self.columns)
        size = max(16_000 // width, min(512, 250_000 // width), 16)
        return self.dialect.chunks(islice(self.source.lines(), first - 1, None), first, size)

    def _masked(self, cells: Any) -> Any:
        """With the user's words for a missing value spelled as the usual one."""
        na = self._na
        return ["NA" if x.strip().lower() in na and kind(x) != NUMBER else x for x in cells] if na else cells


def _agree(a: str, b: str) -> bool:
    x, y = plain_number(a), plain_number(b)
    return x is not None and y is not None and isclose(x, y, rel_tol=1e-6)
