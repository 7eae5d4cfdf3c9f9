"""A solver that moves one vector: its angle to the axis, its weight on each eigenvector, and its quotient."""

import math
from collections.abc import Container, Iterator
from copy import deepcopy
from typing import Any

from ...explain.document import number, thinned
from ...explain.solver_run import SolverRun
from ...linalg.primitives import EPSILON, hypot
from ...linalg.vectors import times, unit
from .drawing import Spec, arrows, axis, bars, chart, circle, dots, frame, line, rounded, segments
from .theme import BLUE, GREY, ORANGE

_MOST_STEPS, _MOST_PAIRS = 30, 13
_CAPTION = (
    "The unit vector x at its true angle to the eigenvector that it ends nearest; its weight |xᵀq| on each eigenvector "
    "q, largest eigenvalue first; and its Rayleigh quotient, with that eigenvalue dashed."
)


def _weights(run: SolverRun, record: Any) -> list[float]:
    return times(run.vectors, unit(list(map(float, record.vector))))


def _climb_frames(run: SolverRun, pair: int, goal: int, gone: Container[int]) -> Iterator[Spec]:
    """The way to eigenvector `goal`. Any mix of tied eigenvectors is as good, so the angle is taken to their span."""
    records = [step.record for step in thinned(run.climbs[pair], _MOST_STEPS, head=_MOST_STEPS // 2)]
    weights = [_weights(run, record) for record in records]
    slack, value, places = 1e-14 * hypot(*run.values), run.values[goal], range(len(run.values))
    tied = [i for i in places if math.isclose(run.values[i], value, rel_tol=1e-9, abs_tol=slack)]
    rival = max(places, key=lambda i: (i not in tied) * sum(abs(row[i]) for row in weights))  # which side x is drawn on
    colours = [GREY if i in gone else BLUE if i in tied else ORANGE for i in places]
    counts, quotients = [record.number for record in records], rounded((record.value for record in records), 10)
    low, high = min(value, *quotients), max(value, *quotients)
    room = 0.08 * max(high - low, 1e-6 * abs(value)) or 1.0
    axes = {"xaxis": axis(f"Along eigenvector {goal + 1}"), "yaxis3": {"range": [low - room, high + room]}}
    axes["xaxis3"] = {"range": [counts[0] - 0.5, counts[-1] + 0.5], "dtick": 1 if counts[-1] < 10 else None}
    x, y = [], []
    for n, (record, row) in enumerate(zip(records, weights), 1):
        along, off = hypot(*[row[i] for i in tied]), hypot(0, *[row[i] for i in places if i not in tied])
        x.append(math.copysign(along, row[goal] * weights[-1][goal]))
        y.append(math.copysign(off, row[rival]))
        yield frame(
            f"Pair {pair + 1}, step <b>{record.number}</b> of {counts[-1]} ({record.phase}): x is "
            f"<b>{number(math.degrees(math.atan2(off, along)))}°</b> from eigenvector {goal + 1}<br>"
            f"Quotient ρ = <b>{number(record.value, 10)}</b>, residual {number(record.residual, 2)}",
            {"x": rounded(x), "y": rounded(y)},
            segments([(0, 0)], [(x[-1], y[-1])]),
            {"y": rounded((max(abs(weight), EPSILON / 4) for weight in row), 3), "marker": {"color": colours}},
            {"x": [-1, counts[-1] + 1], "y": [value, value]},
            {"x": counts[:n], "y": quotients[:n]},
            **axes,
        )


def _frames(run: SolverRun, shown: Container[int]) -> Iterator[Spec]:
    places, gone = range(len(run.matrix)), list[int]()
    for pair, climb in enumerate(run.climbs):
        end = _weights(run, climb[-1].record)
        goal = max(places, key=lambda i: (i not in gone, abs(end[i])))
        frames = list(_climb_frames(run, pair, goal, gone)) if pair in shown else []
        gone.append(goal)
        yield from frames
        if frames and pair + 1 < len(run.climbs):
            deflation = deepcopy(frames[-1])
            deflation["data"][2]["marker"]["color"] = [GREY if i in gone else ORANGE for i in places]
            deflation["layout"]["title"]["text"] = (
                f"<b>Deflation</b> removes pair {pair + 1}, whose eigenvalue is {number(run.found[pair], 6)}.<br>"
                "Its bar turns grey. The next search is in what is left."
            )
            yield deflation


def climbs_chart(run: SolverRun) -> Spec:
    size, below = len(run.matrix), dict[str, Any](xaxis="x3", yaxis="y3")
    frames = list(_frames(run, thinned(range(len(run.climbs)), _MOST_PAIRS, head=8)))
    data = [
        dots(GREY, 5),
        arrows(BLUE, 2.5, 1),
        bars(BLUE, size, xaxis="x2", yaxis="y2", hovertemplate="eigenvector %{x}: %{y:.3~g}"),
        line(GREY, 1, "dash", **below),
        line(BLUE, mode="lines+markers", hovertemplate="step %{x}: %{y:.10~g}", **below),
    ]
    square = {"range": [-1.1, 1.1], "constrain": "domain", "showgrid": False, "showticklabels": False}
    layout = {
        "xaxis": {**square, "domain": [0, 0.42]},
        "yaxis": {**square, "scaleanchor": "x", "domain": [0.5, 1]},
        "xaxis2": axis("Eigenvector", anchor="y2", domain=[0.68, 1], dtick=1 + size // 7, tickangle=0),
        "yaxis2": axis("Weight of x", anchor="x2", domain=[0.5, 1], type="log", range=[-16.6, 0.3], dtick=4),
        "xaxis3": axis("Step", anchor="y3", tickformat="~r", zeroline=False),
        "yaxis3": axis("Quotient ρ", anchor="x3", domain=[0, 0.35]),
        "shapes": [circle(1)],
        "margin": {"l": 62},
        "height": 500,
    }
    count = sum(len(climb) + 1 for climb in run.climbs) - 1
    skips = " The run is long, so the slider skips some of it." if len(frames) < count else ""
    return chart("climbs", _CAPTION + skips, data, layout, frames=frames)
