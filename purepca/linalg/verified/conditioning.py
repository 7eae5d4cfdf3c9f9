"""Whether columns nearly cancel: scaled to a unit diagonal, their matrix then has a small eigenvalue.

Source: Higham, Accuracy and Stability of Numerical Algorithms (2nd ed., 2002), theorems 10.3 and 10.7.

>>> is_conditioned([[1e9, 0.0], [0.0, 1e-9]], 2, 0.5), is_conditioned([[1.0, 0.9], [0.9, 1.0]], 2, 0.5)
(True, False)
"""

import math
from collections.abc import Iterable

from ..primitives import EPSILON, dot
from ..shapes import Rows, Vector

CONDITIONED = 2.0**-24  # with no scaled eigenvalue below this, a matrix held in two floats keeps its eigenvalues to ε


def is_conditioned(rows: Iterable[Vector], size: int, least: float) -> bool:
    """Whether the scaled matrix is proved to have no eigenvalue below `least`. Rows of zeros are passed over.

    It is if Cholesky's factorisation of H - least I runs to its end. That is exact for a matrix within d² ε of this
    one, so twice as much again is taken off the diagonal. Only the lower triangle is read, and only as far as needed.
    """
    kept = 1 - least - 3 * size * size * EPSILON
    factor: Rows = []
    roots: list[float] = []
    for i, row in enumerate(rows):
        f: list[float] = []
        for entry, above, root in zip(row, factor, roots):
            f.append((entry - dot(f, above)) / root)
        pivot = kept * row[i] - dot(f, f)
        if not pivot > 0 and any(row):
            return False
        factor.append(f)
        roots.append(math.sqrt(pivot) or 1.0)
    return True
