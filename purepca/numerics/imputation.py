"""Filling missing cells from a low-rank model, and the model from the filled cells, until neither changes.

A row's missing cells get their expected values, given its other cells, under probabilistic PCA. That is the rank-k
reconstruction with each component shrunk by 1 - σ²/λ, where σ² is the mean variance that is left out. Unshrunk, the
filling can fit noise and run away; on data of rank k, σ² falls to 0 and the two are the same.
"""

import math
from typing import Any

from ..linalg.cholesky import factorize, solve_factored, subtracted_from
from ..linalg.errors import ConvergenceError
from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import gram, times
from ..moments.rows import Table, check_size
from .attributes import stored_attributes
from .fit import Options, solve_table
from .spectrum import TIE

MAX_ROUNDS = 2000


def _solve_complement(rows: Matrix, b: Vector) -> list[float]:
    """(I - R Rᵀ)⁻¹ b."""
    pivots, factor = factorize(subtracted_from(1.0, gram(rows)))
    return solve_factored(pivots, factor, b)


def filled(rows: Matrix, model: dict[str, Any], rank: int) -> Rows:
    """The rows with each NaN replaced, from the first `rank` components of a model's attributes."""
    origin, scale, deviations = model["mean_"], model["scale_"], model["standard_deviations_"]
    noise = hypot(model["residual_deviation_"], *deviations[rank:]) / math.sqrt(max(1, len(origin) - rank))
    shrunk = []
    for component, deviation in zip(model["components_"][:rank], deviations):
        factor = math.sqrt(max(0.0, 1 - TIE - (noise / deviation) ** 2)) if deviation else 0.0
        shrunk.append([factor * x for x in component])
    by_column = list(zip(*shrunk))
    result = [list(row) for row in rows]
    for row in result:
        holes = [j for j, x in enumerate(row) if x != x]
        if holes:  # with A the shrunk components and B their entries at the holes, the fill is (I - BᵀB)⁻¹ Bᵀ A z
            scores = times(shrunk, [(x - o) / s if x == x else 0.0 for x, o, s in zip(row, origin, scale)])
            at_holes = [by_column[j] for j in holes]
            if len(holes) < rank:
                fill = _solve_complement(at_holes, times(at_holes, scores))
            else:  # Bᵀ (I - B Bᵀ)⁻¹ is the same, with the smaller matrix
                fill = times(at_holes, _solve_complement(list(zip(*at_holes)), scores))
            for j, z in zip(holes, fill):
                row[j] = origin[j] + scale[j] * z
    return result


def impute(table: Table, options: Options, n_components: Any) -> tuple[Table, dict[str, Any]]:
    """The table with its holes filled, how many there were, and the rank that filled them."""
    rows: list[Any] = []
    weights: list[float] = []
    for block in table:
        rows.extend(zip(*block.columns))
        weights.extend(block.weights or ())
        check_size(len(table.source) if table.rereadable else len(rows), len(block.columns))
    incomplete = {i: row for i, row in enumerate(rows) if any(map(math.isnan, row))}
    holes = [(i, j) for i, row in incomplete.items() for j, x in enumerate(row) if x != x]
    complete = Table(rows, weights or None)
    if not holes:
        return complete, {}
    means = []
    for j, column in enumerate(zip(*rows)):
        known = [(x, weights[i] if weights else 1) for i, x in enumerate(column) if x == x]
        if not known:
            raise ValueError(f"column {table.names[j] if table.names else j!r} has no values at all; leave it out")
        means.append(known[0][0] + sum((x - known[0][0]) * w for x, w in known) / sum(w for _, w in known))
    for i, row in incomplete.items():
        rows[i] = [x if x == x else mean for x, mean in zip(row, means)]

    def rank_to_fill_with() -> int:
        solution = solve_table(complete, options)[0]
        rank = len(stored_attributes(solution, n_components, options.center)["components_"])
        if rank < solution.spectrum.rank:
            return rank
        return len(stored_attributes(solution, "kaiser", options.center)["components_"])  # all would fit any filling

    # A row with no more known cells than components is fitted exactly, so it says nothing of what the holes hold.
    rank = min(rank_to_fill_with(), max(1, int(len(means) - 1.5 * len(holes) / len(rows))))
    last: list[float] = []
    for count in range(1, MAX_ROUNDS + 1):
        solution = solve_table(complete, Options(rank, options.center, options.scale, options.ddof, "auto"))[0]
        model = stored_attributes(solution, rank, options.center)
        better = dict(zip(incomplete, filled(list(incomplete.values()), model, rank)))
        spreads = [s * t or 1.0 for s, t in zip(model["scale_"], model["column_deviations_"])]
        moves = [(better[i][j] - rows[i][j]) / spreads[j] for i, j in holes]
        change = max(abs(move) - 8 * EPSILON * abs(rows[i][j]) / spreads[j] for move, (i, j) in zip(moves, holes))
        # The moves come to shrink at a steady rate r, so all that are still to come add up to 1 / (1 - r) of this one.
        leap = 1 / (1 - min(dot(moves, last) / dot(last, last), 0.99)) if count % 8 == 0 and any(last) else 1
        for move, (i, j) in zip(moves, holes):
            rows[i][j] += leap * move * spreads[j]
        last = moves
        if change <= TIE:
            settled, rank = rank, min(rank, rank_to_fill_with())  # a rule may ask for fewer, now that the holes fit
            if rank == settled:
                return complete, {"n_imputed_cells_": len(holes), "imputation_rank_": rank}
    raise ConvergenceError("Imputation", MAX_ROUNDS, change, "use fewer components, or missing='drop'")
