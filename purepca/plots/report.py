"""The report on a fit: which figure stands where, and what is said beside it."""

from typing import Any

from ..explain.document import Grid, number
from ..explain.labelled_rows import LabelledRows
from ..model.pca import PCA
from ..model.summary import notes_on, proof_note
from ..model.text import counted
from .charts.biplot import biplot_chart
from .charts.loadings import loadings_chart
from .charts.outliers import outliers_chart
from .charts.scores import scores_chart
from .charts.variances import proven_digits_chart, scree_chart
from .page import Block, Sections, fit_page
from .scored_rows import MOST_OUTLIERS, ScoredRows


def _outlier_section(scored: ScoredRows) -> list[Block]:
    if not scored.limits:
        return [f"No row can be judged: {scored.why_no_limits}."]
    has_q, count = any(q for _, q in scored.distances.values()), len(scored.outliers)
    limits = f"T² ≤ {scored.limits.t2:.4g}" + (f" and Q ≤ {scored.limits.q:.4g}" if has_q else "")
    if has_q and scored.fit.unit != 1:
        limits += f", in units of ({scored.fit.unit:g})²"
    found = f"{count:,} of {counted(len(scored.distances), 'row')} beyond the {scored.percent} limits, {limits}."
    cells = [["Row", "T²", "Q"] if has_q else ["Row", "T²"]]
    for i in scored.outliers[:MOST_OUTLIERS]:
        label = scored.rows.label(i) + (" (breaks a constant or an exact relation)" if i in scored.off_span else "")
        cells.append([label, *(number(distance, 4) for distance in scored.distances[i][: 1 + has_q])])
    caption = f"{'Every outlier' if count <= MOST_OUTLIERS else f'{MOST_OUTLIERS:,} outliers'}, the furthest first"
    return [found, outliers_chart(scored), [Grid(caption, cells)] if count else ""]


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
    scored = ScoredRows(LabelledRows(model, rows, groups, names), components, level, varimax)
    fit = scored.fit
    sections: Sections = {
        "Variance": [*notes_on(fit.model), scree_chart(fit), proof_note(fit.model)],
        "Scores": [scores_chart(scored)],
        "Biplot": [biplot_chart(scored)] if scored.rank > 1 else [],
        "Loadings": [loadings_chart(fit)],
    }
    if varimax:
        shares = ", ".join(f"{component.name} {component.share:.1%}" for component in scored.rotated)
        text = f"The components, turned until each loading is near 0 or large. Shares of the variance: {shares}."
        sections["Loadings after varimax rotation"] = [text, loadings_chart(fit, scored.rotated)]
    sections["Outliers"] = _outlier_section(scored)
    if certificate is not None:
        sections["Proven digits"] = [certificate.verdict(), proven_digits_chart(certificate)]
    return fit_page(title, sections, scored)
