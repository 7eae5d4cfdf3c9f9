"""The rows on two components or, where there is only one, on that against the row."""

from ..components import Component
from ..scored_rows import ScoredRows
from .drawing import Spec, axis, chart, rounded
from .markers import Markers, row_axis


def _choice(component: Component, unit: float, whiten: bool) -> Spec:
    """An axis's title, and the factor that takes whitened scores to it."""
    title = f"{component.name} ({component.share:.1%})"
    if whiten or component.deviation is None:
        return {"name": component.name, "title": f"{title}, whitened", "factor": 1.0}
    title += f", in units of {unit:g}" if unit != 1 else ""
    return {"name": component.name, "title": title, "factor": component.deviation}


def plane(scored: ScoredRows, whiten: bool) -> tuple[list[Spec], Spec, list[Spec]]:
    """The rows' traces, their layout, and what a page needs to draw them on each component that it offers."""
    choices = [_choice(component, scored.fit.unit, whiten) for component in scored.components]
    places = {i: rounded(scored.scores[i][j] * choices[j]["factor"] for j in scored.pair) for i in scored.drawn}
    axes, hover = [axis(choices[j]["title"]) for j in scored.pair], "%{x:.4~g}, %{y:.4~g}"
    if len(axes) == 1:
        numbers, by_row = row_axis(scored.rows)
        places, axes, hover = {i: [numbers[i], *t] for i, t in places.items()}, [by_row, *axes], "%{y:.4~g}"
    markers = Markers(scored.rows, places, hover, scored.added)
    return markers.by_group(), {"xaxis": axes[0], "yaxis": axes[1]}, choices


def scores_chart(scored: ScoredRows) -> Spec:
    data, layout, choices = plane(scored, whiten=False)
    caption = f"Each row on {'two components' if scored.rank > 1 else 'the one component'}."
    if scored.rotated:
        caption += " RC1, RC2, … are the components after varimax rotation."
    caption += " Point at a row for its name, or use the arrow keys. Drag to zoom."
    if scored.added:
        caption += " Hollow rows stand out and were added to the sample, so they look more common than they are."
    if scored.rank == 1:
        return chart("scores", caption, data, layout, scored.note)
    count = scored.fit.rank + len(scored.rotated)
    left_out = f"This page has {len(choices)} of the {count} components. " if len(choices) < count else ""
    layout["height"] = 580
    return chart("scores", left_out + caption, data, layout, scored.note, choices=choices, pair=scored.pair)
