"""A model's control limits, and the rows beyond them. numerics/limits.py has the distributions."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..model.estimator import plain
from ..model.pca import PCA
from ..model.storage import options_of
from ..numerics.limits import beta_tail, q_growth, q_tail, quantile, t2_tail
from ..numerics.projection import measured
from ..numerics.relations import has_left, span_bounds


class Limits(NamedTuple):
    t2: float
    q: float


class Outlier(NamedTuple):
    row: int  # from 0
    t2: float
    q: float


class Thresholds(NamedTuple):
    """The limits of T² and of √Q, which stays in range where Q does not."""

    t2: float
    residual: float

    def limits(self, unit: float = 1.0) -> Limits:
        return Limits(self.t2, self.residual / unit * (self.residual / unit))

    def excess(self, inside: float, outside: float, is_off: bool) -> float:
        """How many times its limit a row's √T² or √Q is. Above 1, or off the span, the row is an outlier."""
        if is_off or outside > self.residual == 0:
            return math.inf
        return max(inside / math.sqrt(self.t2), self.residual and outside / self.residual)


def thresholds_of(model: PCA, level: float, fitted_rows: bool) -> Thresholds:
    if not (isinstance(level, float) and 0 < level < 1):
        raise ValueError(f"the level must be strictly between 0 and 1, such as 0.99, not {level!r}")
    n, k = model.n_samples_, min(model.n_components_, model.rank_)
    if n is None:
        raise ValueError("control limits depend on the number of rows; give n_samples to fit_covariance")
    center, ddof = (options_of(model)[name] for name in ("center", "ddof"))
    freedom = n - center
    if not 0 < k < freedom:
        raise ValueError(f"with {n:g} rows, control limits need fewer than {freedom:g} components, not {k}; keep fewer")
    if fitted_rows:
        odds = quantile(lambda odds: beta_tail(odds, k / 2, (freedom - k) / 2), level)
        t2 = freedom * freedom / n * odds / (1 + odds)
    else:
        t2 = quantile(lambda t2: t2_tail(t2, n, k, center), level)
    q, h = 0.0, model.residual_freedom_
    if h:
        growth = 1 if fitted_rows else q_growth(model, h, n, freedom)
        q = growth * quantile(lambda q: q_tail(q, 1, h), level)
    return Thresholds(t2 * (n - ddof) / freedom, model.residual_deviation_ * math.sqrt(q))


def control_limits(model: PCA, level: float = 0.95, fitted_rows: bool = False) -> Limits:
    """The values that a share `level` of rows stay below: of new rows, or of those that the model was fitted on."""
    return thresholds_of(plain(model), level, fitted_rows).limits()


def judged(model: PCA, X: Any) -> Iterator[tuple[list[float], float, float, bool]]:
    """For each row, its scores before whitening, √T², √Q, and whether it has left the span unseen by Q."""
    last = None
    for z, errors, found in measured(model, X):
        if errors is not last:
            last, bounds = errors, span_bounds(model, errors)
        yield *found, bool(bounds[0]) and has_left(z, *bounds)


def outliers(model: PCA, X: Any, level: float = 0.95, fitted_rows: bool = False) -> list[Outlier]:
    """The rows that are beyond either control limit, or have left the data's span."""
    model = plain(model)
    thresholds = thresholds_of(model, level, fitted_rows)
    return [
        Outlier(i, inside * inside, outside * outside)
        for i, (_, inside, outside, is_off) in enumerate(judged(model, X))
        if thresholds.excess(inside, outside, is_off) > 1
    ]
