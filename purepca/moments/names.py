"""Column names: finding them, and matching new data to a fit by them."""

from collections.abc import Sequence
from typing import Any, Optional

_ABSENT = "add them, or give plain rows to have the columns taken in order"


def score_names(count: int) -> list[str]:
    return [f"pca{i}" for i in range(count)]


def labels_of(X: Any) -> Optional[list[Any]]:
    """The labels of a data frame's columns, or of the cells of a row such as a pandas Series."""
    if hasattr(X, "columns"):
        return None if X.columns is None else list(X.columns)
    return list(X.keys()) if hasattr(X, "keys") and hasattr(X, "tolist") else None


def column_names(X: Any) -> Optional[list[str]]:
    """The labels as text, unless they only count from 0, as in a frame made from an array."""
    labels = labels_of(X[0] if isinstance(X, (list, tuple)) and X and not hasattr(X, "columns") else X)
    return arranged(labels, None, None)[0] if labels else None


def arranged(
    labels: list[Any], names: Optional[Sequence[str]], width: Optional[int]
) -> tuple[Optional[list[str]], Optional[list[int]]]:
    """The columns' names from now on, and where each is among the labels; None for that if they are in order.

    `names` and `width` are those of earlier data. Columns without names go by their numbers, and labels that only
    count from 0 are no names, unless the earlier data had such a label.

    >>> arranged([1, 0], None, 2), arranged([0, 1], ["1", "0"], 2), arranged([0, 1], ["a", "b"], 2)
    ((None, [1, 0]), (['1', '0'], [1, 0]), (['a', 'b'], None))
    """
    given, only_count = list(map(str, labels)), labels == list(range(len(labels)))
    if names is None:
        numbers = [name[:-2] if name[-2:] == ".0" else name for name in given]  # 1.0 is the label 1
        wanted = list(map(str, range(width or 0)))
        if not only_count and sorted(numbers) == sorted(wanted):
            return None, match_columns(wanted, numbers)
        return None if only_count else given, None
    if given == list(names) or only_count and not set(given) & set(names):
        return list(names), None
    return list(names), match_columns(names, given)


def match_columns(wanted: Sequence[str], given: Sequence[str]) -> list[int]:
    """Where each wanted name is among the given ones: as spelt or, failing that, in another letter case."""
    exact: dict[str, list[int]] = {}
    folded: dict[str, list[int]] = {}
    for j, name in enumerate(given):
        exact.setdefault(name, []).append(j)
        folded.setdefault(name.strip().lower(), []).append(j)
    taken = {j for name in wanted for j in exact.get(name, ())}
    found = [exact.get(name) or [j for j in folded.get(name.strip().lower(), ()) if j not in taken] for name in wanted]
    absent = [repr(name) for name, places in zip(wanted, found) if not places]
    if absent:
        raise ValueError(f"the data lacks {len(absent)} of the fitted columns: {', '.join(absent[:10])}; {_ABSENT}")
    picked = set()
    for name, places in zip(wanted, found):
        if len(places) > 1 or places[0] in picked:
            raise ValueError(f"more than one column goes by the name {name!r}; give each its own name")
        picked.add(places[0])
    return [places[0] for places in found]
