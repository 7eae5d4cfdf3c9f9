"""What a column's name and first cells say about it: numbers to analyse, or labels."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from .cells import NUMBER, TEXT, count_numbers, kind, listing, mostly_numbers, show

FEATURE, WEIGHTS, LABEL, ROW_NAMES, WORDS, DATES = "feature", "weights", "label", "row names", "text", "dates"
IDENTIFIER, EMPTY, EXCLUDED, NOT_CHOSEN = "identifier", "empty", "excluded", "not chosen"

_UNIT = "(case|customer|obs|observation|participant|patient|record|row|sample|serial|student|subject|user)"
_ID = rf"(.* )?id( .*)?|identifier|index|idx|gene|probe|{_UNIT} ?(id|index|no|nr|(code )?number|names?)"
_COUNTER = rf"{_UNIT}|no|nr|number|#"  # these could name a measurement too, so they must stand above 1, 2, 3, ...
_CLASS = r"(.* )?(category|class|cluster|group|label|species|target|type)"
_DATED = r".*\bdat(e|um|etime)\b.*"
_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|[2-5]\d{4}([.,]\d+)?"  # 20240131, or a spreadsheet's 45322


class Field:
    """One column of a file, with a sample of its cells. Its role is at first what they and its name suggest."""

    def __init__(
        self, index: int, heading: str | None, cells: Sequence[str], before_names: bool = False, line: int = 0
    ) -> None:
        self.index, self.heading, self.cells = index, heading, cells
        self.name = heading or f"column{index + 1}"
        self._words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w#]+|_+", " ", self.name).strip().lower()
        self.line = line  # under --transpose, the line that it comes from
        self.role = role_of(cells)
        if self.role != EMPTY and (before_names or self.name.startswith("Unnamed: 0")):  # pandas, saved twice
            self.role = ROW_NAMES
        elif self.role == FEATURE and heading:
            if self.is_called(_DATED) and all(re.fullmatch(_DATE, x.strip()) for x in cells if kind(x) == NUMBER):
                self.role = DATES
            elif (self.is_called(_ID) and self.is_distinct()) or (self.is_called(_COUNTER) and self.counts()):
                self.role = IDENTIFIER

    def is_called(self, pattern: str) -> bool:
        """PatientID, patient_id and Patient.Id all count as "patient id"."""
        return bool(re.fullmatch(pattern, self._words))

    def whole_numbers(self) -> list[int]:
        """Its numbers, if all are whole."""
        digits = [cell.strip().removesuffix(".0") for cell in self.cells]
        whole = not any(kind(text) == NUMBER for text in digits if not text.isdecimal())
        return [int(text) for text in digits if text.isdecimal() and len(text) < 99] if whole else []

    def is_distinct(self) -> bool:
        """But for one in ten, since a patient may come twice."""
        numbers = self.whole_numbers()
        return len(set(numbers)) > 0.9 * len(numbers)

    def counts(self) -> bool:
        numbers = self.whole_numbers()
        return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))

    def is_code(self) -> bool:
        return len(set(self.cells)) <= min(len(self.cells) / 2, 26) and bool(self.whole_numbers())


def role_of(cells: Sequence[str]) -> str:
    """A column holds numbers unless most of it is text: one bad cell must not make it a label."""
    if count_numbers(cells[:8]) == 8:
        return FEATURE
    kinds = set(map(kind, set(cells)))
    return FEATURE if NUMBER in kinds and mostly_numbers(cells) else WORDS if TEXT in kinds else EMPTY


def make_columns(headings: Sequence[str] | None, sample: Sequence[Sequence[str]]) -> list[Field]:
    first_named = next((j for j, heading in enumerate(headings or ()) if heading), 0)
    columns = [Field(j, headings[j] if headings else None, cells, j < first_named) for j, cells in enumerate(sample)]
    first, others = columns[0], [column for column in columns[1:] if column.role == FEATURE]
    if not headings and len(first.cells) > 4 and len(others) > 1 and first.is_distinct():
        # With no name to go by, it must be unlike the others: a count beside fractions, or long beside short.
        wholes = [column.whole_numbers() for column in others]
        if (first.counts() and not all(wholes)) or min(first.whole_numbers()) > 999 >= max(chain([0], *wholes)):
            first.role = IDENTIFIER
    return columns


def name_apart(columns: list[Field]) -> Iterator[str]:
    """Give columns that share a name the suffixes _2, _3, ..., and say so."""
    taken, last, renamed = {column.name for column in columns}, dict[str, int](), []
    for column in columns:
        name = column.name
        while name in last and column.name in taken:
            last[name] += 1
            column.name = f"{name}_{last[name]}"
        last.setdefault(name, 1)
        taken.add(column.name)
        renamed += [column.name] * (column.name != name)
    if renamed:
        yield f"Repeated names have been given a suffix: {listing(renamed)}."


def doubts(columns: list[Field]) -> Iterator[str]:
    """Notes on the columns whose role cannot be known."""
    features = [column for column in columns if column.role == FEATURE]
    neighbours = {features[0]: features[1], features[-1]: features[-2]} if features[1:] else {}
    for column in columns:
        name = show(column.name) if column.heading else column.index + 1
        if column.role == WORDS and count_numbers(column.cells):
            yield f"Column {name} holds some numbers but mostly text, so it is not analysed (see --columns and --na)."
        elif column.role == FEATURE and len(column.cells) > 2 and column.cells[0].strip().isdecimal():
            unlike = column in neighbours and not neighbours[column].is_code()
            if column.is_called(_ID) or (column.cells[0] != column.cells[1] and column.counts()):
                yield f"Column {name} looks like a row number or an identifier. If it is one, pass --label {name}."
            elif (unlike or column.is_called(_CLASS)) and column.is_code():
                yield f"Column {name} looks like a class code. If it is one, pass --label {name}."
