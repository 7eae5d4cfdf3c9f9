"""Eigenvalues and eigenvectors of real symmetric matrices. Nothing here knows about PCA."""

from .errors import ConvergenceError
from .solvers import Estimate, Rotation, eigenpairs, steps

__all__ = ["ConvergenceError", "Estimate", "Rotation", "eigenpairs", "steps"]
