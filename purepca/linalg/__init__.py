"""Eigenvalues and eigenvectors of real symmetric matrices. Nothing here knows about PCA."""

from .answer import eigenpairs
from .errors import ConvergenceError
from .tracing.records import Estimate, RitzEstimate, Rotation
from .tracing.trace import Trace, steps

__all__ = ["ConvergenceError", "Estimate", "RitzEstimate", "Rotation", "Trace", "eigenpairs", "steps"]
