"""Names for the shapes that numbers come in. A matrix is a sequence of rows."""

from collections.abc import Sequence

Vector = Sequence[float]
Matrix = Sequence[Vector]
Rows = list[list[float]]
Pairs = tuple[list[float], Rows]
"""Eigenvalues, and their unit eigenvectors as rows."""
