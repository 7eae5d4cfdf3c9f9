"""Eigenvalues and eigenvectors of real symmetric matrices. Nothing here knows about PCA."""

from .answer import eigenpairs
from .errors import ConvergenceError
from .records import Estimate, RitzEstimate, Rotation
from .trace import Trace, steps

__all__ = ["ConvergenceError", "Estimate", "RitzEstimate", "Rotation", "Trace", "eigenpairs", "steps"]
