"""The two pages: which figure stands where, and what is said of it."""

from typing import Any

from ..explain.parts import Grid, number, shortened
from ..explain.stages import stages
from ..explain.study import Study
from ..model.pca import PCA
from ..model.summary import counted, headline, notes_on
from .fit_figures import loadings, proven_digits, scree
from .markup import figure_html, heading, page, part_html
from .points import LEVEL, Points
from .row_figures import biplot_of, outliers_of, scores_of
from .solver_figures import convergence_of, rotations_of, turning_direction_of

_WORST_LISTED = 8
_SCREE = "Bars show each component's share of all the variance, and the line their running total."


def _scores(points: Points) -> str:
    caption = "Each row on the first two components." if points.rank > 1 else "Each row's score on the one component."
    caption += " Point at a row for its name, and drag to zoom."
    if points.note and points.limits:
        caption += " Outliers are hollow. They are not thinned like the rest, so they look more common than they are."
    return figure_html("scores", scores_of(points), caption)


def _solver_figures(study: Study) -> list[str]:
    run = study.jacobi
    drained = (
        "Jacobi's iteration. Press Play, or drag the slider. Each rotation mixes two rows and the same two columns, "
        "and empties the ringed entries. Blue is positive and orange negative, on a logarithmic scale. What stays on "
        "the diagonal is the eigenvalues."
    )
    if not all(rotation.matrix for rotation in run.rotations):
        drained += " The further the run goes, the more rotations the slider skips."
    race = (
        "The three solvers on this covariance. Power iteration and Rayleigh ascent show the residual of the first "
        "component; Jacobi shows the off-diagonal norm, and finds all components at once. A straight line gains the "
        "same number of digits at every step. Power iteration bends down where it squares its matrix, and Rayleigh "
        "ascent where its finisher starts. An error of exactly 0 is drawn at the bottom."
    )
    return [
        figure_html("rotations", rotations_of(study), drained),
        figure_html("convergence", convergence_of(study), race),
    ]


def lesson_page(model: PCA, rows: Any, title: str = "PCA, step by step", sample_weight: Any = None) -> str:
    """The terminal's lesson, with figures that move, as one HTML page that works offline."""
    study = Study(model, rows, sample_weight)
    figures = {"iteration": _solver_figures(study), "choice": [figure_html("scree", scree(model), _SCREE)]}
    figures["projection"] = [_scores(Points(model, study.rows, judged=False))]
    if len(study.watched) > 1:
        caption = (
            "What the solver looks for, in the plane of two columns. As the line turns, the variance of the blue feet "
            "along it rises, and the mean square of the orange distances falls. By Pythagoras their sum cannot "
            "change, so the line of most variance is also the line that fits best (proof: variance_or_distance)."
        )
        figures["covariance"] = [figure_html("direction", turning_direction_of(study), caption)]
    blocks = []
    for i, (key, stage) in enumerate(stages(study).items()):
        blocks.append(heading(f"{i + 1}. {stage.title}"))
        blocks += [part_html(part, tuple(stage.proofs)) for part in stage.parts] + figures.get(key, [])
    return page(title, headline(model) + ". To see a proof that is named below, run: purepca prove NAME", blocks)


def _outlier_section(points: Points) -> list[str]:
    if not points.limits:
        return [part_html(f"No row can be judged: {points.why_no_limits}.")]
    has_q = bool(points.model.residual_deviation_)
    caption = "T² is how far out a row lies along the kept components"
    caption += ", and Q its squared distance from them. " if has_q else "; they leave no residual. "
    caption += (
        f"In a normal population {1 - LEVEL:.0%} of rows would pass {'each' if has_q else 'the'} dashed limit. "
        f"Here the count beyond is {len(points.outliers):,}, of {counted(len(points.all), 'row')}."
    )
    blocks = [figure_html("outliers", outliers_of(points), caption)]
    if points.outliers:
        lines = [(shortened(points.name(point), 40), point.t2, point.q) for point in points.outliers[:_WORST_LISTED]]
        cells = [["Row", "T²", "Q"]] + [
            [name, number(t2), number(q)] for name, t2, q in lines + [("limit", *points.limits)]
        ]
        blocks.append(part_html([Grid("Furthest beyond a limit", [row[: 2 + has_q] for row in cells])]))
    return blocks


def report_page(
    model: PCA, rows: Any, groups: Any = None, names: Any = None, certificate: Any = None, title: str = "PCA report"
) -> str:
    """A fit in figures, as one HTML page that works offline. `groups` and `names` hold one label for each row."""
    points = Points(model, rows, groups, names)
    blocks = [part_html(note) for note in notes_on(model)]
    blocks += [heading("Variance"), figure_html("scree", scree(model), _SCREE), heading("Scores"), _scores(points)]
    if points.rank > 1:
        caption = (
            "An arrow shows its column's correlations with the two components, on a scale where the circle is a "
            "correlation of 1. Rows that lie far along an arrow tend to be high in that column, and columns whose "
            "long arrows point the same way are correlated."
        )
        blocks += [heading("Biplot"), figure_html("biplot", biplot_of(points), caption)]
    caption = (
        "A loading is a component's entry times its standard deviation. The colour is the column's correlation with "
        "the component, which does not depend on units. Point at a cell for both."
    )
    blocks += [heading("Loadings"), figure_html("loadings", loadings(model), caption)]
    blocks += [heading("Outliers"), *_outlier_section(points)]
    if certificate is not None:
        caption = (
            "The certificate proves, from the data and in exact arithmetic, at least "
            f"{counted(min(certificate.correct_digits[: points.rank]), 'correct digit')} in every variance"
            f"{' that is not null' * (points.rank < model.n_components_)}. The dashed line marks 12 digits."
        )
        blocks += [heading("Proven digits"), figure_html("digits", proven_digits(certificate), caption)]
    return page(title, headline(model) + ".", blocks)
