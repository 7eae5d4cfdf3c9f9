"""What an exported program holds. In each language it does the library's arithmetic:

z = (x - mean - remainder) / scale      t = V z      T² = Σ (t / deviation)²      Q = ‖z - Vᵀ t‖²

An entry of z - Vᵀ t counts as 0 up to floor + slope √T², which is what rounding can put there.
"""

import math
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


def _for_the_check(model: PCA, level: float) -> tuple[dict[str, float], dict[str, Vector]]:
    t2, q = control_limits(model, level)
    if model.residual_deviation_ and not 0 < q < math.inf:
        raise ValueError("the square in Q is beyond the range of floats; fit with scale='standard'")
    bounds = zip(("floor", "slope", "relation", "stay", "give"), residual_floors(model) + span_bounds(model))
    return {"t2_limit": t2, "q_limit": q}, {name: bound for name, bound in bounds if bound}


def constants_of(model: PCA, level: Optional[float]) -> Constants:
    """Unless a level is given, a model that can have no check goes without one, since its scores are still of use."""
    try:
        limits, bounds = _for_the_check(model, DEFAULT_LEVEL if level is None else level)
        about_check = f"The check's two limits each hold a share {level or DEFAULT_LEVEL} of normal rows."
    except ValueError as error:
        if level is not None:
            raise
        limits, bounds, about_check = {}, {}, f"There is no check, because {error}."
    vectors: dict[str, Vector] = {
        "mean": model.mean_,
        "remainder": model.mean_remainder_,
        "scale": model.scale_,
        "deviation": model.standard_deviations_,
        **bounds,
    }
    preamble = (
        f"A PCA model, written by purepca: {model.n_features_in_} values in, {model.n_components_} out. "
        "A row must be complete. Each column's mean and its remainder add up to more digits than one float holds. "
    )
    names, spreads = feature_names(model), model.column_deviations_
    return Constants(names, vectors, model.components_, spreads, model.whiten, limits, preamble + about_check)
