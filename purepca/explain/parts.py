"""What a lesson is made of. The terminal and the browser each lay these out in their own way."""

import re
from collections.abc import Iterable
from typing import Callable, NamedTuple, Union

WIDTH = 80


class Formula(NamedTuple):
    text: str  # equations in plain Unicode, apart by "; "
    where: dict[str, str]  # what each new symbol means
    proofs: list[str]


class Grid(NamedTuple):
    caption: str
    cells: list[list[str]]  # the first row holds the headings
    wholes: dict[str, str] = {}  # what a shortened cell stands for


Part = Union[str, Formula, list[Grid]]
"""A paragraph, a formula, or tables that stand side by side."""


class Stage(NamedTuple):
    title: str
    parts: list[Part]


def number(x: float, digits: int = 3) -> str:
    """A number to so many significant digits, but with all of a whole part that is easy to read.

    >>> number(0.5), number(98609.6), number(-1.26e-7, 2), number(-0.0)
    ('0.500', '98610', '-1.3e-7', '0')
    """
    if not x:
        return "0"
    if 10 ** (digits - 1) <= abs(x) < 1e7:
        return f"{x:.0f}"
    text = f"{x:.{digits - 1}e}" if abs(x) < 1e-3 else f"{x:#.{digits}g}".rstrip(".")
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def style_for(sizes: Iterable[float]) -> Callable[[float], str]:
    """Three decimals, which line up, if they suit numbers of all these sizes."""
    if all(0.05 <= size < 1000 for size in sizes if size):
        return lambda x: f"{round(x, 3) + 0.0:.3f}"
    return number


def width_of(grid: Grid) -> int:
    return sum(max(map(len, column)) + 2 for column in zip(*grid.cells)) - 2


def narrowed(grid: Grid) -> Grid:
    """The table without the columns that a terminal has no room for."""
    while width_of(grid) > WIDTH - 3:
        grid = grid._replace(cells=[row[:-1] for row in grid.cells])
    return grid
