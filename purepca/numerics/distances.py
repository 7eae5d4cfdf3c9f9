"""The two ways in which a row z can lie far out, for components V with standard deviations s.

    along them:   T² = Σ (tᵢ / sᵢ)², with t = V z     (Hotelling, The generalization of Student's ratio, 1931)
    across them:  Q = ‖z - Vᵀ t‖²                     (Jackson and Mudholkar, Control procedures for residuals, 1979)

A null component is a direction in which the data never moved. It is no part of V here, so a move along it counts in Q.

>>> list(row_distances([[6.0, 4.0]], [[1.0, 0.0], [0.0, 1.0]], [2.0, 0.0]))
[([6.0, 4.0], 3.0, 4.0)]
"""

import math
from collections.abc import Iterable, Iterator

from ..linalg.primitives import EPSILON, dot, hypot, truediv
from ..linalg.shapes import Matrix, Vector
from ..linalg.vectors import times

_apart = getattr(math, "dist", lambda a, b: hypot(*[x - y for x, y in zip(a, b)]))  # boards lack it


def residual_errors(errors: Vector, components: Matrix) -> list[float]:
    """e + |V|ᵀ |V| e: how far errors of up to e in the entries of z can move each entry of z - Vᵀ V z."""
    sizes = [[abs(x) for x in component] for component in components]
    in_scores = times(sizes, errors)
    return [error + dot(column, in_scores) for error, column in zip(errors, zip(*sizes))]


def row_distances(
    rows: Iterable[Vector], components: Matrix, deviations: Vector, fixed: Vector = (), growing: Vector = ()
) -> Iterator[tuple[list[float], float, float]]:
    """For each row, its scores, √T² and √Q.

    Entry j of the residual counts as 0 up to fixed[j] + growing[j] T. That takes rounding out of Q column by column,
    so that a column in large units does not hide a move in a small one.
    """
    spanning = [component for component, deviation in zip(components, deviations) if deviation]
    by_column, k = list(zip(*spanning)), len(spanning)
    # Above this length, no such entry can change a digit of Q.
    clear, clear_slope = sum(fixed) / EPSILON**0.5, sum(growing) / EPSILON**0.5
    for z in rows:
        scores = [dot(component, z) for component in components]
        t = scores[:k]
        inside = hypot(*map(truediv, t, deviations))
        if k == len(z) and inside == inside:
            yield scores, inside, 0.0
            continue
        nearest = [dot(entries, t) for entries in by_column]
        outside = _apart(z, nearest)
        if outside < clear + clear_slope * inside:
            entries = zip(z, nearest, fixed, growing)
            outside = hypot(0, *[x - y for x, y, a, b in entries if abs(x - y) > a + b * inside])
        yield scores, inside, outside
