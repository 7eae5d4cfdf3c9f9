"""The FILE of a command: opening it, going through its rows, and saying how it was read."""

from __future__ import annotations

import sys
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import chain, tee
from os import fstat
from typing import Any, TypeVar

from ..model.text import counted
from ..moments.accumulator import Moments
from ..moments.rows import check_size
from ..tables import Batch, read_matrix, read_table
from ..tables.cells import show
from .options import table_options
from .rows import HeldRows, Rows, complete
from .terminal import Progress
from .workers import shared_map

T = TypeVar("T")


class Data(ExitStack):
    """A context manager. With `twice`, a pipe is first copied to a temporary file, so that memory stays flat."""

    def __init__(self, args: Namespace, missing: str, twice: bool = False, match: Sequence[str] | None = None) -> None:
        super().__init__()
        self.name, self.progress, self.missing = _name_of(args.file), Progress(), missing
        options = table_options(args)
        self._weighted = "weights" in options
        with ExitStack() as opened, _errors_in(self.name):
            opened.callback(self.progress.clear)
            self._file = opened.enter_context(_open(args.file))
            if twice and not self._file.seekable():
                self._file = opened.enter_context(_copy(self._file))
            if getattr(args, "covariance", False):
                self.matrix = read_matrix(self._file, **options)
                self.table = self.matrix.table
            else:
                holes = "error" if missing == "error" else "keep"
                self.table = read_table(self._file, match=match, missing=holes, **options)
            self.push(opened.pop_all())

    def scan(self, doing: str, job: Callable[[Batch], T], mapper: Any = shared_map) -> Iterator[T]:
        """One pass over the file, with progress, that gives `job(batch)` for each batch."""
        size = fstat(self._file.fileno()).st_size if self.progress.enabled and self._file.seekable() else 0
        count = 0
        with _errors_in(self.name):
            for rows, result in self.table.scan(job, mapper):
                count += rows
                self.progress.update(f"{doing}: {count:,} rows" + (f", {self._file.tell() / size:.0%}" if size else ""))
                yield result
        self.progress.update(f"{doing}: {count:,} rows read, working", at_once=True)

    def moments(self) -> Moments:
        return sum(self.scan("Fitting", partial(_moments_of, self.table.columns, self.missing)), Moments())

    def rows_and_weights(self, doing: str) -> tuple[Rows, Iterator[float] | None]:
        """One pass. The weights must be taken in step with the rows, or they pile up."""
        batches, weights = self.scan(doing, lambda batch: batch, map), None
        if self._weighted:
            batches, again = tee(batches)
            weights = chain.from_iterable(batch.weights or () for batch in again)
        return Rows(batches, self.table.columns, self._imputing), weights

    def held(self) -> tuple[HeldRows, list[list[str]]]:
        """The kept rows, and each label column, in memory."""
        batches, count = [], 0
        for batch in self.scan("Reading", complete if self.missing == "drop" else lambda batch: batch, map):
            batches.append(batch)
            check_size(count := count + len(batch.lines), len(batch.numbers))
        labels = [list(chain.from_iterable(parts)) for parts in zip(*(batch.labels for batch in batches))]
        return HeldRows(batches, self.table.columns, self._imputing, self.table.transposed), labels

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

    def _imputing(self, rounds: int, change: float) -> None:
        self.progress.update(f"Imputing: round {rounds}, last change {change:.0e}")


def read_file(path: str, load: Callable[[bytes], Any]) -> Any:
    """Give a model's or a certificate's bytes to `load`, and name the file if that fails."""
    with _open(path) as file, _errors_in(_name_of(path)):
        return load(file.read())


def _moments_of(names: list[str], missing: str, batch: Batch) -> Moments:
    return Moments(Rows([batch], names), batch.weights, missing)


def _open(path: str) -> Any:
    return nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")


@contextmanager
def _copy(pipe: Any) -> Iterator[Any]:
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    with TemporaryFile() as copy:
        copyfileobj(pipe, copy)
        copy.seek(0)
        yield copy


def _name_of(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def _errors_in(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _plain(name: str) -> str:
    return name if name.isprintable() else show(name)


def _paragraph(heading: str, items: list[str]) -> str:
    if len(items) > 100:
        items = [*items[:20], f"... {len(items) - 25:,} more ...", *items[-5:]]
    text = ", ".join(item.replace(" ", "\0") for item in items)  # a name stays on one line
    lines = textwrap.wrap(f"{heading} {text}", 98, break_long_words=False, break_on_hyphens=False)
    return "\n  ".join(lines).replace("\0", " ")
