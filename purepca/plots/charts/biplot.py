"""The whitened scores, and each column's correlations with the two components as an arrow.

This draws one pair. On a page, page.js draws any pair from the `choices`, and places the names for the view.

Source: Gabriel, The biplot graphic display of matrices with application to principal component analysis (1971).
"""

import math
from collections.abc import Sequence

from ...explain.document import short_names
from ...linalg.primitives import hypot
from ...linalg.shapes import Matrix
from ..scored_rows import ScoredRows, top
from .drawing import Spec, arrows, chart, circle, literal, segments, tooltip
from .scores import plane
from .theme import INK

_MOST_ARROWS = 14
_CAPTION = (
    "An arrow shows its column's correlations with the two components, on a scale where the circle is a correlation "
    "of 1. Rows that lie far along an arrow tend to be high in that column, and columns whose long arrows point the "
    "same way are correlated."
)


def _names_at(tips: Matrix, names: Sequence[str], pixels: float) -> list[Spec]:
    """Each name is tied to its tip, so that it follows a zoom, and moved up where it would cover the one below."""
    annotations, last = [], {-1: -math.inf, 1: -math.inf}
    for (x, y), name in sorted(zip(tips, names), key=lambda tip: tip[0][1]):
        side = -1 if x < 0 else 1
        last[side] = max(y * pixels, last[side] + 15)
        offset = {"ax": 12 * side, "ay": y * pixels - last[side], "xanchor": "right" if x < 0 else "left"}
        annotations.append({"text": name, "x": x, "y": y, **offset})
    return annotations


def biplot_chart(scored: ScoredRows) -> Spec:
    if scored.rank < 2:
        raise ValueError("a biplot needs 2 components that are not null, but this fit has 1; use scores or loadings")
    cloud, layout, choices = plane(scored, whiten=True)
    for trace in cloud:
        trace["marker"].update(opacity=0.45, size=trace["marker"]["size"] - 1)
    for j, choice in enumerate(choices):
        choice["correlations"] = [round(r, 4) for r in scored.components[j].correlations]
        choice["radius"] = 0.8 * max(2.4, *[abs(scored.scores[i][j]) for i in scored.drawn])
    short = short_names(scored.fit.names, 20)
    names: Spec = {"short": list(map(literal, short)), "whole": list(map(tooltip, scored.fit.names))}
    names["areLong"] = max(map(len, short)) > 7

    radius = max(choices[j]["radius"] for j in scored.pair)
    by_column = list(zip(*(choices[j]["correlations"] for j in scored.pair)))
    longest = top({j: hypot(*pair) for j, pair in enumerate(by_column)}, _MOST_ARROWS)
    tips = [[radius * r for r in by_column[j]] for j in longest]
    hover = {"text": [text for j in longest for text in ("", names["whole"][j], "")], "hovertemplate": "%{text}"}
    data = [*cloud, arrows(INK, 1.2, len(tips), **segments([(0, 0)] * len(tips), tips), **hover)]
    for side, room in ("xaxis", 2.2), ("yaxis", 1.3):  # names stand beside the circle
        layout[side].update(range=[-room * radius, room * radius], constrain="domain", showgrid=False)
    layout["yaxis"]["scaleanchor"] = "x"
    annotations = _names_at(tips, [names["short"][j] for j in longest], 140 / radius)
    layout.update(shapes=[circle(radius)], annotations=annotations, height=520)
    note = f"The {len(tips)} longest of {len(short):,} arrows" if len(tips) < len(short) else ""
    return chart("biplot", _CAPTION, data, layout, scored.note, note, choices=choices, pair=scored.pair, names=names)
