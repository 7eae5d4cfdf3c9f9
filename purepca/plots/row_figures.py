"""Figures with a point for each row."""

import math
from collections.abc import Sequence
from operator import lt
from typing import Any, Callable

from ..explain.labels import LabelledRows, short_names
from ..linalg.primitives import hypot
from ..model.summary import counted, display_names
from . import style
from .points import MOST_GROUPS, Point, Points, top
from .style import BLUE, GREY, INK, MUTED, ORANGE, Spec, arrows, axis, dots, figure, literal, rounded, tooltip

Place = Callable[[Point], Sequence[float]]
_MOST_ARROWS = 14
_HOLLOW = 100  # plotly's number for an open circle


def _markers(points: Points, some: Sequence[Point], place: Place, colour: Any, **more: Any) -> Spec:
    """In a thinned figure outliers are drawn hollow, since they stand for one row and the others for many."""
    rows, is_crowded = points.rows, len(points.drawn) > 1000
    if points.note:
        some = sorted(
            some, key=lambda point: point.is_beyond
        )  # the legend copies the first, and the last are drawn on top
    x, y = zip(*map(place, some)) if some else ((), ())
    is_by_row = bool(x) and isinstance(x[0], int)
    trace = dots(x if is_by_row else rounded(x), rounded(y), colour, 5 if is_crowded else 7, 0.75, **more)
    if points.note and points.outliers:
        trace["marker"]["symbol"] = [_HOLLOW * point.is_beyond for point in some]
    if callable(colour):
        trace["marker"].update(color=list(map(colour, some)), colorscale="Viridis", colorbar=style.COLOUR_BAR)
    text = [tooltip(rows.label(point.row)) for point in some]
    if rows.groups and rows.groups != rows.names:
        text = [f"{name}<br>{tooltip(rows.groups[point.row])}" for name, point in zip(text, some)]
    hover = "%{text}<br>" + "%{x:.4~g}, " * (not is_by_row) + "%{y:.4~g}"
    return {**trace, "text": text, "customdata": [point.row for point in some], "hovertemplate": hover}


def _are_numbers(labels: Sequence[str]) -> bool:
    try:
        return all(math.isfinite(float(label)) for label in labels)
    except ValueError:
        return False


def coloured(points: Points, place: Place, some: Sequence[Point] = ()) -> list[Spec]:
    """A colour for each group. Of many groups: a scale if they are numbers, or else colours for the most common."""
    groups, drawn, counts = points.rows.groups, some or points.drawn, points.common
    if not groups:
        return [_markers(points, drawn, place, BLUE)]
    named = list(counts)
    if len(named) > MOST_GROUPS:
        if _are_numbers(named):
            return [_markers(points, drawn, place, lambda point: float(groups[point.row]))]
        named = [group for group, count in counts.most_common(MOST_GROUPS - 1) if count > 1]
    members: dict[str, list[Point]] = {group: [] for group in named}
    others: list[Point] = []
    for point in drawn:
        members.get(groups[point.row], others).append(point)
    rest = f"{len(counts) - len(named):,} {'other ' * bool(named)}groups"
    data = [_markers(points, others, place, GREY if named else BLUE, name=rest)] if others else []
    wholes = [group.strip() or "(blank)" for group in named]
    for group, whole, name, colour in zip(named, wholes, short_names(wholes, 24), style.PALETTE):
        data.append(_markers(points, members[group], place, colour, name=literal(name), meta=literal(whole)))
    return data


def _by_row(rows: LabelledRows) -> tuple[Sequence[int], Spec]:
    """Each row's place on an axis, and that axis. Rows that go by their names get no numbers on it."""
    if rows.numbers:
        title = rows.noun.title() + " in the file" * (rows.noun in ("line", "column"))
        return rows.numbers, axis(title, tickformat="~r")
    return range(rows.count), axis("Rows, in order", showticklabels=False, showgrid=False, zeroline=False)


def _plane(points: Points, whiten: bool) -> tuple[list[Spec], Spec, list[Spec]]:
    """The rows on the chosen axes, their layout, and what a page needs to draw them on any other."""
    choices: list[Spec] = []
    for name, share, deviation, _ in points.axes:
        is_white = whiten or points.model.whiten or name.startswith("RC")
        suffix = ", whitened" if is_white else f", in units of {points.unit:g}" * (points.unit != 1)
        choices.append({"title": f"{name} ({share:.1%}){suffix}", "factor": 1.0 if whiten else deviation})

    def place(point: Point) -> list[float]:
        return [point.scores[i] * choices[i]["factor"] for i in points.pair]

    axes = [axis(choices[i]["title"]) for i in points.pair]
    if len(axes) == 2:
        return coloured(points, place), {"xaxis": axes[0], "yaxis": axes[1], "height": 580, "meta": "square"}, choices
    numbers, by_row = _by_row(points.rows)
    return coloured(points, lambda point: [numbers[point.row], *place(point)]), {"xaxis": by_row, "yaxis": axes[0]}, []


def scores_of(points: Points) -> Spec:
    data, layout, choices = _plane(points, whiten=False)
    return figure(data, layout, points.note, choices=choices)


def _names_at(tips: Sequence[Sequence[float]], names: Sequence[str], pixels: float) -> list[Spec]:
    """Each name is tied to its tip, so that it follows a zoom, and moved up where it would cover the one below."""
    annotations, last = [], {-1: -math.inf, 1: -math.inf}
    for (x, y), name in sorted(zip(tips, names), key=lambda tip: tip[0][1]):
        side = -1 if x < 0 else 1
        last[side] = max(y * pixels, last[side] + 15)
        offset = {"ax": 12 * side, "ay": y * pixels - last[side], "xanchor": "right" if x < 0 else "left"}
        annotations.append({"text": name, "x": x, "y": y, **offset})
    return annotations


def biplot_of(points: Points) -> Spec:
    if points.rank < 2:
        raise ValueError("a biplot needs 2 components that are not null, but this fit has 1; use scores or loadings")
    cloud, layout, choices = _plane(points, whiten=True)
    for trace in cloud:
        trace["marker"].update(opacity=0.45, size=trace["marker"]["size"] - 1)
    for i, choice in enumerate(choices):
        sizes = points.model.column_deviations_
        choice["correlations"] = [round(x / size, 4) if size else 0 for x, size in zip(points.axes[i].loadings, sizes)]
        choice["radius"] = 0.8 * max(2.4, *[abs(point.scores[i]) for point in points.drawn])
    wholes = display_names(points.model)
    short = short_names(wholes, 20)
    names: Spec = {"short": list(map(literal, short)), "whole": list(map(tooltip, wholes))}
    names["longest"] = max(map(len, short))
    first, second = (choices[i]["correlations"] for i in points.pair)
    radius = max(choices[i]["radius"] for i in points.pair)
    longest = top(list(map(hypot, first, second)), _MOST_ARROWS)
    tips = [(radius * first[j], radius * second[j]) for j in longest]
    hover = [text for j in longest for text in ("", names["whole"][j], "")]
    for name in ("xaxis", "yaxis"):
        layout[name].update(range=[-1.6 * radius, 1.6 * radius], constrain="domain", showgrid=False)
    layout["yaxis"]["scaleanchor"] = "x"
    circle = {"type": "circle", "x0": -radius, "x1": radius, "y0": -radius, "y1": radius, "layer": "below"}
    layout.update(shapes=[{**circle, "line": {"color": GREY, "width": 1}}])
    layout["annotations"] = _names_at(tips, [names["short"][j] for j in longest], 145 / radius)
    notes = [points.note, f"The {len(longest)} longest of {len(wholes):,} arrows" * (len(wholes) > _MOST_ARROWS)]
    data = [*cloud, arrows(tips, INK, 1.2, text=hover, hovertemplate="%{text}")]
    return figure(data, layout, *notes, choices=choices, names=names)


def _distance_axis(title: str, values: Sequence[float], limit: float) -> Spec:
    """Logarithmic where a far outlier would press all the other rows into a corner."""
    if max(values) <= 10 * limit or not limit:
        reach = max(limit, *values)
        return axis(title, range=[-0.02 * reach, 1.06 * reach])
    ends = [math.log10(max(min(*values, limit), limit / 1000)) - 0.1, math.log10(max(values)) + 0.2]
    return axis(title + ", log scale", type="log", range=ends, dtick=math.ceil((ends[1] - ends[0]) / 6))


def outliers_of(points: Points) -> Spec:
    """Q against T² or, where there is no Q, T² against the row."""
    limits, has_q = points.limits, points.has_q
    if not limits:
        raise ValueError(points.why_no_limits)
    numbers, by_row = _by_row(points.rows)
    place: Place = (lambda point: (point.t2, point.q)) if has_q else (lambda point: (numbers[point.row], point.t2))
    data = [
        _markers(points, [point for point in points.drawn if point.is_beyond == beyond], place, colour, name=name)
        for beyond, colour, name in ((False, BLUE, "Within the limits"), (True, ORANGE, "Beyond"))
    ]
    stroke = {"type": "line", "line": {"color": MUTED, "width": 1, "dash": "dash"}}
    level = limits.q if has_q else limits.t2
    shapes = [{**stroke, "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}]
    shapes += [{**stroke, "yref": "paper", "y0": 0, "y1": 1, "x0": limits.t2, "x1": limits.t2}] * has_q
    t2 = _distance_axis("Hotelling's T²", [point.t2 for point in points.drawn], limits.t2)
    unit = f", in units of ({points.unit:g})²" * (points.unit != 1)
    q = _distance_axis("Squared residual Q" + unit, [point.q for point in points.drawn], limits.q)
    axes = {"xaxis": t2, "yaxis": q} if has_q else {"xaxis": by_row, "yaxis": t2}
    floors = [10 ** side["range"][0] if "type" in side else -math.inf for side in axes.values()]
    hidden = sum(any(map(lt, place(point), floors)) for point in points.drawn)
    note = f"Too near 0 for the log scale: {counted(hidden, 'row')}" * bool(hidden)
    return figure(data, {**axes, "shapes": shapes, "height": 420}, points.note, note)
