"""A marker for each row, with its group's colour and its name in a tooltip."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...explain.document import short_names
from ...explain.labelled_rows import LabelledRows
from ...linalg.shapes import Vector
from ...model.summary import counted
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

    def by_group(self) -> list[Spec]:
        """A colour for each group. Of many groups: a scale if most are numbers, or else colours for the commonest."""
        groups, sizes, every = self._rows.groups, self._rows.group_sizes, list(self._places)
        if not groups:
            return [self.trace(every, BLUE)]
        coloured = list(sizes)
        if len(sizes) > MOST_GROUPS:
            coloured = [group for group, size in sizes.most_common(MOST_GROUPS - 1) if size > 1]
        numbers = set(filter(_is_number, sizes))
        if len(sizes) > MOST_GROUPS and len(numbers) > len(sizes) / 2:  # the others stand for missing numbers
            some = [i for i in every if groups[i] in numbers]
            data, known = [self.trace(some, [float(groups[i]) for i in some])], numbers
            data[0]["marker"].update(colorscale="Viridis", colorbar=COLOUR_BAR)
        else:
            data, known, wholes = [], set(coloured), [group.strip() or "(blank)" for group in coloured]
            for group, whole, name, colour in zip(coloured, wholes, short_names(wholes, 24), PALETTE):
                members = [i for i in every if groups[i] == group]
                data.append(self.trace(members, colour, name=literal(name), meta=literal(whole)))
        rest = counted(len(sizes) - len(known), "other group" if known else "group")
        others = self.trace([i for i in every if groups[i] not in known], GREY if known else BLUE, name=rest)
        return [trace for trace in [others, *data] if trace["x"]]
