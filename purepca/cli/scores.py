"""Writing scores as CSV that a spreadsheet opens safely."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

_NUMBER = r"[-+]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?"
_SPECIAL = frozenset(',;\t"\r\n')


def text_cell(text: str) -> str:
    """A label as a CSV cell. A leading apostrophe keeps a spreadsheet from running it as a formula.

    >>> print(text_cell("=1+1"), text_cell('5" pipe, steel'))
    '=1+1 "5"" pipe, steel"
    """
    if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) and not re.fullmatch(_NUMBER, text):
        text = "'" + text
    if text.startswith("#") or not _SPECIAL.isdisjoint(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def heading_line(names: Iterable[str]) -> str:
    return ",".join(map(text_cell, names)) + "\n"


def score_lines(labels: Sequence[Sequence[str]], rows: Sequence[Sequence[float]]) -> str:
    """A line for each row: its labels, then its numbers. 17 digits restore any float, and print faster than repr."""
    pattern = ",".join(["%.17g"] * len(rows[0] if rows else ())) + "\n"
    numbers = map(pattern.__mod__, map(tuple, rows))
    return "".join(map(",".join, zip(*(map(text_cell, column) for column in labels), numbers)))
