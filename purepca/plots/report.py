"""The report: which figure stands where, and what is said of it."""

from typing import Any

from ..explain.labels import LabelledRows
from ..explain.parts import Grid, number
from ..model.estimator import plain
from ..model.pca import PCA
from ..model.summary import counted, headline, notes_on, proof_note
from .fit_figures import loadings_of, proven_digits_of, scree_of
from .markup import figure_html, heading, page, part_html, plane_html
from .points import MOST_OUTLIERS, Points
from .row_figures import biplot_of, outliers_of, scores_of

_BIPLOT = (
    "An arrow shows its column's correlations with the two components, on a scale where the circle is a correlation "
    "of 1. Rows that lie far along an arrow tend to be high in that column, and columns whose long arrows point the "
    "same way are correlated."
)
_LOADINGS = (
    "A loading is a component's entry times its standard deviation. The colour is the column's correlation with the "
    "component, which does not depend on units. Point at a cell for both, and for the column's contribution."
)


def lead_for(points: Points) -> str:
    """The summary's headline. Rows of weight 0 are not among the fit's, but they are on the page."""
    lead, rows = headline(points.model), counted(len(points.all), "row")
    return lead + "." + f" The figures are of {rows}." * (f"of {rows} " not in lead)


def scree_html(model: PCA) -> str:
    caption = "Bars show each component's share of all the variance, and the line their running total."
    return figure_html("scree", scree_of(plain(model)), caption)


def scores_html(points: Points) -> str:
    caption = f"Each row on {'two components' if points.rank > 1 else 'the one component'}."
    caption += " RC1, RC2, … are the components after varimax rotation." * bool(points.rotated)
    caption += " Point at a row for its name, or use the arrow keys. Drag to zoom."
    if points.note and points.outliers:
        caption += " Outliers are hollow. They are not thinned like the rest, so they look more common than they are."
    return plane_html("scores", scores_of(points), caption, points)


def _varimax_section(model: PCA, points: Points) -> list[str]:
    axes = points.axes[: points.rank]
    spec = loadings_of(model, "RC", [[x * points.unit for x in axis.loadings] for axis in axes])
    caption = "The kept components, turned until each loading is near 0 or large. Their shares of the variance: "
    caption += ", ".join(f"{axis.name} {axis.share:.1%}" for axis in axes) + "."
    return [heading("Loadings after varimax rotation"), figure_html("varimax", spec, caption)]


def _outlier_section(points: Points, level: float) -> list[str]:
    if not points.limits:
        return [part_html(f"No row can be judged: {points.why_no_limits}.")]
    has_q, count = points.has_q, len(points.outliers)
    limits = f"T² ≤ {points.limits.t2:.4g}" + f" and Q ≤ {points.limits.q:.4g}" * has_q
    percent = f"{100 * level:.10g}%"
    found = f"{count:,} of {counted(len(points.all), 'row')} beyond the {percent} limits, {limits}."
    caption = "T² is how far out a row lies along the kept components"
    caption += ", and Q its squared distance from them. " if has_q else "; they leave no residual. "
    caption += f"In a normal population {percent} of rows would stay within {'each' if has_q else 'the'} dashed limit."
    blocks = [part_html(found), figure_html("outliers", outliers_of(points), caption)]
    if count:
        listed = points.outliers[:MOST_OUTLIERS]
        cells = [["Row", "T²", "Q"]] + [[points.rows.label(p.row), number(p.t2, 4), number(p.q, 4)] for p in listed]
        caption = f"{'Every outlier' if count <= MOST_OUTLIERS else f'{MOST_OUTLIERS:,} outliers'}, the furthest first"
        blocks.append(part_html([Grid(caption, [row[: 2 + has_q] for row in cells])]))
    return blocks


def report_page(
    model: PCA,
    rows: Any,
    groups: Any = None,
    names: Any = None,
    certificate: Any = None,
    title: str = "PCA report",
    *,
    components: Any = (1, 2),
    level: float = 0.99,
    varimax: bool = False,
) -> str:
    """A fit in figures, as one HTML page that works offline. docs/explain.md describes the options."""
    points = Points(model, LabelledRows(model, rows, groups, names), components, level, varimax)
    model = plain(model)
    blocks = [part_html(note) for note in notes_on(model)]
    blocks += [heading("Variance"), scree_html(model), part_html(proof_note(model))]
    blocks += [heading("Scores"), scores_html(points)]
    if points.rank > 1:
        blocks += [heading("Biplot"), plane_html("biplot", biplot_of(points), _BIPLOT, points)]
    blocks += [heading("Loadings"), figure_html("loadings", loadings_of(model, "PC", model.loadings_), _LOADINGS)]
    if varimax:
        blocks += _varimax_section(model, points)
    blocks += [heading("Outliers"), *_outlier_section(points, level)]
    if certificate is not None:
        digits = figure_html("digits", proven_digits_of(certificate), "The digits proved in each variance.")
        blocks += [heading("Proven digits"), part_html(certificate.verdict()), digits]
    return page(title, lead_for(points), blocks, points)
