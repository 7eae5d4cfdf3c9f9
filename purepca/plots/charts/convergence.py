"""Solvers' errors, step by step, on a logarithmic scale."""

from itertools import accumulate
from operator import mul

from ...explain.analysed_table import AnalysedTable
from ...explain.document import thinned
from ...explain.solver_lesson import TITLES
from ...explain.solver_run import SolverRun
from ...linalg.primitives import EPSILON, hypot
from .drawing import Spec, axis, chart, line, rounded
from .theme import BLUE, GREEN, GREY, ORANGE

_CAPTION = (
    "The error is Jacobi's off-diagonal norm, or another solver's residual on the way to its first pair. A straight "
    "line gains the same number of digits at every step. An error below a float's precision is drawn at the bottom."
)


def convergence_chart(*runs: SolverRun) -> Spec:
    size, norm, data = len(runs[0].matrix), hypot(*runs[0].values) or 1.0, []
    for run, colour in zip(runs, (GREEN, BLUE, ORANGE)):
        errors, name = [max(error / norm, EPSILON / 4) for error in run.errors], TITLES[run.solver]
        drawn = thinned(range(len(errors)), 500)
        x = rounded(run.climbs[0][i].record.number if run.climbs else i / size for i in drawn)
        mode, hover = "lines" if len(drawn) > 60 else "lines+markers", name + "<br>%{y:.2e} after %{x}"
        data.append(
            line(colour, x=x, y=rounded((errors[i] for i in drawn), 3), name=name, mode=mode, hovertemplate=hover)
        )
        if run.solver == "power":
            predicted = list(accumulate([step.predicted or 0 for step in run.climbs[0][1:]], mul, initial=errors[0]))
            y = rounded(predicted[i] for i in drawn)
            data.append(line(GREY, 1.5, "dash", x=x, y=y, name="Predicted for power iteration"))
    steps = f"Steps (for Jacobi, {size} rotations each)" if runs[0].solver == "jacobi" else "Steps"
    errors_axis = axis("Error / ‖A‖", type="log", range=[-16.6, 0.4], dtick=4, tick0=0)
    return chart("convergence", _CAPTION, data, {"xaxis": axis(steps, rangemode="tozero"), "yaxis": errors_axis})


def race_chart(table: AnalysedTable) -> Spec:
    """The three solvers that a model can have, on one covariance."""
    jacobi = table.run if table.run.solver == "jacobi" else table.run_of("jacobi")
    return convergence_chart(jacobi, table.run_of("power", 1), table.run_of("rayleigh", 1))
