"""Control limits: how large T² and the squared reconstruction error Q get in rows of a normal population.

T² of a new row:     k (n² - 1) / (n (n - k)) × F(k, n - k)
T² of a fitted row:  (n - 1)² / n × Beta(k / 2, (n - k - 1) / 2)
Q:                   θ₁ / h × χ²(h), with θ₁ = Σ λ and h = θ₁² / Σ λ² over the components left out (Box)
"""

import math
from typing import Any, NamedTuple

from ..linalg.primitives import EPSILON, hypot
from ..model.estimator import plain
from ..model.pca import PCA
from ..model.storage import options_of
from ..numerics.projection import distances
from .distributions import beta_quantile, chi_squared_quantile


class Limits(NamedTuple):
    t2: float
    q: float


class Outlier(NamedTuple):
    row: int  # from 0
    t2: float
    q: float


def control_limits(model: PCA, level: float = 0.95, fitted_rows: bool = False) -> Limits:
    """The values that a share `level` of rows stay below: of new rows, or of those that the model was fitted on."""
    if not (isinstance(level, float) and 0 < level < 1):
        raise ValueError(f"the level must be strictly between 0 and 1, such as 0.99, not {level!r}")
    model = plain(model)
    n, k = model.n_samples_, min(model.n_components_, model.rank_)
    if n is None:
        raise ValueError("control limits depend on the number of rows; give n_samples to fit_covariance")
    center, ddof = (options_of(model)[name] for name in ("center", "ddof"))
    freedom = n - center
    if not 0 < k < freedom:
        raise ValueError(f"control limits need more rows than components, but {k} are kept of {n:g} rows; keep fewer")
    if fitted_rows:
        t2 = freedom / n * beta_quantile(level, k / 2, (freedom - k) / 2)
    else:
        odds = beta_quantile(level, k / 2, (freedom - k + 1) / 2)
        t2 = (1 + center / n) * odds / (1 - odds) if odds < 1 else math.inf
    h, residual = model.residual_freedom_, model.residual_deviation_
    q = residual * residual / h * chi_squared_quantile(level, h) if h else 0.0
    # With nothing left out, Q is rounding error, and that must not be taken for an outlier.
    cells = hypot(
        *[mean / scale for mean, scale, size in zip(model.mean_, model.scale_, model.column_deviations_) if size]
    )
    rounding = 16 * EPSILON * (cells + model.n_features_in_ * math.sqrt(n) * model.standard_deviations_[0])
    return Limits((n - ddof) * t2, max(q, rounding * rounding))


def outliers(model: PCA, X: Any, level: float = 0.95, fitted_rows: bool = False) -> list[Outlier]:
    """The rows beyond either control limit."""
    model = plain(model)
    limits = control_limits(model, level, fitted_rows)
    rows = (Outlier(i, inside * inside, outside * outside) for i, (inside, outside) in enumerate(distances(model, X)))
    return [row for row in rows if row.t2 > limits.t2 or row.q > limits.q]
