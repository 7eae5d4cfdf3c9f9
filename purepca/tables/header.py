"""The top of a table: a preamble, then the names, then the data. Where a line could be two of these, ask."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from math import nan
from operator import lt, sub
from typing import Any

from .cells import BROKEN, NUMBER, TEXT, count_numbers, fold, kind, mainly_digits, mostly_numbers, plain_number, show
from .dialect import Dialect, Record, filled, main_run, skip_advice, span

# What people write above the labels of a table whose other names are numbers.
_CORNERS = ("id", "name", "label", "sample", "subject", "class", "group", "country", "region", "year", "date")
_MISTYPED = r"\s*[-+]?\d[\doOlI]*(\D?\.+\D?\d[\doOlI]*)?\s*"
DATA, DOUBTFUL, NAMES = range(3)


class Top:
    """The main run of a sample's rows shows the table's width and its columns of numbers. The header is the line
    above the first whole row that names the most of those columns. All below it is data, and all above is preamble.
    """

    def __init__(self, records: list[Record], text: Sequence[str], dialect: Dialect) -> None:
        self._records, self._dialect, self._rows = records, dialect, [cells for _, cells in records]
        self._text = text
        run = main_run(self._rows)[0]
        probes = [self._rows[i] for i in run[:: -max(len(run) // 4, 1)]]
        probes = [cells for cells in probes if NUMBER in map(kind, cells)] or probes
        self._length, self.width, self._last = len(probes[0]), max(map(filled, probes)), run[-1]
        self._numeric = [j for j, cells in enumerate(zip(*probes)) if mostly_numbers(cells)]

    def split(self, header: bool | None, match: Sequence[str] | None) -> tuple[int, list[str] | None, int]:
        """The table's first record, its names (None without any; "" over row names) and its first record of data."""
        rows, half = self._rows, len(self._numeric) / 2
        whole = (i for i, cells in enumerate(rows) if self._fits(cells) and count_numbers(self._given(cells)) > half)
        start = next(whole, self._last if half else 1)
        wanted = {*map(fold, match or ())}
        at = next((i for i, cells in enumerate(rows[: start + 1]) if wanted and wanted <= {*map(fold, cells)}), None)
        matched, at = at is not None, self._best(start) if at is None else at
        if at is None or not (matched or (self._naming(rows[at])[0] >= half and self._fits(rows[at]))):
            top, start = 0 if at is None else at + 1, min(start, len(rows) - 1) if half else 0
            while start > top and self._judge(start) == DATA and self._may_be_row(rows[start - 1]):
                if self._is_set_off(start - 1) and not self._fits(rows[start - 1]):  # a setting, such as "Scans,32"
                    break
                start -= 1
            if self._judge(start) == NAMES or (header and at is None):
                at = start
            elif at is None:
                start = next((i for i in range(start) if self._fits(rows[i]) and self._may_be_row(rows[i])), start)
        if at is not None and header is not False:
            return at, self._names(at), at + 1
        start = start if at is None else at
        self.width = max(filled(cells) for cells in rows[start:] if len(cells) == self._length)
        return start, self._names_in_comment(self._records[start][0]) if header is None else None, start

    def refuse_other_header(self, names: list[str] | None, start: int) -> None:
        """A line of words high among the data could be units, or the true header below a preamble."""
        data, least = self._records[start:], self._naming(names) if names else (len(self._numeric), 0)
        j, high = min(self._numeric, default=0), data[: len(data) // 2 + 1] if self._numeric else []
        for i, (line, cells) in enumerate(high):
            wordy = j < len(cells) and kind(cells[j]) == TEXT and self._fits(cells) and not self._may_be_row(cells)
            if wordy and line > 1 and self._naming(cells) >= least and sum(cells[j] in row for _, row in data) == 1:
                cures = [f"if the line holds units or a remark, pass {skip_advice(data, i, self.width)}"]
                cures.insert(bool(names), f"if it holds the names, pass --skip-lines {span(1, line - 1)}")
                raise ValueError(f"line {line}, column {j + 1}: {show(cells[j])} is not a number: {'; '.join(cures)}")

    def refuse_doubtful_row(self, start: int) -> None:
        line, cells = self._records[start]
        for j in (j for j, cell in zip(self._numeric, self._given(cells)) if kind(cell) == TEXT):
            raise ValueError(
                f"line {line}, column {j + 1}: {show(cells[j])} is not a number. Correct it; or pass --skip-lines "
                f"{line} if the line is a title, or --header if it holds the column names (such as years)"
            )
        if self._judge(start) != DATA:
            raise ValueError(f"line {line} could be names, such as years, or data: pass --header or --no-header")

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and filled(cells) <= self._length

    def _is_set_off(self, i: int) -> bool:
        """Whether a blank line or a rule comes next."""
        return any(below > self._records[i][0] + 1 for below, _ in self._records[i + 1 : i + 2])

    def _given(self, cells: list[str]) -> list[str]:
        """A line's cells in the columns of numbers."""
        return [cells[j] for j in self._numeric if j < len(cells)]

    def _may_be_row(self, cells: list[str]) -> bool:
        """Whether a line could be a damaged row: cut short, cut wrongly, or with bad cells."""
        given = self._given(cells)
        if given and TEXT not in (BROKEN if re.fullmatch(_MISTYPED, cell) else kind(cell) for cell in given):
            return filled(cells) > 1 or any(map(str.strip, given))
        if filled(cells) == self.width > len(given) == 1:  # its labels may come again below
            return any({*cells} - {*given} <= {*row} and count_numbers(row) for row in self._rows)
        return mainly_digits(" ".join(cells)) or (filled(cells) == self.width and count_numbers(given) > 0)

    def _naming(self, cells: list[str]) -> tuple[int, int]:
        """How many columns of numbers a line gives names of their own, and how many columns in all."""
        if not self._fits(cells) and cells[-1].strip():  # names that are too few or too many line up on the right
            cells = ([""] * self.width + cells)[-self.width :]
        return len({*map(str.strip, self._given(cells))} - {""}), sum(map(bool, map(str.strip, cells)))

    def _best(self, start: int) -> int | None:
        """Among equals, the first after a blank line. One of the wrong width counts if it touches the rows."""
        ranks: list[tuple[Any, ...]] = []
        misfits = gaps = 0
        for i, (line, cells) in reversed(list(enumerate(self._records[:start]))):
            gaps += self._is_set_off(i)
            prose = ", " in self._text[line - 1] and ", " not in self._text[self._records[self._last][0] - 1]
            remark, touches = prose or count_numbers(cells), not (gaps or misfits or ranks)
            unlike = 0 in self._numeric or not self.width / 2 <= len(cells) <= self.width
            title = remark or (self._dialect.delimiter == " " and unlike)
            one_short = len(cells) == self.width - 1 and not remark and not (gaps and (title or i < start - 1))
            fits = self._fits(cells) or one_short or (len(cells) == self.width + 1 and cells[0].endswith(":"))
            single = self.width == 1 or (fits and touches and len(cells) == 1)
            if self._may_be_row(cells):
                continue
            if (fits or (touches and not title)) if filled(cells) > 1 else single:
                ranks.append((fits, self._naming(cells), -gaps - misfits, not prose, -i))
            elif (misfits := misfits + 1) > 2:
                break
        return -int(max(ranks)[-1]) if ranks else None

    def _judge(self, at: int) -> int:
        """Names that are numbers (years, wavelengths, 0 1 2) follow a name, and a pattern that the rows below lack."""
        cells, below = self._rows[at], [cells for cells in self._rows[at + 1 : at + 41] if len(cells) >= self.width]
        indexed = _are_row_names([row[0] for row in below])
        cells = [""] * (len(cells) == self.width - 1 and indexed and kind(cells[0]) != TEXT) + cells
        places = [j for j, cell in enumerate(cells[: self.width]) if plain_number(cell) is not None]
        if not (places and below and self._fits(cells)):
            return DATA
        first, *body = ([nan if (x := plain_number(row[j])) is None else x for j in places] for row in [cells, *below])
        corner, named = cells[0].strip().lower(), NAMES if places[0] else DOUBTFUL
        cornered = corner in _CORNERS or (not corner and (indexed or 0 not in self._numeric))
        cornered = cornered and (self._fits(self._rows[at]) or first[0] == 0)  # or it may be a row cut short

        def stands_out(pattern: Callable[[list[float]], bool]) -> bool:
            return pattern(first) and 2 * sum(map(pattern, body)) < len(body)

        if stands_out(_years) or stands_out(lambda row: _years(row) and _even(row)):
            return named if first[1:] or cornered else DOUBTFUL
        if not _ordered(first):
            return DATA
        columns = [[x for x in column if x == x] or [0] for column in zip(*body)]
        above = min(first) > 2 * max(max(map(abs, column)) for column in columns)
        outside = 2 * sum(not min(column) <= x <= max(column) for x, column in zip(first, columns)) > len(first)
        even, worded = stands_out(_even), TEXT in map(kind, self._given(cells))
        long = len(first) > 7 and (even or (outside and stands_out(_ordered)))
        if long or (cornered and (_whole(first) or above or len(first) > 2)) or (above and (even or worded)):
            return named
        whole = _whole(first) and not any(map(_whole, body))
        odd = above or (whole and (outside or len(first) > 2)) or (even and (outside or len(first) > 4))
        return DOUBTFUL if (odd and len(body) > 4) or (whole and first == list(range(len(first)))) else DATA

    def _names(self, at: int) -> list[str]:
        line, names, body = self._records[at][0], [name.strip() for name in self._rows[at]], self._rows[at + 1 :]
        if not body:
            raise ValueError(f"there are no rows of data below the column names on line {line}")
        if len(names) == self.width + 1 and names[0].endswith(":"):  # NIST's "Data:"
            del names[0]
        if len(names) < self.width and not any(len(cells) == len(names) and count_numbers(cells) for cells in body):
            by_commas = self._dialect.delimiter == "," and not self._text[self._records[at + 1][0] - 1].startswith('"')
            unique = _are_row_names([cells[0] for cells in body])
            if (unique and not by_commas) if 0 in self._numeric else (unique or self._dialect.delimiter == " "):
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
        for cells in (text.split(",") if self._dialect.delimiter == " " else [], self._dialect.split(text)):
            if filled(cells) == self.width and TEXT in map(kind, cells) and not count_numbers(cells):
                return [name.strip() for name in cells]
        return None


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and (all(map(str.isdigit, map(str.strip, cells))) or not mostly_numbers(cells))


def _ordered(row: list[float]) -> bool:
    return len(row) > 1 and (all(map(lt, row, row[1:])) or all(map(lt, row[1:], row)))


def _even(row: list[float]) -> bool:
    """In equal steps, but for the rounding of an instrument's wavelengths."""
    steps = list(map(sub, row[1:], row))
    return len(row) > 2 and _ordered(row) and max(steps) - min(steps) <= 0.02 * abs(steps[0])


def _whole(row: list[float]) -> bool:
    return all(x % 1 == 0 for x in row)


def _years(row: list[float]) -> bool:
    return _whole(row) and len(set(row)) == len(row) and 1700 <= min(row) <= max(row) <= 2100
