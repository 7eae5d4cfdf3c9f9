"""What an exported program holds, and how the languages write it down. Each does the library's arithmetic:

z = (x - mean - remainder) / scale      t = V z      T² = Σ (t / deviation)²      Q = ‖z - Vᵀ t‖²

An entry of z - Vᵀ t counts as 0 up to floor + slope √T², which is what rounding can put there.
"""

import json
import math
import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple, Optional

from ..analysis import control_limits
from ..linalg.shapes import Matrix, Vector
from ..model.pca import PCA
from ..model.summary import feature_names
from ..numerics.projection import residual_floors
from ..numerics.relations import span_bounds

DEFAULT_LEVEL = 0.99


class Constants(NamedTuple):
    names: list[str]
    vectors: dict[str, Vector]  # deviation by component; all others by column
    components: Matrix
    spreads: Vector  # by column, after scaling
    whiten: bool
    limits: dict[str, float]  # t2_limit and q_limit, or nothing if the model has none
    preamble: str


def _limits(model: PCA, level: float) -> dict[str, float]:
    t2, q = control_limits(model, level)
    if model.residual_deviation_ and not 0 < q < math.inf:
        raise ValueError("the square in Q is beyond the range of floats; fit with scale='standard'")
    return {"t2_limit": t2, "q_limit": q}


def constants_of(model: PCA, level: Optional[float]) -> Constants:
    vectors: dict[str, Vector] = {
        "mean": model.mean_,
        "remainder": model.mean_remainder_,
        "scale": model.scale_,
        "deviation": model.standard_deviations_,
    }
    try:
        limits = _limits(model, DEFAULT_LEVEL if level is None else level)
        vectors["floor"], vectors["slope"] = residual_floors(model)
        vectors.update((name, bound) for name, bound in zip(("relation", "stay", "give"), span_bounds(model)) if bound)
        about_check = f"The check's two limits each hold a share {level or DEFAULT_LEVEL} of normal rows."
    except ValueError as error:
        if level is not None:
            raise
        limits, about_check = {}, f"There is no check, because {error}."  # the scores are still of use
    preamble = (
        f"A PCA model, written by purepca: {model.n_features_in_} values in, {model.n_components_} out. "
        "A row must be complete. Each column's mean and its remainder add up to more digits than one float holds. "
    )
    names, spreads = feature_names(model), model.column_deviations_
    return Constants(names, vectors, model.components_, spreads, model.whiten, limits, preamble + about_check)


def comment(text: str, mark: str) -> str:
    return textwrap.fill(text, 100, initial_indent=mark + " ", subsequent_indent=mark + " ")


def wrapped(words: Iterable[str], indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(" ".join(words), 100, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)


def quoted(name: str) -> str:
    """An ASCII string literal that cannot open or close a comment or a <script>, nor form a C trigraph."""
    return re.sub(r"<|(?<=[*?])/|/(?=\*)", lambda match: f"\\u{ord(match[0]):04x}", json.dumps(name))
