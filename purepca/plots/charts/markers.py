"""A marker for each row, with its group's colour and its name in a tooltip."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...explain.document import short_names
from ...explain.labelled_rows import LabelledRows
from ...linalg.shapes import Vector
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


def _are_numbers(labels: Iterable[str]) -> bool:
    try:
        return all(math.isfinite(float(label)) for label in labels)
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
        """A colour for each group. Of many groups: a scale if they are numbers, or else colours for the most common."""
        groups, sizes, every = self._rows.groups, self._rows.group_sizes, list(self._places)
        if not groups:
            return [self.trace(every, BLUE)]
        named = list(sizes)
        if len(named) > MOST_GROUPS and _are_numbers(named):
            trace = self.trace(every, [float(groups[i]) for i in every])
            trace["marker"].update(colorscale="Viridis", colorbar=COLOUR_BAR)
            return [trace]
        if len(named) > MOST_GROUPS:
            named = [group for group, size in sizes.most_common(MOST_GROUPS - 1) if size > 1]
        rest = f"{len(sizes) - len(named):,} {'other ' if named else ''}groups"
        data = [self.trace([i for i in every if groups[i] not in named], GREY if named else BLUE, name=rest)]
        wholes = [group.strip() or "(blank)" for group in named]
        for group, whole, name, colour in zip(named, wholes, short_names(wholes, 24), PALETTE):
            members = [i for i in every if groups[i] == group]
            data.append(self.trace(members, colour, name=literal(name), meta=literal(whole)))
        return [trace for trace in data if trace["x"]]
