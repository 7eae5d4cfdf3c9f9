"""The solvers at work. Every frame and every point is a record from `steps`."""

import math
from typing import Any, Optional

from plotly.graph_objects import Figure

from ..explain.parts import number
from ..explain.study import Study
from ..explain.traces import climbs, jacobi_run, predicted_rate
from ..linalg.jacobi import off_diagonal_norm
from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Matrix
from ..linalg.vectors import frobenius, times
from ..model.pca import PCA
from .points import sample_with, top
from .style import BLUE, DIVERGING, GREEN, GREY, INK, ORANGE, Spec, categories, figure, line, plain, player, rounded

_TURNS, _CLOUD, _FARTHEST = 30, 300, 30


def _heat(matrix: Matrix, largest: float, decades: int) -> Spec:
    """Colours by sign and logarithm, from white at `decades` powers of ten below the largest entry."""

    def shade(x: float) -> float:
        size = abs(x) / largest
        return round(math.copysign(max(0.0, 1 + math.log10(size) / decades), x), 2) if size else 0

    shades = [list(map(shade, row)) for row in matrix]
    return {"type": "heatmap", "z": shades, "customdata": [rounded(row, 3) for row in matrix]}


def _colour_bar(largest: float, decades: int) -> Spec:
    ticks = {0.0: "0"}
    for power in range(0, math.ceil(0.85 * decades), math.ceil(decades / 4)):
        text = f"10<sup>{round(math.log10(largest)) - power}</sup>".replace("-", "−")
        ticks.update({1 - power / decades: text, power / decades - 1: "−" + text})
    return {"tickvals": list(ticks), "ticktext": list(ticks.values()), "thickness": 10, "outlinewidth": 0, "len": 0.8}


def rotations_of(study: Study) -> Figure:
    run, size = study.jacobi, len(study.covariance)
    largest = 10.0 ** math.ceil(math.log10(study.eigenvalues[0]))
    least = max(study.eigenvalues[min(study.model.rank_, size) - 1], largest * 1e-14)
    decades = max(3, math.ceil(math.log10(largest / least)) + 1)
    numbers = study.axis_numbers
    labels = numbers if run.is_factored else categories(study.names)

    def frame(name: object, matrix: Matrix, text: str, norm: float, pivot: tuple[int, ...] = ()) -> Spec:
        rings = {"type": "scatter", "x": [numbers[i] for i in pivot], "y": [labels[i] for i in pivot[::-1]]}
        title = {"text": f"{text}<br>Off-diagonal norm <b>{number(norm)}</b>"}
        return {"name": str(name), "data": [_heat(matrix, largest, decades), rings], "layout": {"title": title}}

    frames = [frame("C", study.covariance, "The covariance C", off_diagonal_norm(study.covariance))]
    if run.is_factored:
        frames.append(frame("F", run.start, "F Fᵀ, where C = FᵀF: the same eigenvalues", run.norms[0]))
    for step in run.rotations:
        if step.matrix:
            text = f"Rotation <b>{step.number:,}</b> of {len(run.rotations):,}, by {number(math.degrees(step.angle))}°"
            frames.append(frame(step.number, step.matrix, text, step.off_norm, (step.p, step.q)))
    heat, rings = frames[0]["data"]
    gap = int(size <= 32)
    heat = {**heat, "x": numbers, "y": labels, "zmin": -1, "zmax": 1, "colorscale": DIVERGING, "xgap": gap, "ygap": gap}
    heat.update(colorbar=_colour_bar(largest, decades), hovertemplate="%{y}, column %{x}: %{customdata}")
    rings = {
        **rings,
        "mode": "markers",
        "hoverinfo": "skip",
        "marker": {"symbol": "circle-open", "color": INK, "size": 9},
    }
    axis = {"type": "category", "showgrid": False, "constrain": "domain", "range": [-0.5, size - 0.5]}
    layout = {
        "xaxis": {**axis, "tickangle": 0, "constraintoward": "center"},
        "yaxis": {**axis, "range": [size - 0.5, -0.5], "scaleanchor": "x", "constraintoward": "bottom"},
        "margin": {"t": 54, "b": 116},
        "height": 600,
        "meta": "square",
        "showlegend": False,
        **frames[0]["layout"],
        **player(frames, 90),
    }
    return figure([heat, rings], layout, frames=frames)


def _clearest_pair(covariance: Matrix) -> tuple[int, int]:
    """The two columns whose cloud leans most visibly: well correlated, and of like size."""

    def lean(pair: tuple[int, int]) -> tuple[float, float]:
        low, high = sorted(covariance[i][i] for i in pair)
        return abs(covariance[pair[0]][pair[1]]) / high if high else 0.0, low + high

    return max(((p, q) for q in range(len(covariance)) for p in range(q)), key=lean)


def _best_angle(plane: Matrix) -> float:
    """One Jacobi rotation diagonalises a 2 × 2 matrix. It leaves the rows (cos θ, -sin θ) and (sin θ, cos θ)."""
    turns = jacobi_run(plane).rotations
    angle, after = (turns[0].angle, turns[0].matrix) if turns else (0.0, plane)
    return -angle if after[0][0] >= after[1][1] else math.pi / 2 - angle


def _turned(angle: float, plane: Matrix, cloud: Matrix, reach: float) -> list[Spec]:
    """The drops to the line, the line, the feet on it, and the two parts of the bar."""
    u, across = (math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))
    feet = [rounded([t * entry for t in times(cloud, u)], 4) for entry in u]
    drops: list[list[Optional[float]]] = [
        [end for point, foot in zip(cloud, feet[j]) for end in (point[j], foot, None)] for j in (0, 1)
    ]
    data = [
        line(drops[0], drops[1], ORANGE, 0.8, opacity=0.55),
        line([-2 * reach * u[0], 2 * reach * u[0]], [-2 * reach * u[1], 2 * reach * u[1]], BLUE, 1.5),
        line(feet[0], feet[1], BLUE, mode="markers", marker={"size": 4, "color": BLUE}),
    ]
    for direction, colour, name in ((u, BLUE, "variance along the line"), (across, ORANGE, "squared distance")):
        part = max(0.0, dot(direction, times(plane, direction)))
        bar = {"type": "bar", "orientation": "h", "x": [part], "y": [0], "xaxis": "x2", "yaxis": "y2", "name": name}
        data.append({**bar, "marker": {"color": colour}, "showlegend": False, "hoverinfo": "skip"})
    return data


def turning_direction_of(study: Study) -> Figure:
    if len(study.watched) < 2:
        raise ValueError("a direction needs a plane to turn in, but the data has 1 column; give 2 or more")
    pair = _clearest_pair(study.covariance)
    plane = [[study.covariance[i][j] for j in pair] for i in pair]
    columns = [study.column(study.watched[i]) for i in pair]
    distances = list(map(hypot, *columns))
    kept = sample_with(range(study.count), _CLOUD - _FARTHEST, top(distances, _FARTHEST))
    x, y = (rounded([column[i] for i in kept], 4) for column in columns)
    reach, total, best = 1.06 * max(map(abs, x + y)), plane[0][0] + plane[1][1], _best_angle(plane)
    frames: list[Spec] = []
    for turn in range(_TURNS + 1):
        angle = best - math.pi / 2 * (1 - turn / _TURNS)
        data = _turned(angle, plane, list(zip(x, y)), reach)
        along, off = (number(bar["x"][0]) for bar in data[-2:])
        text = (
            f'<span style="color:{BLUE}">variance <b>{along}</b></span> + '
            f'<span style="color:{ORANGE}">squared distance <b>{off}</b></span> = {number(total)}<br>'
            f"Direction {math.degrees(angle) % 180:.0f}°{', the best' * (turn == _TURNS)}"
        )
        text += f"; {len(kept)} of {study.count:,} rows drawn" * (len(kept) < study.count)
        frames.append({"name": str(turn), "data": data, "layout": {"title": {"text": text}}})
    cloud = line(x, y, INK, mode="markers", marker={"size": 5, "color": INK, "opacity": 0.75})
    axis = {"range": [-reach, reach], "constrain": "domain", "showgrid": False}
    layout = {
        "xaxis": {**axis, "title": {"text": plain(study.names[pair[0]], 36)}},
        "yaxis": {**axis, "title": {"text": plain(study.names[pair[1]], 36)}, "scaleanchor": "x", "domain": [0, 0.92]},
        "xaxis2": {"range": [0, total], "visible": False, "fixedrange": True, "anchor": "y2"},
        "yaxis2": {"domain": [0.96, 1], "visible": False, "fixedrange": True, "anchor": "x2"},
        "barmode": "stack",
        "margin": {"t": 54, "b": 130},
        "height": 620,
        "meta": "square",
        **frames[0]["layout"],
        **player(frames, 120, below=54),
    }
    return figure(frames[0]["data"] + [cloud], layout, frames=frames)


def convergence_of(study: Study) -> Figure:
    matrix = study.covariance
    size, norm, floor = len(matrix), frobenius(matrix), EPSILON / 4

    def curve(name: str, colour: str, places: Any, errors: list[float], mode: str) -> Spec:
        heights = rounded([max(error / norm, floor) for error in errors], 3)
        hover = name + "<br>%{y:.2e} after %{x}"
        return line(rounded(places), heights, colour, name=name, mode=mode, marker={"size": 4}, hovertemplate=hover)

    norms = study.jacobi.norms
    drawn = sorted({*range(0, len(norms), 1 + len(norms) // 500), len(norms) - 1})
    mode = "lines" if len(drawn) > 30 else "lines+markers"
    data = [curve("Jacobi", GREEN, [i / size for i in drawn], [norms[i] for i in drawn], mode)]
    power, rayleigh = (climbs(matrix, solver, 1)[0] for solver in ("power", "rayleigh"))
    for name, colour, climb in (("Power", BLUE, power), ("Rayleigh", ORANGE, rayleigh)):
        data.append(curve(name, colour, range(len(climb)), [step.residual for step in climb], "lines+markers"))
    unsquared = [step for step in power if step.stride <= 1 and step.residual > floor * norm]
    rate = predicted_rate(power[-1].value, study.eigenvalues)
    if rate and len(unsquared) > 1:  # through the last plain step, where the rate has had the longest to settle
        anchor = unsquared[-1]
        ends = [anchor.number // 2, len(power) - 1]
        heights = [anchor.residual / norm * rate ** (end - anchor.number) for end in ends]
        data.append(line(ends, heights, GREY, 1.5, "dash", name="(λ₂/λ₁)ⁿ", hoverinfo="skip"))
    layout = {
        "xaxis": {"title": {"text": f"Steps (for Jacobi, {size} rotations each)"}, "rangemode": "tozero"},
        "yaxis": {"title": {"text": "Error / ‖C‖"}, "type": "log", "range": [-16.6, 0.4], "dtick": 4, "tick0": 0},
        "height": 440,
    }
    return figure(data, layout)


def rotations(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """The covariance as a heat map that Jacobi's rotations drain to its diagonal, with a slider."""
    return rotations_of(Study(model, rows, sample_weight))


def turning_direction(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """A line that turns through two columns' cloud, trading squared distance for variance, with a slider."""
    return turning_direction_of(Study(model, rows, sample_weight))


def convergence(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """The three solvers' errors on this covariance, step by step, on a logarithmic scale."""
    return convergence_of(Study(model, rows, sample_weight))
