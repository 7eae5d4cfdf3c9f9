"""Which columns are analysed, which are labels, and which are left out."""

from __future__ import annotations

import re

from .cells import NUMBER, TEXT, count_numbers, kind, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

FEATURE, WEIGHTS, LABEL, ROW_NAMES, WORDS, DATES = "feature", "weights", "label", "row names", "text", "dates"
EMPTY, EXCLUDED, NOT_CHOSEN = "empty", "excluded", "not chosen"
LABELS = (LABEL, ROW_NAMES, WORDS, DATES)


class Column:
    """One column of a file. Its role is at first what its cells suggest."""

    def __init__(self, index: int, heading: str | None, sample: Sequence[str]) -> None:
        self.index, self.heading = index, heading
        self.name = heading or f"column{index + 1}"
        self.numbers = self.words = 0
        self.role = EMPTY
        if count_numbers(sample[:8]) == 8:
            self.role = FEATURE
        else:
            self.observe(sample)
        if self.role != EMPTY and heading is not None:
            if (index == 0 and not heading) or heading.startswith("Unnamed: 0"):  # the latter: pandas, saved twice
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


def fold(name: str) -> str:
    """A name without what people do not count as a difference: letter case, outer spaces, how accents are stored."""
    if not name.isascii():
        import unicodedata

        name = unicodedata.normalize("NFKC", name)
    return name.strip().casefold()


def find(columns: list[Column], wanted: Iterable[str | int], purpose: str, by_number: bool = True) -> list[Column]:
    """Look columns up by name, else by name in any letter case, else by their number from 1."""
    wanted = [wanted] if isinstance(wanted, (str, int)) else list(wanted)
    if not wanted:
        return []
    exact = {column.name: [column] for column in columns}
    folded: dict[str, list[Column]] = {}
    for column in columns:
        folded.setdefault(fold(column.name), []).append(column)
    found, absent = [], []
    for name in wanted:
        matches = [] if isinstance(name, int) else exact.get(name) or folded.get(fold(name), [])
        if not matches and by_number and str(name).isdecimal() and 1 <= int(name) <= len(columns):
            matches = [columns[int(name) - 1]]
        if len(matches) > 1:
            raise ValueError(f"{purpose}: {name!r} could be {listing(c.name for c in matches)}: match the letter case")
        found += matches
        if not matches:
            absent.append(str(name))
    if absent:
        raise ValueError(
            f"{purpose}: there is no column {listing(absent)}. The file has {listing(c.name for c in columns)}"
            + (", as it was read without a header (see --header)" if columns[0].heading is None else "")
        )
    if len(set(found)) < len(found):
        twice = next(column for column in found if found.count(column) > 1)
        raise ValueError(f"{purpose}: column {show(twice.name)} is named twice")
    return found


def listing(names: Iterable[str], most: int = 20) -> str:
    shown = list(map(show, names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def match_model(columns: list[Column], names: Sequence[str]) -> list[Column]:
    """The columns for a model's features: by name, or in order if either side has no names of its own."""
    numeric = [column for column in columns if column.role == FEATURE]
    made_up = all(re.fullmatch(r"column\d+", name) for name in names)
    if made_up != (columns[0].heading is None) and not set(names) <= {column.name for column in columns}:
        if len(numeric) != len(names):
            raise ValueError(
                f"the model has {len(names)} columns ({listing(names)}) and the file has {len(numeric)} of numbers, "
                "with no names to match them by: choose them with --columns"
            )
        return numeric
    return find(columns, names, "the model needs other columns", by_number=False)


def looks_like_row_number(name: str, sample: Sequence[str]) -> bool:
    """Whole numbers that count up by one, or that never repeat under a name such as id."""
    as_id = name.lower().replace(".", " ").replace("_", " ").split()[-1:] in _ID_WORDS or name.endswith(("Id", "ID"))
    if len(sample) < 3 or sample[0] == sample[1] or not all(c.strip().isdecimal() and len(c) < 30 for c in sample[:3]):
        return False
    counting = all(cell.strip().lstrip("0") == str(i).lstrip("0") for i, cell in enumerate(sample, int(sample[0])))
    return counting or (as_id and len(set(sample)) == len(sample) and all(c.strip().isdecimal() for c in sample))


_ID_WORDS = (["id"], ["index"], ["no"], ["nr"], ["row"])
