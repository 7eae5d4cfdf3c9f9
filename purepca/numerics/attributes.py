"""From a solution to the fitted attributes: first those that a saved model holds, then those that follow from them."""

import math
from typing import Any

from ..linalg.basis import Basis
from ..linalg.primitives import hypot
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


def with_derived(stored: dict[str, Any], ddof: float) -> dict[str, Any]:
    deviations, components, n = stored["standard_deviations_"], stored["components_"], stored["n_samples_"]
    cumulative, reached = [], 0.0
    for share in stored["explained_variance_ratio_"]:
        reached += share
        cumulative.append(min(reached, 1.0))
    derived = {
        "n_components_": len(components),
        "n_features_in_": len(stored["mean_"]),
        "explained_variance_": [x * x for x in deviations],
        "cumulative_variance_ratio_": cumulative,
        "singular_values_": None if n is None else [x * math.sqrt(n - ddof) for x in deviations],
        "noise_variance_": stored["noise_deviation_"] * stored["noise_deviation_"],
        "loadings_": [[x * deviation for x in component] for component, deviation in zip(components, deviations)],
    }
    derived.update(stored)
    return derived
