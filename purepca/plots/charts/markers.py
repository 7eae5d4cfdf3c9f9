"""A marker for each row, with its group's colour and its name in a tooltip."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from ...explain.document import short_names
from ...explain.labelled_rows import LabelledRows
from ...linalg.shapes import Vector
from ...model.text import counted
from ..scored_rows import MOST_GROUPS
from .drawing import Spec, axis, dots, literal, tooltip
from .theme import BLUE, COLOUR_BAR, GREY, PALETTE

_HOLLOW = 100  # plotly's number for an open circle


def row_axis(rows: LabelledRows) -> tuple[Sequence[int], Spec]:
    """Each row's place on an axis, and that axis. Rows that go by their names get no numbers on it."""
    if not rows.numbers:
        return range(rows.count), axis("Rows, in order", showticklabels=False, showgrid=False, zeroline=False)
    title = rows.noun.title() + (" in the file" if rows.noun in ("line", "column") else "")
    return rows.numbers, axis(title, tickformat="~r")


def _is_number(label: str) -> bool:
    try:
        return math.isfinite(float(label))
    except ValueError:
        return False


class Markers:
    """For the rows that have `places`. `hover` is what a tooltip says after a row's name.

    Rows that were `added` to a sample are hollow, since each stands for one row and the others for many.
    """

    def __init__(self, rows: LabelledRows, places: Mapping[int, Vector], hover: str, added: set[int]) -> None:
        self._rows, self._places, self._hover, self._added = rows, places, hover, added
        self._tells_group = rows.groups and rows.groups != rows.names

    def _text(self, i: int) -> str:
        name = tooltip(self._rows.label(i))
        return f"{name}<br>{tooltip(self._rows.groups[i])}" if self._tells_group else name

    def trace(self, some: list[int], colour: Any, **more: Any) -> Spec:
        x, y = ([self._places[i][side] for i in some] for side in (0, 1))
        trace = dots(colour, 5 if len(self._places) > 1000 else 7, 0.75, x=x, y=y, customdata=some, **more)
        if self._added:
            trace["marker"]["symbol"] = [_HOLLOW * (i in self._added) for i in some]
        return {**trace, "text": list(map(self._text, some)), "hovertemplate": "%{text}<br>" + self._hover}

    def _on_a_scale(self, numbers: Container[str]) -> Spec:
        some = [i for i in self._places if self._rows.groups[i] in numbers]
        trace = self.trace(some, [float(self._rows.groups[i]) for i in some])
        trace["marker"].update(colorscale="Viridis", colorbar=COLOUR_BAR)
        return trace

    def _in_colours(self, groups: list[str]) -> Iterator[Spec]:
        wholes = [group.strip() or "(blank)" for group in groups]
        for group, whole, name, colour in zip(groups, wholes, short_names(wholes, 24), PALETTE):
            members = [i for i in self._places if self._rows.groups[i] == group]
            yield self.trace(members, colour, name=literal(name), meta=literal(whole))

    def by_group(self) -> list[Spec]:
        """A colour for each group. Of many groups: a scale if most are numbers, or else colours for the commonest."""
        groups, sizes = self._rows.groups, self._rows.group_sizes
        if not groups:
            return [self.trace(list(self._places), BLUE)]
        if len(sizes) <= MOST_GROUPS:
            return [trace for trace in self._in_colours(list(sizes)) if trace["x"]]
        coloured = set(filter(_is_number, sizes))
        if len(coloured) > len(sizes) / 2:  # the others stand for missing numbers
            data = [self._on_a_scale(coloured)]
        else:
            commonest = [group for group, size in sizes.most_common(MOST_GROUPS - 1) if size > 1]
            coloured, data = set(commonest), list(self._in_colours(commonest))
        name = counted(len(sizes) - len(coloured), "other group" if coloured else "group")
        rest = [i for i in self._places if groups[i] not in coloured]
        data.insert(0, self.trace(rest, GREY if coloured else BLUE, name=name))
        return [trace for trace in data if trace["x"]]
