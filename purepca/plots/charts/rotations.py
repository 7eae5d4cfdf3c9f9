"""Jacobi's iteration as a heat map that drains to its diagonal."""

import math
from collections.abc import Iterator, Sequence

from ...explain.document import brief, number, short_names
from ...explain.solver_run import SolverRun
from ...linalg.primitives import hypot
from ...linalg.shapes import Matrix
from ...linalg.vectors import descending
from .drawing import Spec, chart, frame, line, literal, rounded, tooltip
from .theme import COLOUR_BAR, HEAT_MAP, INK

_MOST_WRITTEN = 8
_CAPTION = (
    "Each rotation mixes two rows and the same two columns, and empties the outlined entries. A row that has been "
    "mixed no longer stands for what it began as. Blue is positive and orange negative, on a logarithmic scale."
)


class _Shading:
    """By sign and logarithm, over the powers of ten that the eigenvalues span."""

    def __init__(self, values: Sequence[float]) -> None:
        sizes = [abs(value) for value in values if abs(value) > 1e-14 * hypot(*values)] or [1.0]
        self.top = math.ceil(math.log10(max(sizes)))
        self.decades = max(3, self.top + 1 - math.floor(math.log10(min(sizes))))

    def of(self, x: float) -> float:
        return round(math.copysign(max(0.0, 1 + (math.log10(abs(x)) - self.top) / self.decades), x), 2) if x else 0

    def colour_bar(self) -> Spec:
        ticks = {0.0: "0"}
        for drop in range(0, math.ceil(0.8 * self.decades), math.ceil(self.decades / 3)):
            text = f"10<sup>{self.top - drop}</sup>".replace("-", "−")
            ticks.update({1 - drop / self.decades: text, drop / self.decades - 1: "−" + text})
        return {**COLOUR_BAR, "tickvals": list(ticks), "ticktext": list(ticks.values())}


def _outline(pivot: Sequence[int]) -> Spec:
    """A square around each of the entries (p, q) and (q, p)."""
    x = [i + step / 2 if step else None for i in pivot for step in (-1, -1, 1, 1, -1, 0)]
    return {"x": x, "y": [i + step / 2 if step else None for i in pivot[::-1] for step in (-1, 1, 1, -1, -1, 0)]}


def _story(run: SolverRun, labels: list[str]) -> Iterator[tuple[str, Matrix, list[str], Sequence[int]]]:
    """Each frame's note, matrix, labels and pivot. A row keeps its name only until a rotation mixes it with another."""
    yield f"The matrix A<br>Off-diagonal norm <b>{number(run.errors[0])}</b>", run.matrix, labels, ()
    for step in run.rotations:
        pair = " and ".join(f"{run.numbers[i]} ({labels[i]})" for i in (step.p, step.q))
        labels[step.p] = labels[step.q] = "mixed"
        if step.number in run.snapshots:
            note = f"Rotation <b>{step.number:,}</b> of {len(run.rotations):,} turns {pair} by "
            note += f"{number(math.degrees(step.angle))}°<br>Off-diagonal norm <b>{number(step.off_norm)}</b>"
            yield note, run.snapshots[step.number], labels, (step.p, step.q)
    if run.converged:
        labels = [f"{run.result}{descending(run.found).index(i) + 1} at" for i in range(len(labels))]
        yield (
            "Done: each row is an eigenvector's, and has its eigenvalue",
            run.snapshots[len(run.rotations)],
            labels,
            (),
        )


def rotations_chart(run: SolverRun) -> Spec:
    size, shading, frames = len(run.matrix), _Shading(run.values), []
    is_written, every_x, every_y = size <= _MOST_WRITTEN, 1 + size // 14, 1 + size // 33
    short = short_names(run.names, 16) if any(run.names) else ["unmixed"] * size
    for note, matrix, labels, pivot in _story(run, list(map(literal, short))):
        cells: Spec = {
            "z": [list(map(shading.of, row)) for row in matrix],
            "customdata": [rounded(row, 4) for row in matrix],
        }
        if is_written:
            cells.update(text=[list(map(brief, row)) for row in matrix], texttemplate="%{text}")
        ticks = [f"{label} {n}" for label, n in zip(labels, run.numbers)]
        frames.append(frame(note, cells, _outline(pivot), yaxis={"ticktext": ticks[::every_y]}))
    wholes = [tooltip(name or f"axis {n}") for n, name in zip(run.numbers, run.names)]
    heat = {**HEAT_MAP, "xgap": int(size <= 32), "ygap": int(size <= 32), "colorbar": shading.colour_bar()}
    heat["hovertext"] = [[f"{row}<br>and {column}" for column in wholes] for row in wholes]
    heat["hovertemplate"] = "<b>%{customdata}</b><br>The entry that began as that of<br>%{hovertext}"
    side, margin = {"showgrid": False, "zeroline": False, "tickangle": 0}, 30 + 7 * max(5, *map(len, short))
    across = {"tickvals": list(range(0, size, every_x)), "ticktext": run.numbers[::every_x]}
    layout = {
        "xaxis": {**side, **across, "range": [-0.55, size - 0.45]},
        "yaxis": {**side, "tickvals": list(range(0, size, every_y)), "range": [size - 0.45, -0.55]},
        "margin": {"l": margin},  # fixed, so that the map stays still as its labels change
        "height": min(560, 130 + 50 * size),
    }
    skips = " The run is long, so the slider skips some of it." if len(run.snapshots) <= len(run.rotations) else ""
    width = margin + 10 + 38 * size if is_written else 0
    return chart("rotations", _CAPTION + skips, [heat, line(INK)], layout, frames=frames, width=width)
