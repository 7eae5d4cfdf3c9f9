"""Cutting lines into cells: the delimiter, quotes, comments and empty rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, islice, repeat, takewhile

from .arff import declarations
from .cells import BROKEN, MISSING, NUMBER, TEXT, count_numbers, is_total, kind, mainly_digits

Record = tuple[int, list[str]]  # the number of a row's first line, and its cells
Chunk = tuple[int, list[str]]  # the number of a line, and the lines from there on

NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
_SPELLED = {"\\t": "\t", **{name[:-1]: mark for mark, name in NAMES.items()}}
_HIDDEN_DELIMITERS = {",": " (a decimal comma or a thousands separator too)", " ": " (a name with a space too)"}


class Dialect:
    """How one file separates its cells, worked out from its first lines. A space stands for any run of blanks."""

    def __init__(self, sample: Sequence[str], delimiter: str | None, skip_lines: Container[int]) -> None:
        self._skip_lines = skip_lines
        self.declared_lines, self.attributes = declarations(sample)
        self._comment = "%" if self.attributes else "#"
        self._quote = "'" if self.attributes and '"' not in "".join(sample[self.declared_lines :]) else '"'
        if sample and sample[0].lower().startswith("sep=") and len(sample[0].strip("\r\n")) == 5:
            self.declared_lines, delimiter = 1, delimiter or sample[0][4]
        numbered = islice(enumerate(sample, 1), self.declared_lines, None)
        lines = [line for number, line in numbered if number not in skip_lines and line.strip(",;|\t\r\n -=+:")]
        plain = [line for line in lines if line.lstrip()[:1] != self._comment]
        if len(plain) < 3:  # every row's label may start with #
            plain = [line for line in lines if line in plain or re.match(r"\s*#[^ #].*[,;|\s]-?\d", line)]

        self.delimiter = _find_delimiter(plain) if delimiter is None else _SPELLED.get(delimiter, delimiter)
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise ValueError(f"--delimiter must be one character, or tab or space, not {delimiter!r}")
        self._blank = self.delimiter + ' \t\r\n"\xa0\x1a'
        self._aligned_width = _aligned_width(plain[-200:]) if self.delimiter == " " else 0
        rows = [self.split(line) for line in plain[-8:]] or [[]]
        self._example = rows[main_run(rows)[0][-1]]
        self.notes: dict[str, str] = {}

    def split(self, line: str, more: Iterable[str] = ()) -> list[str]:
        """The cells of a line. A quoted cell may go on in `more`."""
        cells = _split(line, self.delimiter, self._quote, more)
        return _join_words(line, self._aligned_width) if 0 < self._aligned_width < len(cells) else cells

    def records(self, lines: Iterable[str], first: int = 1) -> Iterator[Record]:
        """The rows among some lines, without comments, rules and empty rows."""
        numbered = enumerate(lines, first)
        more = (line for _, line in numbered)
        for number, line in numbered:
            content = line.lstrip(self._blank + "-=+:")
            empty = not content and ("---" in line or "===" in line or not line.strip(self._blank))
            if empty or number <= self.declared_lines or number in self._skip_lines:
                continue
            if content[:1] == self._comment == line.lstrip(" ")[0] and self._is_comment(number, line):
                continue
            try:
                cells = self.split(line, more)
            except csv.Error as error:
                raise ValueError(f'line {number}: {error}; look for a quote (") that is not closed') from None
            if self._quote in line and any(self._swallows_rows(cell, cells) for cell in cells if "\n" in cell):
                raise ValueError(f'line {number}: a quote (") is not closed, and takes in the rows below: close it')
            yield number, cells

    def chunks(self, lines: Iterator[str], first: int, size: int) -> Iterator[Chunk]:
        """Runs of about `size` lines that can be read apart: none ends inside a quoted cell or a footer."""
        while chunk := list(islice(lines, size)):
            if not mainly_digits(chunk[-1][:200]):
                chunk += islice(lines, size)
            if any(self._quote in line and line.count(self._quote) % 2 for line in chunk):
                length, more, chunk = len(chunk), chain(chunk, lines), []
                next((None for _ in self.records(_copied(more, chunk), first) if len(chunk) >= length), None)
            yield first, chunk
            first += len(chunk)

    def cut(self, chunk: Chunk, width: int) -> tuple[Sequence[int], list[Sequence[str]]]:
        """The line of each row in a chunk, and the columns. One call cuts them all if every line is a plain row."""
        first, lines = chunk
        numbers = range(first, first + len(lines))
        skips = self._skip_lines and any(map(self._skip_lines.__contains__, numbers))
        text = "".join(lines)
        if not skips and self._comment not in text and all(map(str.strip, lines, repeat(self._blank + "-=+:"))):
            with suppress(csv.Error):
                rows = _split_all(lines, self.delimiter, self._quote)
                if len(rows) == len(lines) and set(map(len, rows)) == {width}:
                    return numbers, list(zip(*rows))
        return self.to_columns(list(self.records(lines, first)), width)

    def to_columns(self, records: Sequence[Record], width: int) -> tuple[Sequence[int], list[Sequence[str]]]:
        for i, (line, cells) in enumerate(records):
            if len(cells) != width and (len(cells) < width or filled(cells) > width):
                cure = "mend the row" if len(cells) < width else "quote cells that hold the delimiter"
                if len(cells) > width:
                    cure += _HIDDEN_DELIMITERS.get(self.delimiter, "")
                raise ValueError(
                    f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)} where the table has {width} "
                    f"columns: {cure}, or leave it out with {skip_advice(records, i, width)}"
                )
        return [line for line, _ in records], list(islice(zip(*(cells for _, cells in records)), width))

    def _is_comment(self, number: int, line: str) -> bool:
        """#DIV/0! in the first column, or a label such as #12, does not start a comment."""
        cells, width = self.split(line), len(self._example)
        if self.attributes or len(cells) < width or not (count_numbers(cells[1:]) or width == 1):
            return True
        if kind(cells[0]) in (MISSING, BROKEN) and (cells[0].strip("# ") or self.delimiter != " "):
            return False
        if count_numbers(self._example[:1]) or len(cells) > width:
            return True
        if line.lstrip()[1] in " #":
            self.notes.setdefault("comment", f"Line {number} looks like a row, but starts with '# ' and was skipped.")
            return True
        self.notes.setdefault("row", f"Line {number} starts with # but was read as a row. A comment starts with '# '.")
        return False

    def _swallows_rows(self, cell: str, cells: list[str]) -> bool:
        pieces = cell.replace("\n", self.delimiter).split(self.delimiter)
        return len(pieces) > len(cells) and count_numbers(pieces) >= max(count_numbers(cells), 1)


def filled(cells: Sequence[str]) -> int:
    """The number of cells, not counting those that trailing separators make."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def skip_advice(records: Sequence[Record], i: int, width: int) -> str:
    """The option that skips a record, and the remarks and totals next to it."""

    def is_remark(record: Record) -> bool:
        cells = record[1]
        labelled = filled(cells) >= width or count_numbers(cells) > 1
        return not (count_numbers(cells) and labelled or mainly_digits(" ".join(cells))) or any(map(is_total, cells))

    above, below = (list(takewhile(is_remark, side)) for side in (records[:i][::-1], records[i + 1 :]))
    return "--skip-lines " + span((above or [records[i]])[-1][0], (below or [records[i]])[-1][0])


def span(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)


def main_run(rows: Sequence[list[str]]) -> tuple[range, float]:
    """The consecutive rows of one width that hold the most numbers, and about how many digits those have."""
    best, most, start = range(0), (0.0, 0.0), 0
    for _, group in groupby(map(len, rows)):
        run = range(start, start := start + len(list(group)))
        probes = run[:: -max(len(run) // 3, 1)]
        numbers = [cell.strip() for i in probes for cell in rows[i][:10] + rows[i][10:][-10:] if kind(cell) == NUMBER]
        merit = len(numbers) * len(run) / len(probes), len("".join(numbers)) * len(run) / len(probes)
        if merit[0] >= most[0]:
            best, most = run, merit
    return best, most[1]


def _copied(lines: Iterable[str], copy: list[str]) -> Iterator[str]:
    for line in lines:
        copy.append(line)
        yield line


def _split_all(lines: Sequence[str], delimiter: str, quote: str = '"') -> list[list[str]]:
    if delimiter == " ":
        return [_split(line, " ", quote) for line in lines]
    return list(csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True))


def _split(line: str, delimiter: str, quote: str, more: Iterable[str] = ()) -> list[str]:
    if delimiter == " ":
        if quote not in line:
            return line.split()
        line = line.replace("\t", " ").replace('\\"', '""').strip(" \r\n") + "\n"  # R's write.table writes \"
    return next(csv.reader(chain([line], more), delimiter=delimiter, quotechar=quote, skipinitialspace=True))


def _find_delimiter(lines: list[str]) -> str:
    """The delimiter whose main run of rows has the most digits in numbers, the more so if a header fits it."""

    def merit(delimiter: str) -> float:
        rows = [line.split(None if delimiter == " " else delimiter) for line in unquoted]
        run, digits = main_run(rows)
        width = len(rows[run[0]])
        headed = not count_numbers(rows[run[0]][:20]) or (run[0] > 0 and len(rows[run[0] - 1]) == width - 1 > 1)
        return (
            0
            if width == 1 and delimiter != ","
            else digits * (1 + (headed and width > 1)) * (1 + (run[-1] == len(rows) - 1))
        )

    text = "".join(lines)
    marks = [mark for mark in "\t;|" if mark in text] + [","]
    if len(marks) == 1 and " " not in text:
        return ","
    unquoted = [
        re.sub('"[^"]*"', lambda cell: "0" if kind(cell[0][1:-1]) == NUMBER else "x", line) if '"' in line else line
        for line in lines
    ]
    merits = {mark: merit(mark) for mark in marks}
    best = max(marks, key=merits.__getitem__)
    # Labels such as "Sample 1" hold spaces too, so spaces displace only commas, and tabs that align.
    last = lines[-1]
    doubtful = not merits[best] or best not in last or (best == "," and ", " not in last) or "\t\t" in text
    return " " if doubtful and merit(" ") > merits[best] else best


def _wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _join_words(line: str, width: int) -> list[str]:
    """Aligned columns may hold unquoted names with spaces: New York. Join their words if that gives the width."""
    words, phrases = _split(line, " ", '"'), _wide_gaps(line)
    if len(words) <= width or '"' in line:
        return words
    if not count_numbers(words):
        return phrases if width - 1 <= len(phrases) <= width else words
    if len(phrases) == width and not any(count_numbers(phrase.split()) > 1 for phrase in phrases):
        return phrases
    joined: list[str] = []
    for is_text, run in groupby(words, lambda word: kind(word) == TEXT):
        joined += [" ".join(run)] if is_text else run
    return joined if len(joined) == width else words


def _aligned_width(lines: list[str]) -> int:
    """The fewest cells into which the rows can be joined, or 0 if words are cells."""
    words = [line.split() for line in lines]
    model = main_run(words)[0]
    least = min((count_numbers(words[i]) for i in model[-2:]), default=0)
    rows = [line for line, cells in zip(lines, words) if '"' not in line and count_numbers(cells) >= max(least - 1, 1)]
    for width in (len(_wide_gaps(rows[-1])), min(len(row.split()) for row in rows)) if rows else ():
        if width > 1 and all(len(_join_words(row, width)) == width for row in rows):
            return width
    return 0
