"""A fit as lessons and figures read it."""

import math
from typing import Any

from ..linalg.primitives import SAFE
from ..model.estimator import plain
from ..model.pca import PCA
from ..model.storage import options_of
from ..model.summary import display_names


class ShownFit:
    """A model, the options that it was fitted with, and its spreads in a unit in which their squares exist.

    That `unit` is a power of ten: 1, but for extreme data.
    """

    def __init__(self, model: PCA) -> None:
        if not isinstance(model, PCA):
            raise TypeError(f"the model must be a fitted purepca.PCA, not a {type(model).__name__}")
        self.model: Any = plain(model)
        self.options = options_of(self.model)
        self.names = display_names(self.model)
        self.rank: int = min(self.model.n_components_, self.model.rank_)  # the kept components that are not null
        first = self.model.standard_deviations_[0]
        if first <= max(self.model.column_deviations_) / SAFE:
            raise ValueError("the data's spread is all but lost in rounding, so nothing can be shown; check its digits")
        exponent = math.floor(math.log10(first))
        self.unit = float(f"1e{max(exponent, -307)}") if abs(exponent) >= 10 else 1.0
        self.deviations: list[float] = [x / self.unit for x in self.model.standard_deviations_]
        self.column_deviations: list[float] = [x / self.unit for x in self.model.column_deviations_]
        self.residual_deviation: float = self.model.residual_deviation_ / self.unit
