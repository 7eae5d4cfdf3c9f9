"""What a lesson is made of, and how its numbers, names and long lists are shortened for a reader."""

import re
from collections.abc import Iterable, Sequence
from typing import Callable, NamedTuple, TypeVar, Union

from ..model.text import counted

Item = TypeVar("Item")
_WORD = re.compile(r"\d+|[^\W\d_][^\W\d_A-Z]*|[^\s_]")  # also in snake_case and CamelCase


class Formula(NamedTuple):
    text: str  # equations in plain Unicode, apart by "; "
    where: dict[str, str]  # what each new symbol means
    proofs: list[str]  # by their names in the book


class Grid(NamedTuple):
    caption: str
    cells: list[list[str]]  # the first row and the first column hold whole names


Part = Union[str, Formula, list[Grid]]
"""A paragraph, a formula, one table, or square matrices that stand side by side."""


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


def brief(x: float) -> str:
    """Three digits, or two where an exponent needs the room."""
    return number(x, 3 if abs(x) >= 1e-3 else 2)


def style_for(sizes: Iterable[float]) -> Callable[[float], str]:
    """Three decimals, which line up, if they suit numbers of all these sizes."""
    if all(0.02 <= size < 1000 for size in sizes if size):
        return lambda x: f"{round(x, 3) + 0.0:.3f}"
    return number


def some_of(shown: int, count: int, noun: str) -> str:
    """How much of something is shown.

    >>> some_of(12, 2100, "step"), some_of(1, 1, "step")
    ('12 of 2,100 steps', '1 step')
    """
    return counted(count, noun) if shown == count else f"{shown:,} of {counted(count, noun)}"


def thinned(items: Sequence[Item], most: int, head: int = 1) -> list[Item]:
    """The first `head` items, and others evenly spaced up to the last; or all, if that is only a few more.

    >>> thinned(range(100), 6, head=3)
    [0, 1, 2, 34, 66, 99]
    """
    if len(items) <= most + 3:
        return list(items)
    gaps = most - head
    return list(items[:head]) + [items[head - 1 + (len(items) - head) * (i + 1) // gaps] for i in range(gaps)]


def _cut(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 6] + "…" + name[-5:]


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Distinct labels of about `most` characters. Names that would be cut alike keep the words that differ.

    >>> short_names(["temperature_sensor_12", "Größe der Teile im Zulauf (µm)", "Größe der Teile im Ablauf (µm)"], 16)
    ['temperatur…or_12', 'Größe de…Zulauf', 'Größe de…Ablauf']
    """
    bare = [re.sub(r"^\d+ ", "", name) for name in names]  # a number in front does not tell a reader which is which
    shared: dict[str, set[str]] = {}  # the words of all the names that have this cut
    for text in bare:
        words = set(_WORD.findall(text))
        shared.setdefault(_cut(text, most), words).intersection_update(words)
    labels: dict[str, None] = {}
    for i, (name, text) in enumerate(zip(names, bare)):
        label = _cut(name, most)
        own = _cut(" ".join(word for word in _WORD.findall(text) if word not in shared[_cut(text, most)]), most - 4)
        if own and label != name:
            label = f"{name[: min(most // 2, most - 1 - len(own))]}…{own}"
        while label in labels:
            label += f" #{i + 1}"
        labels[label] = None
    return list(labels)
