"""Filling the holes in a row with their expected values, given its other cells, under a normal distribution.

The distribution is kept in the form of probabilistic PCA (Tipping and Bishop, 1999): with
z = ((x - origin) - mean) / scale, its inverse covariance is a multiple of I - AᵀA. A has few rows even where the table
has thousands of columns.

>>> filler = Filler([0.0, 10.0], [0.0, 0.0], [1.0, 1.0], [[0.6, 0.8]])
>>> round(filled(Block([[3.0], [math.nan]], [3.0, math.nan], None, None), filler).columns[1][0], 9)
14.0
"""

import math
from typing import Any, NamedTuple

from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import gram, times
from ..moments.rows import Block
from .standardize import standardized_rows

# The least noise that a column is given, as a share of its variance. An exact relation is then filled with an error of
# about this size, and rounding moves a fill that is uncertain anyway by about EPSILON / LEAST_NOISE of its uncertainty.
LEAST_NOISE = EPSILON ** (2 / 3)
FILL_ERROR = math.sqrt(EPSILON)  # what is allowed for that error, in the column's standard deviations


class Filler(NamedTuple):
    origin: list[float]
    mean: list[float]  # from the origin, so that a large offset costs no digits
    scale: list[float]
    factors: Rows  # A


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


def _solve_complement(vectors: Matrix, b: Vector) -> list[float]:
    """(I - V Vᵀ)⁻¹ b."""
    rows, columns = inverse_factor(complement(gram(vectors)))
    return times(columns, times(rows, b))


def filled(block: Block, filler: Filler) -> Block:
    """The block with each NaN replaced. With B the columns of A at a row's holes, they get (I - BᵀB)⁻¹ Bᵀ A z."""
    origin, mean, scale, factors = filler
    by_column = list(zip(*factors))
    columns = list(map(list, block.columns))
    written: Any = block.written and list(map(list, block.written))
    for i, row in enumerate(standardized_rows(block, origin, mean, scale)):
        holes = [j for j, z in enumerate(row) if z != z]
        if holes:
            scores = times(factors, [z if z == z else 0.0 for z in row])
            at_holes = [by_column[j] for j in holes]
            if len(holes) < len(factors):
                fills = _solve_complement(at_holes, times(at_holes, scores))
            else:  # Bᵀ (I - B Bᵀ)⁻¹ is the same, with the smaller matrix
                fills = times(at_holes, _solve_complement(list(zip(*at_holes)), scores))
            for j, z in zip(holes, fills):
                offset = mean[j] + scale[j] * z
                is_long = abs(origin[j]) * EPSILON >= 1  # an integer then holds more digits than a float
                columns[j][i] = int(origin[j]) + round(offset) if is_long else origin[j] + offset
                if written:
                    written[j][i] = columns[j][i]
    return Block(columns, [sum(column, 0.0) for column in columns], block.weights, written)


def filler_of(model: Any) -> Filler:
    """What a fit with missing="impute" learnt; for any other, its components and equal noise across them."""
    if hasattr(model, "filler_"):
        return Filler(*model.filler_)
    deviations, rank = model.standard_deviations_, model.imputation_rank_ or model.n_components_
    noise = hypot(model.residual_deviation_, *deviations[rank:]) / math.sqrt(max(1, model.n_features_in_ - rank))
    shares = [max(0.0, 1 - LEAST_NOISE - (noise / x) ** 2) if x else 0.0 for x in deviations[:rank]]
    factors = [[math.sqrt(share) * x for x in component] for share, component in zip(shares, model.components_)]
    return Filler(model.mean_, model.mean_remainder_, model.scale_, factors)
