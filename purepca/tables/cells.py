"""What a cell holds, and how a file spells its numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import isfinite

NUMBER, MISSING, BROKEN, TEXT = "number", "missing", "broken", "text"

TOTALS = ("total", "grand total", "sum", "gesamt", "mean", "average", "avg")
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


def mostly_numbers(cells: Iterable[str]) -> bool:
    kinds = list(map(kind, cells))
    return kinds.count(NUMBER) >= max(kinds.count(TEXT), 1)


def mainly_digits(line: str) -> bool:
    """Whether a line is more numbers than words, whatever separates them."""
    return 2 * count_numbers(words := re.findall(r'[^\s,;|"]+', line)) > len(words)


def is_total(label: str) -> bool:
    return label.strip().lower().rstrip(":s") in TOTALS


def show(text: str) -> str:
    """Quote a user's text for a message, with control characters escaped."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(names: Iterable[str], most: int = 20) -> str:
    shown = list(map(show, names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def fold(name: str) -> str:
    """A name without what people do not count as a difference: letter case, outer spaces, how accents are stored."""
    if not name.isascii():
        import unicodedata

        name = unicodedata.normalize("NFKC", name)
    return name.strip().casefold()


class Notation:
    """A decimal mark, perhaps a thousands separator, and the marks of a missing value beyond the usual ones.

    >>> Notation(",", ".", ["-200"]).read(["1.234,5", "-200,0", "oops"])
    ([1234.5, nan, inf], ['1234.5', 'nan', 'inf'])
    """

    def __init__(self, decimal: str, thousands: str | None, na: Sequence[str]) -> None:
        if decimal not in (".", ","):
            raise ValueError(f"--decimal must be '.' or ',', not {decimal!r}")
        if thousands not in (None, ",", ".", " ", "'", "_") or thousands == decimal:
            raise ValueError(f"--thousands must be one of , . ' _ or a space, and not the decimal mark: {thousands!r}")
        self.decimal = decimal
        self._separators = {" ": _SPACES, "'": "'’"}.get(thousands or "", thousands)
        self._missing = _MISSING.union(na)
        self._sentinels = set(map(plain_number, na)) - {None}
        self._holes: dict[str, str] = {}  # the spellings of a missing value met so far

    def read(self, cells: Sequence[str]) -> tuple[list[float], Sequence[str]]:
        """A column's values and their plain texts. A missing cell is NaN, and one that is no number is infinite."""
        texts = list(map(self._holes.get, cells, cells)) if self._holes else cells
        joined = "".join(texts)
        if self.decimal == ",":
            texts = [text.replace(",", ".") for text in texts]
        if "_" not in joined and not (self.decimal == "," and "." in joined):  # float() reads 1_2 as 12
            try:
                values = list(map(float, texts))
                if not self._sentinels or self._sentinels.isdisjoint(values):
                    return values, list(map(str.strip, texts)) if " " in joined else texts
            except ValueError:
                pass
        texts = list(map(self._plain, cells))
        return list(map(float, texts)), texts

    def _plain(self, cell: str) -> str:
        text = cell.strip().replace("−", "-").replace("．", ".")
        if self._separators and (whole := re.match(_GROUPED.format(f"[{self._separators}]"), text)):
            text = re.sub(f"[{self._separators}]", "", whole[0]) + text[whole.end() :]
        value = None if ",."[self.decimal == ","] in text else plain_number(text)
        if cell.strip().lower() in self._missing or value in self._sentinels:
            return self._holes.setdefault(cell, "nan")
        return "inf" if value is None else text.replace(",", ".")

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
