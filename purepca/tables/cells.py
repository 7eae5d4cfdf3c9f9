"""What a cell holds: at a glance, for working out a layout, and exactly, in the notation of its file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import isfinite
from operator import itemgetter

NUMBER, MISSING, BROKEN, TEXT = "number", "missing", "broken", "text"

_SPACES = " \xa0\u202f\u2009"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:{0}\d\d\d?)*{0}\d{{3}}(?!\d)"
_MISSING = {"", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "missing", "#n/a", "#na", "<na>", "\\n", "?", "."}
_BROKEN = r"[-+]?(?i:inf|infinity|∞)|[-–—]+|#[A-ZÄÖÜ¡¿/0]+[!?]|#NV|#{3,}|Err:\d+"
_DRESSED = (  # meant as a number, though float() refuses it
    r"[<>≤≥~(']?=? ?[-+−–]?[$€£¥₹]?\s?-?"  # <0.01  $12  (3.5)
    r"(\d{1,3}([,.'’\s]\d\d\d?)*[,.'’\s]\d{3}|\d+|(?=[.,]))([.,]\d+)?"  # 1,234.5
    r"([eEdD][-+−]\d+)?\s?[%‰$€£)-]?"  # 1.0D+00  12%  3.5-
    r"|[\[{]+-?[\d.]+|-?[\d.]+([\]}]+|[;*]+|\s+#.*)"  # [1  2.5*
    r"|-?\d+[.,]\d+([eE]\d+|\s?[a-zA-Zµμ°][a-zA-Z/²³]{0,5})"  # 5.1 cm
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
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return NUMBER
    if cell.lower() in _MISSING:
        return MISSING
    if cell[0].isalpha() and not cell.lower().startswith(("inf", "err:")):
        return TEXT
    if plain_number(cell) is not None or (len(cell) < 40 and re.search(r"\d", cell) and re.fullmatch(_DRESSED, cell)):
        return NUMBER
    return BROKEN if re.fullmatch(_BROKEN, cell) else TEXT


def count_numbers(cells: Iterable[str]) -> int:
    return list(map(kind, cells)).count(NUMBER)


def mostly_numbers(cells: Iterable[str]) -> bool:
    kinds = list(map(kind, cells))
    return kinds.count(NUMBER) >= max(kinds.count(TEXT), 1)


def is_numeric_line(line: str) -> bool:
    """Whether a line is more numbers than words, whatever separates them."""
    words = line.translate(str.maketrans(',;|"', "    ")).split()
    return 2 * count_numbers(words) > len(words)


class Notation:
    """A decimal mark, perhaps a thousands separator, and more marks of a missing value.

    >>> Notation(",", ".", ["-200"]).read(["1.234,5", "-200,0", "oops"])
    ([1234.5, nan, inf], ['1234.5', 'nan', 'inf'])
    """

    def __init__(self, decimal: str | None, thousands: str | None, na: Sequence[object]) -> None:
        if decimal not in (".", ",", None):
            raise ValueError(f"--decimal must be '.' or ',', not {decimal!r}")
        if thousands is not None and (thousands not in (",", ".", " ", "'", "_") or thousands == decimal):
            raise ValueError(f"--thousands must be one of , . ' _ or a space, and not the decimal mark: {thousands!r}")
        self.decimal = decimal or {",": ".", ".": ","}.get(thousands or "")
        self._separators = {" ": _SPACES, "'": "'’"}.get(thousands or "", thousands)
        self.na = {str(mark).strip().lower() for mark in na}
        self._sentinels = set(map(plain_number, self.na)) - {None}
        self._holes: dict[str, str] = {}  # the spellings of a missing value met so far
        self._known: dict[str, float] = {}  # counts and pixels recur, and a look-up is quicker than float()

    def infer(self, columns: Sequence[Sequence[str]], delimiter: str) -> None:
        """1,5 and 0.125 show the decimal mark. 1,234 and 1.234 do not, and may leave it None: then both are refused."""
        usual, text = "," if delimiter == ";" else ".", " ".join(map(" ".join, columns))
        if self.decimal or ("," not in text and (delimiter == "," or re.search(r"\d\.(\d\d?|\d{4,})\b", text))):
            self.decimal = self.decimal or "."
            return
        numbers = [[cell.strip() for cell in cells if kind(cell) == NUMBER] for cells in columns]
        marked = [(max(".,", key=cell.rfind), cell) for cells in numbers for cell in cells if re.search("[.,]", cell)]
        votes = [mark for mark, cell in marked if not re.fullmatch(_GROUPED.format(f"[{mark}]"), cell)]
        if votes or not marked:
            self.decimal = max(".,", key=lambda mark: (votes.count(mark), mark == usual))
            return
        # Three decimals in every cell are a fixed format. Thousands show as 1,234 beside 987, or by the unusual mark.
        mark = marked[0][0]
        alike = [cells for cells in numbers if mark != usual or mark in "".join(cells)]
        if all(mark in cell for cells in alike for cell in cells) and mark in (usual, "."):
            self.decimal = mark

    def read(self, cells: Sequence[str]) -> tuple[list[float], Sequence[str]]:
        """A column's values and their plain texts. A missing cell is NaN, and one that is no number is infinite."""
        if len(cells) > 1 and cells[0] in self._known:
            with suppress(KeyError):
                return list(itemgetter(*cells)(self._known)), cells
        texts = list(map(self._holes.get, cells, cells)) if self._holes else cells
        joined = "".join(texts)
        if self.decimal and not self._is_foreign(joined):
            texts = [text.replace(",", ".") for text in texts] if self.decimal == "," else texts
            with suppress(ValueError):
                values = list(map(float, texts))
                if not self._sentinels or self._sentinels.isdisjoint(values):
                    if len(self._known) < 600 and joined.isdigit():
                        self._known.update(zip(cells[:600], values))
                    return values, list(map(str.strip, texts)) if " " in joined or "\t" in joined else texts
        texts = list(map(self._plain, cells))
        return list(map(float, texts)), texts

    def _is_foreign(self, text: str) -> bool:
        return any(mark in text for mark in "_.," if mark != self.decimal)  # float() reads 1_2 as 12

    def _plain(self, cell: str) -> str:
        text = cell.strip().replace("−", "-").replace("．", ".")
        if self._separators and (whole := re.match(_GROUPED.format(f"[{self._separators}]"), text)):
            text = re.sub(f"[{self._separators}]", "", whole[0]) + text[whole.end() :]
        value = None if self._is_foreign(text) else plain_number(text)
        if value in self._sentinels or cell.strip().lower() in self.na or (value is None and kind(cell) == MISSING):
            return self._holes.setdefault(cell, "nan")
        return "inf" if value is None else text.replace(",", ".")

    def complaint(self, cell: str) -> str | None:
        """What is wrong with a cell that is nearly a number in this notation, and the cure."""
        text = cell.strip()
        if re.fullmatch(r"(?i)[-+]?(inf|infinity|∞|[\d.]+e\+?\d{3,})", text):
            return "is infinite: correct it, or empty it and pass --missing drop"
        marks = [mark for mark in ".," if mark != self.decimal and mark in text and plain_number(text) is not None]
        cures = [f'if "{mark}" is the decimal mark in the whole file, pass --decimal "{mark}"' for mark in marks]
        if grouped := re.match(_GROUPED.format(f"([,.'’{_SPACES}])"), text):
            mark = " " if grouped[2] in _SPACES else grouped[2].replace("’", "'")
            cures.insert(not self.decimal, f'if "{mark}" separates thousands, pass --thousands "{mark}"')
        fault = f'is not a number with the decimal mark "{self.decimal}"' if self.decimal else "reads two ways"
        plain = "is not a plain number: remove units and signs such as $, % or <, or leave it out with --exclude"
        return f"{fault}: {'; '.join(cures)}" if cures else plain if kind(text) == NUMBER else None


def fold(name: str) -> str:
    """A name without what people count as no difference: letter case, outer spaces or quotes, stored accents."""
    return unicodedata.normalize("NFKC", name).strip().strip("'").casefold()


def show(text: str) -> str:
    """Quote a user's text for a message, with control characters escaped."""
    return repr(text.strip() if len(text.strip()) <= 60 else text.strip()[:57] + "...")


def listing(names: Iterable[str], most: int = 20) -> str:
    shown = list(map(show, names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
