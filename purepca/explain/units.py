"""Bringing a fit within what can be shown: numbers whose squares exist."""

import copy
import math
from typing import Any

from ..linalg.primitives import SAFE
from ..model.estimator import plain
from ..model.pca import PCA


def checked(model: PCA) -> Any:
    """The fit with lists for attributes, if it can be shown."""
    if not isinstance(model, PCA):
        raise TypeError(f"the model must be a fitted purepca.PCA, not a {type(model).__name__}")
    fit: Any = plain(model)
    if fit.standard_deviations_[0] <= max(fit.column_deviations_) / SAFE:
        raise ValueError("the data's spread is all but lost in rounding, so there is nothing to show; check its digits")
    return fit


def in_handy_units(model: PCA) -> tuple[Any, float]:
    """The same fit with the analysed data divided by a power of ten, and that power: 1, but for extreme units."""
    fit = checked(model)
    exponent = math.floor(math.log10(fit.standard_deviations_[0]))
    if abs(exponent) < 10:
        return fit, 1.0
    unit = float(f"1e{max(exponent, -307)}")
    handy = copy.copy(fit)
    handy.scale_ = [scale * unit for scale in fit.scale_]
    handy.loadings_ = [[x / unit for x in row] for row in fit.loadings_]
    handy.standard_deviations_ = [x / unit for x in fit.standard_deviations_]
    handy.column_deviations_ = [x / unit for x in fit.column_deviations_]
    handy.residual_deviation_ /= unit
    return handy, unit
