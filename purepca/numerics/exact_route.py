"""The exact route, for columns that nearly cancel: the cancelling is done in integers, before anything is rounded.

Cholesky's factorisation of the exact covariance, with a few hundred bits, gives a factor whose rows fall in size but
point in well separated directions. Rounding such a factor to floats changes each singular value by a few ε of itself.

Proofs: cholesky_step.
"""

import math
from typing import Optional

from ..linalg.cholesky import cholesky, is_positive_definite
from ..linalg.errors import ConvergenceError
from ..linalg.primitives import PRECISION, bit_length, integer_dot
from ..linalg.shapes import Rows, Vector
from ..linalg.vectors import gram, plus_diagonal, product, unit
from ..moments.integers import Gridded, shifted, times_power, to_float, to_integer
from ..moments.scaling import Scaling
from ..moments.sums import Sums, centred, weighted
from .factor import factor_spectrum
from .spectrum import MAX_GROWTH, Goal, Spectrum, without_nulls

IntegerRows = list[list[int]]


def _products_with(p: int, sums: Sums, block: Optional[Gridded]) -> list[int]:
    """Row p of T. For a wide table only the rows that are asked for are ever formed."""
    if block:
        left = weighted(block, p)
        return [integer_dot(left, column) for column in block.columns]
    lower = sums.lower or []
    return lower[p] + [row[p] for row in lower[p + 1 :]]


def exact_factor(
    sums: Sums, block: Optional[Gridded], scaling: Scaling, center: bool, divisor: float, floors: Vector
) -> tuple[IntegerRows, int]:
    """F in integers, and the exponent of their unit. A column is spent once its deviation has fallen to its floor."""
    weight, totals = sums.weight, sums.totals
    offsets = [
        0 if center else s - weight * to_integer(o, grid) for s, o, grid in zip(totals, scaling.origin, sums.grids)
    ]
    # Column j's unit in the analysed data is multipliers[j] * 2 ** exponents[j]. Rounding it only rescales the column.
    shrink = bit_length(weight) // 2
    per_sample = math.sqrt(to_float(1, weight, 2 * shrink + sums.weight_grid % 2)) / math.sqrt(divisor)
    multipliers, exponents = [], []
    for scale, grid in zip(scaling.scale, sums.grids):
        fraction, exponent = math.frexp(scale)
        fraction, more = math.frexp(per_sample / fraction)
        multipliers.append(to_integer(fraction, -PRECISION))
        exponents.append(grid + sums.weight_grid // 2 - shrink - exponent + more - PRECISION)

    def entry(i: int, j: int, product: int, grid: int) -> int:
        about_origin = centred(weight, product, totals[i], totals[j]) + offsets[i] * offsets[j]
        return shifted(about_origin * multipliers[i] * multipliers[j], exponents[i] + exponents[j] - 2 * grid)

    def row_of(p: int) -> list[int]:
        return [entry(p, j, product, grid) for j, product in enumerate(_products_with(p, sums, block))]

    exact = [entry(j, j, square, exponents[j]) for j, square in enumerate(sums.squares)]
    sizes = [bit_length(square) // 2 + exponent for square, exponent in zip(exact, exponents) if square]
    # The smallest variance that is not null is ε² of the smallest column's. Resolve ε of that, with bits to spare.
    negligible = min(sizes) - 3 * PRECISION // 2
    grid = 2 * negligible - max(sizes) - PRECISION
    diagonal = [shifted(square, 2 * (exponent - grid)) for square, exponent in zip(exact, exponents)]
    least = 1 << 2 * (negligible - grid)
    return cholesky(diagonal, row_of, [least + to_integer(x, grid) ** 2 for x in floors], True)[1], grid


def _well_separated(factor: Rows) -> bool:
    """Whether the rows' directions are far from dependent. Pivoting sees to that, unless the matrix is Kahan's."""
    directions = [unit(row) for row in factor]
    return is_positive_definite(plus_diagonal(gram(directions), [-((8 / MAX_GROWTH) ** 2) / len(factor)] * len(factor)))


def _in_axes(factor: IntegerRows, axes: Rows) -> IntegerRows:
    """The factor of V C Vᵀ. That has the same eigenvalues, and is nearly diagonal if the axes V are nearly right."""
    bits = max(bit_length(x) for x in factor[0])
    columns = []
    for axis in axes:
        whole = [to_integer(x, -bits) for x in axis]
        columns.append([integer_dot(row, whole) >> bits for row in factor])
    diagonal = list(map(integer_dot, columns, columns))
    return cholesky(diagonal, lambda p: [integer_dot(columns[p], c) for c in columns], [0] * len(columns), True)[1]


def exact_spectrum(factor: IntegerRows, grid: int, goal: Goal) -> Spectrum:
    ends = [bit_length(max(map(abs, row))) for row in (factor[0], factor[-1])]
    exponent = grid + sum(ends) // 2  # a unit that keeps both ends in range
    noise = [times_power(x, -exponent) for x in goal.noise]
    turned: Optional[Rows] = None
    for _ in range(8):
        rounded = [[to_float(x, 1, grid - exponent) if x else 0.0 for x in row] for row in factor]
        settled = _well_separated(rounded)
        spectrum = factor_spectrum(rounded, Goal(goal.solver, goal.wanted if settled and not turned else None, noise))
        axes = product(spectrum.axes, turned) if turned else spectrum.axes
        if settled:
            final = spectrum if spectrum.rest else without_nulls(spectrum.deviations, axes, noise)
            return Spectrum(final.deviations, final.axes, final.rank, final.rest, final.rest_norm, exponent)
        factor, turned = _in_axes(factor, spectrum.axes), axes
    raise ConvergenceError("Refining the factor", 8, spectrum.deviations[-1])
