"""The transform as one SELECT from a table called `data`."""

from ..model.pca import PCA
from ..model.summary import feature_names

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
        score = _sum([f"{_literal(entry)} * {z}" for entry, z in zip(component, analysed)], "    ")
        if model.whiten:
            score = f"{score} / {_literal(deviation)}" if deviation else f"{score} * 0e0"
        scores.append(f'    {score} AS "PC{i}"')
    return "SELECT\n" + ",\n".join(scores) + "\nFROM data\n"


def _literal(x: float) -> str:
    """An exponent makes it a float in SQL. Without one it is a DECIMAL, whose products overflow in DuckDB."""
    text = repr(float(x))
    return text if "e" in text else text + "e0"


def _analysed(name: str, mean: float, remainder: float, scale: float) -> str:
    # Without the table's name, SQLite takes a misspelt "column" for a string, worth 0.
    text = 'data."' + name.replace('"', '""') + '"'
    # Older SQLite reads about one 17-digit literal in 10,000 an ulp off. In a large mean that would show, so its
    # whole part, which is read exactly, goes first.
    whole = mean - mean % 1 if abs(mean) > 1000 else 0.0
    shifts = [f" {'-' if x > 0 else '+'} {_literal(abs(x))}" for x in (whole, mean - whole, remainder) if x]
    if shifts:
        text = f"({text}{''.join(shifts)})"
    return text if scale == 1 else f"({text} / {_literal(scale)})"


def _sum(terms: list[str], indent: str) -> str:
    inner = indent + "    "
    if len(terms) > GROUP:
        size = max(GROUP, -(-len(terms) // GROUP))
        terms = [_sum(terms[i : i + size], inner) for i in range(0, len(terms), size)]
    return f"(\n{inner}" + f"\n{inner}+ ".join(terms) + f"\n{indent})"
