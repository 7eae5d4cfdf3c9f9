"""The top of a table: is the first row names or data? Where it could be either, ask."""

from __future__ import annotations

import re
from itertools import takewhile

from .cells import BROKEN, MISSING, NUMBER, TEXT, count_numbers, kind, plain_number, show
from .dialect import usual_width
from .numbered import look_like_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .dialect import Dialect, Record

# What people write above the labels of a table whose other names are numbers.
_CORNERS = ("", "id", "name", "label", "sample", "subject", "class", "group", "country", "region", "year", "date")


def find_header(
    records: list[Record], lines: Sequence[str], dialect: Dialect, header: bool | None
) -> tuple[list[str] | None, list[Record], int]:
    """Return the names (None without any; "" over row names), the records that hold data, and the table's width."""
    if not records:
        raise ValueError("there are no rows: the file is empty, or holds only comments")
    (line, first), body = records[0], records[1:]
    usual = usual_width(cells for _, cells in records[1:40] + records[:1] if NUMBER in map(kind, cells))
    if len(first) in (len(cells) for _, cells in body[:2]) and len(body) < 3:
        usual = len(first)
    full = [cells for _, cells in records if len(cells) == usual] or [first]
    width = max(_filled(cells) for cells in full + [first[:usual]])
    if header is None:
        _refuse_extra_headings(records, width)
        one_short = len(first) < usual and _filled(first) == width - 1
        header = _holds_names(line, [""] * one_short + first, [cells for _, cells in body[:100] if len(cells) >= width])
        if not header:
            return _names_in_comment(lines[: line - 1], dialect, width), records, width
    if not header:
        return None, records, width
    if not body:
        raise ValueError(f"there are no rows of data below the column names on line {line}")

    names = [name.strip() for name in first]
    if len(names) < usual and _filled(names) == width - 1:
        quoted = lines[body[0][0] - 1].lstrip().startswith('"')
        if not _are_row_names([cells[0].strip() for _, cells in body], quoted or dialect.delimiter != ","):
            raise ValueError(
                f"line {line} has a name fewer than the {width} cells of the rows below: add it, quote numbers that "
                f"hold a thousands separator or a decimal comma, or pass --skip-lines {line} if it is a title"
            )
        names.insert(0, "")
    elif len(names) < width:
        width = _filled(names)
    return names, body, max(width, _filled(names))


def _filled(cells: Sequence[str]) -> int:
    """The number of cells, not counting those that trailing separators make."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def _refuse_extra_headings(records: list[Record], width: int) -> None:
    """A title, export details, group names or units: more above the data than one row of names."""
    if len(records) < 2 or (_filled(records[0][1]) == width and 2 * count_numbers(records[1][1]) > width):
        return  # the usual case, seen quickly
    columns = zip(*[cells for _, cells in records[1:60] if len(cells) >= width][-20:])
    numeric = [j for j, cells in enumerate(columns) if _mostly_numbers(cells)]

    def is_data(cells: list[str]) -> bool:
        if len(cells) < width:
            return count_numbers(cells) == len(cells)  # it is short, and is told so later
        given = [cells[j] for j in numeric if kind(cells[j]) != MISSING]
        if not given:
            return _filled(cells) > 1 or kind(cells[0]) != TEXT
        return count_numbers(given) > 0 or all(kind(cell) == BROKEN and cell.strip(" -\n") for cell in given)

    top = list(takewhile(lambda record: not is_data(record[1]), records[:60]))
    if not top or not numeric or len(top) == len(records):
        return
    names = max(top, key=lambda record: min(_text_cells(record[1]), width))
    if len(names[1]) >= width - 1 and (_text_cells(names[1]) > 1 or width < 3):
        top.remove(names)
    elif len(top) == 1 and len(names[1]) == width and any(names[1][j].strip() for j in numeric[1:]):
        return
    if top:
        line, cells = top[0]
        tied = line > names[0] and _text_cells(cells) >= width
        cell = next((cells[j] for j in numeric if cells[j:] and cells[j].strip()), "") or max(cells, key=len)
        raise ValueError(
            f"line {line}, column {cells.index(cell) + 1}: {show(cell)} is not a number or a column's name. If this "
            f"is a title or a row of units, pass --skip-lines {','.join(str(line) for line, _ in top)}"
            + f"; if it holds the names, skip line {names[0]} instead"
            * tied
        )


def _text_cells(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells) if TEXT in map(kind, cells) else 0


def _holds_names(line: int, first: list[str], body: list[list[str]]) -> bool:
    if not count_numbers(first):
        words = [cell.strip() for cell in first if kind(cell) == TEXT]
        if not any(word[0].isdigit() for word in words) and len(words) == _filled(first):
            return not body or not _is_labelled_gap(first, body)
    columns = list(zip(*body))
    numeric = [j for j, cells in enumerate(columns[: len(first)]) if _mostly_numbers(cells[:20])]
    if not numeric:
        return not count_numbers(first)
    numbers = [j for j in numeric if kind(first[j]) == NUMBER]
    words_at = [j for j in numeric if kind(first[j]) == TEXT]
    if words_at and not numbers and not all(_is_mistyped_number(first[j]) for j in words_at):
        return True
    values = [value for value in (plain_number(first[j]) for j in numbers) if value is not None]
    unnamed_index = not first[0].strip() and _are_row_names([cell.strip() for cell in columns[0]], True)
    if unnamed_index and values == list(range(len(first) - 1)):
        return True  # pandas numbers the columns that have no names
    if words_at:
        j = words_at[0]
        raise ValueError(
            f"line {line}, column {j + 1}: {show(first[j])} is not a number. Correct it; or pass --header if the line "
            f"holds the column names (such as years), or --skip-lines {line} if it is a title"
        )
    rows = [[plain_number(row[j]) for j in numbers] for row in body]
    headed = 0 not in numeric and first[0].strip().lower() in _CORNERS
    if len(values) == len(numbers) and look_like_names(values, [[x for x in r if x is not None] for r in rows], headed):
        raise ValueError(
            f"line {line} could be column names that are numbers (years, say), or data: pass --header or --no-header"
        )
    return False


def _is_labelled_gap(first: list[str], body: list[list[str]]) -> bool:
    """One column of numbers whose first cell is a word, beside a label that comes again below: a bad row."""
    repeated = [j for j, cell in enumerate(first) if any(row[j : j + 1] == [cell] for row in body)]
    return bool(repeated) and len(repeated) == len(first) - 1 and body[0] != first


def _mostly_numbers(cells: Sequence[str]) -> bool:
    kinds = list(map(kind, cells))
    return kinds.count(NUMBER) >= max(kinds.count(TEXT), 1)


def _is_mistyped_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d[\doOlI]*|\d+[^\d.]?\d*\.+\d*[^\d.]?\d+)", cell.strip()))


def _are_row_names(cells: list[str], may_be_numbers: bool) -> bool:
    if len(set(cells)) < len(cells):
        return False
    return may_be_numbers and all(map(str.isdigit, cells)) or not _mostly_numbers(cells)


def _names_in_comment(lines: Sequence[str], dialect: Dialect, width: int) -> list[str] | None:
    """numpy.savetxt writes its header as a comment."""
    comment = next((line.strip() for line in reversed(lines) if line.strip()), "")
    if comment.startswith("#"):
        text = comment.lstrip("# ")
        for cells in (text.split(",") if dialect.delimiter == " " else [], dialect.split(text)):
            names = [name.strip() for name in cells]
            if _filled(names) == width and TEXT in map(kind, names) and not count_numbers(names):
                return names
    return None
