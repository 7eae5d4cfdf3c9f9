"""The lesson as text, 80 columns wide."""

import textwrap
from itertools import zip_longest
from typing import Any

from ..model.pca import PCA
from ..model.summary import aligned
from .parts import WIDTH, Formula, Grid, Part, Stage
from .stages import stages
from .study import Study


def _side_by_side(grids: list[Grid]) -> str:
    blocks = [[grid.caption] * bool(grid.caption) + aligned(grid.cells).split("\n") for grid in grids]
    widths = [max(map(len, lines)) for lines in blocks]
    rows = ["    ".join(map(str.ljust, lines, widths)) for lines in zip_longest(*blocks, fillvalue="")]
    return "\n".join(f"   {row}".rstrip() for row in rows)


def _text(part: Part) -> str:
    if isinstance(part, str):
        return textwrap.fill(part, WIDTH, break_on_hyphens=False)
    return f"       {part.text}" if isinstance(part, Formula) else _side_by_side(part)


def _stage_text(place: int, stage: Stage) -> str:
    """The proofs stand under the formula that they prove."""
    blocks = [f"{place}. {stage.title} ".ljust(WIDTH, "─")]
    for part in stage.parts:
        blocks.append(_text(part))
        if isinstance(part, Formula):
            proofs = "Proofs: " + " ".join(stage.proofs)
            blocks[-1] += "\n" + textwrap.fill(proofs, WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 15)
    return "\n\n".join(blocks)


def lesson(model: PCA, rows: Any, sample_weight: Any = None) -> str:
    """How PCA gets from these rows to this fit, with the steps of the model's solver (Jacobi's, for "auto").

    `rows` and `sample_weight` are what the model was fitted on.
    """
    body = [_stage_text(i + 1, stage) for i, stage in enumerate(stages(Study(model, rows, sample_weight)).values())]
    return "\n\n".join(["PCA, step by step. To see a proof that is named below: purepca prove NAME"] + body)
