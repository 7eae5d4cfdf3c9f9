"""Lessons as pages: the terminal's stages, with figures among them."""

from collections.abc import Sequence
from typing import Any, Optional

from ..explain.analysed_table import AnalysedTable
from ..explain.document import Grid
from ..explain.pca_lesson import stages
from ..explain.solver_lesson import TITLES, solver_stage
from ..explain.solver_run import MOST_WATCHED, SolverRun
from ..model.pca import PCA
from .charts.climbs import climbs_chart
from .charts.convergence import convergence_chart, race_chart
from .charts.drawing import Spec
from .charts.rotations import rotations_chart
from .charts.scores import scores_chart
from .charts.turning_direction import turning_direction_chart
from .charts.variances import scree_chart
from .page import Sections, fit_page, page
from .scored_rows import ScoredRows


def animation(run: SolverRun) -> Spec:
    return climbs_chart(run) if run.climbs else rotations_chart(run)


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
    table = AnalysedTable(model, rows, sample_weight, groups, names)
    scored = ScoredRows(table.rows, level=None)
    charts = {
        "Covariance": [turning_direction_chart(table)] if len(table.watched) > 1 else [],
        TITLES[table.run.solver]: [animation(table.run), race_chart(table)],
        "Choosing k": [scree_chart(table.fit)],
        "Projection": [scores_chart(scored)],
    }
    numbered = enumerate(stages(table).items(), 1)
    return fit_page(title, {f"{i}. {name}": [*parts, *charts.get(name, [])] for i, (name, parts) in numbered}, scored)


def solver_page(trace: Any, names: Optional[Sequence[str]] = None, title: str = "Eigenpairs, step by step") -> str:
    """The lesson's solver stage for any run of `purepca.linalg.steps`. `names` are those of the matrix's rows."""
    if not hasattr(trace, "records"):
        raise TypeError(f"solver_page takes a run, such as purepca.linalg.steps(matrix), not a {type(trace).__name__}")
    size = len(trace.matrix)
    if size > MOST_WATCHED:
        raise ValueError(f"a page can show a matrix of up to {MOST_WATCHED} rows, not {size}; print the steps instead")
    if names is not None and len(names) != size:
        raise ValueError(f"names has {len(names)} labels, but the matrix has {size} rows; give one for each row")
    run = SolverRun(trace, [str(i + 1) for i in range(size)], [""] * size if names is None else list(map(str, names)))
    lines = [
        [f"{n} {name}".strip(), *(f"{x:.6g}" for x in row)] for n, name, row in zip(run.numbers, run.names, run.matrix)
    ]
    sections: Sections = {
        "The matrix": [[Grid("", [["", *run.numbers], *lines])]],
        TITLES[run.solver]: [*solver_stage(run), animation(run), convergence_chart(run)],
    }
    return page(title, f"A symmetric matrix A of {size} × {size}.", sections)
