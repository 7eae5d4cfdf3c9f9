"""The FILE of a command: opening it, going through its rows, and saying how it was read."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, compress, tee
from math import isnan
from typing import IO, Any

from ..model.summary import counted
from ..moments.rows import check_size
from ..tables import Block, read_table
from ..tables.cells import show
from .terminal import Progress


class Rows:
    """Rows with their columns' names, as PCA takes them."""

    def __init__(self, rows: Iterable[Sequence[float]], columns: list[str]) -> None:
        self._rows, self.columns = rows, columns

    def __iter__(self) -> Iterator[Sequence[float]]:
        return iter(self._rows)


class HeldRows(list[Sequence[float]]):
    columns: list[str]
    lines: list[int]


class Data(ExitStack):
    """A context manager. With `twice`, a pipe is first copied to a temporary file, so that memory stays flat."""

    def __init__(self, args: Namespace, missing: str, twice: bool = False, match: Sequence[str] | None = None) -> None:
        super().__init__()
        self.name = "standard input" if args.file == "-" else args.file
        self.progress, self.missing = Progress(), missing
        self.dropped = 0
        with ExitStack() as opened, self._errors_named():
            opened.callback(self.progress.clear)
            self._file: IO[bytes] = (
                sys.stdin.buffer if args.file == "-" else opened.enter_context(open(args.file, "rb"))
            )  # noqa: SIM115
            if twice and not self._file.seekable():
                self._file = self._copy(opened)
            self.table = read_table(
                self._file,
                columns=args.columns and _names(args.columns),
                exclude=_names(args.exclude),
                label=_names(args.label),
                weights=getattr(args, "weights", None),
                match=match,
                missing="error" if missing == "error" else "keep",
                delimiter=args.delimiter,
                decimal=args.decimal,
                thousands=args.thousands,
                header=args.header,
                skip_lines=args.skip_lines,
                encoding=args.encoding,
            )
            self.push(opened.pop_all())
        self._weighted = getattr(args, "weights", None) is not None

    def blocks(self, doing: str) -> Iterator[Block]:
        """One pass over the file, with progress."""
        size = os.fstat(self._file.fileno()).st_size if self.progress.enabled and self._file.seekable() else 0
        count = 0
        with self._errors_named():
            for block in self.table.blocks():
                count += len(block.rows)
                self.progress.update(f"{doing}: {count:,} rows" + (f", {self._file.tell() / size:.0%}" if size else ""))
                yield block
        self.progress.update(f"{doing}: {count:,} rows read, working", at_once=True)

    def kept_blocks(self, doing: str) -> Iterator[Block]:
        """The same without the rows that --missing drop leaves out. `dropped` counts them."""
        self.dropped = 0
        for block in self.blocks(doing):
            keep = [not any(map(isnan, row)) for row in block.rows] if self.missing == "drop" else []
            if not all(keep):
                self.dropped += keep.count(False)
                lines, rows, weights, *labels = (
                    list(compress(x, keep)) for x in (block.lines, block.rows, block.weights or (), *block.labels)
                )
                block = Block(lines, rows, weights or None, labels)  # type: ignore[arg-type]
            if block.rows:
                yield block

    def rows_and_weights(self, doing: str) -> tuple[Rows, Iterator[float] | None]:
        """One pass. The weights must be taken in step with the rows, or they pile up."""
        blocks = self.blocks(doing)
        if not self._weighted:
            return Rows(chain.from_iterable(block.rows for block in blocks), self.table.columns), None
        pairs, again = tee(chain.from_iterable(zip(block.rows, block.weights or ()) for block in blocks))
        return Rows((row for row, _ in pairs), self.table.columns), (weight for _, weight in again)

    def held(self) -> tuple[HeldRows, list[list[str]]]:
        """The kept rows, and each label column, in memory."""
        rows, labels = HeldRows(), [list[str]() for _ in self.table.label_columns]
        rows.columns, rows.lines = self.table.columns, []
        for block in self.kept_blocks("Reading"):
            rows += block.rows
            rows.lines += block.lines
            check_size(len(rows), len(rows.columns))
            for cells, more in zip(labels, block.labels):
                cells += more
        return rows, labels

    def require_width(self, width: int, owner: str) -> None:
        if len(self.table.columns) != width:
            raise ValueError(
                f"the {owner} has {counted(width, 'column')}, but {self.name} gives {len(self.table.columns)}: "
                "choose them with --columns or --exclude"
            )

    def check_size(self, check: Callable[[int, int], None] = check_size) -> None:
        """Refuse a table that is too large by counting its lines, long before its numbers could be read."""
        width = len(self.table.columns)
        try:
            check(sys.maxsize, width)
        except ValueError:
            if self._file.seekable():
                self._file.seek(0)
                for count, _ in enumerate(line for line in self._file if len(line) >= width):
                    check(count, width)

    def describe(self) -> list[str]:
        """How the file was read, which columns were used and which were not."""
        table = self.table
        unused = [f"{_plain(name)} ({reason})" for name, reason in table.unused.items()]
        return [
            f"File: {self.name} ({table.layout})",
            _paragraph(f"Used {counted(len(table.columns), 'column')}:", list(map(_plain, table.columns)), 100),
            _paragraph("Not used:", unused or ["none"], len(unused) + 1),
            *table.notes,
        ]

    def _copy(self, opened: ExitStack) -> IO[bytes]:
        import tempfile

        copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        while chunk := self._file.read(1 << 18):
            copy.write(chunk)
            self.progress.update(f"Receiving: {copy.tell() / 1e6:,.0f} MB")
        copy.seek(0)
        return copy

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self.name}: {error}") from None


def _names(lists: list[str] | None) -> list[str]:
    """Names are separated by commas. One that holds a comma goes in double quotes, as in a CSV file."""
    if not lists:
        return []
    import csv

    try:
        return [name for names in csv.reader(lists, skipinitialspace=True) for name in names if name]
    except csv.Error:
        raise ValueError("a column's name that holds a line break goes in double quotes") from None


def _plain(name: str) -> str:
    return name if name.isprintable() else show(name)


def _paragraph(heading: str, items: list[str], most: int) -> str:
    if len(items) > most:
        items = [*items[:20], f"... {len(items) - 25:,} more ...", *items[-5:]]
    lines = [heading]
    for item in items:
        if len(lines[-1]) + len(item) > 98:
            lines.append(" ")
        lines[-1] += f" {item},"
    return "\n".join(lines)[:-1]


def read_file(path: str, load: Callable[[bytes], Any]) -> Any:
    """Give a model's or a certificate's bytes to `load`, and name the file if that fails."""
    with ExitStack() as opened:
        file = sys.stdin.buffer if path == "-" else opened.enter_context(open(path, "rb"))
        try:
            return load(file.read())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
