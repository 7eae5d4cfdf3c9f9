"""`fit --report`. Importing this needs the plot extra."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..model.pca import PCA
from ..plots import report_page
from .data import Data
from .explain import groups_and_names


def report(model: PCA, data: Data, certificate: Any, args: Namespace) -> str:
    rows, labels = data.held()
    groups, names = groups_and_names(labels, args)
    title, level = Path(data.name).name, args.outliers or 0.99
    return report_page(model, rows, groups, names, certificate, title, level=level, varimax=args.varimax)
