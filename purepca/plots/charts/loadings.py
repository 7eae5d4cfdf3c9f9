"""The loadings as a heat map, with a line for each column of the table."""

from collections.abc import Sequence

from ...explain.document import number, short_names
from ...explain.shown_fit import ShownFit
from ...linalg.primitives import hypot
from ..components import Component, principal_components
from ..scored_rows import top
from .drawing import Spec, chart, literal, rounded, tooltip
from .theme import COLOUR_BAR, HEAT_MAP

_MOST_COMPONENTS, _MOST_COLUMNS, _MOST_WRITTEN = 12, 250, 40
_CAPTION = (
    "A loading is a component's entry times its standard deviation. The colour is the column's correlation with the "
    "component, which does not depend on units. Point at a cell for both, and for the column's contribution."
)


def loadings_chart(fit: ShownFit, rotated: Sequence[Component] = ()) -> Spec:
    """Of the rotated components, or else of the principal ones."""
    drawn = (rotated or principal_components(fit))[:_MOST_COMPONENTS]
    by_column = list(zip(*(component.loadings for component in drawn)))
    lengths = [hypot(*component.loadings) or 1.0 for component in drawn]
    shown = sorted(top({j: hypot(*entries) for j, entries in enumerate(by_column)}, _MOST_COLUMNS))
    labels = short_names([fit.names[j] for j in shown], 20)
    is_written, is_standard = len(shown) <= _MOST_WRITTEN, fit.options["scale"] == "standard"
    heat = {
        **HEAT_MAP,
        "x": [component.name for component in drawn],
        "y": list(map(literal, labels)),
        "z": [rounded((component.correlations[j] for component in drawn), 3) for j in shown],
        "text": [[f"{round(x, 2) + 0.0:.2f}" if is_standard else number(x, 2) for x in by_column[j]] for j in shown],
        "texttemplate": "%{text}" if is_written else "",
        "hovertext": [[tooltip(fit.names[j])] * len(drawn) for j in shown],
        "customdata": [rounded((x / length) ** 2 for x, length in zip(by_column[j], lengths)) for j in shown],
        "hovertemplate": "%{hovertext}<br>%{x}: loading %{text}<br>correlation %{z}<br>contribution %{customdata:.1%}",
        "xgap": 2,
        "ygap": 2 if is_written else 0,
        "colorbar": {**COLOUR_BAR, "tickvals": [-1, -0.5, 0, 0.5, 1]},
    }
    layout = {
        "xaxis": {"side": "top", "showgrid": False, "tickangle": 0},
        "yaxis": {"type": "category", "autorange": "reversed", "showgrid": False},
        "height": 140 + 22 * min(len(shown), _MOST_WRITTEN),
    }
    notes = [
        f"The first {len(drawn)} of {fit.rank} components" if len(drawn) < fit.rank else "",
        f"The {len(shown)} of {len(fit.names):,} columns that load most" if len(shown) < len(fit.names) else "",
        "" if is_written else "Point at a cell for its name and numbers, or zoom in",
    ]
    width = 6 * max(map(len, labels)) + 40 * len(drawn)
    return chart("varimax" if rotated else "loadings", _CAPTION, [heat], layout, *notes, width=width)
