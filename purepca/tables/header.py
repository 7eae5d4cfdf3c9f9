"""The top of a table: a preamble, then the names, then the data. Where a line could be two of these, ask."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import nan

from .cells import BROKEN, NUMBER, TEXT, count_numbers, fold, kind, mainly_digits, mostly_numbers, plain_number, show
from .dialect import Dialect, Record, filled, main_run, skip_advice, span
from .numbered import DATA, NAMES, judge

# What people write above the labels of a table whose other names are numbers.
_CORNERS = ("id", "name", "label", "sample", "subject", "class", "group", "country", "region", "year", "date")
_MISTYPED = r"\s*[-+]?\d[\doOlI]*(\D?\.+\D?\d[\doOlI]*)?\s*"


class Top:
    """The main run of a sample's rows shows the table's width and its columns of numbers. The header is the line
    above the first whole row that names the most of those columns. All below it is data, and all above is preamble.
    """

    def __init__(self, records: list[Record], lines: Sequence[str], dialect: Dialect) -> None:
        if not records:
            raise ValueError("there are no rows: the file is empty, or holds only comments")
        self._records, self._lines, self._dialect = records, lines, dialect
        self._rows = [cells for _, cells in records]
        self.run = main_run(self._rows)[0]
        probes = [self._rows[i] for i in self.run[:: -max(len(self.run) // 4, 1)]]
        probes = [cells for cells in probes if NUMBER in map(kind, cells)] or probes
        self._length, self.width = len(probes[0]), max(map(filled, probes))
        self._numeric = [j for j, cells in enumerate(zip(*probes)) if mostly_numbers(cells)]

    def is_settled(self) -> bool:
        """Whether the sample goes well into the table."""
        return bool(self._numeric) and len(self.run) >= min(20, len(self._rows) / 2)

    def split(self, header: bool | None, match: Sequence[str] | None) -> tuple[int, list[str] | None, list[Record]]:
        """The table's first line, its names (None without any; "" over row names) and the records of its data."""
        rows, numeric = self._rows, self._numeric
        whole = (i for i, cells in enumerate(rows) if self._fits(cells) and self._share_of_numbers(cells) > 0.5)
        start = next(whole, self.run[-1] if numeric else 1)
        matching = (i for i, cells in enumerate(rows[: start + 1]) if {*map(fold, match or ())} <= {*map(fold, cells)})
        at = next(matching, None) if match and header is None else None
        if at is None:
            at = self._best_header(start)
            if at is None or 2 * self._named(rows[at]) < len(numeric):
                start = self._first_row(0 if at is None else at + 1, start)
                if header and at is None or header is not False and self._is_numbered_header(start, header):
                    at = start
        if at is not None and header is not False:
            return self._records[at][0], self._names(at), self._records[at + 1 :]
        records = self._records[start if at is None else at :]
        self.width = max(filled(cells) for _, cells in records if len(cells) == self._length)
        return records[0][0], self._names_in_comment(records[0][0]) if header is None else None, records

    def refuse_second_header(self, records: list[Record], has_names: bool) -> None:
        """A line of words high among the data could be units, or the true header below a preamble of numbers."""
        for i, (line, cells) in enumerate(records[: (len(records) + 1) // 2] if self._numeric else ()):
            j = self._numeric[0]
            named = self._fits(cells) and kind(cells[j]) == TEXT and self._named(cells) == len(self._numeric)
            if named and not count_numbers(cells) and line > 1 and sum(cells[j] in row for _, row in records) == 1:
                cures = [f"if the line holds units or a remark, pass {skip_advice(records, i, self.width)}"]
                cures.insert(has_names, f"if it holds the names, pass --skip-lines {span(1, line - 1)}")
                raise ValueError(f"line {line}, column {j + 1}: {show(cells[j])} is not a number: {'; '.join(cures)}")

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and filled(cells) <= self._length

    def _share_of_numbers(self, cells: list[str]) -> float:
        return count_numbers(cells[j] for j in self._numeric if j < len(cells)) / (len(self._numeric) or 1)

    def _may_be_row(self, cells: list[str]) -> bool:
        """Whether a line could be a damaged row: cut short, cut wrongly, or with bad cells."""
        given = [cells[j] for j in self._numeric if j < len(cells)]
        kinds = [BROKEN if re.fullmatch(_MISTYPED, cell) else kind(cell) for cell in given]
        if kinds and TEXT not in kinds:
            return filled(cells) > 1 or any(map(str.strip, given))
        if filled(cells) == self.width and len(given) == 1 < self.width:  # its labels may come again below
            labels = {*cells} - {*given}
            return any(labels <= {*row} and count_numbers(row) for row in self._rows)
        return mainly_digits(" ".join(cells)) or (filled(cells) == self.width and count_numbers(given) > 0)

    def _named(self, cells: list[str]) -> int:
        """How many columns of numbers a line gives names of their own."""
        shift = len(cells) - self.width if cells[-1].strip() and not self._fits(cells) else 0
        return len({cells[j + shift].strip() for j in self._numeric if 0 <= j + shift < len(cells)} - {""})

    def _is_prose(self, line: int, cells: list[str]) -> bool:
        """Whether a line's delimiters look like a sentence's. Spaces do, unless row names could explain the surplus."""
        if self._dialect.delimiter == " ":
            return 0 in self._numeric or len(cells) > self.width
        return ", " in self._lines[line - 1] and ", " not in self._lines[self._records[self.run[-1]][0] - 1]

    def _best_header(self, start: int) -> int | None:
        """A line of the wrong width counts only if it touches the data: then the rows may be at fault."""
        ranks, misfits, gaps = [], 0, 0
        for i in reversed(range(start)):
            line, cells = self._records[i]
            gaps += any(below > line + 1 for below, _ in self._records[i + 1 : i + 2])
            prose = self._is_prose(line, cells)
            fits = self._fits(cells) or len(cells) == self.width + (1 if cells[0].endswith(":") else -1)
            touches = i == start - 1 and not gaps and (fits or not prose)
            if self._may_be_row(cells):
                continue
            if (fits or touches) and (filled(cells) > 1 or self.width == 1 or (fits and len(cells) == 1 and touches)):
                ranks.append((fits, self._named(cells), -gaps, not prose, -i))
            elif (misfits := misfits + 1) > 2:
                break
        return -max(ranks)[-1] if ranks else None

    def _first_row(self, top: int, start: int) -> int:
        while start > top and self._may_be_row(self._rows[start - 1]):
            start -= 1
        return next(
            (i for i in range(top, start) if self._fits(self._rows[i]) and self._may_be_row(self._rows[i])), start
        )

    def _is_numbered_header(self, at: int, header: bool | None) -> bool:
        line, first = self._records[at]
        body = [cells for cells in self._rows[at + 1 : at + 41] if len(cells) >= self.width]
        indexed = _are_row_names([cells[0] for cells in body])
        first = [""] * (len(first) == self.width - 1 and indexed) + first
        places = [j for j, cell in enumerate(first[: self.width]) if plain_number(cell) is not None]
        words = [j for j in self._numeric if j < len(first) and kind(first[j]) == TEXT]
        cornered = first[0].strip().lower() in _CORNERS or (indexed and not first[0].strip())
        numbers = [[x if (x := plain_number(row[j])) is not None else nan for j in places] for row in [first, *body]]
        verdict = judge(numbers[0], numbers[1:], cornered, bool(words)) if places and self._fits(first) else DATA
        if verdict == NAMES and places[0] > 0 or header:
            return verdict != DATA
        if words:
            raise ValueError(
                f"line {line}, column {words[0] + 1}: {show(first[words[0]])} is not a number. Correct it; or pass "
                f"--header if the line holds the column names (such as years), or --skip-lines {line} if it is a title"
            )
        if verdict != DATA:
            raise ValueError(
                f"line {line} could be column names that are numbers (years, say), or data: pass --header or --no-header"
            )
        return False

    def _names(self, at: int) -> list[str]:
        line, names, body = self._records[at][0], [name.strip() for name in self._rows[at]], self._rows[at + 1 :]
        if not body:
            raise ValueError(f"there are no rows of data below the column names on line {line}")
        if len(names) == self.width + 1 and names[0].endswith(":"):  # NIST's "Data:"
            del names[0]
        if len(names) < self.width and not any(len(cells) == len(names) for cells in body[:3] if len(cells) > 1):
            firsts, spaces = [cells[0] for cells in body], self._dialect.delimiter == " "
            quoted = (
                self._lines[self._records[at + 1][0] - 1].lstrip().startswith('"') or self._dialect.delimiter != ","
            )
            if (spaces or _are_row_names(firsts)) if 0 not in self._numeric else quoted and _are_row_names(firsts):
                names.insert(0, "")
            elif len(names) == self.width - 1:
                raise ValueError(
                    f"line {line} has a name fewer than the {self.width} cells of the rows below: add it, quote numbers "
                    f"that hold a thousands separator or a decimal comma, or pass --skip-lines {line} if it is a title"
                )
        self.width = max(filled(names), min(len(names), max(map(filled, body))))
        return names

    def _names_in_comment(self, line: int) -> list[str] | None:
        """numpy.savetxt writes its header as a comment."""
        comment = next((text.strip() for text in reversed(self._lines[: line - 1]) if text.strip()), "")
        text = comment.lstrip("# ") if comment.startswith("#") else ""
        for cells in (text.split(",") if self._dialect.delimiter == " " else [], self._dialect.split(text)):
            if filled(cells) == self.width and TEXT in map(kind, cells) and not count_numbers(cells):
                return [name.strip() for name in cells]
        return None


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and (all(map(str.isdigit, map(str.strip, cells))) or not mostly_numbers(cells))
