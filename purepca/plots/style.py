"""What all figures share: their look, their controls, and the one way in which users' text gets into them."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from plotly.graph_objects import Figure

from ..explain.parts import shortened

Spec = dict[str, Any]

INK, MUTED, RULE, GREY = "#1f2933", "#5f6b78", "#e4e8ec", "#aab3bd"
BLUE, ORANGE, GREEN = "#1f6fb2", "#d9620f", "#11906b"
PALETTE = [BLUE, ORANGE, GREEN, "#b0469b", "#d9a400", "#55b1e3", "#7a4b2a", "#5b45b5", "#8fae1b", "#d42a4c", INK]
DIVERGING = [[0, "#8f3400"], [0.25, "#f0a467"], [0.5, "#ffffff"], [0.75, "#7db4de"], [1, "#0c3f73"]]

_AXIS = {
    "gridcolor": RULE,
    "zerolinecolor": GREY,
    "automargin": True,
    "exponentformat": "power",
    "title": {"standoff": 8},
}
_LAYOUT = {
    "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 12, "color": INK},
    "title": {"font": {"size": 12, "color": MUTED}, "x": 0, "xanchor": "left", "pad": {"l": 2}},
    "margin": {"l": 10, "r": 10, "t": 34, "b": 10},
    "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "yref": "container", "y": 0, "yanchor": "bottom"},
    "hovermode": "closest",
    "hoverlabel": {"bgcolor": "white", "namelength": 0},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def figure(data: list[Spec], layout: Spec, note: str = "", frames: Sequence[Spec] = ()) -> Figure:
    """`note` stands above the figure."""
    layout = {"template": {"layout": _LAYOUT}, "height": 400, "title": {"text": note}, **layout}
    return Figure(data, layout, list(frames))


def plain(text: object, most: int = 80) -> str:
    """Text that plotly will show as it is: it would read tags, entities, $…$ and %{…} as markup."""
    return escape(shortened(str(text), most), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def categories(names: Iterable[str]) -> list[str]:
    """Labels for an axis, where two that are alike would become one."""
    labels: dict[str, None] = {}
    for i, name in enumerate(names):
        label = plain(name, 20)
        while label in labels or not label:
            label += f" #{i + 1}"
        labels[label] = None
    return list(labels)


def rounded(values: Iterable[float], digits: int = 5) -> list[float]:
    """Digits that no one can see would only make the page larger."""
    return [float(f"{x:.{digits}g}") for x in values]


def line(x: Sequence[Any], y: Sequence[Any], colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Spec:
    stroke = {"color": colour, "width": width, "dash": dash}
    quiet = {} if "name" in more else {"showlegend": False, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": stroke, **quiet, **more}


def player(frames: Sequence[Spec], milliseconds: int, below: int = 30) -> Spec:
    """The layout of play and pause buttons and a slider, `below` pixels under the figure."""

    def animate(label: str, target: Any, duration: int = 0) -> Spec:
        timing = {"frame": {"duration": duration, "redraw": True}, "transition": {"duration": 0}}
        return {
            "label": label,
            "method": "animate",
            "args": [target, {"mode": "immediate", "fromcurrent": True, **timing}],
        }

    place = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top", "bordercolor": GREY}
    buttons = [animate("Play", None, milliseconds), animate("Pause", [None])]
    slider = {
        "steps": [animate(frame["name"], [frame["name"]]) for frame in frames],
        "pad": {"t": below},
        "currentvalue": {"visible": False},
        "font": {"color": "rgba(0,0,0,0)", "size": 1},
        "ticklen": 0,
        "minorticklen": 0,
        "bgcolor": RULE,
        "activebgcolor": BLUE,
        "transition": {"duration": 0},
    }
    menu = {"type": "buttons", "direction": "right", "showactive": False, "buttons": buttons, "pad": {"t": below + 36}}
    return {"sliders": [{**place, **slider}], "updatemenus": [{**place, **menu}]}
