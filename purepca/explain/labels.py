"""What rows and columns are called, on a page or in a terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Optional

from ..model.pca import PCA
from ..moments.rows import Table, held
from ..tables import TextTable
from .units import checked

MAX_CELLS = 50_000_000
_WORD = re.compile(r"\d+|[^\W\d_][^\W\d_A-Z]*|[^\s_]")


def _shortened(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 6] + "…" + name[-5:]


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Distinct labels of about `most` characters. Names that would shorten alike keep the words that differ.

    >>> short_names(["temperature_sensor_12", "Größe der Teile im Zulauf (µm)", "Größe der Teile im Ablauf (µm)"], 16)
    ['temperatur…or_12', 'Größe de…Zulauf', 'Größe de…Ablauf']
    """
    alike: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        alike.setdefault(_shortened(name, most), []).append(i)
    labels = list(names)
    for label, places in alike.items():
        words = [_WORD.findall(names[i]) for i in places]
        shared = set(words[0]).intersection(*words)
        for i, own in zip(places, words):
            rest = _shortened(" ".join(word for word in own if word not in shared), most - 4)
            labels[i] = (
                f"{label[: min(most // 2, most - 1 - len(rest))]}…{rest}" if rest and label != names[i] else label
            )
    distinct: dict[str, None] = {}
    for i, label in enumerate(labels):
        while label in distinct or not label.strip():
            label += f" #{i + 1}"
        distinct[label] = None
    return list(distinct)


def _one_a_row(what: str, labels: Any, count: int) -> Optional[list[str]]:
    if labels is None:
        return None
    if isinstance(labels, (str, bytes)) or not isinstance(labels, Iterable):
        raise TypeError(f"{what} must be a list with one label for each row, not a {type(labels).__name__}")
    texts = [re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(label)) for label in labels]
    if len(texts) != count:
        raise ValueError(f"{what} has {len(texts):,} labels, but there are {count:,} rows; give one for each row")
    return texts


class LabelledRows:
    """Rows that can be read twice, with their groups, their names and one numbering.

    That is a file's lines, or a frame's index of whole numbers. Other rows count from 1, unless names tell them apart.
    """

    def __init__(self, model: PCA, rows: Any, groups: Any = None, names: Any = None) -> None:
        self.cells = held(rows)
        self.count = count = len(Table(self.cells).source)
        if count * checked(model).n_features_in_ > MAX_CELLS:
            raise ValueError(
                f"{count:,} rows of {model.n_features_in_:,} columns are too many to show: the limit is {MAX_CELLS:,} "
                "cells. Fit a sample of the rows, and show that"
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
        if not self.numbers and len(set(self.names or ())) < count:
            self.noun, self.numbers = "row", range(1, count + 1)

    def label(self, i: int) -> str:
        number = f"{self.noun} {self.numbers[i]}" if self.numbers else ""
        return f"{number} {self.names[i] if self.names else ''}".strip()
