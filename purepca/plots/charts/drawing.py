"""Charts and their traces, as plotly's JSON. Users' text gets into them only through `literal`."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from plotly.graph_objects import Figure

from .theme import TEMPLATE

Spec = dict[str, Any]
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "&<>$%#"}


def chart(name: str, caption: str, data: list[Spec], layout: Spec, *notes: str, **more: Any) -> Spec:
    """A figure with the notes that stand above it, and the name and caption that it has on a page.

    `more` may have `frames`, and what else page.js reads. A trace has a tooltip only if it has a template.
    """
    for trace in data:
        trace["showlegend"] = "name" in trace
        if "hovertemplate" in trace:
            trace["hovertemplate"] += "<extra></extra>"
        else:
            trace["hoverinfo"] = "skip"
    title = {"text": "<br>".join(filter(None, notes))}
    layout = {"template": {"layout": TEMPLATE}, "height": 400, "title": title, **layout}
    return {"name": name, "caption": caption, "data": data, "layout": layout, **more}


def frame(note: str, *data: Spec, **layout: Any) -> Spec:
    """One step of an animation: what it changes in the chart's first traces, and in its layout."""
    return {"data": data, "layout": {"title": {"text": note}, **layout}}


def _control(label: str, target: Any, duration: int = 0) -> Spec:
    timing = {"mode": "immediate", "fromcurrent": True, "frame": {"duration": duration}, "transition": {"duration": 0}}
    return {"label": label, "method": "animate", "args": [target, timing]}


def as_figure(spec: Spec) -> Figure:
    """Frames get plotly's own slider and buttons. A page has the browser's, which work by keyboard."""
    frames = [
        {**step, "name": str(i), "data": [{**new, "type": old["type"]} for new, old in zip(step["data"], spec["data"])]}
        for i, step in enumerate(spec.get("frames", ()))
    ]
    figure = Figure(spec["data"], spec["layout"], frames)
    if frames:
        for trace, first in zip(figure.data, spec["frames"][0]["data"]):
            trace.update(first)
        place = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
        steps = [_control("", [step["name"]]) for step in frames]
        buttons = [_control("Play", None, 150), _control("Pause", [None])]
        figure.update_layout(
            frames[0]["layout"],
            sliders=[{**place, "steps": steps, "currentvalue": {"visible": False}, "pad": {"t": 44}}],
            updatemenus=[{**place, "type": "buttons", "direction": "right", "buttons": buttons, "pad": {"t": 84}}],
            height=figure.layout.height + 130,
            margin_b=180,
        )
    return figure


def literal(text: str) -> str:
    """Text that is shown as it is: plotly would read tags, $…$ and %{…} as markup, and a page #ffffff as a colour."""
    return text.translate(_ENTITIES)


def tooltip(text: str) -> str:
    """The whole text, in lines that fit a phone."""
    return "<br>".join(map(literal, textwrap.wrap(text, 30) if len(text) > 30 else [text]))


def rounded(values: Iterable[float], digits: int = 5) -> list[float]:
    """Digits that no one can see would only make the page larger."""
    return [float(f"{x:.{digits}g}") for x in values]


def axis(title: str, **more: Any) -> Spec:
    return {"title": {"text": title}, **more}


def circle(radius: float) -> Spec:
    return {"type": "circle", "x0": -radius, "x1": radius, "y0": -radius, "y1": radius, "layer": "below"}


def line(colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Spec:
    return {"type": "scatter", "mode": "lines", "line": {"color": colour, "width": width, "dash": dash}, **more}


def dots(colour: Any, size: float, opacity: float = 1, **more: Any) -> Spec:
    return {"type": "scatter", "mode": "markers", "marker": {"color": colour, "size": size, "opacity": opacity}, **more}


def bars(colour: str, count: int, **more: Any) -> Spec:
    return {"type": "bar", "x": list(range(1, count + 1)), "marker": {"color": colour}, **more}


def arrows(colour: str, width: float, count: int, **more: Any) -> Spec:
    """A line with a head at the end of each of its `segments`."""
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 7 + 2 * width, 0] * count, "opacity": 1}
    return line(colour, width, mode="lines+markers", marker={**heads, "line": {"width": 0}}, **more)


def segments(starts: Sequence[Sequence[float]], ends: Sequence[Sequence[float]]) -> Spec:
    """The coordinates of a line with three points for each segment: its start, its end and a gap."""
    return {side: [t for a, b in zip(starts, ends) for t in (a[i], b[i], None)] for i, side in enumerate("xy")}
