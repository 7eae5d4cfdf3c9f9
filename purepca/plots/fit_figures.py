"""Figures of a fit that need no rows."""

from typing import Any

from plotly.graph_objects import Figure

from ..analysis import correlations
from ..explain.parts import number
from ..explain.units import in_handy_units
from ..linalg.primitives import hypot
from ..model.pca import PCA
from ..model.summary import display_names, variance_text
from .points import top
from .style import BLUE, DIVERGING, GREEN, GREY, ORANGE, Spec, categories, figure, line, rounded

_MOST_COMPONENTS, _MOST_COLUMNS, _MOST_WRITTEN = 6, 250, 30


def _component_axis(count: int) -> Spec:
    """Whole numbers only, and room for five bars, so that one or two are not drawn as walls."""
    ticks = {"tickvals": list(range(1, count + 1))} if count <= 15 else {}
    return {"title": {"text": "Component"}, "range": [0.4, max(count, 5) + 0.6], "showgrid": False, **ticks}


def scree(model: PCA) -> Figure:
    """Each kept component's share of the variance, and the cumulative share."""
    k = in_handy_units(model)[0].n_components_
    places = list(range(1, k + 1))
    bars = {
        "type": "bar",
        "name": "Share",
        "x": places,
        "y": rounded(model.explained_variance_ratio_),
        "marker": {"color": BLUE},
        "customdata": list(map(variance_text, model.standard_deviations_)),
        "hovertemplate": "PC%{x}: %{y:.1%}<br>variance %{customdata}",
    }
    cumulative = line(places, rounded(model.cumulative_variance_ratio_), ORANGE, name="Cumulative share")
    cumulative.update(mode="lines+markers" if k <= 30 else "lines", hovertemplate="up to PC%{x}: %{y:.1%}")
    share_axis = {"title": {"text": "Share of the variance"}, "tickformat": ".0%", "range": [0, 1.04]}
    note = f"The {k} kept of {model.rank_} components" if k < model.rank_ else ""
    return figure([bars, cumulative], {"xaxis": _component_axis(k), "yaxis": share_axis, "height": 380}, note)


def loadings(model: PCA) -> Figure:
    """The leading components' loadings, coloured by correlation so that a column's unit does not matter."""
    count = min(in_handy_units(model)[0].n_components_, model.rank_, _MOST_COMPONENTS)
    values, colours = list(zip(*model.loadings_[:count])), list(zip(*correlations(model)[:count]))
    shown, names = sorted(top([hypot(*entries) for entries in values], _MOST_COLUMNS)), display_names(model)
    is_written = len(shown) <= _MOST_WRITTEN
    heat = {
        "type": "heatmap",
        "x": [f"PC{i + 1}" for i in range(count)],
        "y": categories(names[j] for j in shown),
        "z": [rounded(colours[j], 3) for j in shown],
        "text": [
            [f"{round(x, 2) + 0.0:.2f}" if model.scale == "standard" else number(x, 2) for x in values[j]]
            for j in shown
        ],
        "texttemplate": "%{text}" * is_written,
        "hovertemplate": "%{y}, %{x}<br>loading %{text}<br>correlation %{z}",
        "colorscale": DIVERGING,
        "zmin": -1,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2 * is_written,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "tickvals": [-1, 0, 1], "len": 150, "lenmode": "pixels"},
    }
    layout = {
        "xaxis": {"side": "top", "showgrid": False, "tickangle": 0},
        "yaxis": {"type": "category", "autorange": "reversed", "showgrid": False},
        "height": max(220, 90 + 24 * min(len(shown), _MOST_WRITTEN)),
        "margin": {"t": 54},
    }
    note = f"The {len(shown)} of {len(names):,} columns that load most" if len(shown) < len(names) else ""
    return figure([heat], layout, note)


def proven_digits(certificate: Any) -> Figure:
    """How many digits of each variance a certificate proves."""
    digits = list(certificate.correct_digits)
    bars = {
        "type": "bar",
        "x": list(range(1, len(digits) + 1)),
        "y": digits,
        "marker": {"color": GREEN},
        "customdata": [number(sine, 2) for sine in certificate.angles],
        "hovertemplate": "PC%{x}: %{y} digits<br>sine of the axis's error ≤ %{customdata}",
    }
    promise = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 12, "y1": 12}
    layout = {
        "xaxis": _component_axis(len(digits)),
        "yaxis": {"title": {"text": "Proven digits"}, "range": [0, max(digits + [15]) + 1], "dtick": 3},
        "shapes": [{**promise, "line": {"color": GREY, "width": 1.5, "dash": "dash"}}],
        "height": 280,
    }
    return figure([bars], layout)
