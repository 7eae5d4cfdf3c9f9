"""The test that every fit ends in: how far can the eigenvalues of A be from what the rows of V say they are?

    B = V A Vᵀ,   G = V Vᵀ,   θᵢ = Bᵢᵢ / Gᵢᵢ

V may come from anywhere. Scale B and G to a unit diagonal, and let γ and g be the norms of what is left off it.

1. With D² = |diag B|, B lies between diag B - γ D² and diag B + γ D². A larger matrix has larger eigenvalues (Weyl),
   so each eigenvalue of B is within γ of a diagonal entry, relative to that entry.
2. Multiplying by V on both sides multiplies each eigenvalue by a factor between 1 - g and 1 + g (Ostrowski).

So, in order of size, each θ is within (γ + g) / (1 - γ) of an eigenvalue of A, relative to that eigenvalue.

Source: Barlow and Demmel, Computing accurate eigensystems of scaled diagonally dominant matrices (1990), proposition 2;
Horn and Johnson, Matrix Analysis (2nd ed., 2013), theorem 4.5.9.
Proofs: acceptance_bound, acceptance_code.

>>> round(error_bound([[4.0], [0.002, 1.0]], [[1.0], [0.0, 1.0]], [2.0, 1.0], [1.0, 1.0], lambda x, y: x / y), 4)
0.0014
"""

import math
from collections.abc import Sequence
from typing import Any, Callable

from ..primitives import hypot

Triangle = Sequence[Sequence[Any]]
SLACK = 1.01  # covers 1 / (1 - γ) and the rounding of the bound itself, when the bound is below 1 / 200


def _coupling(lower: Triangle, roots: Sequence[Any], ratio: Callable[[Any, Any], float]) -> float:
    """The Frobenius norm off the diagonal, once entry (i, j) is divided by roots i and j."""
    rows = [hypot(*map(ratio, row[:-1], [r * s for s in roots[: len(row) - 1]])) for row, r in zip(lower, roots)]
    return math.sqrt(2) * hypot(*rows)


def error_bound(
    b: Triangle, g: Triangle, b_roots: Sequence[Any], g_roots: Sequence[Any], ratio: Callable[[Any, Any], float]
) -> float:
    """From the lower triangles of B and G, and the roots of their diagonals' sizes."""
    return SLACK * (_coupling(b, b_roots, ratio) + _coupling(g, g_roots, ratio))
