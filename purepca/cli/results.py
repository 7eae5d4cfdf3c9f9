"""What `fit` prints beyond the model's own summary: tables for people, or one JSON object for programs."""

from __future__ import annotations

import json
import math
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ..analysis import Varimax, contributions, correlations, varimax
from ..model.estimator import attributes_of
from ..model.pca import PCA
from ..model.summary import display_names
from ..model.text import aligned
from .terminal import notice

ACROSS = 10  # components that fit a terminal's width


def analyse(model: PCA, args: Namespace) -> tuple[Varimax | None, list[tuple[str, Any, str]]]:
    sections: list[tuple[str, Any, str]] = []
    if args.correlations:
        rows = correlations(model)
        title = "Correlations" if model.center else "Uncentred correlations (cosines about the origin)"
        sections.append(("correlations", rows, by_column(model, title, "PC", rows, ".3f")))
    if args.contributions:
        rows = contributions(model)
        sections.append(("contributions", rows, by_column(model, "Contributions", "PC", rows, ".1%")))
    rotated = varimax(model) if args.varimax else None
    if rotated:
        style = ".3f" if 0.1 < model.standard_deviations_[0] < 1e5 else ".2e"
        text = by_column(model, "Loadings after varimax rotation", "RC", rotated.loadings, style)
        text += "\nTheir variances: " + ", ".join(f"{x:.5g}" for x in rotated.variances)
        sections.append(("varimax", rotated._asdict(), text))
    return rotated, sections


def by_column(model: PCA, title: str, prefix: str, rows: Sequence[Sequence[float]], style: str) -> str:
    """A table with a line for each of the data's columns, from one row a component."""
    if len(rows) > ACROSS:
        title, rows = f"{title} (the first {ACROSS} components; --json has all)", rows[:ACROSS]
    table = [["Column"] + [f"{prefix}{i + 1}" for i in range(len(rows))]]
    table += [[name] + [format(x, style) for x in entries] for name, entries in zip(display_names(model), zip(*rows))]
    return f"{title}\n{aligned(table)}"


def as_json(model: PCA, extras: dict[str, Any]) -> str:
    lost = []

    def finite(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return list(map(finite, value))
        if isinstance(value, float) and not math.isfinite(value):
            lost.append(value)
            return None
        return value

    fields = {name[:-1]: value for name, value in attributes_of(model).items() if name != "filler_"}
    lines = [f' "{name}": {json.dumps(finite(value))}' for name, value in {**fields, **extras}.items()]
    if lost:
        notice("values too large for a float are null in the JSON; standard_deviations has the variances' square roots")
    return "{\n" + ",\n".join(lines) + "\n}\n"
