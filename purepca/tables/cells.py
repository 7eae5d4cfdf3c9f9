"""What a cell holds, and how to show one in a message."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from math import isfinite

NUMBER, MISSING, BROKEN, TEXT = "number", "missing", "broken", "text"

_MISSING = {"", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "missing", "#n/a", "#na", "<na>", "\\n", "?", "."}
_BROKEN = r"[-+]?(?i:inf|infinity|∞)|[-–—]+|#[A-ZÄÖÜ¡¿/0]+[!?]|#NV|#{3,}|Err:\d+"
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
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return NUMBER
    if cell.lower() in _MISSING:
        return MISSING
    if cell[0].isalpha() and cell[0] not in "iIE":
        return TEXT
    if plain_number(cell) is not None or (len(cell) < 40 and re.search(r"\d", cell) and re.fullmatch(_DRESSED, cell)):
        return NUMBER
    return BROKEN if re.fullmatch(_BROKEN, cell) else TEXT


def count_numbers(cells: Iterable[str]) -> int:
    return list(map(kind, cells)).count(NUMBER)


def mostly_numbers(cells: Iterable[str]) -> bool:
    kinds = list(map(kind, cells))
    return kinds.count(NUMBER) >= max(kinds.count(TEXT), 1)


def mainly_digits(line: str) -> bool:
    """Whether a line is more numbers than words, whatever separates them."""
    words = re.findall(r'[^\s,;|"]+', line)
    return 2 * count_numbers(words) > len(words)


def fold(name: str) -> str:
    """A name without what people count as no difference: letter case, outer spaces or quotes, stored accents."""
    return unicodedata.normalize("NFKC", name).strip().strip("'").casefold()


def show(text: str) -> str:
    """Quote a user's text for a message, with control characters escaped."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(names: Iterable[str], most: int = 20) -> str:
    shown = list(map(show, names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
