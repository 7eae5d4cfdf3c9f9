"""Choosing columns: the user's options, or a model's names, overrule what the cells suggest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from .cells import fold, listing, show
from .columns import EMPTY, EXCLUDED, FEATURE, IDENTIFIER, LABEL, NOT_CHOSEN, ROW_NAMES, WEIGHTS, WORDS, Field


class Selection:
    """The features, the weights (one column or none) and the labels. Making one sets each column's role."""

    def __init__(self, every: list[Field], columns: Any, exclude: Any, label: Any, weights: Any, match: Any) -> None:
        self.weights, self.labels = find(every, weights, "--weights"), find(every, label, "--label")
        excluded, self.automatic = find(every, exclude, "--exclude"), columns is None and match is None
        for role, chosen in (EXCLUDED, excluded), (LABEL, self.labels), (WEIGHTS, self.weights):
            for column in chosen:
                column.role = role
        self.features = numeric = [column for column in every if column.role == FEATURE]
        if columns is not None:
            self.features = [column for column in find(every, columns, "--columns") if column.role != EXCLUDED]
        elif match is not None:
            self.features = match_model(every, numeric, match)
        for column in {*self.features} & {*excluded, *self.labels, *self.weights}:
            raise ValueError(f"column {show(column.name)} cannot be both a feature and {column.role}: choose one")
        for role, chosen in (NOT_CHOSEN, numeric), (FEATURE, self.features):
            for column in chosen:
                column.role = role
        self.watched = [column for column in every if self.automatic and column.role in (WORDS, EMPTY)]
        taken = {*numeric, *self.features, *excluded, *self.labels, *self.weights}
        others = [column for column in every if column not in taken and (column.heading or column.role != EMPTY)]
        self.labels += sorted(others, key=lambda column: column.role != ROW_NAMES)


def several(items: Any) -> list[Any]:
    return [] if items is None else [items] if isinstance(items, (str, int, float)) else list(items)


def find(columns: list[Field], wanted: Any, purpose: str, by_number: bool = True) -> list[Field]:
    """Look columns up by name, else by name in any letter case, else by their number from 1."""
    wanted, folded = several(wanted), dict[str, list[Field]]()
    exact = {column.name: [column] for column in columns if wanted}
    for column in columns if wanted else ():
        folded.setdefault(fold(column.name), []).append(column)
    found, absent = {}, []
    for name in wanted:
        matches = [] if isinstance(name, int) else exact.get(name) or folded.get(fold(name), [])
        if not matches and by_number and str(name).isdecimal() and int(name):
            matches = columns[int(name) - 1 : int(name)]
        if len(matches) > 1:
            raise ValueError(f"{purpose}: {name!r} could be {listing(c.name for c in matches)}: match the letter case")
        if matches and matches[0] in found:
            raise ValueError(f"{purpose}: column {show(matches[0].name)} is named twice")
        found.update(dict.fromkeys(matches))
        absent += [] if matches else [str(name)]
    if absent:
        raise ValueError(
            f"{purpose}: there is no column {listing(absent)}. The file has {listing(c.name for c in columns)}"
            + (", as it was read without a header (see --header)" if columns[0].heading is None else "")
        )
    return list(found)


def match_model(columns: list[Field], numeric: list[Field], names: Sequence[str]) -> list[Field]:
    """The columns for a model's features: by name, or in order if either side has no names of its own."""
    made_up = all(re.fullmatch(r"column\d+", name) for name in names)
    if made_up == (columns[0].heading is None) or set(names) <= {column.name for column in columns}:
        return find(columns, names, "the model needs other columns", by_number=False)
    if len(numeric) < len(names):
        numeric = [column for column in columns if column.role in (FEATURE, IDENTIFIER)]
    if len(numeric) != len(names):
        raise ValueError(
            f"the model has {len(names)} columns ({listing(names)}) and the file has {len(numeric)} of numbers, "
            "with no names to match them by: choose them with --columns"
        )
    return numeric
