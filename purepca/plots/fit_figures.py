"""Figures of a fit that need no rows."""

import math
from typing import Any

from ..explain.labels import short_names
from ..explain.parts import number
from ..linalg.primitives import hypot
from ..linalg.shapes import Matrix
from ..model.pca import PCA
from ..model.summary import display_names, variance_text
from . import style
from .points import top
from .style import BLUE, GREEN, ORANGE, Spec, axis, bars, figure, line, literal, rounded, tooltip

_MOST_COMPONENTS, _MOST_COLUMNS, _MOST_WRITTEN = 12, 250, 40


def _component_axis(count: int) -> Spec:
    """Whole numbers only, and room for five bars, so that one or two are not drawn as walls."""
    ticks = {"tickvals": list(range(1, count + 1))} if count <= 15 else {}
    return axis("Component", range=[0.4, max(count, 5) + 0.6], showgrid=False, tickangle=0, **ticks)


def scree_of(model: PCA) -> Spec:
    k, variances = model.n_components_, list(map(variance_text, model.standard_deviations_))
    shares = bars(rounded(model.explained_variance_ratio_), BLUE, name="Share", customdata=variances)
    shares["hovertemplate"] = "PC%{x}: %{y:.1%}<br>variance %{customdata}"
    cumulative = line(shares["x"], rounded(model.cumulative_variance_ratio_), ORANGE, name="Cumulative share")
    cumulative.update(mode="lines+markers" if k <= 30 else "lines", hovertemplate="up to PC%{x}: %{y:.1%}")
    layout = {"xaxis": _component_axis(k), "yaxis": axis("Share of the variance", tickformat=".0%", range=[0, 1.04])}
    note = f"The {k} kept of {model.rank_} components" * (k < model.rank_)
    return figure([shares, cumulative], {**layout, "height": 340}, note)


def loadings_of(model: PCA, prefix: str, loadings: Matrix) -> Spec:
    """A heat map with a line for each column, from loadings that have a row for each component."""
    rank, names, sizes = min(model.n_components_, model.rank_), display_names(model), model.column_deviations_
    count = min(rank, _MOST_COMPONENTS)
    values, lengths = list(zip(*loadings[:count])), [hypot(*row) or 1.0 for row in loadings[:count]]
    shown = sorted(top([hypot(*entries) for entries in values], _MOST_COLUMNS))
    labels = short_names([names[j] for j in shown], 20)
    is_written, is_standard = len(shown) <= _MOST_WRITTEN, model.scale == "standard"
    heat = {
        **style.SIGNED,
        "x": [f"{prefix}{i + 1}" for i in range(count)],
        "y": list(map(literal, labels)),
        "z": [rounded((x / (sizes[j] or math.inf) for x in values[j]), 3) for j in shown],
        "text": [[f"{round(x, 2) + 0.0:.2f}" if is_standard else number(x, 2) for x in values[j]] for j in shown],
        "texttemplate": "%{text}" * is_written,
        "hovertext": [[tooltip(names[j])] * count for j in shown],
        "customdata": [rounded((x / length) ** 2 for x, length in zip(values[j], lengths)) for j in shown],
        "hovertemplate": "%{hovertext}<br>%{x}: loading %{text}<br>correlation %{z}<br>contribution %{customdata:.1%}",
        "xgap": 2,
        "ygap": 2 * is_written,
        "colorbar": {**style.COLOUR_BAR, "tickvals": [-1, -0.5, 0, 0.5, 1]},
    }
    layout = {
        "xaxis": {"side": "top", "showgrid": False, "tickangle": 0},
        "yaxis": {"type": "category", "autorange": "reversed", "showgrid": False},
        "height": 140 + 22 * min(len(shown), _MOST_WRITTEN),
    }
    notes = [f"The first {count} of {rank} components"] * (count < rank)
    notes += [f"The {len(shown)} of {len(names):,} columns that load most"] * (len(shown) < len(names))
    notes += ["Point at a cell for its name and numbers, or zoom in"] * (not is_written)
    return figure([heat], layout, *notes, width=6 * max(map(len, labels)) + 40 * count)


def proven_digits_of(certificate: Any) -> Spec:
    digits, sines = list(certificate.correct_digits), [number(sine, 2) for sine in certificate.angles]
    hover = "PC%{x}: %{y} digits<br>sine of the axis's error ≤ %{customdata}"
    layout = {"xaxis": _component_axis(len(digits)), "yaxis": axis("Proven digits", range=[0, max(15, *digits) + 1])}
    return figure([bars(digits, GREEN, customdata=sines, hovertemplate=hover)], {**layout, "height": 280})
