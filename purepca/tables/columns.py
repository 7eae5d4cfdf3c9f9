"""What a column's name and first cells say about it: numbers to analyse, or labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from .cells import MISSING, NUMBER, TEXT, count_numbers, kind, show

FEATURE, WEIGHTS, LABEL, ROW_NAMES, WORDS, DATES = "feature", "weights", "label", "row names", "text", "dates"
IDENTIFIER, EMPTY, EXCLUDED, NOT_CHOSEN = "identifier", "empty", "excluded", "not chosen"

_UNITS = {
    "case",
    "customer",
    "gene",
    "obs",
    "observation",
    "participant",
    "patient",
    "probe",
    "record",
    "row",
    "sample",
}
_UNITS |= {"serial", "student", "subject", "user"}
_NUMBERS = {"#", "code", "index", "no", "nr", "num", "number", "name", "names"}
_CLASSES = {"category", "class", "cluster", "group", "label", "species", "target", "type"}


class Column:
    """One column of a file. Its role is at first what its name and cells suggest."""

    def __init__(self, index: int, heading: str | None, sample: Sequence[str], before_names: bool = False) -> None:
        self.index, self.heading = index, heading
        self.name = heading or f"column{index + 1}"
        self.line: int | None = None  # under --transpose, the line that it comes from
        self.numbers = self.words = 0
        self.role = FEATURE
        if count_numbers(sample[:8]) < 8:
            self.observe(sample)
        if self.role != EMPTY and heading is not None:
            if before_names or heading.startswith("Unnamed: 0"):  # the latter: pandas, saved twice
                self.role = ROW_NAMES
            elif self.role == FEATURE and "dat" in heading.lower() and _are_dates(heading, sample):
                self.role = DATES
            elif self.role == FEATURE and _is_identifier(heading, sample):
                self.role = IDENTIFIER

    def place(self, row: int) -> str:
        """Where in the file one of its cells is."""
        name = f" ({show(self.name)})" if self.heading else ""
        return f"line {self.line}{name}, column {row}" if self.line else f"line {row}, column {self.index + 1}{name}"

    def observe(self, cells: Iterable[str]) -> None:
        """A column holds numbers unless most of it is text: one bad cell must not make it a label."""
        numbers, words = census(cells)
        self.numbers, self.words = self.numbers + numbers, self.words + words
        self.role = WORDS if self.words > self.numbers else FEATURE if self.numbers else EMPTY


def census(cells: Iterable[str]) -> tuple[int, int]:
    """How many cells are numbers, and how many are text."""
    kinds = [(kind(cell), count) for cell, count in Counter(cells).items()]
    return sum(count for what, count in kinds if what == NUMBER), sum(count for what, count in kinds if what == TEXT)


def make_columns(headings: Sequence[str] | None, sample: Sequence[Sequence[str]]) -> list[Column]:
    first_named = next((j for j, heading in enumerate(headings or ()) if heading), 0)
    columns = [Column(j, headings[j] if headings else None, cells, j < first_named) for j, cells in enumerate(sample)]
    # Without a header, the first column must also be unlike the others, of which there must be some.
    first = _whole_numbers(sample[0]) if not headings and len(sample[0]) > 4 else []
    others = [sample[column.index] for column in columns[1:] if column.role == FEATURE]
    if first and len(others) > 1 and _are_distinct(first):
        if (
            _counts(first)
            and not all(map(_whole_numbers, others))
            or min(first) >= 1000
            and all(max(_whole_numbers(cells), default=0) < 1000 for cells in others)
        ):
            columns[0].role = IDENTIFIER
    return columns


def name_apart(columns: list[Column]) -> list[str]:
    """Give columns that share a name the suffixes _2, _3, ..., and say so."""
    taken, seen, notes = {column.name for column in columns}, set(), []
    last: dict[str, int] = {}
    for column in columns:
        name = column.name
        if name in seen:
            while column.name in taken:
                last[name] = last.get(name, 1) + 1
                column.name = f"{name}_{last[name]}"
            taken.add(column.name)
            notes.append(f"The name {show(name)} is repeated: column {column.index + 1} is {show(column.name)} here.")
        seen.add(name)
    return notes[:5] + [f"{len(notes) - 5:,} more names are repeated."] * (len(notes) > 5)


def doubts(columns: list[Column], sample: Sequence[Sequence[str]]) -> Iterator[str]:
    """Notes on the columns whose role cannot be known."""
    features = [column for column in columns if column.role == FEATURE]
    for column in columns:
        name, cells = show(column.name) if column.heading else column.index + 1, sample[column.index]
        if column.role == WORDS and column.numbers:
            yield f"Column {name} holds some numbers but mostly text, so it is not analysed (see --columns and --na)."
        elif column.role == FEATURE and len(cells) > 2 and cells[0].strip().isdecimal():
            words = _words(column.name)
            if "id" in words or (cells[0] != cells[1] and _counts(_whole_numbers(cells))):
                yield f"Column {name} looks like a row number or an identifier. If it is one, pass --label {name}."
            elif words[-1:] and words[-1] in _CLASSES or column in (features[0], features[-1]):
                alike = (_is_code(sample[other.index]) for other in features[:: max(len(features) // 9, 1)])
                if _is_code(cells) and ({*words} & _CLASSES or sum(alike) <= 1 + len(features) // 20):
                    yield f"Column {name} looks like a class code. If it is one, pass --label {name}."


def _words(name: str) -> list[str]:
    """
    >>> _words("PatientID"), _words("row.names")
    (['patient', 'id'], ['row', 'names'])
    """
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _is_identifier(heading: str, cells: Sequence[str]) -> bool:
    """Names that could be a measurement's too, such as No or Obs, count only above 1, 2, 3, ..."""
    if "." in cells[0].strip().removesuffix(".0"):
        return False
    words = _words(heading)
    unit = next((unit for unit in _UNITS if "".join(words).startswith(unit)), None) if len(heading) > 3 else None
    if "id" in words or words in (["index"], ["idx"], ["gene"], ["probe"]):
        return _are_distinct(_whole_numbers(cells))
    if unit and "".join(words)[len(unit) :] in _NUMBERS | {"id", "codenumber"}:
        return _are_distinct(_whole_numbers(cells))
    return bool(words) and {*words} <= _UNITS | _NUMBERS and _counts(_whole_numbers(cells))


def _whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells that are not missing, if all are whole."""
    digits = [cell.strip().removesuffix(".0") for cell in cells]
    whole = all(text.isdecimal() and len(text) < 40 or kind(text) == MISSING for text in digits)
    return [int(text) for text in digits if text.isdecimal()] if whole else []


def _are_distinct(numbers: list[int]) -> bool:
    """But for one in ten, since a patient may come twice."""
    return len(set(numbers)) > 0.9 * len(numbers)


def _counts(numbers: list[int]) -> bool:
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _is_code(cells: Sequence[str]) -> bool:
    values = set(cells)
    return len(values) <= min(len(cells) / 2, 26) and bool(_whole_numbers(list(values)))


def _are_dates(heading: str, sample: Sequence[str]) -> bool:
    """Under a name such as date, 20240131 and a spreadsheet's count of days, 45322."""
    date = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|[2-5]\d{4}([.,]\d+)?"
    named = {"date", "datum", "datetime"} & {*_words(heading)}
    return bool(named) and all(re.fullmatch(date, cell.strip()) for cell in sample if kind(cell) == NUMBER)
