"""A few eigenpairs of many. The test vouches for them within their own span; this adds what lies outside it.

Let P project away from the span of V. Then A is two blocks, V A Vᵀ and P A P, joined by R = V A P. If every eigenvalue
of P A P is below the least accepted one by a gap, then the accepted ones are the largest, and R moves none of them by
more than ‖R‖² / gap.

Source: Li and Li, A note on eigenvalues of perturbed Hermitian matrices (2005), theorem 2.

>>> rest = left_out([[4.0, 0.0], [0.0, 1.0]], [[1.0, 0.0]], 1e-12)
>>> rest.trace, rest.error < 1e-20
(0.25, True)
"""

import math
from typing import NamedTuple, Optional

from ..elimination import all_below
from ..primitives import DOT_ROUNDS_ONCE, EPSILON, dot, hypot
from ..shapes import Matrix, Rows
from ..vectors import diagonal_of, frobenius, times, unit
from .acceptance import SLACK

_LEAST_GAP = 2.0**-14  # of the least accepted eigenvalue; with less, solve for all


class Rest(NamedTuple):
    """The eigenvalues that were left out, in units of the least accepted one; 0 if rounding hides them."""

    trace: float
    norm: float
    error: float  # what they add to the accepted ones' relative error


def _projected(rows: Matrix, vectors: Matrix) -> Rows:
    """M P."""
    columns = list(zip(*vectors))
    return [
        [x - dot(t, column) for x, column in zip(row, columns)] for row, t in [(r, times(vectors, r)) for r in rows]
    ]


def left_out(matrix: Matrix, vectors: Matrix, goal: float) -> Optional[Rest]:
    """For vectors that the test has accepted to within the goal. None unless they are the leading ones, as closely."""
    size, k = len(matrix), len(vectors)
    vectors = [unit(v) for v in vectors]
    images = [times(matrix, v) for v in vectors]
    values = list(map(dot, images, vectors))
    leaks = [hypot(*row) for row in _projected(images, vectors)]
    if not all(leak < 2 * goal * value for leak, value in zip(leaks, values)):
        return None
    # Projecting one side after the other keeps the digits of a graded matrix's small end.
    rest = _projected(list(zip(*_projected(matrix, vectors))), vectors)
    # A product with V is off by ε √k ‖A‖ for each rounding in a dot product, and no result here took more than four.
    # V is orthonormal only to within the goal, and elimination is off by d² ε of the diagonal.
    roundings = k + (2 if DOT_ROUNDS_ONCE else size)
    least, norm = values[-1], frobenius(rest) / values[-1]
    doubt = (4 * roundings * EPSILON * math.sqrt(k) + 4 * goal) * frobenius(matrix) / least
    gap = 1 - SLACK * norm
    if gap < _LEAST_GAP:
        gap = _LEAST_GAP if all_below(rest, least * (1 - _LEAST_GAP)) else 0.0
    gap -= doubt + 2 * size * size * EPSILON
    if gap <= 0:
        return None
    error, trace = SLACK * (hypot(*leaks) / least + doubt) ** 2 / gap, sum(diagonal_of(rest))
    # The vectors' rounding leaves ε² of the largest eigenvalue in the rest.
    return Rest(trace / least, norm, error) if trace > EPSILON**1.3 * values[0] else Rest(0.0, 0.0, error)
