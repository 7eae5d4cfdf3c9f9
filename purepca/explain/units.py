"""Bringing a fit within what can be shown: numbers whose squares exist, and a table that can be read in good time."""

import copy
import math
from typing import Any

from ..linalg.primitives import SAFE
from ..model.pca import PCA
from ..moments.rows import Table, held

MAX_CELLS = 50_000_000


def in_handy_units(model: PCA) -> tuple[Any, float]:
    """The same fit with the analysed data divided by a power of ten, and that power: 1, but for extreme units."""
    if not isinstance(model, PCA):
        raise TypeError(f"the model must be a fitted purepca.PCA, not a {type(model).__name__}")
    fit: Any = model
    if model.standard_deviations_[0] <= max(fit.column_deviations_) / SAFE:
        raise ValueError("the data's spread is all but lost in rounding, so there is nothing to show; check its digits")
    exponent = math.floor(math.log10(model.standard_deviations_[0]))
    if abs(exponent) < 10:
        return model, 1.0
    unit = float(f"1e{max(exponent, -307)}")
    handy = copy.copy(fit)
    handy.scale_ = [scale * unit for scale in handy.scale_]
    handy.standard_deviations_ = [x / unit for x in handy.standard_deviations_]
    handy.column_deviations_ = [x / unit for x in handy.column_deviations_]
    handy.residual_deviation_ /= unit
    return handy, unit


def checked_rows(model: PCA, rows: Any) -> tuple[Any, int]:
    """The rows in a form that can be read twice, and how many there are."""
    rows = held(rows)
    count = len(Table(rows).source)
    if count * model.n_features_in_ > MAX_CELLS:
        raise ValueError(
            f"{count:,} rows of {model.n_features_in_:,} columns are too many to show: the limit is {MAX_CELLS:,} "
            "cells. Fit a sample of the rows, and show that"
        )
    return rows, count
