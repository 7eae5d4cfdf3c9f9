"""Each row's squared residual Q against its T² or, where there is no Q, its T² against the row."""

import math
from operator import lt

from ...linalg.shapes import Vector
from ...model.text import counted
from ..scored_rows import ScoredRows
from .drawing import Spec, axis, chart, rounded
from .markers import Markers, row_axis
from .theme import BLUE, MUTED, ORANGE

_DASHED = {"type": "line", "line": {"color": MUTED, "dash": "dash"}}


def _distance_axis(title: str, values: Vector, limit: float) -> Spec:
    """Logarithmic where a far outlier would press all the other rows into a corner."""
    if max(values) <= 10 * limit or not limit:
        reach = max(limit, *values)
        return axis(title, range=[-0.02 * reach, 1.06 * reach])
    ends = [math.log10(max(min(*values, limit), limit / 1000)) - 0.1, math.log10(max(values)) + 0.2]
    return axis(title + ", log scale", type="log", range=ends, dtick=math.ceil((ends[1] - ends[0]) / 6))


def outliers_chart(scored: ScoredRows) -> Spec:
    limits, unit = scored.limits, scored.fit.unit
    if not limits:
        raise ValueError(scored.why_no_limits)
    t2s, qs = (rounded(values) for values in zip(*(scored.distances[i] for i in scored.drawn)))
    t2_axis = _distance_axis("Hotelling's T²", t2s, limits.t2)
    caption = "T² is how far out a row lies along the kept components"
    if any(qs):
        title = "Squared residual Q" + (f", in units of ({unit:g})²" if unit != 1 else "")
        x, y, axes, level = t2s, qs, [t2_axis, _distance_axis(title, qs, limits.q)], limits.q
        shapes = [{**_DASHED, "yref": "paper", "y0": 0, "y1": 1, "x0": limits.t2, "x1": limits.t2}]
        caption, hover = caption + ", and Q its squared distance from them.", "T² %{x:.4~g}, Q %{y:.4~g}"
    else:
        numbers, by_row = row_axis(scored.rows)
        x, y, axes, level, shapes = [numbers[i] for i in scored.drawn], t2s, [by_row, t2_axis], limits.t2, []
        caption, hover = caption + "; they leave no residual.", "T² %{y:.4~g}"
    shapes.append({**_DASHED, "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level})
    caption += f" In a normal population {scored.percent} of rows would stay within a dashed limit."
    markers = Markers(scored.rows, dict(zip(scored.drawn, zip(x, y))), hover, added=set())
    beyond = set(scored.outliers)
    data = [
        markers.trace([i for i in scored.drawn if i not in beyond], BLUE, name="Within the limits"),
        markers.trace([i for i in scored.drawn if i in beyond], ORANGE, name="Beyond"),
    ]
    floors = [10 ** side["range"][0] if "type" in side else -math.inf for side in axes]
    hidden = sum(any(map(lt, place, floors)) for place in zip(x, y))
    note = f"Too near 0 for the log scale: {counted(hidden, 'row')}" if hidden else ""
    return chart("outliers", caption, data, {"xaxis": axes[0], "yaxis": axes[1], "shapes": shapes}, scored.note, note)
