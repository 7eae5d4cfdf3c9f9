"""The top of a table: a preamble, then the names, then the data. Where a line could be two of these, ask."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, takewhile
from math import nan
from operator import lt, sub

from .cells import NUMBER, TEXT, count_numbers, fold, is_numeric_line, kind, mostly_numbers, plain_number
from .dialect import Dialect, Record, filled, main_run, span

_CORNERS = ("id", "name", "label", "sample", "subject", "class", "group", "country", "region", "year", "date")
_YEARS = set(range(1700, 2101))
_SENTENCE = r"[A-Z][a-z]+( [a-z]+)+[.:]?\s*"
_MISTYPED = r"\s*[-+]?\d[\doOlI]*(\D?\.+\D?\d[\doOlI]*)?\s*"  # 4o.5 and 1..5


class Top:
    """The main run of a sample's rows shows the table's width and its columns of numbers. The header is the line
    above the first whole row that names the most of those columns. All below it is data, and all above is preamble.
    """

    def __init__(self, records: list[Record], text: Sequence[str], dialect: Dialect) -> None:
        self._lines, self._text, self._dialect = [line for line, _ in records], text, dialect
        self._rows = rows = [cells for _, cells in records]
        run = main_run(rows)[0]
        probes = [rows[i] for i in run[:: -max(len(run) // 4, 1)]]
        probes = [cells for cells in probes if NUMBER in map(kind, cells)] or probes
        self._length, self.width = len(probes[0]), max(map(filled, probes))
        self._numeric = [j for j, cells in enumerate(zip(*probes)) if mostly_numbers(cells)]
        self._example, self._spaced = text[self._lines[run[-1]] - 1], dialect.delimiter == " "
        half = len(self._numeric) / 2
        whole = (i for i, cells in enumerate(rows) if self._fits(cells) and count_numbers(self._given(cells)) > half)
        self._first = next(whole, run[-1] if self._numeric else 1)
        for cells in rows[: self._first * bool(self._numeric)]:
            if len(cells) == self.width + 1 and cells[0].endswith(":"):  # NIST's "Data:  y  x"
                del cells[0]

    def split(self, header: bool | None, match: Sequence[str] | None) -> tuple[int, list[str] | None, int]:
        """The table's first record, its names (None without any; "" over row names) and its first record of data."""
        wanted, top = {*map(fold, match or ())}, self._rows[: self._first + 1]
        at = next((i for i, cells in enumerate(top) if wanted and wanted <= {*map(fold, cells)}), None)
        if at is None:
            at = self._line_of_words() if header is False else self._line_of_numbers(self._line_of_words(), not header)
        start = self._first_row() if at is None else at
        if header or (header is None and at is not None):
            return start, self._names(start, bool(header)), start + 1
        self.width = max(filled(cells) for cells in self._rows[start:] if len(cells) == self._length)
        return start, self._names_in_comment(self._lines[start]) if header is None else None, start

    def _line_of_words(self) -> int | None:
        """The line that names the most columns. Among equals, the one that opens the paragraph nearest the rows."""
        ranks, gaps, remarks = [], 0, 0
        for i, cells in reversed(list(enumerate(self._rows[: self._first]))):
            gaps += self._is_set_off(i)
            if self._may_be_row(cells):
                continue
            fits, is_prose = self._fits(cells) and filled(cells) >= min(self.width, 2), self._is_prose(i)
            if fits or not (gaps or remarks or is_prose or count_numbers(cells) or self._is_title(cells)):
                ranks.append((fits, _names_in(self._given(cells)), _names_in(cells), -gaps - remarks, not is_prose, -i))
            elif (remarks := remarks + 1) > 2:
                break
        return -max(ranks)[-1] if ranks else None

    def _line_of_numbers(self, words: int | None, asks: bool) -> int | None:
        """The first row, if it is a series such as years that names the columns better than the line of words."""
        rows, names = self._rows, [] if words is None else self._rows[words]
        is_named = self._fits(names) and 2 * _names_in(self._given(names)) > len(self._numeric)
        is_title = words is None or self._is_prose(words) or (self._spaced and self._is_set_off(words))
        enough = 2 if is_title else 5
        for i in range(max(self._first - 1, 0 if words is None else words + 1), min(self._first + 1, len(rows))):
            cells = ["?"] * (len(rows[i]) == self.width - 1 and kind(rows[i][0]) != TEXT) + rows[i]  # as R writes it
            if not self._fits(cells) or not ((is_series := _is_series(cells)) or self._spaced or not is_named):
                continue
            signs = _signs_of_names(cells[: self.width], list(takewhile(self._fits, rows[i + 1 : i + 31])))
            if is_series and signs > enough and not is_named:
                return i
            if asks and i == self._first and signs >= enough:
                line = self._lines[i]
                cure = "or --no-header" if words is None else f"and, if it is names, --skip-lines {span(1, line - 1)}"
                raise ValueError(f"line {line} could be names, such as years, or data: pass --header {cure}")
        return words

    def _first_row(self) -> int:
        """Without a header, the data takes in all that could be a damaged row, but for settings above a blank line."""
        rows, start = self._rows, self._first if self._numeric else 0
        while start and self._may_be_row(rows[start - 1]) and not self._is_set_off(start - 1):
            start -= 1
        return next((i for i in range(start) if self._fits(rows[i]) and self._may_be_row(rows[i])), start)

    def _names(self, at: int, insisted: bool) -> list[str]:
        """R writes no name above its row names, so a header may be one short."""
        line, names, body = self._lines[at], [name.strip() for name in self._rows[at]], self._rows[at + 1 :]
        if not body:
            raise ValueError(f"there are no rows of data below the column names on line {line}")
        if len(names) < self.width and not any(len(cells) == len(names) and count_numbers(cells) for cells in body):
            # Whole numbers could also be cut from 1,234, or be data below a title. R quotes, indents or counts them.
            firsts, is_text = [cells[0] for cells in body], 0 not in self._numeric
            is_marked = insisted or self._example[0] == '"' or self._text[line - 1][0] == " " or is_text
            if self._dialect.delimiter != ",":
                is_marked |= firsts[:3] == ["1", "2", "3"] or not (self._spaced or len(names) == 1)
            if (is_marked and _are_row_names(firsts)) or (self._spaced and is_text):
                names.insert(0, "")
            elif len(names) == self.width - 1:
                raise ValueError(
                    f"line {line} has a name fewer than the {self.width} cells of the rows below: add it, quote "
                    f"numbers that hold a thousands or decimal comma, or pass --skip-lines {line} if it is a title"
                )
        self.width = len(names) if names[-1] else max(filled(names), min(len(names), max(map(filled, body))))
        return names

    def _names_in_comment(self, line: int) -> list[str] | None:
        """numpy.savetxt writes its header as a comment."""
        comment = next((text.strip() for text in reversed(self._text[: line - 1]) if text.strip()), "")
        text = comment.lstrip("# ") if comment.startswith("#") else ""
        for cells in (text.split(",") if self._spaced else [], self._dialect.split(text)):
            if filled(cells) == self.width and TEXT in map(kind, cells) and not count_numbers(cells):
                return [name.strip() for name in cells]
        return None

    def _given(self, cells: list[str]) -> list[str]:
        """A line's cells in the columns of numbers."""
        return [cells[j] for j in self._numeric if j < len(cells)]

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and filled(cells) <= self._length

    def _is_set_off(self, i: int) -> bool:
        """Whether a blank line or a rule comes next."""
        return self._lines[i + 1 : i + 2] > [self._lines[i] + 1]

    def _may_be_row(self, cells: list[str]) -> bool:
        """Whether a line could be a damaged row: cut short, cut wrongly, or with bad cells."""
        given = self._given(cells)
        if given and not any(kind(cell) == TEXT and not re.fullmatch(_MISTYPED, cell) for cell in given):
            return filled(cells) > 1 or any(map(str.strip, given))
        if filled(cells) == self.width > len(given) == 1:  # its labels may come again below
            return any({*cells} - {*given} <= {*row} and count_numbers(row) for row in self._rows)
        return is_numeric_line(" ".join(cells)) or (filled(cells) == self.width and count_numbers(given) > 0)

    def _is_prose(self, i: int) -> bool:
        """Whether a line has commas and spaces as a sentence has them, and not as the rows have."""
        text, is_plain = self._text[self._lines[i] - 1], self._spaced or self.width == 1
        return (", " in text and ", " not in self._example) or (is_plain and bool(re.fullmatch(_SENTENCE, text)))

    def _is_title(self, cells: list[str]) -> bool:
        """Words of the wrong width are taken for names if a delimiter parts them, or if the rows may have names."""
        if len(cells) > 1 and not self._spaced:
            return filled(cells) < 2
        if self._spaced and 0 not in self._numeric:
            return not any(0 <= len(row) - len(cells) <= 1 and count_numbers(row) for row in self._rows)
        firsts = [row[0].lstrip("-") for row in self._rows[self._first :]]
        is_cut = self._dialect.delimiter == "," and all(map(str.isdigit, firsts))  # from 1,5 or 1,234
        return len(cells) != self.width - 1 or not (is_cut or _are_row_names(firsts))


def _names_in(cells: list[str]) -> int:
    return len({*map(str.strip, cells)} - {""})


def _is_series(cells: list[str]) -> bool:
    """Whether a name comes first and then years, wavelengths, or whole numbers in order after a word such as "id"."""
    line = [x for x in map(plain_number, cells) if x is not None]
    is_numbered = _whole(line) and cells[0].strip().lower() in ("", *_CORNERS)
    is_scale = _ordered(line) and (len(line) > 7 or is_numbered or (_even(line) and min(line) >= 100))
    return bool(line) and plain_number(cells[0]) is None and (is_scale or {*line} <= _YEARS)


def _signs_of_names(cells: list[str], below: list[list[str]]) -> int:
    """How many traits of numbered names (years, wavelengths, 0 1 2) set a line off from every row below it."""
    given = {j: x for j, x in enumerate(map(plain_number, cells)) if x is not None}
    line = list(given.values())
    label = 0 if 0 in given else _sign_of_label(cells[0].strip(), [row[0].strip() for row in below])
    is_example = len(below) < 5 and label < 2 and all(0 < x < 10 for x in line)  # which may well start with 1 2 3
    if is_example or not (line and below and len(set(line)) == len(line) and (_whole(line) or _ordered(line))):
        return 0
    rows = [[nan if (x := plain_number(row[j])) is None else x for j in given] for row in below]
    low, high = 2 * min(line) - max(line), 2 * max(line) - min(line)  # three times the line's range
    is_apart = low < high and _ordered(line) and not any(low <= x <= high for x in chain(*rows))
    own = sum(first > max(others) for first, *others in zip(*map(_traits, [line, *rows])))
    return label + is_apart + own - (len(rows) < 3)


def _traits(row: list[float]) -> list[bool]:
    """Whole, large, in equal steps, rising, long and in order, and years, which count twice."""
    rises, is_long, years = all(map(lt, row, row[1:])), len(row) > 4 and _ordered(row), {*row} <= _YEARS
    return [_whole(row), all(x >= 100 for x in row), _even(row), rises, is_long, years, years]


def _sign_of_label(label: str, labels: list[str]) -> int:
    """3 for a word such as "id", 1 for a stranger among labels that recur, -1 for one of them, as s1 is among s2."""
    stems = [other.rstrip("0123456789") for other in labels]
    if label.lower() in _CORNERS or (not label and (_are_row_names(labels) or not mostly_numbers(labels))):
        return 3
    return -1 if label.rstrip("0123456789") in stems else mostly_numbers(labels) or len({*stems}) <= len(stems) / 2


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and (all(map(str.isdigit, map(str.strip, cells))) or not mostly_numbers(cells))


def _ordered(row: list[float]) -> bool:
    return all(map(lt, row, row[1:])) or all(map(lt, row[1:], row))


def _even(row: list[float]) -> bool:
    """In equal steps, but for the rounding of an instrument's wavelengths."""
    steps = list(map(sub, row[1:], row))
    return len(row) > 2 and _ordered(row) and max(steps) - min(steps) <= 0.02 * abs(steps[0])


def _whole(row: list[float]) -> bool:
    return all(x % 1 == 0 for x in row)
