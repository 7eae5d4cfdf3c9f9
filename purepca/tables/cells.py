"""What a cell holds, and how a file spells its numbers."""

from __future__ import annotations

import re
from math import isfinite, nan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

NUMBER, MISSING, BROKEN, TEXT = "number", "missing", "broken", "text"

_MISSING = {"", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "missing", "#n/a", "#na", "<na>", "\\n", "?", "."}
_INFINITE = {"inf", "infinity", "∞"}
_SPREADSHEET_ERROR = r"#[A-ZÄÖÜ¡¿/0]+[!?]|#NV|#{3,}|Err:\d+"
_SPACES = " \xa0\u202f\u2009"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:{0}\d\d\d?)*{0}\d{{3}}(?!\d)"
# Meant as a number, though float() refuses it: 1,5  1,234.5  $12  12%  (3.5)  3.5-  <0.01  1.0D+00  [1  2.5*  5.1 cm
_DRESSED = (
    r"[<>≤≥~(']?=? ?[-+−–]?[$€£¥₹]?\s?-?(\d{1,3}([,.'’\s]\d\d\d?)*[,.'’\s]\d{3}|\d+|(?=[.,]))([.,]\d+)?"
    r"([eEdD][-+−]\d+|(?<=[.,]\d)[eE]\d+)?\s?[%‰$€£)-]?"
    r"|[\[{]+-?[\d.]+|-?[\d.]+([\]}]+|[;*]+|\s+#.*)"
    r"|-?\d+[.,]\d+([eE]\d+|\s?[a-zA-Zµμ°][a-zA-Z/²³]{0,5})"
)


def plain_number(cell: str) -> float | None:
    """The finite value of a cell with either decimal mark, for looking at a file before its notation is known."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if isfinite(value) and "_" not in cell and not cell.endswith(",") else None


def kind(cell: str) -> str:
    """NUMBER if the cell is meant as one; MISSING or BROKEN if it stands in for one; else TEXT.

    >>> [kind(cell) for cell in ("1,5", "$12", "NA", "#DIV/0!", "2024-01-31", "1_2")]
    ['number', 'number', 'missing', 'broken', 'text', 'text']
    """
    cell = cell.strip()
    if cell.replace(".", "", 1).isdecimal():
        return NUMBER
    word = cell.lower()
    if word in _MISSING:
        return MISSING
    if word.lstrip("+-") in _INFINITE or not word.strip("-–—"):
        return BROKEN
    if cell[0] == "#" or cell.startswith("Err:"):
        return BROKEN if re.fullmatch(_SPREADSHEET_ERROR, cell) else TEXT
    if cell[0].isalpha():
        return TEXT
    if plain_number(cell) is not None:
        return NUMBER
    return NUMBER if len(cell) < 40 and any(map(str.isdigit, cell)) and re.fullmatch(_DRESSED, cell) else TEXT


def count_numbers(cells: Iterable[str]) -> int:
    return list(map(kind, cells)).count(NUMBER)


def show(text: str) -> str:
    """Quote a user's text for a message, with control characters escaped."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


class Notation:
    """A decimal mark and perhaps a thousands separator.

    >>> Notation(",", ".").number("1.234,5")
    1234.5
    """

    def __init__(self, decimal: str, thousands: str | None = None) -> None:
        if decimal not in (".", ","):
            raise ValueError(f"--decimal must be '.' or ',', not {decimal!r}")
        if thousands not in (None, ",", ".", " ", "'", "_") or thousands == decimal:
            raise ValueError(f"--thousands must be one of , . ' _ or a space, and not the decimal mark: {thousands!r}")
        self.decimal = decimal
        self._known: dict[str, float] | None = {}
        self._separators = {" ": _SPACES, "'": "'’"}.get(thousands or "", thousands)

    def clean_numbers(self, cells: Sequence[str]) -> list[float] | None:
        """A whole column at the speed of float(), or None if some cell needs a closer look."""
        if self._known is None:
            return self._convert(cells)
        # Counts, ratings and pixels repeat a few values, and looking one up is quicker than converting it.
        try:
            return list(map(self._known.__getitem__, cells))
        except KeyError:
            values = self._convert(cells)
            self._known.update(zip(cells, values or ()))
            if len(self._known) > 600:
                self._known = None
            return values

    def numbers_with_holes(self, cells: Sequence[str]) -> list[float] | None:
        """The same for a column that is clean but for missing values, which become NaN."""
        holes = [i for i, cell in enumerate(cells) if cell.strip().lower() in _MISSING]
        patched = list(cells)
        for i in holes:
            patched[i] = "0"
        values = self._convert(patched)
        if values:
            for i in holes:
                values[i] = nan
        return values

    def _convert(self, cells: Sequence[str]) -> list[float] | None:
        text = "".join(cells)
        if "_" in text or (self.decimal == "," and "." in text):  # float() reads 1_2 as 12
            return None
        if self.decimal == ",":
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            values = list(map(float, cells))
        except ValueError:
            return None
        return values if isfinite(sum(values)) else None

    def number(self, cell: str) -> float | None:
        """The cell's value, NaN if it is marked as missing, or None if it is neither."""
        text = cell.strip().replace("−", "-").replace("．", ".")
        if text.lower() in _MISSING:
            return nan
        if self._separators and (whole := re.match(_GROUPED.format(f"[{self._separators}]"), text)):
            text = re.sub(f"[{self._separators}]", "", whole[0]) + text[whole.end() :]
        values = self._convert([text])
        return values[0] if values else None

    def complaint(self, cell: str) -> str | None:
        """What is wrong with a cell that is nearly a number in this notation, and the cure."""
        text = cell.strip()
        if text.lower().lstrip("+-") in _INFINITE or re.fullmatch(r"[-+]?[\d.]+[eE]\+?\d{3,}", text):
            return "is infinite: correct it, or empty it and pass --missing drop"
        cures = []
        grouped = re.match(_GROUPED.format(f"([,.'’{_SPACES}])"), text)
        if grouped:
            mark = " " if grouped[2] in _SPACES else grouped[2].replace("’", "'")
            cures.append(f'if "{mark}" separates thousands, pass --thousands "{mark}"')
        other = "." if self.decimal == "," else ","
        if other in text and plain_number(text) is not None:
            cures.append(f'if "{other}" is the decimal mark in the whole file, pass --decimal "{other}"')
        if cures:
            return f'is not a number with the decimal mark "{self.decimal}": ' + "; ".join(cures)
        if kind(text) == NUMBER:
            return "is not a plain number: remove units and signs such as $, % or <, or leave it out with --exclude"
        return None


def find_decimal_mark(columns: dict[str, Sequence[str]], lines: Sequence[int], delimiter: str) -> str:
    """The decimal mark of some columns of numbers. 1,5 and 0.125 show it; 1,234 and 1.234 do not."""
    usual = "," if delimiter == ";" else "."
    text = "".join(map("".join, columns.values()))
    if "," not in text and (delimiter == "," or "." not in text):
        return usual
    votes = {".": 0, ",": 0}
    doubts = []
    for name, cells in columns.items():
        for line, cell in zip(lines, cells):
            mark = "," if cell.rfind(",") > cell.rfind(".") else "."
            if mark not in cell or kind(cell) != NUMBER:
                continue
            if re.fullmatch(_GROUPED.format(f"[{mark}]"), cell.strip()):
                doubts.append((line, name, cell, mark))
            else:
                votes[mark] += 1
    if votes["."] or votes[","] or not doubts:
        return max(votes, key=lambda mark: (votes[mark], mark == usual))

    # Three decimals in every cell are a fixed format. Thousands show as 1,234 beside 987, or by the unusual mark.
    line, name, cell, mark = min(doubts)
    marked = {doubt[1] for doubt in doubts} if mark == usual else set(columns)
    bare = any(mark not in cell and kind(cell) == NUMBER for name in marked for cell in columns[name])
    if bare or (mark == "," and usual == "."):
        raise ValueError(
            f"line {line}, column {show(name)}: {show(cell)} could have a decimal mark or a thousands separator: "
            f'pass --decimal "{mark}" or --thousands "{mark}"'
        )
    return mark
