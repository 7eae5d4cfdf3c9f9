"""Reading a fitted model: what its components mean, and which rows do not belong."""

from .limits import Limits, Outlier, control_limits, outliers
from .variables import contributions, correlations
from .varimax import Varimax, varimax

__all__ = ["Limits", "Outlier", "Varimax", "contributions", "control_limits", "correlations", "outliers", "varimax"]
