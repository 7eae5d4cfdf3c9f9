"""Each column's role: its name and first cells suggest one, and the user's options or a model's names overrule it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from .cells import NUMBER, TEXT, count_numbers, fold, kind, listing, mostly_numbers, show

FEATURE, WEIGHTS, LABEL, ROW_NAMES, WORDS, DATES = "feature", "weights", "label", "row names", "text", "dates"
IDENTIFIER, NOMINAL, EMPTY, EXCLUDED, NOT_CHOSEN = "identifier", "nominal", "empty", "excluded", "not chosen"
FRACTIONS, CODES, WHOLE, DISTINCT, COUNT = range(5)  # what a column's numbers may be, ever more like identifiers

_UNITS = "case customer obs observation participant patient record row sample serial student subject user"
_COUNTERS = {*_UNITS.split(), "no", "nr", "number", "#"}  # these could name a measurement too, so the cells must count
_ENDINGS = ("id", "index", "no", "nr", "number", "codenumber", "name", "names")
_IDS = {"identifier", "index", "idx", "gene", "probe", *(unit + end for unit in _UNITS.split() for end in _ENDINGS)}
_CLASSES = {"category", "class", "cluster", "group", "label", "species", "target", "type"}
_DATE = r"\s*((19|20)\d\d[01]\d[0-3]\d|[2-5]\d{4}([.,]\d+)?)\s*"  # 20240131, or a spreadsheet's 45322


class Field:
    """One column of a file, with a sample of its cells. Under --transpose, `line` is the line that it comes from."""

    def __init__(self, index: int, heading: str | None, cells: Sequence[str], line: int = 0) -> None:
        self.index, self.heading, self.cells, self.line = index, heading, cells, line
        self.name, self.role = heading or f"column{index + 1}", role_of(cells)
        self.words = words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w#]|_", " ", self.name).lower().split()  # PatientID is two
        self.is_called_id = "id" in words or "".join(words) in _IDS
        if self.role == FEATURE and (self.is_called_id or "".join(words) in _COUNTERS):
            self.role = IDENTIFIER if self.pattern() >= (DISTINCT if self.is_called_id else COUNT) else FEATURE
        elif self.role == FEATURE and {"date", "datum", "datetime"} & {*words}:
            self.role = DATES if all(re.fullmatch(_DATE, x) for x in cells if kind(x) == NUMBER) else FEATURE

    def pattern(self) -> int:
        """One number in ten may be a repeat among distinct ones, since a patient may come twice."""
        digits = [cell.strip().removesuffix(".0") for cell in self.cells]
        if any(kind(text) == NUMBER for text in digits if not text.isdecimal()):
            return FRACTIONS
        numbers = [int(text[:99]) for text in digits if text.isdecimal()]
        if len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            return COUNT
        different = len(set(numbers))
        return DISTINCT if different > 0.9 * len(numbers) else CODES if different <= min(len(digits) / 2, 26) else WHOLE


def role_of(cells: Sequence[str]) -> str:
    """A column holds numbers unless most of it is text: one bad cell must not make it a label."""
    if count_numbers(cells[:8]) == 8:
        return FEATURE
    kinds = set(map(kind, set(cells)))
    return FEATURE if NUMBER in kinds and mostly_numbers(cells) else WORDS if TEXT in kinds else EMPTY


def make_columns(headings: Sequence[str] | None, sample: Sequence[Sequence[str]]) -> list[Field]:
    columns = [Field(j, headings[j] if headings else None, cells) for j, cells in enumerate(sample)]
    first_named = next((j for j, heading in enumerate(headings or ()) if heading), 0)
    for column in columns:
        if column.role != EMPTY and (column.index < first_named or column.name.startswith("Unnamed: 0")):
            column.role = ROW_NAMES  # pandas gives the latter name to an index that it has read back
    first, others = columns[0], [column for column in columns[1:] if column.role == FEATURE]
    if not headings and len(first.cells) > 4 and len(others) > 1 and first.pattern() >= DISTINCT:
        # With no name to go by, it must be unlike the others: a count beside fractions, or long beside short.
        wholes = [column for column in others if column.pattern() != FRACTIONS]
        is_long = min(map(len, first.cells)) > 3 and all(len(x.strip()) <= 3 for column in wholes for x in column.cells)
        if is_long or (first.pattern() == COUNT and wholes != others):
            first.role = IDENTIFIER
    return columns


def doubts(columns: list[Field]) -> Iterator[str]:
    """Notes on the columns whose role cannot be known."""
    features = [column for column in columns if column.role == FEATURE]
    neighbours = {features[0]: features[1], features[-1]: features[-2]} if features[1:] else {}
    for column in columns:
        name = show(column.name) if column.heading else column.index + 1
        if column.role == WORDS and count_numbers(column.cells):
            yield f"Column {name} holds some numbers but mostly text, so it is not analysed (see --columns and --na)."
        elif column.role == FEATURE and len(column.cells) > 2 and column.cells[0].strip().isdecimal():
            is_unlike = column in neighbours and neighbours[column].pattern() != CODES
            if column.is_called_id or (column.cells[0] != column.cells[1] and column.pattern() == COUNT):
                yield f"Column {name} looks like a row number or an identifier. If it is one, pass --label {name}."
            elif (is_unlike or _CLASSES & {*column.words[-1:]}) and column.pattern() == CODES:
                yield f"Column {name} looks like a class code. If it is one, pass --label {name}."


class Selection:
    """The features, the weights (one column or none) and the labels. Making one settles each column's name and role."""

    def __init__(self, every: list[Field], columns: Any, exclude: Any, label: Any, weights: Any, match: Any) -> None:
        self.notes, self.automatic = _name_apart(every), columns is None and match is None
        self.weights, self.labels = _find(every, weights, "--weights"), _find(every, label, "--label")
        excluded = _find(every, exclude, "--exclude")
        for role, chosen in (EXCLUDED, excluded), (LABEL, self.labels), (WEIGHTS, self.weights):
            for column in chosen:
                column.role = role
        self.features = numeric = [column for column in every if column.role == FEATURE]
        if columns is not None:
            self.features = [column for column in _find(every, columns, "--columns") if column.role != EXCLUDED]
        elif match is not None:
            self.features = _match_model(every, numeric, match)
        if not self.features:
            raise ValueError(
                f"there is no column of numbers among {listing(c.name for c in every)} (the first cell is "
                f"{show(every[0].cells[0])}): pass --columns or, if the cells are garbled, --delimiter or --encoding"
            )
        for column in {*numeric} - {*self.features}:
            column.role = NOT_CHOSEN
        for column in self.features:
            if column.role in (EXCLUDED, LABEL, WEIGHTS):
                raise ValueError(f"column {show(column.name)} cannot be both a feature and {column.role}: choose one")
            column.role = FEATURE
        found = [c for c in every if c.role in (WORDS, DATES, IDENTIFIER, NOMINAL) or (c.role == EMPTY and c.heading)]
        self.labels += [column for column in every if column.role == ROW_NAMES] + found
        self.watched = [column for column in every if self.automatic and column.role in (WORDS, EMPTY)]


def several(items: Any) -> list[Any]:
    return [] if items is None else [items] if isinstance(items, (str, int, float)) else list(items)


def _name_apart(columns: list[Field]) -> list[str]:
    """Give columns that share a name the suffixes _2, _3, ..., and say so."""
    names, suffixes, renamed = {column.name for column in columns}, dict[str, Iterator[int]](), []
    for column in columns:
        if (name := column.name) in suffixes:
            column.name = next(new for suffix in suffixes[name] if (new := f"{name}_{suffix}") not in names)
            renamed.append(column.name)
        suffixes.setdefault(name, count(2))
    return [f"Repeated names have been given a suffix: {listing(renamed)}."] * bool(renamed)


def _find(columns: list[Field], wanted: Any, purpose: str, by_number: bool = True) -> list[Field]:
    """Look columns up by name, else by a name that only one has in any letter case, else by their number from 1."""
    if not (wanted := several(wanted)):
        return []
    known: dict[Any, Field] = {key: c for c in columns for key in (c.index + 1, str(c.index + 1)) if by_number}
    shared = Counter(fold(column.name) for column in columns)
    known |= {fold(c.name): c for c in columns if shared[fold(c.name)] == 1} | {c.name: c for c in columns}
    keys = [name if name in known else fold(str(name)) for name in wanted]
    if absent := [str(name) for name, key in zip(wanted, keys) if key not in known]:
        raise ValueError(
            f"{purpose}: there is no column {listing(absent)}. The file has {listing(c.name for c in columns)}"
            + ", as it was read without a header (see --header)" * (columns[0].heading is None)
            + ". If its rows are the variables, pass --transpose" * (absent[0] in columns[0].cells and not by_number)
        )
    if twice := [column.name for column, times in Counter(known[key] for key in keys).items() if times > 1]:
        raise ValueError(f"{purpose}: column {listing(twice)} is named twice")
    return [known[key] for key in keys]


def _match_model(columns: list[Field], numeric: list[Field], names: Sequence[str]) -> list[Field]:
    """The columns for a model's features: by name, or in order if either side has no names of its own."""
    made_up = all(re.fullmatch(r"column\d+", name) for name in names)
    if made_up == (columns[0].heading is None) or set(names) <= {column.name for column in columns}:
        return _find(columns, names, "the model needs other columns", by_number=False)
    if len(numeric) < len(names):
        numeric = [column for column in columns if column.role in (FEATURE, IDENTIFIER)]
    if len(numeric) != len(names):
        raise ValueError(
            f"the model has {len(names)} columns ({listing(names)}) and the file has {len(numeric)} of numbers, "
            "with no names to match them by: choose them with --columns"
        )
    return numeric
