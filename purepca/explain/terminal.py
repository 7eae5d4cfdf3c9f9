"""The lesson as text, 80 columns wide."""

import textwrap
from functools import partial
from itertools import zip_longest
from typing import Any, Callable

from ..model.pca import PCA
from ..model.text import aligned, spelled
from .analysed_table import AnalysedTable
from .document import Formula, Grid, Part, short_names
from .pca_lesson import stages

WIDTH = 80
Speller = Callable[[str], str]


def _lines(caption: str, cells: list[list[str]], spell: Speller) -> list[str]:
    labels = short_names([row[0] for row in cells[1:]], 20)
    cells = [short_names(cells[0], 18)] + [[label, *row[1:]] for label, row in zip(labels, cells[1:])]
    return (spell(caption) + "\n" + aligned([list(map(spell, row)) for row in cells])).lstrip("\n").split("\n")


def _side_by_side(grids: list[Grid], spell: Speller) -> str:
    """With as many columns as fit. Matrices lose their last rows too, and so stay square."""
    most = max(len(cells[0]) for _, cells in grids)
    for size in range(most, 1, -1):
        height = size if len(grids) > 1 else None
        blocks = [_lines(caption, [row[:size] for row in cells[:height]], spell) for caption, cells in grids]
        widths = [max(map(len, lines)) for lines in blocks]
        lines = ["    ".join(map(str.ljust, pieces, widths)).rstrip() for pieces in zip_longest(*blocks, fillvalue="")]
        if max(map(len, lines)) <= WIDTH - 3:
            break
    if size < most:
        lines.insert(0, f"There is room here for {size - 1} of {most - 1} columns:")
    return textwrap.indent("\n".join(lines), "   ")


def _text(part: Part, spell: Speller) -> str:
    if isinstance(part, str):
        return textwrap.fill(spell(part), WIDTH, break_on_hyphens=False)
    if not isinstance(part, Formula):
        return _side_by_side(part, spell)
    lines = [*part.text.split("; "), "where " + "; ".join(map(" is ".join, part.where.items()))]
    if part.proofs:
        lines.append("Proofs: " + " ".join(part.proofs))
    return "\n".join(textwrap.fill(spell(x), WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 9) for x in lines)


def lesson(model: PCA, rows: Any, sample_weight: Any = None, *, names: Any = None, encoding: str = "utf-8") -> str:
    """How PCA gets from these rows to this fit, with the steps of the model's solver (Jacobi's, for "auto").

    `rows` and `sample_weight` are what the model was fitted on. Symbols that `encoding` lacks become plain letters.
    """
    spell = partial(spelled, encoding)  # before the layout, as it changes widths
    blocks = ["PCA, step by step. To see a proof that is named below: purepca prove NAME"]
    for i, (title, parts) in enumerate(stages(AnalysedTable(model, rows, sample_weight, names=names)).items()):
        blocks += [spell(f"{i + 1}. {title} ".ljust(WIDTH, "─")), *(_text(part, spell) for part in parts)]
    return "\n\n".join(blocks)
