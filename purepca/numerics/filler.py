"""Filling the holes in a row with their expected values, given its other cells, under a normal distribution.

The distribution is kept in the form of probabilistic PCA (Tipping and Bishop, 1999): with
z = ((x - origin) - mean) / scale, its inverse covariance is a multiple of I - AᵀA. A has few rows even where the table
has thousands of columns.

>>> filler = Filler([0.0, 10.0], [0.0, 0.0], [1.0, 1.0], [[0.6, 0.8]], [], [])
>>> round(filled(Block([[3.0], [math.nan]], [3.0, math.nan], True, None, None), filler).columns[1][0], 9)
14.0
"""

import math
from typing import Any, NamedTuple

from ..linalg.basis import Basis
from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import gram, plus_multiple, times
from ..moments.cells import Block, totals_of
from .standardize import standardized_rows

# The least noise that a column is given, as a share of its variance. Rounding moves a fill that is uncertain anyway by
# about EPSILON / LEAST_NOISE of its uncertainty. A row that it lets stray from an exact relation is brought back.
LEAST_NOISE = EPSILON ** (2 / 3)
FILL_ERROR = math.sqrt(EPSILON)  # allowed for in a fill that the other cells determine, in standard deviations


class Filler(NamedTuple):
    origin: list[float]
    mean: list[float]  # from the origin, so that a large offset costs no digits
    scale: list[float]
    factors: Rows  # A
    relations: Rows  # orthonormal, and orthogonal to every z of the fit
    unseen: Rows  # in the data's own units. Their products are the scatter that the fit's expected values lacked


def inverse_factor(matrix: Matrix) -> tuple[Rows, Rows]:
    """The rows and the columns of R = L⁻¹, where L Lᵀ is a positive definite matrix. Its inverse is then RᵀR.

    This is Cholesky's factorisation by bordering (Higham, Accuracy and stability of numerical algorithms, ch. 10, 14).
    """
    rows: Rows = []
    columns: Rows = [[] for _ in matrix]
    for i, entries in enumerate(matrix):
        lower = [dot(row, entries) for row in rows]  # row i of L
        pivot = math.sqrt(max(entries[i] - dot(lower, lower), EPSILON * (1 + entries[i])))
        new = [-dot(column, lower) / pivot for column in columns[:i]] + [1 / pivot] + [0.0] * (len(matrix) - i - 1)
        rows.append(new)
        for column, entry in zip(columns, new):
            column.append(entry)
    return rows, columns


def complement(matrix: Matrix) -> Rows:
    """I - M."""
    return [[(i == j) - entry for j, entry in enumerate(row)] for i, row in enumerate(matrix)]


def _filled_row(row: Vector, holes: list[int], factors: Matrix, relations: Basis) -> list[float]:
    """With B the columns of A at the holes, they move by (I - BᵀB)⁻¹ (Bᵀ A z - z), taken at the holes.

    The same move for only the part of z that breaks the relations then mends them, and leaves the rest.
    """
    at_holes = [[factor[j] for factor in factors] for j in holes]
    by_factor, is_few = list(zip(*at_holes)), len(holes) < len(factors)
    rows, columns = inverse_factor(complement(gram(at_holes if is_few else by_factor)))
    z = part = [x if x == x else 0.0 for x in row]
    for _ in range(4 if relations.rows else 1):
        pull = plus_multiple(times(at_holes, times(factors, part)), -1, [part[j] for j in holes])
        solved = times(columns, times(rows, pull if is_few else times(by_factor, pull)))
        # (I - BᵀB)⁻¹ is also I + Bᵀ (I - B Bᵀ)⁻¹ B, which has the smaller matrix if there are many holes.
        for j, move in zip(holes, solved if is_few else plus_multiple(pull, 1, times(at_holes, solved))):
            z[j] += move
        part = relations.rows and times(relations.columns, times(relations.rows, z))  # type: ignore[assignment]
    return z


def filled(block: Block, filler: Filler) -> Block:
    """The block with each NaN replaced."""
    origin, mean, scale, factors = filler[:4]
    columns, relations = list(map(list, block.columns)), Basis(len(mean), filler.relations)
    written: Any = block.written and list(map(list, block.written))
    for i, row in enumerate(standardized_rows(block, origin, mean, scale)):
        holes = [j for j, z in enumerate(row) if z != z]
        z = _filled_row(row, holes, factors, relations) if holes else row
        for j in holes:
            offset = mean[j] + scale[j] * z[j]
            is_long = abs(origin[j]) * EPSILON >= 1  # an integer then holds more digits than a float
            columns[j][i] = int(origin[j]) + round(offset) if is_long else origin[j] + offset
            if written:
                written[j][i] = columns[j][i]
    return Block(columns, totals_of(columns), False, block.weights, written)


def filler_of(model: Any) -> Filler:
    """What a fit with missing="impute" learnt; for any other, its components and equal noise across them."""
    if hasattr(model, "filler_"):
        return Filler(*model.filler_)
    deviations, rank = model.standard_deviations_, model.imputation_rank_ or model.n_components_
    noise = hypot(model.residual_deviation_, *deviations[rank:]) / math.sqrt(max(1, model.n_features_in_ - rank))
    shares = [max(0.0, 1 - LEAST_NOISE - (noise / x) ** 2) if x else 0.0 for x in deviations[:rank]]
    factors = [[math.sqrt(share) * x for x in component] for share, component in zip(shares, model.components_)]
    return Filler(model.mean_, model.mean_remainder_, model.scale_, factors, [], [])
