"""Whether a row has left the data's span: a constant column has moved, or a total no longer adds up.

Q shows that only while no variance is left out. Otherwise one vector u across the span does, since u·z is 0 for every
row within it. A pseudorandom u blends all the data's relations, so that a row which breaks any of them breaks u
(Freivalds, Probabilistic machines can use less running time, 1977).

>>> u = blended_relation([[0.6, 0.8]], [3.0, 4.0], 1, 10)
>>> round(u[0] / u[1], 9)
-1.0
"""

from typing import Any, Optional

from ..linalg.basis import Basis
from ..linalg.primitives import dot
from ..linalg.shapes import Matrix, Vector
from ..linalg.vectors import pseudorandom
from .filler import FILL_ERROR
from .spectrum import ACCURACY
from .standardize import offset_errors


def blended_relation(axes: Matrix, deviations: Vector, rank: int, rows: int) -> Optional[list[float]]:
    """u, for standardised columns, from axes whose last `rank` span the data.

    None unless the columns that vary have a relation. In a wide table, that must be more than a lack of rows.
    """
    width = sum(map(bool, deviations))
    if not rank < min(width, len(axes) + 1, rows - 1 if rows > width else rows // 2 - 1):
        return None
    basis = Basis(len(deviations))
    for axis in axes[-rank:]:
        basis.append(basis.outside([size and x / size for x, size in zip(axis, deviations)])[1])
    return basis.outside([size and x for x, size in zip(pseudorandom(len(deviations)), deviations)])[1]


def span_bounds(model: Any, fixed: Vector = ()) -> tuple[list[float], list[float], list[float]]:
    """u for the analysed columns, and the `stay` and `give` that allow for rounding; all empty if Q is enough.

    A row z has left the span if |u·z| > Σ (|u| stay + give |z|), or if |z| > stay in a column with no give.
    """
    deviations, is_filled = model.column_deviations_, model.missing == "impute"
    # Fills from the kept components alone do not keep to the relations.
    relation = model.relation_ if hasattr(model, "filler_") or not is_filled else None
    if not model.residual_deviation_ or all(deviations) and not relation:
        return [], [], []
    share = ACCURACY + FILL_ERROR * (is_filled or model.n_imputed_cells_ > 0)
    return (
        [size and x / size for x, size in zip(relation or [0.0] * len(deviations), deviations)],
        [error + share * size for error, size in zip(fixed or offset_errors(model), deviations)],
        [size and share / size for size in deviations],
    )


def has_left(z: Vector, relation: Vector, stay: Vector, give: Vector) -> bool:
    slack = 0.0
    for x, u, floor, slope in zip(z, relation, stay, give):
        if not slope and abs(x) > floor:
            return True
        slack += abs(u) * floor + slope * abs(x)
    return bool(abs(dot(relation, z)) > slack)
