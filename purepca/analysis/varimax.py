"""Kaiser's varimax: turn the loadings within their span until each is near 0 or large, so that they read easily.

It maximises the variance of the squared loadings. Like Jacobi's iteration it turns two components at a time, by the
angle that is best for the pair. It stops at a maximum, though not always the highest.

Source: Kaiser, The varimax criterion for analytic rotation in factor analysis (1958).
"""

import math
from typing import NamedTuple

from ..linalg.errors import ConvergenceError
from ..linalg.primitives import dot, hypot
from ..linalg.shapes import Rows, Vector
from ..linalg.vectors import descending, identity, product
from ..model.estimator import plain
from ..model.pca import PCA

MAX_SWEEPS = 5000
TOLERANCE = 1e-12


class Varimax(NamedTuple):
    loadings: Rows  # one row a rotated component, the largest first
    rotation: Rows  # orthogonal: loadings = rotation × model.loadings_
    variances: list[float]


def _best_angle(x: Vector, y: Vector) -> float:
    """The criterion is a sinusoid in four times the angle. This is its peak, or 0 if the pair is there already."""
    u, v = [a * a - b * b for a, b in zip(x, y)], [2 * a * b for a, b in zip(x, y)]
    sum_u, sum_v, uu, vv = sum(u), sum(v), dot(u, u), dot(v, v)
    sine = 2 * (dot(u, v) - sum_u * sum_v / len(x))
    cosine = uu - vv - (sum_u * sum_u - sum_v * sum_v) / len(x)
    negligible = TOLERANCE * (uu + vv)
    return 0.0 if abs(sine) <= negligible and cosine >= -negligible else math.atan2(sine, cosine) / 4


def _turned(x: list[float], y: list[float], angle: float) -> tuple[list[float], list[float]]:
    c, s = math.cos(angle), math.sin(angle)
    return [c * a + s * b for a, b in zip(x, y)], [c * b - s * a for a, b in zip(x, y)]


def _rotation(rows: Rows) -> Rows:
    rotation = identity(len(rows))
    for _ in range(MAX_SWEEPS):
        widest = 0.0
        for q in range(len(rows)):
            for p in range(q):
                angle = _best_angle(rows[p], rows[q])
                if angle:
                    widest = max(widest, abs(angle))
                    for turned in rows, rotation:
                        turned[p], turned[q] = _turned(turned[p], turned[q], angle)
        if not widest:
            return rotation
    raise ConvergenceError("Varimax", MAX_SWEEPS, widest, "rotate fewer components")


def varimax(model: PCA, normalize: bool = True) -> Varimax:
    """Rotate the model's loadings. With `normalize`, as in R, every column counts the same, whatever its size."""
    model = plain(model)
    loadings = model.loadings_
    sizes = [(hypot(*column) if normalize else model.standard_deviations_[0]) or 1.0 for column in zip(*loadings)]
    rotation = _rotation([[x / size for x, size in zip(row, sizes)] for row in loadings])
    rotation = [r if max(x) >= -min(x) else [-t for t in r] for r, x in zip(rotation, product(rotation, loadings))]
    lengths = [hypot(*row) for row in product(rotation, loadings)]
    order = descending(lengths)
    rotation = [rotation[i] for i in order]
    return Varimax(product(rotation, loadings), rotation, [lengths[i] * lengths[i] for i in order])
