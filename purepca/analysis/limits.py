"""A model's control limits, and the rows beyond them. numerics/limits.py has the distributions."""

import math
from typing import Any, NamedTuple

from ..model.estimator import plain
from ..model.pca import PCA
from ..model.storage import options_of
from ..numerics.limits import beta_tail, q_tail, quantile, t2_tail
from ..numerics.projection import distances


class Limits(NamedTuple):
    t2: float
    q: float


class Outlier(NamedTuple):
    row: int  # from 0
    t2: float
    q: float


def _q_ratio(model: PCA, level: float) -> float:
    """Q's limit over its mean. With no variance left out, any Q above 0 is beyond the limit."""
    freedom = model.residual_freedom_
    return quantile(lambda q: q_tail(q, 1, freedom), level) if freedom else 0.0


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
        odds = quantile(lambda odds: beta_tail(odds, k / 2, (freedom - k) / 2), level)
        t2 = freedom * freedom / n * odds / (1 + odds)
    else:
        t2 = quantile(lambda t2: t2_tail(t2, n, k, center), level)
    residual = model.residual_deviation_
    return Limits(t2 * (n - ddof) / freedom, residual * residual * _q_ratio(model, level))


def outliers(model: PCA, X: Any, level: float = 0.95, fitted_rows: bool = False) -> list[Outlier]:
    """The rows beyond either control limit."""
    model = plain(model)
    limits = control_limits(model, level, fitted_rows)
    reach = model.residual_deviation_ * math.sqrt(_q_ratio(model, level))  # √Q stays in range where Q does not
    return [
        Outlier(i, inside * inside, outside * outside)
        for i, (inside, outside) in enumerate(distances(model, X))
        if inside * inside > limits.t2 or outside > reach
    ]
