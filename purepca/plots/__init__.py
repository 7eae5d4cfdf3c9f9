"""Figures and whole pages, drawn with plotly: the solvers at work, and the result of a fit."""

try:
    import plotly  # noqa: F401
except ImportError as error:
    raise ImportError(
        'figures and pages need plotly; in a clone of purepca, run: pip install ".[plot]"', name="plotly"
    ) from error

from .fit_figures import loadings, proven_digits, scree
from .pages import lesson_page, report_page
from .row_figures import biplot, outliers, scores
from .solver_figures import convergence, rotations, turning_direction

__all__ = [
    "biplot",
    "convergence",
    "lesson_page",
    "loadings",
    "outliers",
    "proven_digits",
    "report_page",
    "rotations",
    "scores",
    "scree",
    "turning_direction",
]
