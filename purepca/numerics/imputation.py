"""A fit to a table with holes: learn a filler from the known cells, and fit the scatter that they lead one to expect.

That is the scatter of the filled rows, and what expected values lack of real cells: the holes' covariances
(Little and Rubin, Statistical analysis with missing data, 2002, section 11.2). em.py does the learning, on
standardised columns, so that units do not matter to the fills.
"""

import math
from typing import Any

from ..linalg.basis import Basis
from ..linalg.elimination import ldl
from ..linalg.primitives import EPSILON, hypot, mul
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.solvers import largest_pairs
from ..linalg.vectors import gram, plus_diagonal, times
from ..moments.accumulator import Moments
from ..moments.cells import Block
from ..moments.exact import float_column
from ..moments.rows import Table, check_size
from ..moments.scaling import Scaling
from ..moments.sums import Sums, add_sums, sums_of
from .em import Progress, normal_estimate
from .filler import FILL_ERROR, LEAST_NOISE, Filler, complement, filled
from .fit import Solution, solve_moments
from .nulls import without_nulls
from .options import Options
from .standardize import standardized_rows


def _cholesky(matrix: Matrix) -> Rows:
    """The rows of an F with FᵀF = the matrix."""
    lower, pivots = ldl(matrix)
    columns = zip(*[row + [1.0] + [0.0] * (len(matrix) - len(row) - 1) for row in lower])
    return [[math.sqrt(pivot) * x for x in column] for pivot, column in zip(pivots, columns)]


def _tall_filler(z: Rows, weights: Vector, unit: float, empty: float, progress: Progress) -> Filler:
    """In units of each column's noise, Σ⁻¹ is at most I, so I - Σ⁻¹ / 2 has a Cholesky factor.

    The weights are in multiples of `unit`. Rows with no known cell, of the weight `empty`, lack all of Σ.
    """
    mean, precision, noise, scatter, uncertainty, nulls = normal_estimate(z, weights, True, progress)
    scale, d, share = [math.sqrt(x) for x in noise], len(mean), empty / unit / sum(weights)
    factors = _cholesky(complement([[x * a * b / 2 for x, b in zip(row, scale)] for row, a in zip(precision, scale)]))
    relations, across = Basis(d), Basis(d, nulls)
    for null in nulls:
        relations.append(relations.outside(list(map(mul, null, scale)))[1])
    lacking = [[u + share * (s + u) for s, u in zip(*rows)] for rows in zip(scatter, uncertainty)]
    least = [LEAST_NOISE * row[j] or LEAST_NOISE**3 for j, row in enumerate(lacking)]  # to make it definite
    rows = [row for j, row in enumerate(_cholesky(plus_diagonal(lacking, least))) if lacking[j][j]]
    unseen = [[x * math.sqrt(unit) for x in across.project_out(row)] for row in rows]
    return Filler([], mean, scale, factors, relations.rows, unseen)


def _wide_filler(z: Rows, progress: Progress) -> Filler:
    """ZᵀZ + ridge I, which predicts a new row from these by the ridge regression that predicted each of them."""
    columns = list(map(list, zip(*z)))
    ridge = len(columns) * normal_estimate(columns, [1.0] * len(columns), False, progress).noise[0]
    mean = [sum(column) / len(z) for column in columns]
    columns = [[x - m for x in column] for column, m in zip(columns, mean)]
    values, vectors = largest_pairs(gram(list(zip(*columns))), len(z) - 1, "auto")
    factors = [times(columns, [x / math.sqrt(abs(value) + ridge) for x in u]) for value, u in zip(values, vectors)]
    return Filler([], mean, [1.0] * len(mean), factors, [], [])


def _mean_and_spread(column: Any, weights: Vector, origin: float) -> tuple[float, float]:
    """Of the known cells. The spread is 0 if it is only their rounding."""
    known = [(x, weight) for x, weight in zip(column, weights) if x is not None]
    total = sum(weight for _, weight in known)
    mean = sum(x * (weight / total) for x, weight in known)
    spread = hypot(*[(x - mean) * math.sqrt(weight / total) for x, weight in known])
    return mean, 0.0 if spread <= 2 * EPSILON * abs(origin) < 1 else spread


def _distinct_rows(blocks: list[Block], origin: Vector) -> dict[Any, float]:
    """Each row once, with None at its holes, and its weight. So neither repeats nor weights pass for more evidence."""
    found: dict[Any, float] = {}
    for block in blocks:
        for i, row in enumerate(standardized_rows(block, origin, [0.0] * len(origin), [1.0] * len(origin))):
            cells = tuple(x if x == x else None for x in row)
            found[cells] = found.get(cells, 0) + (block.weights[i] if block.weights else 1)
    return found


def _learn_filler(blocks: list[Block], origin: list[float], progress: Progress) -> Filler:
    rows, d = _distinct_rows(blocks, origin), len(origin)
    empty = rows.pop((None,) * d, 0)
    median = sorted(rows.values())[len(rows) // 2]
    weights = [min(max(weight / median, EPSILON), 1 / EPSILON) for weight in rows.values()]
    mean, spread = zip(*[_mean_and_spread(column, weights, o) for column, o in zip(zip(*rows), origin)])
    if not math.isfinite(sum(spread)):
        raise ValueError("the values are too near the largest float to analyse; divide them by a power of ten")
    varying = [j for j, size in enumerate(spread) if size]
    if not varying:
        raise ValueError("all rows are alike, up to rounding, so there is no variance to analyse; check the data")
    z = [[math.nan if row[j] is None else (row[j] - mean[j]) / spread[j] for j in varying] for row in rows]
    found = _tall_filler(z, weights, median, empty, progress) if len(z) > len(varying) else _wide_filler(z, progress)

    def widened(entries: Vector, units: Vector = (1.0,) * d) -> list[float]:
        """With 0 for each constant column, which is then filled with its mean."""
        rest = iter(entries)
        return [next(rest) * unit if size else 0.0 for size, unit in zip(spread, units)]

    means = [m + shift for m, shift in zip(mean, widened(found.mean, spread))]
    nearest = [o + m for o, m in zip(origin, means)]  # the first origin was a row, which a saved model must not hold
    return Filler(
        nearest,
        [(o - new) + m for o, new, m in zip(origin, nearest, means)],
        [x or size or 1.0 for x, size in zip(widened(found.scale, spread), spread)],
        list(map(widened, found.factors)),
        list(map(widened, found.relations)),
        [widened(row, spread) for row in found.unseen],
    )


class _FilledTable(Table):
    """Blocks that were checked already."""

    def blocks(self, size: int) -> Any:
        return iter(self.source)


def _with_unseen(moments: Moments, unseen: Matrix) -> Moments:
    """The products of these rows are added exactly. They count as no rows, and move no mean and no range."""
    total = moments + Moments()
    if unseen:
        own = moments.folded().sums or sums_of(*moments.waiting_columns())
        more = sums_of(list(map(float_column, zip(*unseen))), None)
        both = add_sums(own, Sums([[0] + row[1:] for row in more.lower], more.denominators, 1, [], own.rounded, 0, 0))
        ups = [new // old for new, old in zip(both.denominators, own.denominators)]
        both.ends.extend([(low * up, high * up) for (low, high), up in zip(own.ends, ups)])
        total.sums, total.waiting = both, ()
    return total


def _without_fill_errors(solution: Solution, holes: list[int]) -> Solution:
    """A fill's error counts as its column's rounding, so that an exact relation still gives a null component."""
    n, rows, most, (origin, remainder, scale, deviation, rounding), spectrum = solution
    rounding = [r + FILL_ERROR * size * (h > 0) for r, size, h in zip(rounding, deviation, holes)]
    spectrum = spectrum if spectrum.rest else without_nulls(spectrum, rounding)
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
    moments = Moments().read(_FilledTable([filled(block, filler) for block in blocks]))
    expected = _with_unseen(moments, filler.unseen)
    solution = solve_moments(expected, options)
    if solution.spectrum.rest and (filler.relations or moments.is_wide()):  # only all components show the null ones
        solution = solve_moments(expected, Options(None, *options[1:]))
    counts = {"n_imputed_cells_": sum(holes), "imputation_rank_": len(filler.factors) * any(holes)}
    return _without_fill_errors(solution, holes), moments, dict(counts, filler_=filler)
