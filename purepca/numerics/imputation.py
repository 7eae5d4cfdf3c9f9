"""A fit to a table with holes: learn a filler from the known cells, fill the rows, and fit those.

em.py does the learning, on standardised columns, so that units do not matter to the fills.
"""

import math
from collections.abc import Iterator
from typing import Any

from ..linalg.elimination import ldl
from ..linalg.primitives import EPSILON, hypot
from ..linalg.shapes import Rows, Vector
from ..linalg.solvers import largest_pairs
from ..linalg.vectors import gram, times
from ..moments.accumulator import Moments
from ..moments.rows import Block, Table, check_size
from ..moments.scaling import Scaling
from .em import Progress, normal_estimate
from .filler import FILL_ERROR, Filler, complement, filled
from .fit import Options, Solution, solve_table
from .nulls import without_nulls
from .spectrum import Spectrum
from .standardize import standardized_rows


def _tall_filler(z: Rows, weights: Vector, progress: Progress) -> tuple[list[float], list[float], Rows]:
    """In units of each column's noise, Σ⁻¹ is at most I, so I - Σ⁻¹ / 2 has a Cholesky factor."""
    mean, precision, noise = normal_estimate(z, weights, True, progress)
    scale = [math.sqrt(x) for x in noise]
    lower, pivots = ldl(complement([[x * a * b / 2 for x, b in zip(row, scale)] for row, a in zip(precision, scale)]))
    columns = zip(*[row + [1.0] + [0.0] * (len(scale) - len(row) - 1) for row in lower])
    return mean, scale, [[math.sqrt(pivot) * x for x in column] for pivot, column in zip(pivots, columns)]


def _wide_filler(z: Rows, progress: Progress) -> tuple[list[float], list[float], Rows]:
    """ZᵀZ + ridge I, which predicts a new row from these by the ridge regression that predicted each of them."""
    columns = list(map(list, zip(*z)))
    ridge = len(columns) * normal_estimate(columns, [1.0] * len(columns), False, progress)[2][0]
    mean = [sum(column) / len(z) for column in columns]
    columns = [[x - m for x in column] for column, m in zip(columns, mean)]
    values, vectors = largest_pairs(gram(list(zip(*columns))), len(z) - 1, "auto")
    factors = [times(columns, [x / math.sqrt(abs(value) + ridge) for x in u]) for value, u in zip(values, vectors)]
    return mean, [1.0] * len(mean), factors


def _mean_and_spread(column: Any, weights: Vector, origin: float) -> tuple[float, float]:
    """Of the known cells. The spread is 0 if it is only their rounding."""
    known = [(x, weight) for x, weight in zip(column, weights) if x is not None]
    total = sum(weight for _, weight in known)
    mean = sum(x * (weight / total) for x, weight in known)
    spread = hypot(*[(x - mean) * math.sqrt(weight / total) for x, weight in known])
    return mean, 0.0 if spread <= 2 * EPSILON * abs(origin) < 1 else spread


def _distinct_rows(blocks: list[Block], origin: Vector) -> tuple[list[Any], list[float]]:
    """Each row once, with None at its holes, and its weight in units of the median.

    So repeats count as a weight does, and neither passes for further evidence of a relation.
    """
    found: dict[Any, float] = {}
    for block in blocks:
        for i, row in enumerate(standardized_rows(block, origin, [0.0] * len(origin), [1.0] * len(origin))):
            cells = tuple(x if x == x else None for x in row)
            if cells.count(None) < len(cells):
                found[cells] = found.get(cells, 0) + (block.weights[i] if block.weights else 1)
    median = sorted(found.values())[len(found) // 2]
    return list(found), [min(max(weight / median, EPSILON), 1 / EPSILON) for weight in found.values()]


def _learn_filler(blocks: list[Block], origin: list[float], progress: Progress) -> Filler:
    rows, weights = _distinct_rows(blocks, origin)
    mean, spread = map(list, zip(*[_mean_and_spread(column, weights, o) for column, o in zip(zip(*rows), origin)]))
    if not math.isfinite(sum(spread)):
        raise ValueError("the values are too near the largest float to analyse; divide them by a power of ten")
    varying = [j for j, size in enumerate(spread) if size]
    scale, factors = [1.0] * len(mean), [[0.0] * len(mean)]  # a constant column is filled with its mean
    if varying:
        z = [[math.nan if row[j] is None else (row[j] - mean[j]) / spread[j] for j in varying] for row in rows]
        shifts, sizes, found = (
            _tall_filler(z, weights, progress) if len(z) > len(varying) else _wide_filler(z, progress)
        )
        factors = [[0.0] * len(mean) for _ in found]
        for j, shift, size, entries in zip(varying, shifts, sizes, zip(*found)):
            mean[j], scale[j] = mean[j] + spread[j] * shift, spread[j] * size or spread[j]
            for factor, entry in zip(factors, entries):
                factor[j] = entry
    nearest = [o + m for o, m in zip(origin, mean)]  # the first origin was a row, which a saved model must not hold
    return Filler(nearest, [(o - new) + m for o, new, m in zip(origin, nearest, mean)], scale, factors)


class _FilledTable(Table):
    """Blocks that were checked already."""

    def __init__(self, blocks: list[Block], weights: Any) -> None:
        super().__init__([], weights)
        self.checked = blocks

    def blocks(self, size: int) -> Iterator[Block]:
        return iter(self.checked)


def _without_fill_errors(solution: Solution, holes: list[int]) -> Solution:
    """A fill's error counts as its column's rounding, so that an exact relation still gives a null component."""
    n, rows, most, scaling, spectrum = solution
    rounding = [r + FILL_ERROR * size * (h > 0) for r, size, h in zip(scaling.rounding, scaling.deviation, holes)]
    if spectrum.rest <= FILL_ERROR * min(filter(None, scaling.deviation)):
        deviations, axes, error = spectrum[:3]
        spectrum = without_nulls(Spectrum(deviations, axes, error, len(deviations), 0.0, 0.0), rounding)
    origin, remainder, scale, deviation = scaling[:4]
    return Solution(n, rows, most, Scaling(origin, remainder, scale, deviation, rounding), spectrum)


def solve_imputed(table: Table, options: Options, progress: Progress) -> tuple[Solution, Moments, dict[str, Any]]:
    """As `solve_table`, and the attributes that say how the holes were filled."""
    blocks, rows = [], 0
    for block in table:
        blocks.append(block)
        rows += len(block.columns[0])
        check_size(len(table.source) if table.rereadable else rows, len(block.columns))
    if not blocks:
        raise ValueError("the data is empty, or every weight is zero; PCA needs at least 2 rows")
    origin, holes = [], []
    for j in range(len(blocks[0].columns)):
        known = [x for block in blocks for x in block.columns[j] if x == x]
        if not known:
            raise ValueError(f"column {table.names[j] if table.names else j!r} has no values at all; leave it out")
        origin.append(float(known[0]))
        holes.append(rows - len(known))
    filler = _learn_filler(blocks, origin, progress)
    if not any(holes):
        solution, moments = solve_table(_FilledTable(blocks, table.weights), options)
        return solution, moments, {"filler_": filler}
    solution, moments = solve_table(_FilledTable([filled(block, filler) for block in blocks], table.weights), options)
    attributes = {"filler_": filler, "n_imputed_cells_": sum(holes), "imputation_rank_": len(filler.factors)}
    return _without_fill_errors(solution, holes), moments, attributes
