"""What a lesson is taught from: the analysed rows, their covariance, and the covariance of their scores."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ..linalg import eigenpairs
from ..linalg.primitives import TINY, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import descending, gram, plus_multiple, scaled, times
from ..model.pca import PCA
from ..model.summary import display_names
from ..moments.rows import Block, Table
from ..numerics.projection import analysed_blocks
from .traces import JacobiRun, jacobi_run
from .units import checked_rows, in_handy_units

MOST_WATCHED = 64  # each of Jacobi's records holds the matrix, so watching costs d⁴
MOST_SHOWN = 5
_AGREEMENT = 1e-6


def _watched_columns(model: Any) -> list[int]:
    """Every column or, of too many, those that load most on the leading components."""
    loads = [hypot(*entries) for entries in zip(*model.loadings_[:MOST_SHOWN])]
    return sorted(descending(loads)[:MOST_WATCHED])


def _plus_products(sums: Rows, columns: Matrix, weights: Any) -> Rows:
    """The sums, plus Σ w z zᵀ."""
    if weights:
        roots = [math.sqrt(weight) for weight in weights]
        columns = [[x * root for x, root in zip(column, roots)] for column in columns]
    products = gram(columns)
    return [plus_multiple(old, 1, new) for old, new in zip(sums, products)] if sums else products


class Study:
    """A fit and its rows. Everything but `model` and `first_rows` is in units of `unit`."""

    def __init__(self, model: PCA, rows: Any, sample_weight: Any = None) -> None:
        self.handy, self.unit = in_handy_units(model)
        self.model = model
        self.solver = "jacobi" if model.solver == "auto" else model.solver
        self.rank = min(model.n_components_, model.rank_)
        self.watched = _watched_columns(model)
        self.is_whole = len(self.watched) == model.n_features_in_
        names = display_names(model)
        self.names = [names[j] for j in self.watched]
        first = hasattr(model, "feature_names_in_")  # columns with no names are x0, x1, ..., so they count from 0
        self.numbers = [str(j + first) for j in self.watched]
        self.is_weighted = sample_weight is not None
        self.rows = checked_rows(model, rows)[0]
        self._table = self._fitted_table(sample_weight)
        self.count = 0
        self.first_rows: Rows = []
        self.covariance, self.score_covariance = self._covariances()

    def _fitted_table(self, sample_weight: Any) -> Table:
        """The rows as the fit saw them: with the same ones dropped, or the same values filled in."""
        model: Any = self.model
        rows = self.rows
        if model.missing == "impute":
            zs = (z for block in analysed_blocks(model, rows) for z in block)
            rows = [[x * scale + mean for x, scale, mean in zip(z, model.scale_, model.mean_)] for z in zs]
        weights = list(sample_weight) if isinstance(sample_weight, Iterator) else sample_weight
        names = getattr(model, "feature_names_in_", None)
        return Table(rows, weights, "drop" if model.missing == "drop" else "error", model.n_features_in_, names)

    def analysed(self, column: Vector, j: int) -> list[float]:
        """Cells of column j, centred and scaled."""
        mean, remainder, scale = self.handy.mean_[j], self.handy.mean_remainder_[j], self.handy.scale_[j]
        return [(x - mean - remainder) / scale for x in column]

    def column(self, j: int) -> list[float]:
        """The whole of column j, centred and scaled."""
        return [z for block in self._table for z in self.analysed(block.columns[j], j)]

    def _covariances(self) -> tuple[Rows, Rows]:
        of_columns: Rows = []
        of_scores: Rows = []
        total = 0.0
        for block in self._table:
            total += self._note(block)
            columns = [self.analysed(column, j) for j, column in enumerate(block.columns)]
            points = list(zip(*columns))
            scores = [times(points, axis) for axis in self.model.components_[:MOST_SHOWN]]
            of_columns = _plus_products(of_columns, [columns[j] for j in self.watched], block.weights)
            of_scores = _plus_products(of_scores, scores, block.weights)
        if math.isclose(total, self.model.n_samples_ or math.nan, rel_tol=_AGREEMENT):
            per_sample = 1 / (self.model.n_samples_ - self.model.ddof)
            of_columns, of_scores = scaled(of_columns, per_sample), scaled(of_scores, per_sample)
            if self.model.n_imputed_cells_ or self._agrees(of_columns, of_scores):
                return of_columns, of_scores
        raise ValueError(
            "these rows do not give the model's covariance, so a lesson on them would be wrong. Give the rows that "
            "the model was fitted on and, if the fit was weighted, the same weights as sample_weight"
        )

    def _note(self, block: Block) -> float:
        """Count a block's rows, keep the table's first three, and give the block's weight."""
        self.count += len(block.columns[0])
        self.first_rows += map(list, zip(*[column[: 3 - len(self.first_rows)] for column in block.columns]))
        return sum(block.weights) if block.weights else len(block.columns[0])

    def _agrees(self, of_columns: Matrix, of_scores: Matrix) -> bool:
        """Null components are not compared: the model says 0 where the rows have rounding errors."""
        sizes, deviations = self.handy.column_deviations_, self.handy.standard_deviations_
        slack = _AGREEMENT * max(deviations[0], *sizes) ** 2
        return all(
            math.isclose(of_columns[i][i], sizes[j] ** 2, rel_tol=_AGREEMENT, abs_tol=TINY)
            for i, j in enumerate(self.watched)
        ) and all(
            abs(entry - (i == j) * deviations[i] ** 2) <= slack
            for i, row in enumerate(of_scores[: self.rank])
            for j, entry in enumerate(row[: self.rank])
        )

    @cached_property
    def jacobi(self) -> JacobiRun:
        return jacobi_run(self.covariance)

    @property
    def axis_numbers(self) -> list[str]:
        """The numbers of what Jacobi's iteration turns: the watched columns, or the rows of their factor."""
        return [str(i + 1) for i in range(len(self.watched))] if self.jacobi.is_factored else self.numbers

    @cached_property
    def eigenvalues(self) -> list[float]:
        """Of the watched covariance, largest first. Past the fit's rank there is only rounding error, so they are 0."""
        values = eigenpairs(self.covariance, solver="jacobi")[0]
        return [value if i < self.model.rank_ else 0.0 for i, value in enumerate(values)]

    @cached_property
    def shown(self) -> list[int]:
        """The few watched columns that tables have room for, by their place in `watched`; constant ones last."""
        places = sorted(range(len(self.watched)), key=lambda i: not self.covariance[i][i])
        return sorted(places[:MOST_SHOWN])
