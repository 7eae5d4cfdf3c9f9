"""The transform as one SELECT from a table called `data`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.summary import feature_names

if TYPE_CHECKING:
    from ..model.pca import PCA

# A sum of n terms is a tree n deep, and SQLite stops at 1,000. Brackets around groups keep it shallow.
GROUP = 50


def to_sql(model: PCA) -> str:
    names = feature_names(model)
    if any("\0" in name or not name for name in names) or len({name.lower() for name in names}) < len(names):
        raise ValueError(
            "SQL needs column names that are not empty, hold no NUL and differ in more than letter case; "
            "rename the columns and fit again"
        )
    analysed = list(map(_analysed, names, model.mean_, model.mean_remainder_, model.scale_))
    scores = []
    for i, (component, deviation) in enumerate(zip(model.components_, model.standard_deviations_), 1):
        score = _sum([f"{float(entry)!r} * {z}" for entry, z in zip(component, analysed)], "    ")
        if model.whiten:
            score = f"{score} / {float(deviation)!r}" if deviation else "0.0"
        scores.append(f'    {score} AS "PC{i}"')
    return "SELECT\n" + ",\n".join(scores) + "\nFROM data\n"


def _analysed(name: str, mean: float, remainder: float, scale: float) -> str:
    # Without the table's name, SQLite takes a misspelt "column" for a string, worth 0.
    text = 'data."' + name.replace('"', '""') + '"'
    # Older SQLite reads about one 17-digit literal in 10,000 an ulp off. In a large mean that would show, so its
    # whole part, which is read exactly, goes first.
    whole = mean - mean % 1 if abs(mean) > 1000 else 0.0
    shifts = [f" {'-' if x > 0 else '+'} {abs(float(x))!r}" for x in (whole, mean - whole, remainder) if x]
    if shifts:
        text = f"({text}{''.join(shifts)})"
    return text if scale == 1 else f"({text} / {float(scale)!r})"


def _sum(terms: list[str], indent: str) -> str:
    inner = indent + "    "
    if len(terms) > GROUP:
        size = max(GROUP, -(-len(terms) // GROUP))
        terms = [_sum(terms[i : i + size], inner) for i in range(0, len(terms), size)]
    return f"(\n{inner}" + f"\n{inner}+ ".join(terms) + f"\n{indent})"
