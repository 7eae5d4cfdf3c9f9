"""From a solution to the fitted attributes: first those that a saved model holds, then those that follow from them."""

import math
from typing import Any, Callable, Optional

from ..linalg.basis import Basis
from ..linalg.primitives import hypot
from ..linalg.shapes import Vector
from ..linalg.solvers import oriented
from .fit import Solution
from .relations import blended_relation
from .selection import choose_count
from .spectrum import TIE


def stored_attributes(solution: Solution, n_components: Any, center: bool) -> dict[str, Any]:
    n, rows, most, scaling, spectrum = solution
    deviations, axes, rank, rest = spectrum.deviations, spectrum.axes, spectrum.rank, spectrum.rest
    total = hypot(rest, *deviations)
    shares = [(deviation / total) ** 2 for deviation in deviations]
    k = choose_count(n_components, shares, scaling.deviation, n, most, center)
    if n_components is None:  # weights count as rows, but beyond a few, more null components would only cost time
        k = min(k, max(rows, 32))
    nulls = [0.0] * max(0, k - len(axes))
    if nulls:
        basis = Basis(len(scaling.scale), axes)
        for _ in nulls:
            basis.append(basis.any_other())
        axes = basis.rows
    residual = hypot(rest, *deviations[k:])
    # (Σ λ)² / Σ λ² over what is left out: how many equal variances it behaves like.
    freedom = 1 / sum((x / residual) ** 4 for x in [spectrum.rest_norm] + deviations[k:]) if residual else 0.0
    return {
        "n_samples_": int(n) if n is not None and n % 1 == 0 else n,
        "rank_": min(rank, most),
        "mean_": scaling.origin,
        "mean_remainder_": scaling.remainder,
        "scale_": scaling.scale,
        "column_deviations_": scaling.deviation,
        "column_rounding_": scaling.rounding,
        "error_bound_": spectrum.error,
        "components_": oriented(deviations + nulls, axes[:k]),
        "standard_deviations_": deviations[:k] + nulls,
        "explained_variance_ratio_": shares[:k] + nulls,
        "ties_": [i for i in range(min(k, len(deviations) - 1)) if deviations[i + 1] > deviations[i] * (1 - TIE / 2)],
        "residual_deviation_": residual,
        "relation_": blended_relation(axes, scaling.deviation, rank, rows) if residual else None,
        "residual_freedom_": freedom,
        "noise_deviation_": residual / math.sqrt(most - k) if k < most else 0.0,
        "n_dropped_rows_": 0,
        "n_imputed_cells_": 0,
        "imputation_rank_": 0,
    }


def _cumulative(shares: Vector) -> list[float]:
    reached = [0.0]
    for share in shares:
        reached.append(min(reached[-1] + share, 1.0))
    return reached[1:]


def _singular_values(deviations: Vector, n: Optional[float], ddof: float) -> Optional[list[float]]:
    return None if n is None else [x * math.sqrt(n - ddof) for x in deviations]


# From the stored attributes and ddof. Each is worked out when it is first asked for, which spares a board's heap.
DERIVED: dict[str, Callable[[dict[str, Any], float], Any]] = {
    "n_components_": lambda fit, _: len(fit["components_"]),
    "n_features_in_": lambda fit, _: len(fit["mean_"]),
    "explained_variance_": lambda fit, _: [x * x for x in fit["standard_deviations_"]],
    "cumulative_variance_ratio_": lambda fit, _: _cumulative(fit["explained_variance_ratio_"]),
    "singular_values_": lambda fit, ddof: _singular_values(fit["standard_deviations_"], fit["n_samples_"], ddof),
    "noise_variance_": lambda fit, _: fit["noise_deviation_"] * fit["noise_deviation_"],
    "loadings_": lambda fit, _: [[x * s for x in v] for v, s in zip(fit["components_"], fit["standard_deviations_"])],
}
