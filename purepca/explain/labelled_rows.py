"""What rows are called, on a page or in a terminal."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..model.pca import PCA
from ..moments.rows import Table, held
from ..tables import TextTable
from .shown_fit import ShownFit

MAX_CELLS = 50_000_000


def _one_a_row(what: str, labels: Any, count: int) -> list[str]:
    if labels is None:
        return []
    if isinstance(labels, (str, bytes, dict, set)) or not isinstance(labels, Iterable):
        raise TypeError(f"{what} must be a list with one label for each row, not a {type(labels).__name__}")
    texts = [re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(label)) for label in labels]
    if len(texts) != count:
        raise ValueError(f"{what} has {len(texts):,} labels, but there are {count:,} rows; give one for each row")
    return texts


class LabelledRows:
    """Rows to be shown with a `fit`. They can be read twice, and have groups, names and one numbering.

    That is a file's lines, or a frame's index of whole numbers. Other rows count from 1, unless names tell them apart.
    """

    def __init__(self, model: PCA, rows: Any, groups: Any = None, names: Any = None) -> None:
        self.fit, self.cells = ShownFit(model), held(rows)
        self.count = count = len(Table(self.cells).source)
        width = len(self.fit.names)
        if count * width > MAX_CELLS:
            raise ValueError(
                f"{count:,} rows of {width:,} columns are too many to show: the limit is {MAX_CELLS:,} cells. "
                "Fit a sample of the rows, and show that"
            )
        self.noun = "column" if getattr(rows, "transposed", None) is True else "line"
        self.numbers = getattr(rows, "lines", None) if isinstance(rows, list) else None
        if isinstance(rows, TextTable):
            self.numbers = [line for block in rows.blocks() for line in block.lines]
        if names is None and hasattr(getattr(rows, "index", None), "tolist"):
            names = rows.index.tolist()
            if all(type(name) is int for name in names):
                self.noun, self.numbers, names = "index", names, None
        self.groups, self.names = _one_a_row("groups", groups, count), _one_a_row("names", names, count)
        self.group_sizes = Counter(self.groups)
        if not self.numbers and len(set(self.names)) < count:
            self.noun, self.numbers = "row", range(1, count + 1)

    def label(self, i: int) -> str:
        number = f"{self.noun} {self.numbers[i]}" if self.numbers else ""
        return f"{number} {self.names[i] if self.names else ''}".strip()
