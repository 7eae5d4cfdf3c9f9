"""Column names: finding them, and matching new data to a fit by them."""

from collections.abc import Sequence
from typing import Any, Optional


def column_names(X: Any) -> Optional[list[str]]:
    """A data frame's column names as text, unless they only count from 0, as in a frame made from an array."""
    columns = getattr(X, "columns", None)
    names = [] if columns is None else list(columns)
    return None if names == list(range(len(names))) else list(map(str, names))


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
        raise ValueError(f"the data lacks {len(absent)} of the fitted columns: {', '.join(absent[:10])}; add them")
    picked = set()
    for name, places in zip(wanted, found):
        if len(places) > 1 or places[0] in picked:
            raise ValueError(f"more than one column goes by the name {name!r}; give each its own name")
        picked.add(places[0])
    return [places[0] for places in found]
