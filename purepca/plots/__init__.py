"""Figures and whole pages, drawn with plotly: the solvers at work, and the result of a fit."""

try:
    import latex2mathml  # noqa: F401
    import plotly  # noqa: F401
except ImportError as error:
    raise ImportError(
        f'figures and pages need {error.name}; in a clone of purepca, run: pip install ".[plot]"', name=error.name
    ) from error

from .figures import (
    biplot,
    convergence,
    iteration,
    loadings,
    outliers,
    proven_digits,
    rotations,
    scores,
    scree,
    turning_direction,
)
from .lessons import lesson_page, solver_page
from .report import report_page

__all__ = [
    "biplot",
    "convergence",
    "iteration",
    "lesson_page",
    "loadings",
    "outliers",
    "proven_digits",
    "report_page",
    "rotations",
    "scores",
    "scree",
    "solver_page",
    "turning_direction",
]
