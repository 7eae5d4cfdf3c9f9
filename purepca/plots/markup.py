"""HTML: one page that holds its figures and plotly itself. All text is escaped here."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Optional

from plotly.offline import get_plotlyjs

from ..explain.parts import Formula, Grid, Part
from .points import Points
from .style import DARK, Spec, rounded
from .typesetting import formula_html

# Whatever the data holds, nothing may be fetched or sent.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_MOST_NUMBERS = 600_000  # of scores and correlations, for the components that can be chosen on a page


def _table(grid: Grid) -> str:
    def cell(tag: str, text: str, heading: str) -> str:
        whole = f' title="{escape(grid.wholes[text])}"' if grid.wholes.get(text, text) != text else ""
        kind = ' class="bar"' * (not heading and "█" in text)
        return f"<{tag}{whole}{kind}>{escape(text)}</{tag}>"

    rows = [
        "".join(cell("td" if i else "th", text, heading) for text, heading in zip(row, grid.cells[0]))
        for i, row in enumerate(grid.cells)
    ]
    return f"<table><caption>{escape(grid.caption)}</caption><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def part_html(part: Part) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    if isinstance(part, Formula):
        return formula_html(part)
    return f'<div class="scroll">{"".join(map(_table, part))}</div>'


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def _data(value: object, attributes: str = "") -> str:
    source = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False).replace("<", "\\u003c")
    return f'<script type="application/json"{attributes}>{source}</script>'


def _controls(html: str) -> str:
    return html and f'<div class="controls">{html}</div>'


def figure_html(name: str, spec: Spec, caption: str, above: str = "") -> str:
    """The legend and the player are the browser's own controls, so they wrap on a phone and work by keyboard."""
    layout, last = spec["layout"], len(spec.get("frames", ())) - 1
    legend = "".join(
        f'<label><input type="checkbox" value="{i}" checked> {trace.get("meta", trace["name"])}</label>'
        for i, trace in enumerate(spec["data"])
        if trace["showlegend"]
    )
    player = f'<button>Play</button><input type="range" aria-label="Step" value="0" max="{last}">' * (last >= 0)
    size = f"--height:{layout['height']}px;min-width:{spec.get('width', 0)}px"
    label = f"Figure: {name}. The left and right arrow keys go through its values."
    return (
        f'<figure>{above}<output></output><div class="scroll"><div id="{name}" class="plot {layout.get("meta", "")}" '
        f'style="{size}" tabindex="0" role="group" aria-label="{label}"></div></div>{_controls(legend)}'
        f"{_controls(player)}{_data(spec)}<figcaption>{escape(caption)}</figcaption></figure>"
    )


def choosable(points: Points) -> list[int]:
    """The axes that a page offers: all, unless their numbers would make it too large."""
    room = max(4, _MOST_NUMBERS // (len(points.drawn) + points.model.n_features_in_))
    return sorted({*range(min(room, len(points.axes))), *points.pair})


def plane_html(name: str, spec: Spec, caption: str, points: Points) -> str:
    """A figure of the rows, with a menu for each of its two axes."""
    offered, menus = choosable(points), ""
    if points.rank > 1:
        spec["choices"] = [spec["choices"][i] for i in offered]
        for side, chosen in zip(("Across", "Up"), points.pair):
            options = [
                f'<option value="{n}"{" selected" * (i == chosen)}>{points.axes[i].name}' for n, i in enumerate(offered)
            ]
            menus += f'<label>{side} <select name="{side}">{"".join(options)}</select></label>'
        count = min(points.model.n_components_, points.model.rank_) * (2 if points.rotated else 1)
        menus += f"This page has {len(offered)} of the {count} components." * (len(offered) < count)
    return figure_html(name, spec, caption, _controls(menus))


def page(title: str, lead: str, blocks: Sequence[str], points: Optional[Points] = None) -> str:
    style, script = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    offered = choosable(points) if points else []
    scores = {point.row: rounded(point.scores[i] for i in offered) for point in points.drawn} if points else {}
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>\n{style}</style></head><body>',
            f'<h1>{escape(title)}</h1><p class="lead">{escape(lead)}</p>',
            *blocks,
            _data({"dark": DARK, "scores": scores}, ' id="shared"'),
            f"<script>{get_plotlyjs()}</script><script>\n{script}</script></body></html>\n",
        ]
    )
