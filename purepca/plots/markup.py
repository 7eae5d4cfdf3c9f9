"""HTML: one page that holds its figures and plotly itself. All text is escaped here."""

import re
from html import escape
from importlib.resources import files

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from ..explain.parts import Formula, Grid, Part

# Whatever the data holds, nothing may be fetched or sent.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def _subscripted(text: str) -> str:
    return re.sub(r"\bc_(pq|pp|qq)", r"c<sub>\1</sub>", escape(text))


def _table(grid: Grid) -> str:
    headings = "".join(f"<th>{_subscripted(cell)}</th>" for cell in grid.cells[0])
    opens = ["<td>"] + ["<td>" if heading else '<td class="bar">' for heading in grid.cells[0][1:]]
    rows = ["".join(f"{tag}{escape(cell)}</td>" for tag, cell in zip(opens, row)) for row in grid.cells[1:]]
    caption = f"<caption>{escape(grid.caption)}</caption>" if grid.caption else ""
    return f"<table>{caption}<tr>{'</tr><tr>'.join([headings] + rows)}</tr></table>"


def part_html(part: Part, proofs: tuple[str, ...] = ()) -> str:
    if isinstance(part, str):
        return f"<p>{_subscripted(part)}</p>"
    if isinstance(part, Formula):
        equations = "".join(f"<span>{_subscripted(text)}</span>" for text in re.split(" {2,}", part.text))
        names = " ".join(f"<code>{escape(name)}</code>" for name in proofs)
        return f'<div class="formula"><p>{equations}</p><p class="proofs">Proofs: {names}</p></div>'
    return f'<div class="tables">{"".join(map(_table, part))}</div>'


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def figure_html(name: str, figure: Figure, caption: str) -> str:
    source = figure.to_json().replace("<", "\\u003c")
    return (
        f'<figure><div id="{name}" class="plot {figure.layout.meta or ""}" style="--height:{figure.layout.height}px">'
        f'</div><script type="application/json">{source}</script><figcaption>{escape(caption)}</figcaption></figure>'
    )


def page(title: str, lead: str, blocks: list[str]) -> str:
    style, script = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>\n{style}</style></head><body>',
            f'<h1>{escape(title)}</h1><p class="lead">{escape(lead)}</p>',
            *blocks,
            f"<script>{get_plotlyjs()}</script><script>\n{script}</script></body></html>\n",
        ]
    )
