"""What a column's name and first cells say about it: numbers to analyse, or labels."""

from __future__ import annotations

import re

from .cells import NUMBER, TEXT, count_numbers, kind, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

FEATURE, WEIGHTS, LABEL, ROW_NAMES, WORDS, DATES = "feature", "weights", "label", "row names", "text", "dates"
EMPTY, EXCLUDED, NOT_CHOSEN = "empty", "excluded", "not chosen"


class Column:
    """One column of a file. Its role is at first what its cells suggest."""

    def __init__(self, index: int, heading: str | None, sample: Sequence[str], before_names: bool = False) -> None:
        self.index, self.heading = index, heading
        self.name = heading or f"column{index + 1}"
        self.numbers = self.words = 0
        self.role = EMPTY
        if count_numbers(sample[:8]) == 8:
            self.role = FEATURE
        else:
            self.observe(sample)
        if self.role != EMPTY and heading is not None:
            if before_names or heading.startswith("Unnamed: 0"):  # the latter: pandas, saved twice
                self.role = ROW_NAMES
            elif self.role == FEATURE and "dat" in heading.lower() and _are_dates(heading, sample):
                self.role = DATES

    def observe(self, cells: Iterable[str]) -> None:
        """A column holds numbers unless most of it is text: one bad cell must not make it a label."""
        kinds = list(map(kind, cells))
        self.numbers += kinds.count(NUMBER)
        self.words += kinds.count(TEXT)
        self.role = WORDS if self.words > self.numbers else FEATURE if self.numbers else EMPTY


def _are_dates(heading: str, sample: Sequence[str]) -> bool:
    """Under a name such as date, 20240131 and a spreadsheet's count of days, 45322."""
    date = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|[2-5]\d{4}([.,]\d+)?"
    named = re.search(r"(?i:(?<![a-z])dat(e|um|etime)(?![a-z]))|[a-z]Date$", heading)
    return bool(named) and all(re.fullmatch(date, cell.strip()) for cell in sample if kind(cell) == NUMBER)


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
    return notes


def looks_like_row_number(name: str, sample: Sequence[str]) -> bool:
    """Whole numbers that count up by one, or that never repeat under a name such as id."""
    as_id = name.lower().replace(".", " ").replace("_", " ").split()[-1:] in _ID_WORDS or name.endswith(("Id", "ID"))
    if len(sample) < 3 or sample[0] == sample[1] or not all(c.strip().isdecimal() and len(c) < 30 for c in sample[:3]):
        return False
    counting = all(cell.strip().lstrip("0") == str(i).lstrip("0") for i, cell in enumerate(sample, int(sample[0])))
    return counting or (as_id and len(set(sample)) == len(sample) and all(c.strip().isdecimal() for c in sample))


_ID_WORDS = (["id"], ["index"], ["no"], ["nr"], ["row"])
