"""Lessons as pages: the terminal's stages, with figures among them."""

from collections.abc import Sequence
from typing import Any, Optional

from ..explain.iteration import solver_stage
from ..explain.parts import Grid
from ..explain.runs import MOST_WATCHED, WatchedRun
from ..explain.stages import stages
from ..explain.study import Study
from ..model.pca import PCA
from .markup import figure_html, heading, page, part_html
from .points import Points
from .report import lead_for, scores_html, scree_html
from .solver_figures import convergence_of, iteration_of, race_of
from .turning import turning_direction_of

_TURNING = (
    "What the solver looks for, in the plane of two columns. As the line turns, the variance of the rows' feet along "
    "it has one maximum. By Pythagoras that and the mean square of the grey distances have a fixed sum, so the line "
    "of most variance is also the line that fits best."
)
_ROTATIONS = (
    "Each rotation mixes two rows and the same two columns, and empties the outlined entries. A row that has been "
    "mixed no longer stands for what it began as. Blue is positive and orange negative, on a logarithmic scale."
)
_CLIMBS = (
    "The unit vector x at its true angle to the eigenvector that it ends nearest; its weight |xᵀq| on each eigenvector "
    "q, largest eigenvalue first; and its Rayleigh quotient, with that eigenvalue dashed."
)
_ERRORS = (
    "The error is Jacobi's off-diagonal norm, or another solver's residual on the way to its first pair. A straight "
    "line gains the same number of digits at every step. An error below a float's precision is drawn at the bottom."
)


def _animation(run: WatchedRun) -> str:
    spec = iteration_of(run)
    caption = _CLIMBS if run.climbs else _ROTATIONS
    count = sum(len(climb) + 1 for climb in run.climbs) - 1 if run.climbs else 1 + len(run.rotations) + run.converged
    caption += " The run is long, so the slider skips some of it." * (len(spec["frames"]) < count)
    return figure_html("climbs" if run.climbs else "rotations", spec, "Press Play, or move the slider. " + caption)


def lesson_page(
    model: PCA,
    rows: Any,
    title: str = "PCA, step by step",
    sample_weight: Any = None,
    *,
    groups: Any = None,
    names: Any = None,
) -> str:
    """The terminal's lesson, with figures that move, as one HTML page that works offline."""
    study = Study(model, rows, sample_weight, groups, names)
    points = Points(model, study.rows, level=None)
    race = figure_html("convergence", race_of(study), "Three solvers on this covariance. " + _ERRORS)
    figures = {
        "iteration": _animation(study.run) + race,
        "choice": scree_html(model),
        "projection": scores_html(points),
    }
    if len(study.watched) > 1:
        figures["covariance"] = figure_html("direction", turning_direction_of(study, points), _TURNING)
    blocks = []
    for i, (key, stage) in enumerate(stages(study).items()):
        blocks += [heading(f"{i + 1}. {stage.title}"), *map(part_html, stage.parts), figures.get(key, "")]
    return page(title, lead_for(points), blocks, points)


def solver_page(trace: Any, names: Optional[Sequence[str]] = None, title: str = "Eigenpairs, step by step") -> str:
    """The lesson's solver stage for any run of `purepca.linalg.steps`. `names` are those of the matrix's rows."""
    size = len(trace.matrix)
    if size > MOST_WATCHED:
        raise ValueError(f"a page can show a matrix of up to {MOST_WATCHED} rows, not {size}; print the steps instead")
    numbers = [str(i + 1) for i in range(size)]
    if names is not None and len(names) != size:
        raise ValueError(f"names has {len(names)} labels, but the matrix has {size} rows; give one for each row")
    run = WatchedRun(trace, [""] * size if names is None else list(map(str, names)), numbers, "A", "λ")
    stage = solver_stage(run)
    labels = [f"{n} {name}".strip() for n, name in zip(numbers, run.names)]
    cells = [["", *numbers]] + [[label, *(f"{x:.6g}" for x in row)] for label, row in zip(labels, run.matrix)]
    blocks = [part_html([Grid("", cells)]), heading(stage.title), *map(part_html, stage.parts), _animation(run)]
    blocks.append(figure_html("convergence", convergence_of([run]), _ERRORS))
    return page(title, f"A symmetric matrix A of {size} × {size}.", blocks)
