"""Choosing columns: the user's options, or a model's names, overrule what the cells suggest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from .cells import fold, listing, show
from .columns import DATES, EMPTY, EXCLUDED, FEATURE, IDENTIFIER, LABEL, NOT_CHOSEN, ROW_NAMES, WEIGHTS, WORDS, Column


class Selection:
    """The features, the weights (one column or none) and the labels. Making one sets each column's role."""

    def __init__(
        self,
        every: list[Column],
        columns: Iterable[str | int] | None,
        exclude: Iterable[str | int],
        label: Iterable[str | int],
        weights: str | int | None,
        match: Sequence[str] | None,
    ) -> None:
        self.automatic = columns is None and match is None
        self.weights = find(every, [] if weights is None else [weights], "--weights")
        self.labels = find(every, label, "--label")
        for role, chosen in (
            (EXCLUDED, find(every, exclude, "--exclude")),
            (LABEL, self.labels),
            (WEIGHTS, self.weights),
        ):
            for column in chosen:
                column.role = role
        numeric = [column for column in every if column.role == FEATURE]
        if columns is not None:
            self.features = [column for column in find(every, columns, "--columns") if column.role != EXCLUDED]
        else:
            self.features = numeric if match is None else match_model(every, match)
        for column in numeric:
            column.role = NOT_CHOSEN
        for column in self.features:
            if column.role in (LABEL, WEIGHTS, EXCLUDED):
                raise ValueError(f"column {show(column.name)} cannot be both a feature and {column.role}: choose one")
            column.role = FEATURE
        labels = [
            c
            for c in every
            if c.role in (ROW_NAMES, IDENTIFIER, WORDS, DATES, LABEL) or (c.role == EMPTY and c.heading)
        ]
        self.labels += sorted((c for c in labels if c not in self.labels), key=lambda c: c.role != ROW_NAMES)


def find(columns: list[Column], wanted: Iterable[str | int], purpose: str, by_number: bool = True) -> list[Column]:
    """Look columns up by name, else by name in any letter case, else by their number from 1."""
    wanted = [wanted] if isinstance(wanted, (str, int)) else list(wanted)
    if not wanted:
        return []
    exact = {column.name: [column] for column in columns}
    folded: dict[str, list[Column]] = {}
    for column in columns:
        folded.setdefault(fold(column.name), []).append(column)
    found, absent = [], []
    for name in wanted:
        matches = [] if isinstance(name, int) else exact.get(name) or folded.get(fold(name), [])
        if not matches and by_number and str(name).isdecimal() and 1 <= int(name) <= len(columns):
            matches = [columns[int(name) - 1]]
        if len(matches) > 1:
            raise ValueError(f"{purpose}: {name!r} could be {listing(c.name for c in matches)}: match the letter case")
        found += matches
        if not matches:
            absent.append(str(name))
    if absent:
        raise ValueError(
            f"{purpose}: there is no column {listing(absent)}. The file has {listing(c.name for c in columns)}"
            + (", as it was read without a header (see --header)" if columns[0].heading is None else "")
        )
    if len(set(found)) < len(found):
        twice = next(column for column in found if found.count(column) > 1)
        raise ValueError(f"{purpose}: column {show(twice.name)} is named twice")
    return found


def match_model(columns: list[Column], names: Sequence[str]) -> list[Column]:
    """The columns for a model's features: by name, or in order if either side has no names of its own."""
    numeric = [column for column in columns if column.role == FEATURE]
    if len(numeric) == len(names) - 1 and columns[0].role == IDENTIFIER and columns[0].heading is None:
        numeric.insert(0, columns[0])
    made_up = all(re.fullmatch(r"column\d+", name) for name in names)
    if made_up != (columns[0].heading is None) and not set(names) <= {column.name for column in columns}:
        if len(numeric) != len(names):
            raise ValueError(
                f"the model has {len(names)} columns ({listing(names)}) and the file has {len(numeric)} of numbers, "
                "with no names to match them by: choose them with --columns"
            )
        return numeric
    return find(columns, names, "the model needs other columns", by_number=False)
