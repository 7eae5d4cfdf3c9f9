"""What an exported program holds, and how the languages write it down. Each does the library's arithmetic:

z = (x - mean - remainder) / scale      t = V z      T² = Σ (t / deviation)²      Q = ‖z - Vᵀ t‖²
"""

import json
import re
import sys
import textwrap
from collections.abc import Iterable
from typing import NamedTuple, Optional

from ..analysis import control_limits
from ..linalg.shapes import Matrix, Vector
from ..model.pca import PCA
from ..model.summary import feature_names

DEFAULT_LEVEL = 0.99


class Constants(NamedTuple):
    names: list[str]
    vectors: dict[str, Vector]  # mean, remainder and scale by column; deviation by component
    components: Matrix
    varies: list[bool]  # by column
    whiten: bool
    limits: dict[str, float]  # t2_limit and q_limit, or nothing if the model has none
    preamble: str


def constants_of(model: PCA, level: Optional[float]) -> Constants:
    try:
        t2, q = control_limits(model, level if level is not None else DEFAULT_LEVEL)
        limits = {"t2_limit": min(t2, sys.float_info.max), "q_limit": min(q, sys.float_info.max)}
        about_check = f"The check's two limits each hold a share {level or DEFAULT_LEVEL} of normal rows."
    except ValueError as error:
        if level is not None:
            raise
        limits, about_check = {}, f"There is no check, because {error}."  # the scores are still of use
    preamble = (
        f"A PCA model, written by purepca: {model.n_features_in_} values in, {model.n_components_} scores out. "
        "A row must be complete. Each column's mean and its remainder add up to more digits than one float holds. "
    )
    vectors: dict[str, Vector] = {
        "mean": model.mean_,
        "remainder": model.mean_remainder_,
        "scale": model.scale_,
        "deviation": model.standard_deviations_,
    }
    names, varies = feature_names(model), list(map(bool, model.column_deviations_))
    return Constants(names, vectors, model.components_, varies, model.whiten, limits, preamble + about_check)


def comment(text: str, mark: str) -> str:
    return textwrap.fill(text, 100, initial_indent=mark + " ", subsequent_indent=mark + " ")


def wrapped(words: Iterable[str], indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(" ".join(words), 100, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)


def quoted(name: str) -> str:
    """An ASCII string literal that cannot open or close a comment or a <script>, nor form a C trigraph."""
    return re.sub(r"<|(?<=[*?])/|/(?=\*)", lambda match: f"\\u{ord(match[0]):04x}", json.dumps(name))
