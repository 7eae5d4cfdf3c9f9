"""Figures and whole pages, drawn with plotly: the solvers at work, and the result of a fit.

charts/ has a file for each figure. lesson.py and report.py arrange figures and text, and page.py turns them into HTML.
docs/explain.md describes the functions.
"""

from typing import Any

try:
    import latex2mathml  # noqa: F401
    from plotly.graph_objects import Figure
except ImportError as error:
    raise ImportError(
        f'figures and pages need {error.name}; in a clone of purepca, run: pip install ".[plot]"', name=error.name
    ) from error

from ..explain.analysed_table import AnalysedTable
from ..explain.labelled_rows import LabelledRows
from ..explain.shown_fit import ShownFit
from ..model.pca import PCA
from .charts.biplot import biplot_chart
from .charts.convergence import race_chart
from .charts.drawing import as_figure
from .charts.loadings import loadings_chart
from .charts.outliers import outliers_chart
from .charts.scores import scores_chart
from .charts.turning_direction import turning_direction_chart
from .charts.variances import proven_digits_chart, scree_chart
from .lesson import animation, lesson_page, solver_page
from .report import report_page
from .scored_rows import ScoredRows

__all__ = ["lesson_page", "solver_page", "report_page"]
__all__ += ["iteration", "rotations", "convergence", "turning_direction"]
__all__ += ["scree", "scores", "biplot", "loadings", "outliers", "proven_digits"]


def iteration(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """The model's own solver at work on the covariance, with a slider."""
    return as_figure(animation(AnalysedTable(model, rows, sample_weight).run))


def rotations(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """The covariance as a heat map that Jacobi's rotations drain to its diagonal, with a slider."""
    return as_figure(animation(AnalysedTable(model, rows, sample_weight).run_of("jacobi")))


def convergence(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """Three solvers' errors on this covariance, step by step, on a logarithmic scale."""
    return as_figure(race_chart(AnalysedTable(model, rows, sample_weight)))


def turning_direction(model: PCA, rows: Any, sample_weight: Any = None) -> Figure:
    """A line that turns through two columns' cloud, beside the curve of its variance, with a slider."""
    return as_figure(turning_direction_chart(AnalysedTable(model, rows, sample_weight)))


def scree(model: PCA) -> Figure:
    """Each kept component's share of the variance, and the cumulative share."""
    return as_figure(scree_chart(ShownFit(model)))


def scores(model: PCA, rows: Any, groups: Any = None, names: Any = None, components: Any = (1, 2)) -> Figure:
    """The rows on two components, counted from 1. `groups` colours them and `names` show on hover: one label a row."""
    return as_figure(scores_chart(ScoredRows(LabelledRows(model, rows, groups, names), components)))


def biplot(model: PCA, rows: Any, groups: Any = None, names: Any = None, components: Any = (1, 2)) -> Figure:
    """The whitened scores, and an arrow for each column's correlations with two components."""
    return as_figure(biplot_chart(ScoredRows(LabelledRows(model, rows, groups, names), components)))


def loadings(model: PCA) -> Figure:
    """The leading components' loadings, coloured by correlation so that a column's unit does not matter."""
    return as_figure(loadings_chart(ShownFit(model)))


def outliers(model: PCA, rows: Any, groups: Any = None, names: Any = None, level: float = 0.99) -> Figure:
    """The fitted rows' T² and squared residual, with the limits that `level` of a normal population stay within."""
    return as_figure(outliers_chart(ScoredRows(LabelledRows(model, rows, groups, names), level=level)))


def proven_digits(certificate: Any) -> Figure:
    """How many digits of each variance a certificate proves."""
    return as_figure(proven_digits_chart(certificate))
