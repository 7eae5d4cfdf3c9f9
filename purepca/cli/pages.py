"""`fit --report`. Importing this needs plotly."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ..model.pca import PCA
from ..plots import report_page
from .data import Data

if TYPE_CHECKING:
    from ..certificates import Certificate


def report(model: PCA, data: Data, certificate: Certificate | None, coloured: bool) -> str:
    """The first --label colours the rows. The most varied label column names them, with their lines if it repeats."""
    rows, labels = data.held()
    groups = labels[0] if coloured else None
    names = max(labels, key=lambda cells: len(set(cells)), default=[""] * len(rows))
    if len(set(names)) < len(names):
        names = [f"line {line} {name}".rstrip() for line, name in zip(rows.lines, names)]
    return report_page(model, rows, groups, names, certificate, title=os.path.basename(data.name))
