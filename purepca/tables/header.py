"""The top of a table: is the first row names or data? Where it could be either, ask."""

from __future__ import annotations

import re

from .cells import NUMBER, TEXT, count_numbers, kind, plain_number, show
from .dialect import usual_width

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .dialect import Dialect, Record

_CURE = "pass --header if line {0} holds the column names, or --no-header if it holds data"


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
        if not _are_row_names([cells[0].strip() for _, cells in body], quoted or dialect.delimiter in " \t"):
            raise ValueError(
                f"line {line} has {width - 1} names, but the rows below have {width} cells: add the missing name, "
                f"or pass --skip-lines {line} if it is a title"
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
    """A title, export details, group names or units: more than one row of text above the numbers."""

    def text_cells(cells: list[str]) -> int:
        return sum(bool(cell.strip()) for cell in cells) if TEXT in map(kind, cells) else 0

    if len(records) > 1 and len(records[1][1]) >= width and 2 * count_numbers(records[1][1]) > width:
        records = records[:4]  # the usual case: the numbers start at once
    numbers = [count_numbers(cells[:100]) for _, cells in records[:60]]
    typical = sorted(numbers)[len(numbers) * 3 // 4]
    start = next((i for i, count in enumerate(numbers) if 2 * count > typical and len(records[i][1]) >= width), 0)
    top = records[:start]
    # A row with a label and no values is data.
    while len(top) > 1 and len(top[-1][1]) >= width and not _has_heading(top[-1][1], records[start][1]):
        top.pop()
    if not top:
        return
    names = max(top, key=lambda record: min(text_cells(record[1]), width))
    if len(names[1]) >= width - 1 and (text_cells(names[1]) > 1 or width < 3):
        if len(top) == 2 and top[1] is not names and count_numbers(top[1][1]):
            return  # a bad cell in the first row of data gets its own message
        top.remove(names)
    if top and (len(top[0][1]) != width or start > 1 or 2 * text_cells(top[0][1]) < width):
        line, cells = top[0]
        cell = next(cell for cell in cells if cell.strip())
        raise ValueError(
            f"line {line}, column {cells.index(cell) + 1}: {show(cell)} is not a number or a column's name. If this "
            f"is a title or a row of units, pass --skip-lines {','.join(str(line) for line, _ in top)}"
        )


def _has_heading(cells: list[str], data: list[str]) -> bool:
    """Does this row have anything but numbers and missing values where `data` has numbers?"""
    return any(kind(b) == NUMBER and (kind(a) == TEXT or a.strip() == "-") for a, b in zip(cells, data))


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
    unnamed_index = not first[0].strip() and _are_row_names([cell.strip() for cell in columns[0]], False)
    if unnamed_index and values == list(range(len(first) - 1)):
        return True  # pandas numbers the columns that have no names
    if words_at:
        j = words_at[0]
        raise ValueError(
            f"line {line}, column {j + 1}: {show(first[j])} is not a number. Correct it, or pass --header if "
            f"line {line} holds the column names (such as years)"
        )
    rows = [[plain_number(row[j]) for j in numbers] for row in body]
    if len(values) == len(numbers) and _look_like_names(values, [[x for x in row if x is not None] for row in rows]):
        raise ValueError(
            f"line {line} could be data, or column names that are numbers (years, say): {_CURE.format(line)}"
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


def _look_like_names(first: list[float], body: list[list[float]]) -> bool:
    """Years, wavelengths or 0, 1, 2: a pattern that the first row has and the rows below do not."""
    body = [row for row in body if len(row) == len(first)]
    if not first or not body:
        return False

    def steps(row: list[float]) -> list[float]:
        return [b - a for a, b in zip(row, row[1:])]

    def ordered(row: list[float]) -> bool:
        return all(step > 0 for step in steps(row)) or all(step < 0 for step in steps(row))

    def even(row: list[float]) -> bool:
        return ordered(row) and max(steps(row)) - min(steps(row)) <= 1e-9 * abs(row[1] - row[0])

    def stands_out(pattern: Callable[[list[float]], bool]) -> bool:
        return pattern(first) and 2 * sum(map(pattern, body)) < len(body)

    def whole(values: Sequence[float]) -> bool:
        return all(x % 1 == 0 for x in values)

    if stands_out(lambda row: whole(row) and len(set(row)) == len(row) and 1800 <= min(row) <= max(row) <= 2100):
        return True
    if len(first) > 1 and first == list(range(len(first))) and not any(map(whole, body)):
        return True
    if len(first) > 2 and stands_out(lambda row: even(row) and whole(row) and min(row) >= 1800):
        return True
    strangers = sum(
        not min(column) <= x <= max(column) or (whole([x]) and not whole(column))
        for x, column in zip(first, zip(*body))
    )
    if len(body) < 5 or 2 * strangers <= len(first):
        return False
    far = all(abs(x - column[0]) > 5 * (max(column) - min(column)) for x, column in zip(first, zip(*body)))
    return (len(first) > 2 and (stands_out(even) or (far and stands_out(ordered)))) or (
        len(first) > 7 and stands_out(ordered)
    )


def _are_row_names(cells: list[str], as_r_writes: bool) -> bool:
    if len(set(cells)) < len(cells):
        return False
    if not _mostly_numbers(cells):
        return True
    counting = any(cells == [str(i + start) for i in range(len(cells))] for start in (0, 1))
    return counting or (as_r_writes and all(cell.isdigit() for cell in cells))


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
