"""HTML: one page that holds its text, its figures and plotly itself. All text is escaped here, or in a chart."""

import json
from html import escape
from importlib.resources import files
from typing import Optional, Union

from plotly.offline import get_plotlyjs

from ..explain.document import Formula, Grid, Part
from ..model.summary import headline
from ..model.text import counted
from .charts.drawing import Spec, rounded
from .charts.theme import DARK
from .mathml import formula_html
from .scored_rows import ScoredRows

Block = Union[Part, Spec]
Sections = dict[str, list[Block]]  # by their headings
# Whatever the data holds, nothing may be fetched or sent.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def _table(grid: Grid) -> str:
    """A column after the first that has no heading holds bars."""
    headings, rows = grid.cells[0], []
    for label, *cells in grid.cells[1:]:
        tags = ["<td>" if heading else '<td class="bar">' for heading in headings[1:]]
        rows.append(f"<tr><td>{escape(label)}</td>" + "".join(f"{a}{escape(b)}</td>" for a, b in zip(tags, cells)))
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    return f"<table><caption>{escape(grid.caption)}</caption><tr>{head}{''.join(rows)}</table>"


def _data(value: object, attributes: str = "") -> str:
    source = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False).replace("<", "\\u003c")
    return f'<script type="application/json"{attributes}>{source}</script>'


def _figure(spec: Spec) -> str:
    """The menus, the legend and the player are the browser's own controls, which wrap and work by keyboard."""
    menus = legend = player = ""
    for side, chosen in zip(("Across", "Up"), spec.get("pair", ())):
        options = [f"<option{' selected' * (j == chosen)}>{x['name']}" for j, x in enumerate(spec["choices"])]
        menus += f'<label>{side} <select name="{side}">{"".join(options)}</select></label>'
    for i, trace in enumerate(spec["data"]):
        if trace["showlegend"]:
            legend += f'<label><input type="checkbox" value="{i}" checked> {trace.get("meta", trace["name"])}</label>'
    if "frames" in spec:
        last = len(spec["frames"]) - 1
        player = f'<button>Play</button><input type="range" aria-label="Step" value="0" max="{last}">'
    menus, legend, player = (html and f'<div class="controls">{html}</div>' for html in (menus, legend, player))
    size = f"--height:{spec['layout']['height']}px;min-width:{spec.get('width', 0)}px"
    label = f"Figure: {spec['name']}. The left and right arrow keys go through its values."
    return (
        f'<figure>{menus}<output></output><div class="scroll"><div id="{spec["name"]}" class="plot" style="{size}" '
        f'tabindex="0" role="group" aria-label="{label}"></div></div>{legend}{player}{_data(spec)}'
        f"<figcaption>{escape(spec['caption'])}</figcaption></figure>"
    )


def _html(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, Formula):
        return formula_html(block)
    if isinstance(block, dict):
        return _figure(block)
    return f'<div class="scroll">{"".join(map(_table, block))}</div>'


def page(title: str, lead: str, sections: Sections, scores: Optional[Spec] = None) -> str:
    """Empty sections and paragraphs are left out."""
    style, script = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    title = escape(title.encode(errors="replace").decode())  # a file's name need not be Unicode
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<title>{title}</title><link rel="icon" href="data:,"><style>\n{style}</style></head><body>',
        f'<h1>{title}</h1><p class="lead">{escape(lead)}</p>',
    ]
    for heading, blocks in sections.items():
        if blocks:
            lines += [f"<h2>{escape(heading)}</h2>", *map(_html, filter(None, blocks))]
    lines.append(_data({"dark": DARK, "scores": scores}, ' id="shared"'))
    return "\n".join([*lines, f"<script>{get_plotlyjs()}</script><script>\n{script}</script></body></html>\n"])


def fit_page(title: str, sections: Sections, scored: ScoredRows) -> str:
    """A page under the summary's headline, with the drawn rows' scores on each component that its menus offer."""
    lead, rows = headline(scored.fit.model) + ".", counted(len(scored.distances), "row")
    if f"of {rows} " not in lead:  # rows of weight 0 are not among the fit's, but they are on the page
        lead += f" Scores are shown for {rows}."
    scores = {str(i): rounded(scored.scores[i]) for i in scored.drawn}
    return page(title, lead, sections, scores)
