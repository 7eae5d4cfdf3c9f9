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


def score_lines(labels: Sequence[Sequence[str]], rows: Iterable[Iterable[float]]) -> str:
    """A line for each row: its cell from each label column, then its numbers with every digit."""
    numbers = [",".join(map(repr, row)) for row in rows]
    return "".join(",".join(cells) + "\n" for cells in zip(*(map(text_cell, column) for column in labels), numbers))
