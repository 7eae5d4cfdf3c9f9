"""Each column's role: its name and first cells suggest one, and the user's options or a model's names overrule it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any

from .cells import NUMBER, TEXT, count_numbers, fold, kind, listing, mostly_numbers, show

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


def name_apart(columns: list[Field]) -> list[str]:
    """Give columns that share a name the suffixes _2, _3, ..., and say so."""
    names, suffixes, renamed = {column.name for column in columns}, dict[str, Iterator[int]](), []
    for column in columns:
        if (name := column.name) in suffixes:
            column.name = next(new for suffix in suffixes[name] if (new := f"{name}_{suffix}") not in names)
            renamed.append(column.name)
        suffixes.setdefault(name, count(2))
    return [f"Repeated names have been given a suffix: {listing(renamed)}."] * bool(renamed)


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


class Selection:
    """The features, the weights (one column or none) and the labels. Making one sets each column's role."""

    def __init__(self, every: list[Field], columns: Any, exclude: Any, label: Any, weights: Any, match: Any) -> None:
        self.weights, self.labels = find(every, weights, "--weights"), find(every, label, "--label")
        excluded, self.automatic = find(every, exclude, "--exclude"), columns is None and match is None
        for role, chosen in (EXCLUDED, excluded), (LABEL, self.labels), (WEIGHTS, self.weights):
            for column in chosen:
                column.role = role
        self.features = numeric = [column for column in every if column.role == FEATURE]
        if columns is not None:
            self.features = [column for column in find(every, columns, "--columns") if column.role != EXCLUDED]
        elif match is not None:
            self.features = match_model(every, numeric, match)
        for column in {*self.features} & {*excluded, *self.labels, *self.weights}:
            raise ValueError(f"column {show(column.name)} cannot be both a feature and {column.role}: choose one")
        for role, chosen in (NOT_CHOSEN, numeric), (FEATURE, self.features):
            for column in chosen:
                column.role = role
        self.watched = [column for column in every if self.automatic and column.role in (WORDS, EMPTY)]
        taken = {*numeric, *self.features, *excluded, *self.labels, *self.weights}
        others = [column for column in every if column not in taken and (column.heading or column.role != EMPTY)]
        self.labels += sorted(others, key=lambda column: column.role != ROW_NAMES)


def several(items: Any) -> list[Any]:
    return [] if items is None else [items] if isinstance(items, (str, int, float)) else list(items)


def find(columns: list[Field], wanted: Any, purpose: str, by_number: bool = True) -> list[Field]:
    """Look columns up by name, else by name in any letter case, else by their number from 1."""
    wanted, folded = several(wanted), dict[str, list[Field]]()
    exact = {column.name: [column] for column in columns if wanted}
    for column in columns if wanted else ():
        folded.setdefault(fold(column.name), []).append(column)
    found, absent = {}, []
    for name in wanted:
        matches = [] if isinstance(name, int) else exact.get(name) or folded.get(fold(name), [])
        if not matches and by_number and str(name).isdecimal() and int(name):
            matches = columns[int(name) - 1 : int(name)]
        if len(matches) > 1:
            raise ValueError(f"{purpose}: {name!r} could be {listing(c.name for c in matches)}: match the letter case")
        if matches and matches[0] in found:
            raise ValueError(f"{purpose}: column {show(matches[0].name)} is named twice")
        found.update(dict.fromkeys(matches))
        absent += [] if matches else [str(name)]
    if absent:
        raise ValueError(
            f"{purpose}: there is no column {listing(absent)}. The file has {listing(c.name for c in columns)}"
            + (", as it was read without a header (see --header)" if columns[0].heading is None else "")
        )
    return list(found)


def match_model(columns: list[Field], numeric: list[Field], names: Sequence[str]) -> list[Field]:
    """The columns for a model's features: by name, or in order if either side has no names of its own."""
    made_up = all(re.fullmatch(r"column\d+", name) for name in names)
    if made_up == (columns[0].heading is None) or set(names) <= {column.name for column in columns}:
        return find(columns, names, "the model needs other columns", by_number=False)
    if len(numeric) < len(names):
        numeric = [column for column in columns if column.role in (FEATURE, IDENTIFIER)]
    if len(numeric) != len(names):
        raise ValueError(
            f"the model has {len(names)} columns ({listing(names)}) and the file has {len(numeric)} of numbers, "
            "with no names to match them by: choose them with --columns"
        )
    return numeric
