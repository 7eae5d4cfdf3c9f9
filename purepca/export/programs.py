"""The transform as a function in C, JavaScript and Python. Each does the library's arithmetic, in its order."""

from __future__ import annotations

import json
import re
import textwrap
from typing import TYPE_CHECKING

from ..model.summary import feature_names

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..model.pca import PCA


def _preamble(model: PCA, comment: str) -> str:
    return textwrap.indent(
        f"PCA scores, written by purepca: {model.n_features_in_} values in, {model.n_components_} out.\n"
        "A row must be complete. MEAN + REMAINDER is each column's mean, to more digits than one float holds.",
        comment + " ",
    )


def _constants(model: PCA, vector: str, matrix: str, row: str, spell: Callable[[Iterable[float], int], str]) -> str:
    """Fill the templates for a named list of numbers, for the components, and for one of their rows."""
    vectors = {"MEAN": model.mean_, "REMAINDER": model.mean_remainder_, "SCALE": model.scale_}
    if model.whiten:
        vectors["DEVIATION"] = model.standard_deviations_
    parts = [vector.format(name=name, size=len(x), numbers=spell(x, 4)) for name, x in vectors.items()]
    rows = "\n".join(row.format(numbers=spell(component, 8)) for component in model.components_)
    return "\n".join([*parts, matrix.format(rows=rows)])


def _lines(numbers: Iterable[float], indent: int, separator: str = ", ", quote: str = "") -> str:
    texts = [repr(float(x)) + separator for x in numbers]
    lines = (" " * indent + quote + "".join(texts[i : i + 4]) + quote for i in range(0, len(texts), 4))
    return "\n".join(line.rstrip() for line in lines)


def _quoted(name: str) -> str:
    """An ASCII string literal that cannot open or close a comment or a <script>, nor form a C trigraph."""
    return re.sub(r"<|(?<=[*?])/|/(?=\*)", lambda match: f"\\u{ord(match[0]):04x}", json.dumps(name))


def to_c(model: PCA) -> str:
    names = "\n".join(f"//   row[{j}]  {_quoted(name)}" for j, name in enumerate(feature_names(model)))
    constants = _constants(
        model,
        "static const double {name}[{size}] = {{\n{numbers}\n}};",
        "static const double COMPONENTS[PCA_SCORES][PCA_COLUMNS] = {{\n{rows}\n}};",
        "    {{\n{numbers}\n    }},",
        _lines,
    )
    score = "DEVIATION[i] > 0.0 ? sum / DEVIATION[i] : 0.0" if model.whiten else "sum"
    return f"""\
{_preamble(model, "//")}
{names}

#define PCA_COLUMNS {model.n_features_in_}
#define PCA_SCORES {model.n_components_}

void pca_transform(const double *row, double *scores);

{constants}

// The two arrays must not overlap.
void pca_transform(const double *row, double *scores)
{{
    for (int i = 0; i < PCA_SCORES; i++) {{
        double sum = 0.0;
        for (int j = 0; j < PCA_COLUMNS; j++)
            sum += COMPONENTS[i][j] * ((row[j] - MEAN[j] - REMAINDER[j]) / SCALE[j]);
        scores[i] = {score};
    }}
}}
"""


def to_javascript(model: PCA) -> str:
    names = "\n".join(f"    {_quoted(name)}," for name in feature_names(model))
    constants = _constants(
        model, "const {name} = [\n{numbers}\n];", "const COMPONENTS = [\n{rows}\n];", "    [\n{numbers}\n    ],", _lines
    )
    scores = "scores.map((score, i) => (DEVIATION[i] ? score / DEVIATION[i] : 0))" if model.whiten else "scores"
    return f"""\
{_preamble(model, "//")}

export const COLUMNS = [
{names}
];
{constants}

/** The scores of one row: an array of numbers in the order of COLUMNS. */
export function transform(row) {{
    if (row.length !== COLUMNS.length) {{
        throw new RangeError(`a row needs ${{COLUMNS.length}} values, not ${{row.length}}`);
    }}
    const z = Array.from(row, (x, j) => {{
        // Arithmetic would take null and "" for 0.
        if (typeof x !== "number") throw new TypeError(`the value of ${{COLUMNS[j]}} is not a number`);
        return (x - MEAN[j] - REMAINDER[j]) / SCALE[j];
    }});
    const scores = COMPONENTS.map((component) => component.reduce((sum, entry, j) => sum + entry * z[j], 0));
    return {scores};
}}
"""


def to_python(model: PCA) -> str:
    names = "\n".join(f"    u{name!a}," for name in feature_names(model))
    constants = _constants(
        model,
        "{name} = _numbers(\n{numbers}\n)",
        "COMPONENTS = [\n{rows}\n]",
        "    _numbers(\n{numbers}\n    ),",
        lambda numbers, indent: _lines(numbers, indent, " ", '"'),
    )
    scores = "[t / d if d else 0.0 for t, d in zip(scores, DEVIATION)]" if model.whiten else "scores"
    return f'''\
{_preamble(model, "#")}
# Runs on Python 2.7 and 3.


def _numbers(text):
    # Jython cannot compile thousands of float literals in one module.
    return [float(word) for word in text.split()]


COLUMNS = [
{names}
]
{constants}


def transform(row):
    """The scores of one row: numbers in the order of COLUMNS."""
    row = [float(x) for x in row]
    if len(row) != len(COLUMNS):
        raise ValueError("a row needs %d values, not %d" % (len(COLUMNS), len(row)))
    z = [(x - mean - remainder) / scale for x, mean, remainder, scale in zip(row, MEAN, REMAINDER, SCALE)]
    scores = [sum(entry * x for entry, x in zip(component, z)) for component in COMPONENTS]
    return {scores}
'''
