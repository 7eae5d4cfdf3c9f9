"""A bar for each component: its share of the variance, or its proven digits.

Source: Cattell, The scree test for the number of factors (1966).
"""

from typing import Any

from ...explain.document import number
from ...explain.shown_fit import ShownFit
from ...model.text import variance_text
from .drawing import Spec, axis, bars, chart, line, rounded
from .theme import BLUE, GREEN, ORANGE


def _component_axis(count: int) -> Spec:
    """Whole numbers only, and room for five bars, so that one or two are not drawn as walls."""
    ticks = list(range(1, count + 1)) if count <= 15 else None
    return axis("Component", range=[0.4, max(count, 5) + 0.6], showgrid=False, tickangle=0, tickvals=ticks)


def scree_chart(fit: ShownFit) -> Spec:
    model, k = fit.model, fit.model.n_components_
    shares = bars(BLUE, k, name="Share", y=rounded(model.explained_variance_ratio_))
    shares["customdata"] = list(map(variance_text, model.standard_deviations_))
    shares["hovertemplate"] = "PC%{x}: %{y:.1%}<br>variance %{customdata}"
    cumulative = line(ORANGE, name="Cumulative share", x=shares["x"], y=rounded(model.cumulative_variance_ratio_))
    cumulative.update(mode="lines+markers" if k <= 30 else "lines", hovertemplate="up to PC%{x}: %{y:.1%}")
    layout = {"xaxis": _component_axis(k), "yaxis": axis("Share of the variance", tickformat=".0%", range=[0, 1.04])}
    caption = "Bars show each component's share of all the variance, and the line their running total."
    note = f"The {k} kept of {model.rank_} components" if k < model.rank_ else ""
    return chart("scree", caption, [shares, cumulative], {**layout, "height": 340}, note)


def proven_digits_chart(certificate: Any) -> Spec:
    digits, sines = list(certificate.correct_digits), [number(sine, 2) for sine in certificate.angles]
    hover = "PC%{x}: %{y} digits<br>sine of the axis's error ≤ %{customdata}"
    data = [bars(GREEN, len(digits), y=digits, customdata=sines, hovertemplate=hover)]
    layout = {"xaxis": _component_axis(len(digits)), "yaxis": axis("Proven digits", range=[0, max(15, *digits) + 1])}
    return chart("digits", "The digits proved in each variance.", data, {**layout, "height": 280})
