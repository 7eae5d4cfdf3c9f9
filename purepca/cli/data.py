"""The FILE of a command: opening it, going through its rows, and saying how it was read."""

from __future__ import annotations

import csv
import os
import sys
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import chain, tee
from typing import IO, Any, TypeVar

from ..model.summary import counted
from ..moments.accumulator import Moments
from ..moments.rows import check_size
from ..tables import Batch, SquareTable, read_matrix, read_table
from ..tables.cells import show
from .terminal import Progress
from .workers import shared_map

T = TypeVar("T")


class Rows:
    """Batches with their columns' names, as PCA takes them."""

    def __init__(self, batches: Iterable[Batch], columns: list[str], progress: Progress) -> None:
        self._batches, self.columns, self._progress = batches, columns, progress

    def __iter__(self) -> Iterator[Sequence[float]]:
        return chain.from_iterable(self._batches)

    def column_blocks(self) -> Iterator[Any]:
        return ((batch.numbers, batch.texts) for batch in self._batches)

    def imputation_progress(self, rounds: int, change: float) -> None:
        self._progress.update(f"Imputing: round {rounds}, last change {change:.0e}")


class HeldRows(list[Sequence[float]]):
    """The same in memory, with each row's line in the file (its column, under --transpose) and its weight."""

    def __init__(self, batches: list[Batch], columns: list[str], progress: Progress, transposed: bool) -> None:
        super().__init__(source := Rows(batches, columns, progress))
        self.columns, self.column_blocks = columns, source.column_blocks
        self.imputation_progress = source.imputation_progress
        self.transposed = transposed
        self.lines = [line for batch in batches for line in batch.lines]
        self.weights = [weight for batch in batches for weight in batch.weights or ()] or None


class _Lines(tuple[range, ...]):
    def __contains__(self, line: object) -> bool:
        return any(line in lines for lines in self)


class Data(ExitStack):
    """A context manager. With `twice`, a pipe is first copied to a temporary file, so that memory stays flat."""

    def __init__(self, args: Namespace, missing: str, twice: bool = False, match: Sequence[str] | None = None) -> None:
        super().__init__()
        self.name = _name_of(args.file)
        self.progress, self.missing = Progress(), missing
        with ExitStack() as opened, _errors_in(self.name):
            opened.callback(self.progress.clear)
            self._file = opened.enter_context(_open(args.file))
            if twice and not self._file.seekable():
                self._file = self._copy(opened)
            if getattr(args, "covariance", False):
                self.matrix = read_matrix(self._file, **_layout(args))
                self.table = self.matrix.table
            else:
                self.table = read_table(
                    self._file,
                    columns=args.columns and _names(args.columns),
                    weights=getattr(args, "weights", None),
                    match=match,
                    missing="error" if missing == "error" else "keep",
                    na=_names(args.na),
                    transpose=args.transpose,
                    as_rows=args.as_rows,
                    **_layout(args),
                )
            self.push(opened.pop_all())
        self._weighted = getattr(args, "weights", None) is not None

    def blocks(self, doing: str) -> Iterator[Batch]:
        return self.scan(doing, lambda batch: batch, map)

    def scan(self, doing: str, job: Callable[[Batch], T], mapper: Any = shared_map) -> Iterator[T]:
        """One pass over the file, with progress, that gives `job(batch)` for each batch."""
        size = os.fstat(self._file.fileno()).st_size if self.progress.enabled and self._file.seekable() else 0
        count = 0
        with _errors_in(self.name):
            for rows, result in self.table.scan(job, mapper):
                count += rows
                self.progress.update(f"{doing}: {count:,} rows" + (f", {self._file.tell() / size:.0%}" if size else ""))
                yield result
        self.progress.update(f"{doing}: {count:,} rows read, working", at_once=True)

    def moments(self) -> Moments:
        job = partial(_moments_of, self.table.columns, self.missing)
        return sum(self.scan("Fitting", job), Moments())

    def rows_and_weights(self, doing: str) -> tuple[Rows, Iterator[float] | None]:
        """One pass. The weights must be taken in step with the rows, or they pile up."""
        if not self._weighted:
            return Rows(self.blocks(doing), self.table.columns, self.progress), None
        batches, again = tee(self.blocks(doing))
        return Rows(batches, self.table.columns, self.progress), chain.from_iterable(b.weights or () for b in again)

    def held(self) -> tuple[HeldRows, list[list[str]]]:
        """The kept rows, and each label column, in memory."""
        batches, count = [], 0
        for batch in self.blocks("Reading"):
            batch = batch.complete() if self.missing == "drop" else batch
            batches += [batch] * bool(batch.lines)
            check_size(count := count + len(batch.lines), len(batch.numbers))
        labels = [[cell for batch in batches for cell in batch.labels[j]] for j in range(len(self.table.label_columns))]
        return HeldRows(batches, self.table.columns, self.progress, self.table.transposed), labels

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
            if self._file.seekable() and not self.table.transposed:
                self._file.seek(0)
                for count, _ in enumerate(line for line in self._file if len(line) >= width):
                    check(count, width)

    def describe(self) -> list[str]:
        """How the file was read, which columns were used and which were not."""
        table = self.table
        unused = [f"{_plain(name)} ({reason})" for name, reason in table.unused.items()]
        return [
            f"File: {self.name} ({table.layout})",
            _paragraph(f"Used {counted(len(table.columns), 'column')}:", list(map(_plain, table.columns))),
            _paragraph("Not used:", unused or ["none"]),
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


def _moments_of(names: list[str], missing: str, batch: Batch) -> Moments:
    moments = Moments(batch, batch.weights, missing)
    moments.names = names
    return moments


def matrix_from(path: str, args: Namespace) -> SquareTable:
    """The square table in a file, read with the layout options."""
    with _open(path) as file, _errors_in(_name_of(path)):
        return read_matrix(file, **_layout(args))


def read_file(path: str, load: Callable[[bytes], Any]) -> Any:
    """Give a model's or a certificate's bytes to `load`, and name the file if that fails."""
    with _open(path) as file, _errors_in(path):
        return load(file.read())


def _layout(args: Namespace) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in ("delimiter", "decimal", "thousands", "header", "encoding")}
    choices = {name: _names(getattr(args, name, None)) for name in ("exclude", "label")}
    return {**options, **choices, "skip_lines": _Lines(args.skip_lines or ())}


def _open(path: str) -> Any:
    return nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")


def _name_of(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def _errors_in(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _names(lists: list[str] | None) -> list[str]:
    """Names are separated by commas. One that holds a comma goes in double quotes, as in a CSV file."""
    try:
        return [name for names in csv.reader(lists or (), skipinitialspace=True) for name in names if name]
    except csv.Error:
        raise ValueError("a column's name that holds a line break goes in double quotes") from None


def _plain(name: str) -> str:
    return name if name.isprintable() else show(name)


def _paragraph(heading: str, items: list[str]) -> str:
    if len(items) > 100:
        items = [*items[:20], f"... {len(items) - 25:,} more ...", *items[-5:]]
    text = ", ".join(item.replace(" ", "\0") for item in items)  # a name stays on one line
    wrapped = textwrap.fill(
        f"{heading} {text}", 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return wrapped.replace("\0", " ")
