"""How all figures look. The colours are for light paper, and page.css has the same ones."""

from typing import Any

DARK: dict[str, str] = {}  # what a page puts in each colour's place for a reader in dark mode


def _colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER, RULE, GREY = _colour("#ffffff", "#14181d"), _colour("#e4e8ec", "#2a323b"), _colour("#9aa4af", "#6b7683")
INK, MUTED = _colour("#1f2933", "#e3e8ee"), _colour("#5f6b78", "#a3aebb")
BLUE, ORANGE, GREEN = _colour("#1f6fb2", "#5aa9ea"), _colour("#c9560a", "#f58f45"), _colour("#11906b", "#35c49a")
PALETTE = [BLUE, ORANGE, GREEN, _colour("#b0469b", "#db78c7"), "#d9a400", _colour("#55b1e3", "#b5e6ff")]
PALETTE += [_colour("#7a4b2a", "#b08968"), _colour("#5b45b5", "#9886ea"), "#8fae1b", "#e0405f", INK]
_SIGNED = [[0, _colour("#e8853a", "#9c4a0c")], [0.5, PAPER], [1, _colour("#4f9bd9", "#1a64a8")]]  # ink reads on all
HEAT_MAP = {"type": "heatmap", "colorscale": _SIGNED, "zmin": -1, "zmax": 1, "textfont": {"color": INK}}

_BOTTOM: dict[str, Any] = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"}
COLOUR_BAR = {**_BOTTOM, "xref": "container", "x": 0, "xanchor": "left", "xpad": 20, "len": 320, "lenmode": "pixels"}
COLOUR_BAR.update(thickness=8, outlinewidth=0, tickangle=0, ticklabeloverflow="allow")

_AXIS = {"gridcolor": RULE, "zerolinecolor": GREY, "automargin": True, "exponentformat": "power"}
_AXIS["title"] = {"standoff": 8, "font": {"size": 12}}
TEMPLATE = {
    "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 12, "color": INK},
    "paper_bgcolor": PAPER,
    "plot_bgcolor": PAPER,
    "title": {"font": {"size": 12, "color": MUTED}, "x": 0, "xanchor": "left", "pad": {"l": 2}},
    "margin": {"l": 10, "r": 10, "t": 56, "b": 10},
    "legend": {**_BOTTOM, "itemsizing": "constant"},
    "modebar": {"bgcolor": PAPER, "color": MUTED, "activecolor": BLUE},
    "annotationdefaults": {"arrowhead": 0, "arrowwidth": 0.6, "arrowcolor": GREY, "bgcolor": PAPER + "d0"},
    "shapedefaults": {"line": {"color": GREY, "width": 1}},
    "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
