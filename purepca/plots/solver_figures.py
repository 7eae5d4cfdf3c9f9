"""The solvers at work. Every frame and every point is a record from `steps`."""

import math
from collections.abc import Container, Iterator, Sequence
from copy import deepcopy
from itertools import accumulate
from operator import mul

from ..explain.iteration import TITLES
from ..explain.labels import short_names
from ..explain.parts import number
from ..explain.runs import Step, WatchedRun, thinned
from ..explain.study import Study
from ..linalg.primitives import EPSILON, hypot
from ..linalg.shapes import Matrix
from ..linalg.vectors import descending, diagonal_of, times
from . import style
from .style import BLUE, GREY, INK, ORANGE, Spec, axis, bars, dots, figure, line, literal, rounded, tooltip

_MOST_WRITTEN, _MOST_STEPS, _MOST_PAIRS = 8, 30, 13


def _colour_bar(exponent: int, decades: int) -> Spec:
    ticks = {0.0: "0"}
    for power in range(0, math.ceil(0.8 * decades), math.ceil(decades / 3)):
        text = f"10<sup>{exponent - power}</sup>".replace("-", "−")
        ticks.update({1 - power / decades: text, power / decades - 1: "−" + text})
    return {**style.COLOUR_BAR, "tickvals": list(ticks), "ticktext": list(ticks.values())}


def rotations_of(run: WatchedRun) -> Spec:
    """Colours go by sign and logarithm. A row keeps its column's name only until a rotation mixes it with another."""
    size, numbers = len(run.matrix), run.numbers
    sizes = [abs(value) for value in run.values if abs(value) > 1e-14 * hypot(*run.values)] or [1.0]
    exponent = math.ceil(math.log10(max(sizes)))
    decades = max(3, exponent + 1 - math.floor(math.log10(min(sizes))))

    def shade(x: float) -> float:
        return round(math.copysign(max(0.0, 1 + (math.log10(abs(x)) - exponent) / decades), x), 2) if x else 0

    def frame(entries: Matrix, text: str, labels: Sequence[str], pivot: Sequence[int] = ()) -> Spec:
        matrix = [rounded(map(float, row), 4) for row in entries]
        heat: Spec = {"type": "heatmap", "z": [list(map(shade, row)) for row in matrix], "customdata": matrix}
        if size <= _MOST_WRITTEN:
            heat["text"] = [[number(float(x), 3 if abs(x) >= 1e-3 else 2) for x in row] for row in entries]
        x = [i + step / 2 if step else None for i in pivot for step in (-1, -1, 1, 1, -1, 0)]  # two squares
        y = [i + step / 2 if step else None for i in pivot[::-1] for step in (-1, 1, 1, -1, -1, 0)]
        ticks = {"ticktext": [f"{label} {n}" for n, label in zip(numbers, labels)][:: 1 + size // 33]}
        return {"data": [heat, line(x, y, INK)], "layout": {"title": {"text": text}, "yaxis": ticks}}

    short = short_names(run.names, 16) if any(run.names) else ["unmixed"] * size
    labels, margin = list(map(literal, short)), 30 + 7 * max(5, *map(len, short))
    frames = [frame(run.matrix, f"The matrix {run.letter}<br>Off-diagonal norm <b>{number(run.errors[0])}</b>", labels)]
    for step in run.rotations:
        pair = " and ".join(f"{numbers[i]} ({labels[i]})" for i in (step.p, step.q))
        labels[step.p] = labels[step.q] = "mixed"
        if step.matrix:
            text = f"Rotation <b>{step.number:,}</b> of {len(run.rotations):,} turns {pair} by "
            text += f"{number(math.degrees(step.angle))}°<br>Off-diagonal norm <b>{number(step.off_norm)}</b>"
            frames.append(frame(step.matrix, text, labels, (step.p, step.q)))
    if run.converged:
        last = run.rotations[-1].matrix if run.rotations else run.matrix
        order = descending(list(map(float, diagonal_of(last))))
        labels = [f"{run.result}{order.index(i) + 1} at" for i in range(size)]
        frames.append(frame(last, "Done: each row is now an eigenvector's, and has its eigenvalue", labels))
    heat, outline = frames[0]["data"]
    heat = {**style.SIGNED, **heat, "xgap": int(size <= 32), "ygap": int(size <= 32)}
    wholes = [tooltip(name or f"axis {n}") for n, name in zip(numbers, run.names)]
    heat["hovertext"] = [[f"{row}<br>and {column}" for column in wholes] for row in wholes]
    heat.update(colorbar=_colour_bar(exponent, decades), texttemplate="%{text}" * (size <= _MOST_WRITTEN))
    heat["hovertemplate"] = "<b>%{customdata}</b><br>The entry that began as that of<br>%{hovertext}"
    side = {"showgrid": False, "zeroline": False, "tickangle": 0}
    across = {"tickvals": list(range(0, size, 1 + size // 14)), "ticktext": numbers[:: 1 + size // 14]}
    down = {"tickvals": list(range(0, size, 1 + size // 33)), **frames[0]["layout"]["yaxis"]}
    layout = {
        "xaxis": {**side, **across, "range": [-0.55, size - 0.45]},
        "yaxis": {**side, **down, "range": [size - 0.45, -0.55]},
        "margin": {"l": margin},  # fixed, so that the map stays still as its labels change
        "height": min(560, 130 + 50 * size),
    }
    width = margin + 10 + 38 * size if size <= _MOST_WRITTEN else 0
    return figure([heat, outline], layout, frames[0]["layout"]["title"]["text"], frames=frames, width=width)


def _climb_frames(run: WatchedRun, climb: Sequence[Step], pair: int, goal: int, gone: Container[int]) -> Iterator[Spec]:
    """The way to eigenvector `goal`. Any mix of tied eigenvectors is as good, so the angle is taken to their span."""
    records = thinned([step.record for step in climb], _MOST_STEPS, head=_MOST_STEPS // 2)
    weights = [times(run.vectors, list(map(float, record.vector))) for record in records]
    slack, value, places = 1e-14 * hypot(*run.values), run.values[goal], range(len(run.values))
    tied = [i for i in places if math.isclose(run.values[i], value, rel_tol=1e-9, abs_tol=slack)]
    rival = max(places, key=lambda i: (i not in tied) * sum(abs(row[i]) for row in weights))
    counts, quotients = [record.number for record in records], rounded((r.value for r in records), 10)
    colours = [GREY if i in gone else BLUE if i in tied else ORANGE for i in places]
    below: Spec = {"xaxis": "x3", "yaxis": "y3"}
    low, high = min(value, *quotients), max(value, *quotients)
    room = 0.08 * max(high - low, 1e-6 * abs(value)) or 1.0
    axes = {"xaxis": axis(f"Along eigenvector {goal + 1}"), "yaxis3": {"range": [low - room, high + room]}}
    axes["xaxis3"] = {"range": [counts[0] - 0.5, counts[-1] + 0.5], "dtick": 1 if counts[-1] < 10 else None}
    x, y = [], []
    for n, (record, row) in enumerate(zip(records, weights)):
        along, off = (hypot(*[row[i] for i in places if (i in tied) == is_tied], 0) for is_tied in (True, False))
        length = hypot(along, off)
        x.append(math.copysign(along / length, row[goal] * weights[-1][goal]))
        y.append(math.copysign(off / length, row[rival]))
        heights = rounded((max(abs(weight) / length, EPSILON / 4) for weight in row), 3)
        data = [
            dots(x, y, GREY, 5),
            style.arrows([(x[-1], y[-1])], BLUE, 2.5),
            bars(heights, colours, xaxis="x2", yaxis="y2"),
            line([-1, counts[-1] + 1], [value, value], GREY, 1, "dash", **below),
            line(counts[: n + 1], quotients[: n + 1], BLUE, mode="lines+markers", **below),
        ]
        text = (
            f"Pair {pair}, step <b>{record.number}</b> of {counts[-1]} ({record.phase}): x is "
            f"<b>{number(math.degrees(math.atan2(off, along)))}°</b> from eigenvector {goal + 1}<br>"
            f"Quotient ρ = <b>{number(record.value, 10)}</b>, residual {number(record.residual, 2)}"
        )
        yield {"data": data, "layout": {"title": {"text": text}, **axes}}


def climbs_of(run: WatchedRun) -> Spec:
    size, frames, gone = len(run.matrix), list[Spec](), list[int]()
    shown = thinned(range(len(run.climbs)), _MOST_PAIRS, head=8)
    for i, climb in enumerate(run.climbs):
        end = times(run.vectors, list(map(float, climb[-1].record.vector)))
        goal = max(range(size), key=lambda j: (j not in gone, abs(end[j])))
        if i in shown:
            frames += _climb_frames(run, climb, i + 1, goal, gone)
        gone.append(goal)
        if i in shown and i + 1 < len(run.climbs):
            frames.append(deepcopy(frames[-1]))
            frames[-1]["data"][2]["marker"]["color"] = [GREY if j in gone else ORANGE for j in range(size)]
            text = f"<b>Deflation</b> removes pair {i + 1}, whose eigenvalue is {number(climb[-1].record.value, 6)}."
            frames[-1]["layout"]["title"]["text"] = text + "<br>Its bar turns grey. The next search is in what is left."
    data = [dict(trace) for trace in frames[0]["data"]]
    data[2]["hovertemplate"], data[4]["hovertemplate"] = "eigenvector %{x}: %{y:.3~g}", "step %{x}: %{y:.10~g}"
    first = frames[0]["layout"]
    square = {"range": [-1.1, 1.1], "constrain": "domain", "showgrid": False, "showticklabels": False}
    layout = {
        "xaxis": {**square, **first["xaxis"], "domain": [0, 0.42]},
        "yaxis": {**square, "scaleanchor": "x", "domain": [0.5, 1]},
        "xaxis2": axis("Eigenvector", anchor="y2", domain=[0.68, 1], dtick=1 + size // 7, tickangle=0),
        "yaxis2": axis("Weight of x", anchor="x2", domain=[0.5, 1], type="log", range=[-16.6, 0.3], dtick=4),
        "xaxis3": axis("Step", anchor="y3", tickformat="~r", zeroline=False, **first["xaxis3"]),
        "yaxis3": axis("Quotient ρ", anchor="x3", domain=[0, 0.35], **first["yaxis3"]),
        "shapes": [{"type": "circle", "x0": -1, "x1": 1, "y0": -1, "y1": 1, "line": {"color": GREY, "width": 1}}],
        "margin": {"l": 62},
        "height": 500,
    }
    return figure(data, layout, first["title"]["text"], frames=frames)


def iteration_of(run: WatchedRun) -> Spec:
    return climbs_of(run) if run.climbs else rotations_of(run)


def convergence_of(runs: Sequence[WatchedRun]) -> Spec:
    size, norm, data = len(runs[0].matrix), hypot(*runs[0].values) or 1.0, []
    for run, colour in zip(runs, (style.GREEN, BLUE, ORANGE)):
        errors, name = [max(error / norm, EPSILON / 4) for error in run.errors], TITLES[run.solver]
        drawn = thinned(range(len(errors)), 500)
        places = rounded(run.climbs[0][i].record.number if run.climbs else i / size for i in drawn)
        mode, hover = "lines" if len(drawn) > 60 else "lines+markers", name + "<br>%{y:.2e} after %{x}"
        heights = rounded([errors[i] for i in drawn], 3)
        data.append(line(places, heights, colour, name=name, mode=mode, hovertemplate=hover))
        if run.solver == "power":
            predicted = list(accumulate([step.predicted or 0 for step in run.climbs[0][1:]], mul, initial=errors[0]))
            heights = rounded(predicted[i] for i in drawn)
            data.append(line(places, heights, GREY, 1.5, "dash", name="Predicted for power iteration"))
    steps = "Steps" + f" (for Jacobi, {size} rotations each)" * (runs[0].solver == "jacobi")
    errors_axis = axis(f"Error / ‖{runs[0].letter}‖", type="log", range=[-16.6, 0.4], dtick=4, tick0=0)
    return figure(data, {"xaxis": axis(steps, rangemode="tozero"), "yaxis": errors_axis})


def race_of(study: Study) -> Spec:
    jacobi = study.run if study.run.solver == "jacobi" else study.run_of("jacobi")
    return convergence_of([jacobi, study.run_of("power", 1), study.run_of("rayleigh", 1)])
