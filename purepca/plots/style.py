"""What all figures share: their look, and the one way in which users' text gets into them.

A figure is built as plotly's JSON. A page embeds that, and figures.py wraps it for callers.
"""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

Spec = dict[str, Any]

DARK: dict[str, str] = {}  # what a page puts in each colour's place for a reader in dark mode


def _colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER, RULE, GREY = _colour("#ffffff", "#14181d"), _colour("#e4e8ec", "#2a323b"), _colour("#9aa4af", "#6b7683")
INK, MUTED = _colour("#1f2933", "#e3e8ee"), _colour("#5f6b78", "#a3aebb")
BLUE, ORANGE, GREEN = _colour("#1f6fb2", "#5aa9ea"), _colour("#c9560a", "#f58f45"), _colour("#11906b", "#35c49a")
PALETTE = [BLUE, ORANGE, GREEN, _colour("#b0469b", "#db78c7"), "#d9a400", _colour("#55b1e3", "#b5e6ff")]
PALETTE += [_colour("#7a4b2a", "#b08968"), _colour("#5b45b5", "#9886ea"), "#8fae1b", "#e0405f", INK]
_ENDS = _colour("#e8853a", "#9c4a0c"), _colour("#4f9bd9", "#1a64a8")  # on which ink is still easy to read
SIGNED = {"type": "heatmap", "colorscale": [[0, _ENDS[0]], [0.5, PAPER], [1, _ENDS[1]]], "zmin": -1, "zmax": 1}
SIGNED["textfont"] = {"color": INK}
COLOUR_BAR = {"orientation": "h", "thickness": 8, "outlinewidth": 0, "len": 320, "lenmode": "pixels", "tickangle": 0}
COLOUR_BAR.update(
    xref="container", x=0, xpad=20, xanchor="left", yref="container", y=0, yanchor="bottom", ticklabeloverflow="allow"
)

_AXIS = {"gridcolor": RULE, "zerolinecolor": GREY, "automargin": True, "exponentformat": "power"}
_LAYOUT = {
    "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 12, "color": INK},
    "paper_bgcolor": PAPER,
    "plot_bgcolor": PAPER,
    "title": {"font": {"size": 12, "color": MUTED}, "x": 0, "xanchor": "left", "pad": {"l": 2}},
    "margin": {"l": 10, "r": 10, "t": 56, "b": 10},
    "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "itemsizing": "constant"},
    "modebar": {"bgcolor": PAPER, "color": MUTED, "activecolor": BLUE},
    "annotationdefaults": {
        "arrowhead": 0,
        "arrowwidth": 0.6,
        "arrowcolor": GREY,
        "borderpad": 0,
        "bgcolor": PAPER + "d0",
    },
    "hovermode": "closest",
    "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}},
    "xaxis": {**_AXIS, "title": {"standoff": 8, "font": {"size": 12}}},
    "yaxis": {**_AXIS, "title": {"standoff": 8, "font": {"size": 12}}},
}
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "&<>$%#"}


def figure(data: list[Spec], layout: Spec, *notes: str, **more: Any) -> Spec:
    """`notes` stand above the figure. A trace has a tooltip only if it has a template, which is then all of it."""
    for trace in data:
        trace.setdefault("showlegend", "name" in trace)
        if "hovertemplate" in trace:
            trace["hovertemplate"] += "<extra></extra>"
        else:
            trace["hoverinfo"] = "skip"
    layout = {
        "template": {"layout": _LAYOUT},
        "height": 400,
        "title": {"text": "<br>".join(filter(None, notes))},
        **layout,
    }
    return {"data": data, "layout": layout, **more}


def literal(text: str) -> str:
    """Text that is shown as it is: plotly would read tags, $…$ and %{…} as markup, and a page #ffffff as a colour."""
    return text.translate(_ENTITIES)


def tooltip(text: str) -> str:
    """The whole text, in lines that fit a phone."""
    return "<br>".join(map(literal, textwrap.wrap(text, 30) if len(text) > 30 else [text]))


def axis(title: str, **more: Any) -> Spec:
    return {"title": {"text": title}, **more}


def rounded(values: Iterable[float], digits: int = 5) -> list[float]:
    """Digits that no one can see would only make the page larger."""
    return [float(f"{x:.{digits}g}") for x in values]


def line(x: Iterable[Any], y: Iterable[Any], colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Spec:
    stroke = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": list(x), "y": list(y), "line": stroke, **more}


def dots(x: Iterable[Any], y: Iterable[Any], colour: Any, size: float, opacity: float = 1, **more: Any) -> Spec:
    marker = {"color": colour, "size": size, "opacity": opacity}
    return {"type": "scatter", "mode": "markers", "x": list(x), "y": list(y), "marker": marker, **more}


def bars(heights: Sequence[float], colour: Any, **more: Any) -> Spec:
    """At 1, 2, 3, ..."""
    return {"type": "bar", "x": list(range(1, len(heights) + 1)), "y": heights, "marker": {"color": colour}, **more}


def arrows(tips: Sequence[Sequence[float]], colour: str, width: float, **more: Any) -> Spec:
    """Arrows from the origin, as one trace with three points for each: its tail, its tip and a gap."""
    x, y = ([end for tip in tips for end in (0, tip[i], None)] for i in (0, 1))
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 7 + 2 * width, 0] * len(tips), "opacity": 1}
    return line(x, y, colour, width, mode="lines+markers", marker=heads, **more)
