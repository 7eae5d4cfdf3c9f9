"""Cutting lines into cells: the delimiter, quotes, comments and empty rows."""

from __future__ import annotations

import re
from itertools import chain, groupby

from .cells import BROKEN, MISSING, NUMBER, count_numbers, kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator, Sequence

    Record = tuple[int, list[str]]  # the number of a row's first line, and its cells

NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
_SPELLED = {"\\t": "\t", **{name[:-1]: mark for mark, name in NAMES.items()}}


class Dialect:
    """How one file separates its cells, worked out from its first lines. A space stands for any run of blanks."""

    def __init__(self, sample: Sequence[str], delimiter: str | None, skip_lines: Container[int]) -> None:
        self._skip_lines = skip_lines
        self._announced = bool(sample) and sample[0].lower().startswith("sep=") and len(sample[0].strip("\r\n")) == 5
        if delimiter is None and self._announced:
            delimiter = sample[0][4]
        lines = [line for number, line in enumerate(sample, 1) if self._wanted(number) and line.strip(",;|\t\r\n -=+:")]
        plain = [line for line in lines if not line.lstrip().startswith("#")]
        if len(plain) < 3:  # every row's label may start with #
            plain = [line for line in lines if line in plain or _may_be_row(line)]

        self.delimiter = _find_delimiter(plain[:20]) if delimiter is None else _SPELLED.get(delimiter, delimiter)
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise ValueError(f"--delimiter must be one character, or tab or space, not {delimiter!r}")
        self._aligned_width = _aligned_width(plain[:200]) if self.delimiter == " " else 0
        rows = [self.split(line) for line in plain[:20]]
        self._width = usual_width(rows)
        self._starts_with_number = 2 * count_numbers(row[0] for row in rows[1:]) >= max(len(rows) - 1, 1)
        self.notes: dict[str, str] = {}

    def _wanted(self, number: int) -> bool:
        return number not in self._skip_lines and not (number == 1 and self._announced)

    def split(self, line: str, more: Iterable[str] = ()) -> list[str]:
        """The cells of a line. A quoted cell may go on in `more`."""
        cells = _split(line, self.delimiter, more)
        if 0 < self._aligned_width < len(cells) and '"' not in line:
            return _join_words(line, self._aligned_width)
        return cells

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        """The rows of the table, without comments, rules and empty rows."""
        numbered = enumerate(lines, 1)
        more = (line for _, line in numbered)
        delimiter, skip_lines = self.delimiter, self._skip_lines
        blank = delimiter + ' \t\r\n"\xa0\x1a'
        blank_or_rule = blank + "-=+:"
        if self._announced:
            next(numbered)
        for number, line in numbered:
            content = line.lstrip(blank_or_rule)
            if number in skip_lines or (not content and ("---" in line or "===" in line or not line.strip(blank))):
                continue
            if content[:1] == "#" and line.lstrip(" ")[0] == "#" and self._is_comment(number, line):
                continue
            if '"' not in line and delimiter != " ":
                yield number, line.split(delimiter)
                continue
            try:
                cells = self.split(line, more)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None
            if "\n" in "".join(cells) and any(self._swallows_rows(cell, cells) for cell in cells):
                raise ValueError(f'line {number}: a quote (") is not closed, and takes in the rows below: close it')
            yield number, cells

    def _is_comment(self, number: int, line: str) -> bool:
        """#DIV/0! in the first column, or a label such as #12, does not start a comment."""
        cells = self.split(line)
        if len(cells) < self._width or not (count_numbers(cells[1:]) or self._width == 1):
            return True
        if kind(cells[0]) in (MISSING, BROKEN) and (cells[0].strip("# ") or self.delimiter != " "):
            return False
        if self._starts_with_number or len(cells) > self._width:
            return True
        if line.lstrip()[1] in " #":
            self.notes.setdefault("comment", f"Line {number} looks like a row, but starts with '# ' and was skipped.")
            return True
        self.notes.setdefault("row", f"Line {number} starts with # but was read as a row. A comment starts with '# '.")
        return False

    def _swallows_rows(self, cell: str, cells: list[str]) -> bool:
        pieces = cell.replace("\n", self.delimiter).split(self.delimiter)
        return "\n" in cell and len(pieces) > len(cells) and count_numbers(pieces) >= max(count_numbers(cells), 1)


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    widths = list(map(len, rows))
    return max(dict.fromkeys(widths), key=widths.count, default=0)


def _may_be_row(line: str) -> bool:
    return line.lstrip()[1:2] not in " #" and bool(re.search(r"[,;|\s]-?\d", line))


def _split(line: str, delimiter: str, more: Iterable[str] = ()) -> list[str]:
    if '"' not in line:
        return line.split(None if delimiter == " " else delimiter)
    import csv

    if delimiter == " ":
        line = line.replace("\t", " ").replace('\\"', '""').strip(" \r\n") + "\n"  # R's write.table writes \"
    try:
        return next(csv.reader(chain([line], more), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f'{error}; look for a quote (") that is not closed') from None


def _find_delimiter(lines: list[str]) -> str:
    """The delimiter that gives rows of one width with the most numbers in them."""

    def merit(delimiter: str) -> tuple[bool, bool, int, int]:
        rows = [_split(line, delimiter) for line in lines]
        width = usual_width(rows[1:] or rows)
        if width < 2:
            return False, False, 0, 0
        regular = max(width - 1, 2) <= len(rows[0]) <= width + 1 and all(len(row) == width for row in rows[1:])
        cells = [cell for row in rows if len(row) == width for cell in (row if width < 20 else row[:10] + row[-10:])]
        numbers = [cell.strip() for cell in cells if kind(cell) == NUMBER]
        return bool(numbers), regular, len(numbers), len("".join(numbers))

    text = "".join(lines)
    marks = [mark for mark in "\t;|," if mark in text]
    if " " not in text and "\t" not in text and len(marks) < 2:
        return marks[0] if marks else ","
    merits = {mark: merit(mark) for mark in marks}
    best = max(marks, key=merits.__getitem__, default=",")
    has_numbers, regular, _, _ = found = merits.get(best, (False, False, 0, 0))
    # Labels such as "Sample 1" hold spaces too, so spaces displace only decimal commas and tabs that align.
    doubtful = not has_numbers or (best == "," and ", " not in "".join(lines[1:])) or ("\t\t" in text and not regular)
    by_spaces = merit(" ")
    return " " if doubtful and by_spaces[0] and by_spaces > found else best


def _wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _join_words(line: str, width: int) -> list[str]:
    """Aligned columns may hold unquoted names with spaces: New York. Join their words if that gives the width."""
    words = line.split()
    if len(words) <= width:
        return words
    phrases = _wide_gaps(line)
    if not count_numbers(words):
        return phrases if width - 1 <= len(phrases) <= width else words
    if len(phrases) == width and not any(count_numbers(phrase.split()) > 1 for phrase in phrases):
        return phrases
    joined: list[str] = []
    for is_text, run in groupby(words, lambda word: kind(word) not in (NUMBER, MISSING, BROKEN)):
        cells = list(run)
        joined += [" ".join(cells)] if is_text else cells
    return joined if len(joined) == width else words


def _aligned_width(lines: list[str]) -> int:
    """The fewest cells into which every row can be joined, or 0 if words are cells."""
    rows = [line for line in lines[1:] if '"' not in line]
    if not rows:
        return 0
    for width in (len(_wide_gaps(rows[0])), min(len(row.split()) for row in rows)):
        fits = width > 1 and len(_join_words(lines[0], width)) <= width
        if fits and all(len(_join_words(row, width)) == width for row in rows):
            return width
    return 0
