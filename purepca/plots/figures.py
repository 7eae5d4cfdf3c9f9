"""The figures one by one, as plotly's objects. docs/explain.md describes them."""

from typing import Any

from plotly.graph_objects import Figure

from ..explain.labels import LabelledRows
from ..explain.study import Study
from ..explain.units import checked
from ..model.pca import PCA
from .fit_figures import loadings_of, proven_digits_of, scree_of
from .points import Points
from .row_figures import biplot_of, outliers_of, scores_of
from .solver_figures import iteration_of, race_of
from .style import Spec
from .turning import turning_direction_of


def _control(label: str, target: Any, duration: int = 0) -> Spec:
    timing = {"mode": "immediate", "fromcurrent": True, "frame": {"duration": duration}, "transition": {"duration": 0}}
    return {"label": label, "method": "animate", "args": [target, timing]}


def _figure(spec: Spec) -> Figure:
    """Frames get plotly's own slider and buttons. A page has the browser's, which work by keyboard."""
    frames = [{**frame, "name": str(i)} for i, frame in enumerate(spec.get("frames", ()))]
    figure = Figure(spec["data"], spec["layout"], frames)
    if frames:
        place = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
        steps = [_control("", [frame["name"]]) for frame in frames]
        buttons = [_control("Play", None, 150), _control("Pause", [None])]
        slider = {**place, "steps": steps, "currentvalue": {"visible": False}, "pad": {"t": 44}}
        menu = {**place, "type": "buttons", "direction": "right", "buttons": buttons, "pad": {"t": 84}}
        figure.update_layout(sliders=[slider], updatemenus=[menu], height=figure.layout.height + 130, margin_b=180)
    return figure


def iteration(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """The model's own solver at work on the covariance, with a slider."""
    return _figure(iteration_of(Study(model, rows, sample_weight).run))


def rotations(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """The covariance as a heat map that Jacobi's rotations drain to its diagonal, with a slider."""
    return _figure(iteration_of(Study(model, rows, sample_weight).run_of("jacobi")))


def convergence(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """Three solvers' errors on this covariance, step by step, on a logarithmic scale."""
    return _figure(race_of(Study(model, rows, sample_weight)))


def turning_direction(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """A line that turns through two columns' cloud, beside the curve of its variance, with a slider."""
    study = Study(model, rows, sample_weight)
    return _figure(turning_direction_of(study, Points(model, study.rows, level=None)))


def scree(model: PCA) -> Figure:
    """Each kept component's share of the variance, and the cumulative share (Cattell, 1966)."""
    return _figure(scree_of(checked(model)))


def scores(model: PCA, rows: Any, groups: Any = None, names: Any = None, components: Any = (1, 2)) -> Figure:
    """The rows on two components, counted from 1. `groups` colours them and `names` show on hover: one label a row."""
    return _figure(scores_of(Points(model, LabelledRows(model, rows, groups, names), components)))


def biplot(model: PCA, rows: Any, groups: Any = None, names: Any = None, components: Any = (1, 2)) -> Figure:
    """The whitened scores, and an arrow for each column's correlations with two components (Gabriel, 1971)."""
    return _figure(biplot_of(Points(model, LabelledRows(model, rows, groups, names), components)))


def loadings(model: PCA) -> Figure:
    """The leading components' loadings, coloured by correlation so that a column's unit does not matter."""
    model = checked(model)
    return _figure(loadings_of(model, "PC", model.loadings_))


def outliers(model: PCA, rows: Any, groups: Any = None, names: Any = None, level: float = 0.99) -> Figure:
    """The fitted rows' T² and squared residual, with the limits that `level` of a normal population stay within."""
    return _figure(outliers_of(Points(model, LabelledRows(model, rows, groups, names), level=level)))


def proven_digits(certificate: Any) -> Figure:
    """How many digits of each variance a certificate proves."""
    return _figure(proven_digits_of(certificate))
