"""Figures with a point for each row."""

import math
from collections.abc import Sequence
from typing import Any, Callable

from plotly.graph_objects import Figure

from ..analysis import correlations
from ..linalg.primitives import hypot
from ..model.pca import PCA
from ..model.summary import display_names
from .points import MOST_GROUPS, Point, Points, top
from .style import BLUE, GREY, INK, MUTED, ORANGE, PALETTE, Spec, figure, line, plain, rounded

Place = Callable[[Point], tuple[float, float]]
_MOST_ARROWS = 14
_HOLLOW = 100  # plotly's number for an open circle


def _markers(points: Points, some: Sequence[Point], place: Place, colour: Any, name: str = "") -> Spec:
    """In a thinned figure outliers are drawn hollow, since they stand for one row and the others for many."""
    groups, is_crowded = points.groups, len(points.drawn) > 1000
    marker = {"color": colour, "size": 4.5 if is_crowded else 7, "opacity": 0.6 if is_crowded else 0.8}
    if points.note and points.outliers:
        some = sorted(some, key=points.excess)  # the legend copies the first, and the last are drawn on top
        beyond = [points.excess(point) > 1 for point in some]
        marker.update(symbol=[_HOLLOW * flag for flag in beyond], opacity=0.8, size=5)
    if callable(colour):
        marker.update(
            color=list(map(colour, some)), colorscale="Viridis", colorbar={"thickness": 10, "outlinewidth": 0}
        )
    hover = [plain(points.name(point)) + (f"<br>{plain(groups[point.row])}" if groups else "") for point in some]
    x, y = zip(*map(place, some)) if some else ((), ())
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "showlegend": bool(name),
        "x": rounded(x, 7),
        "y": rounded(y),
        "marker": marker,
        "text": hover,
        "hovertemplate": "%{text}<br>%{x:.7~g}, %{y:.4~g}",
    }


def _are_numbers(labels: Sequence[str]) -> bool:
    try:
        return all(math.isfinite(float(label)) for label in labels)
    except ValueError:
        return False


def _coloured(points: Points, place: Place) -> list[Spec]:
    """A colour for each group. Of many groups: a scale if they are numbers, or else colours for the most common."""
    groups, drawn, counts = points.groups, points.drawn, points.common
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
    data = [_markers(points, others, place, GREY if named else BLUE, rest)] if others else []
    for group, colour in zip(named, PALETTE):
        data.append(_markers(points, members[group], place, colour, plain(group.strip() or "(blank)", 24)))
    return data


def _component_axis(points: Points, i: int, suffix: str) -> Spec:
    return {"title": {"text": f"PC{i + 1} ({points.model.explained_variance_ratio_[i]:.1%}){suffix}"}}


def _whitened(points: Points) -> Place:
    first, second = (points.model.standard_deviations_ + [0.0])[:2]
    return lambda point: (point.x / first, point.y / second if second else 0.0)


def scores_of(points: Points) -> Figure:
    whiten = points.model.whiten
    place: Place = _whitened(points) if whiten else lambda point: (point.x, point.y)
    suffix = ", whitened" if whiten else f", in units of {points.unit:g}" * (points.unit != 1)
    layout: Spec = {"height": 520, "meta": "square", "legend": {"itemsizing": "constant"}}
    if points.rank == 1:
        layout.update(xaxis={"title": {"text": "Row"}}, yaxis=_component_axis(points, 0, suffix))
        return figure(_coloured(points, lambda point: (point.row + 1, place(point)[0])), layout, points.note)
    layout.update(xaxis=_component_axis(points, 0, suffix), yaxis=_component_axis(points, 1, suffix))
    return figure(_coloured(points, place), layout, points.note)


def _spread(heights: list[float], gap: float) -> list[float]:
    """Ascending heights, moved as little as possible to lie `gap` apart: crowded runs are pooled about their mean."""
    runs: list[list[float]] = []
    for i, height in enumerate(heights):
        run = [height - i * gap]
        while runs and sum(runs[-1]) / len(runs[-1]) > sum(run) / len(run):
            run = runs.pop() + run
        runs.append(run)
    return [base + i * gap for i, base in enumerate(sum(run) / len(run) for run in runs for _ in run)]


def _arrows(tips: list[tuple[float, float, str]], reach: float) -> tuple[list[Spec], list[Spec]]:
    """Arrows, with their names set apart at the figure's two sides and joined to them by dotted lines."""
    data, annotations = [], []
    for side in (-1, 1):
        own = sorted((tip for tip in tips if (tip[0] >= 0) == (side > 0)), key=lambda tip: tip[1])
        for (x, y, name), height in zip(own, _spread([tip[1] for tip in own], reach * 0.125)):
            head = {"symbol": "arrow", "angleref": "previous", "size": [0, 9], "color": INK, "opacity": 1}
            data.append(line([0, x], [0, y], INK, 1.2, mode="lines+markers", marker=head))
            data.append(line([x, side * reach], [y, height], MUTED, 0.7, "dot"))
            label = {"text": plain(name, 20), "x": side * reach, "y": height, "showarrow": False}
            annotations.append(
                {
                    **label,
                    "xanchor": "right" if side > 0 else "left",
                    "bgcolor": "rgba(255,255,255,0.88)",
                    "borderpad": 0,
                }
            )
    return data, annotations


def biplot_of(points: Points) -> Figure:
    if points.rank < 2:
        raise ValueError("a biplot needs 2 components that are not null, but this fit has 1; use scores or loadings")
    place, names = _whitened(points), display_names(points.model)
    reach = 1.25 * max(2.4, *[abs(t) for point in points.drawn for t in place(point)])
    radius = reach * 0.66
    first, second = correlations(points.model)[:2]
    longest = [j for j in top(list(map(hypot, first, second)), _MOST_ARROWS) if first[j] or second[j]]
    arrows, annotations = _arrows([(radius * first[j], radius * second[j], names[j]) for j in longest], reach)
    cloud = _coloured(points, place)
    for trace in cloud:
        trace["marker"].update(opacity=0.35, size=trace["marker"]["size"] - 1)
    circle = {"type": "circle", "x0": -radius, "x1": radius, "y0": -radius, "y1": radius, "layer": "below"}
    axis = {"range": [-reach, reach], "constrain": "domain", "showgrid": False}
    layout = {
        "xaxis": {**axis, **_component_axis(points, 0, ", whitened")},
        "yaxis": {**axis, **_component_axis(points, 1, ", whitened"), "scaleanchor": "x"},
        "shapes": [{**circle, "line": {"color": GREY, "width": 1}}],
        "annotations": annotations,
        "showlegend": False,
        "height": 560,
        "meta": "square",
    }
    notes = [points.note, f"The {len(longest)} longest of {len(names):,} arrows" * (len(names) > _MOST_ARROWS)]
    return figure(cloud + arrows, {**layout, "margin": {"t": 44}}, "<br>".join(filter(None, notes)))


def _distance_axis(title: str, values: Sequence[float], limit: float) -> Spec:
    """Logarithmic where a far outlier would press all the other rows into a corner."""
    if max(values) <= 10 * limit or not limit:
        reach = max(limit, *values)
        return {"title": {"text": title}, "range": [-0.02 * reach, 1.06 * reach]}
    ends = [math.log10(max(min(values), limit / 1000)) - 0.1, math.log10(max(values)) + 0.2]
    return {"title": {"text": title + ", log scale"}, "type": "log", "range": ends, "nticks": 6}


def outliers_of(points: Points) -> Figure:
    """With nothing left out Q is rounding error, so then T² is drawn against the row's number."""
    limits, has_q = points.limits, bool(points.model.residual_deviation_)
    if not limits:
        raise ValueError(points.why_no_limits)
    place: Place = (lambda point: (point.t2, point.q)) if has_q else (lambda point: (point.row + 1, point.t2))
    within = [point for point in points.drawn if points.excess(point) <= 1]
    beyond = [point for point in points.drawn if points.excess(point) > 1]
    data = [
        _markers(points, within, place, BLUE, "Within the limits"),
        _markers(points, beyond, place, ORANGE, "Beyond"),
    ]
    stroke = {"type": "line", "line": {"color": MUTED, "width": 1, "dash": "dash"}}
    level = limits.q if has_q else limits.t2
    shapes = [{**stroke, "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}]
    shapes += [{**stroke, "yref": "paper", "y0": 0, "y1": 1, "x0": limits.t2, "x1": limits.t2}] * has_q
    t2 = _distance_axis("Hotelling's T²", [point.t2 for point in points.drawn], limits.t2)
    unit = f", in units of ({points.unit:g})²" * (points.unit != 1)
    q = _distance_axis("Squared residual Q" + unit, [point.q for point in points.drawn], limits.q)
    axes = {"xaxis": t2, "yaxis": q} if has_q else {"xaxis": {"title": {"text": "Row"}}, "yaxis": t2}
    return figure(data, {**axes, "shapes": shapes, "height": 420, "legend": {"itemsizing": "constant"}}, points.note)


def scores(model: PCA, rows: Any, groups: Any = None, names: Any = None) -> Figure:
    """The rows on the first two components. `groups` colours them and `names` show on hover: one label a row."""
    return scores_of(Points(model, rows, groups, names))


def biplot(model: PCA, rows: Any, groups: Any = None, names: Any = None) -> Figure:
    """The whitened scores, and an arrow for each column's correlations with the first two components."""
    return biplot_of(Points(model, rows, groups, names))


def outliers(model: PCA, rows: Any, groups: Any = None, names: Any = None) -> Figure:
    """The fitted rows' T² and squared residual, with the limits that 99% of a normal population stay within."""
    return outliers_of(Points(model, rows, groups, names))
