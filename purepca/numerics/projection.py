"""Applying a fit: scores, reconstructions, distances and likelihoods, all from the fitted attributes.

z = (x - mean) / scale      t = V z      x̂ = mean + scale Vᵀ t
"""

import math
from collections.abc import Iterator
from typing import Any

from ..linalg.deflation import hotelling
from ..linalg.primitives import BLOCK_ROWS, EPSILON, dot, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import identity, plus_multiple, scaled, times
from ..moments.cells import Block
from ..moments.exact import float_column
from ..moments.names import column_names, score_names
from ..moments.rows import Table
from ..moments.scaling import unscaled
from ..moments.written import written_column
from .distances import residual_errors, row_distances
from .filler import FILL_ERROR, filled, filler_of
from .spectrum import FAR_LARGER
from .standardize import may_round, offset_errors, standardized_rows


def _cached_rows(width: int) -> int:
    """A block is turned from rows to columns and back, which is quick only while it fits the processor's cache."""
    return min(BLOCK_ROWS, 32 + 4000 // width)


def analysed_blocks(model: Any, X: Any) -> Iterator[tuple[Block, Matrix]]:
    """Each block as it was given, and its rows z."""
    missing, mean, scale, spreads = model.missing, model.mean_, model.scale_, model.column_deviations_
    table = Table(
        X, None, missing if missing == "error" else "keep", len(mean), getattr(model, "feature_names_in_", None)
    )
    table.may_round = all(map(may_round, mean, scale, spreads))
    for block in table.blocks(_cached_rows(len(mean))):
        whole = filled(block, filler_of(model)) if missing == "impute" and math.isnan(sum(block.totals)) else block
        yield block, standardized_rows(whole, mean, model.mean_remainder_, scale, spreads)


def _whitened(scores: Vector, deviations: Vector) -> list[float]:
    return [t / deviation if deviation else t - t for t, deviation in zip(scores, deviations)]


def scores_of(model: Any, X: Any, whiten: bool) -> Rows:
    components = model.components_
    scores = [[dot(v, z) for v in components] for _, rows in analysed_blocks(model, X) for z in rows]
    return [_whitened(t, model.standard_deviations_) for t in scores] if whiten else scores


def rows_from(model: Any, scores: Any) -> Rows:
    components = model.components_
    if model.whiten:
        components = [[x * deviation for x in v] for v, deviation in zip(components, model.standard_deviations_)]
    by_column = list(zip(*components))
    rows: Rows = []
    names = score_names(model.n_components_)
    labelled = set(names) & set(column_names(scores) or ())  # under any other labels, scores are taken in order
    table = Table(scores, None, "keep" if model.missing == "drop" else "error", len(names), names if labelled else None)
    for block in table.blocks(_cached_rows(len(by_column))):
        points = list(zip(*block.columns))
        columns = [times(points, entries) for entries in by_column]
        rows += map(list, zip(*map(unscaled, columns, model.mean_, model.mean_remainder_, model.scale_)))
    return rows


def residual_floors(model: Any, fixed: Vector = ()) -> tuple[list[float], list[float]]:
    """What rounding can put in each column of a residual: a part from its offset, and a part for each unit of √T².

    A cell is at most |mean| + deviation √T² in size. A null component may spread by 2ε of that, and 16ε is eight times
    as much. Where variance is left out, the cells' rounding is part of it, and only the arithmetic's is allowed for;
    unless a null component, which is no part of it, may be nearly as large.
    """
    spanning, deviations = model.components_[: model.rank_], model.column_deviations_
    loudest_null = max(model.column_rounding_ or [0]) * (model.rank_ < sum(map(bool, deviations)))
    if model.residual_deviation_ > 8 * loudest_null:
        return [0.0] * len(deviations), residual_errors([4 * EPSILON * x for x in deviations], spanning)
    share, sizes = 16 * EPSILON + (model.error_bound_ or 1e-12), model.standard_deviations_
    growing = residual_errors([(share + FILL_ERROR * (model.missing == "impute")) * x for x in deviations], spanning)
    for axis, size in zip(spanning, sizes):  # an axis overlaps the larger ones, of which it was not cleared
        growing = plus_multiple(growing, share * min(sizes[0], FAR_LARGER * size), list(map(abs, axis)))
    return residual_errors(fixed or offset_errors(model), spanning), growing


def exact_columns(model: Any, block: Block) -> list[int]:
    """The columns with a large offset that were exact in the fit, and are so in this block."""
    exact = []
    for j, rounding in enumerate(model.column_rounding_ or ()):
        if rounding or may_round(model.mean_[j], model.scale_[j], model.column_deviations_[j]):
            continue
        cells = block.columns[j]
        if not math.isnan(block.totals[j]):
            column = written_column(block.written[j], cells) if block.written else float_column(cells)
            exact += [] if column.rounded else [j]
    return exact


def analysed_rows(model: Any, X: Any) -> Iterator[Vector]:
    return (z for _, rows in analysed_blocks(model, X) for z in rows)


def measured(model: Any, X: Any) -> Iterator[tuple[Vector, Vector, tuple[list[float], float, float]]]:
    """For each row: z, its `offset_errors`, and its scores before whitening with √T² and √Q."""
    spans_all = min(model.rank_, model.n_components_) == model.n_features_in_
    errors: Vector = ()
    floors: tuple[Vector, Vector] = (), ()
    for block, rows in analysed_blocks(model, X):
        own = errors if spans_all else offset_errors(model, exact_columns(model, block))
        if own != errors:
            errors, floors = own, residual_floors(model, own)
        for z, found in zip(rows, row_distances(rows, model.components_, model.standard_deviations_, *floors)):
            yield z, errors, found


def distances(model: Any, X: Any) -> Iterator[tuple[float, float]]:
    return (found[1:] for _, _, found in measured(model, X))


def _spectral_sum(model: Any, kept: Vector, rest: float, scale: Vector) -> Rows:
    """The matrix with these eigenvalues along the components and `rest` across them, times the scale on both sides."""
    inner = hotelling(scaled(identity(len(scale)), rest), [rest - value for value in kept], model.components_)
    return [[entry * (a * b) for entry, b in zip(row, scale)] for row, a in zip(inner, scale)]


def _all_deviations(model: Any, lacking: str) -> list[float]:
    deviations = model.standard_deviations_ + [model.noise_deviation_] * (model.n_features_in_ - model.n_components_)
    if not all(deviations):
        raise ValueError(f"a model with null variances has no {lacking}; keep fewer than {model.rank_} components")
    return list(deviations)


def model_covariance(model: Any) -> Rows:
    """Σ (λ - σ²) v vᵀ + σ² I, in the data's own units (Tipping and Bishop, Probabilistic PCA, 1999)."""
    return _spectral_sum(model, model.explained_variance_, model.noise_variance_, model.scale_)


def model_precision(model: Any) -> Rows:
    """The inverse of that covariance: the same axes, with each variance inverted."""
    inverses, k = [1 / x / x for x in _all_deviations(model, "precision matrix")] + [0.0], model.n_components_
    return _spectral_sum(model, inverses[:k], inverses[k], [1 / x for x in model.scale_])


def log_likelihoods(model: Any, X: Any) -> list[float]:
    """Each row's log density under the normal distribution with the model's covariance."""
    spare, noise = model.n_features_in_ - model.n_components_, model.noise_deviation_
    deviations = _all_deviations(model, "density")
    at_mean = -sum(map(math.log, deviations + model.scale_)) - model.n_features_in_ * math.log(2 * math.pi) / 2
    lengths = [hypot(inside, outside / noise if spare else 0) for inside, outside in distances(model, X)]
    return [at_mean - length * length / 2 for length in lengths]
