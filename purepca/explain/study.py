"""What a lesson is taught from: the analysed rows, their covariance, and the covariance of their scores."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from operator import truediv
from typing import Any, Optional

from ..linalg import steps
from ..linalg.primitives import EPSILON, TINY, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import descending, gram, plus_multiple, times
from ..model.estimator import plain
from ..model.pca import PCA
from ..model.summary import display_names
from ..moments.rows import Table
from ..numerics.projection import analysed_rows
from .labels import LabelledRows, short_names
from .runs import MOST_WATCHED, WatchedRun
from .units import in_handy_units

MOST_SHOWN = 5
_AGREEMENT = 1e-6
_OTHER_ROWS = (
    "these rows do not give the model's covariance, so a lesson on them would be wrong. Give the rows that the model "
    "was fitted on and, if the fit was weighted, the same weights as sample_weight"
)


def _plus_products(sums: Rows, columns: Matrix) -> Rows:
    return [plus_multiple(old, 1, new) for old, new in zip(sums, gram(columns))] if sums else gram(columns)


class Study:
    """A fit and its rows. Everything but `model` and `first_cells` is in units of `unit`."""

    def __init__(self, model: PCA, rows: Any, sample_weight: Any = None, groups: Any = None, names: Any = None) -> None:
        self.handy, self.unit = in_handy_units(model)
        self.model: Any = plain(model)
        self.rank = min(model.n_components_, model.rank_)
        loads = [hypot(*entries) for entries in zip(*self.model.loadings_[:MOST_SHOWN])]
        self.watched = sorted(descending(loads)[:MOST_WATCHED])  # of too many columns, those that load most
        self.is_whole = len(self.watched) == model.n_features_in_
        every_name = display_names(self.model)
        self.names = [every_name[j] for j in self.watched]
        self.short = short_names(self.names, 18)
        first = hasattr(model, "feature_names_in_")  # columns with no names are x0, x1, ..., so they count from 0
        self.numbers = [str(j + first) for j in self.watched]
        self.rows = LabelledRows(model, rows, groups, names)
        self.is_weighted = sample_weight is not None
        self.weights = list(map(float, sample_weight)) if self.is_weighted else [1.0] * self.rows.count
        if len(self.weights) != self.rows.count or not all(weight >= 0 for weight in self.weights):
            raise ValueError(_OTHER_ROWS)
        self.count, self.covariance, self.score_covariance = self._covariances()
        self._keep_first_rows()

    def analysed(self) -> Iterator[tuple[int, Vector]]:
        """Each row that the fit used, by its place: centred, scaled, and filled in as the fit did."""
        rows = analysed_rows(self.model, self.rows.cells)
        units = [self.unit if size else math.inf for size in self.model.column_deviations_]  # a constant is all zeros
        for i, z in enumerate(rows):
            if self.weights[i] and not math.isnan(sum(z)):
                yield i, list(map(truediv, z, units))

    def _keep_first_rows(self) -> None:
        first, model = dict(islice(self.analysed(), 3)), self.model
        table = Table(self.rows.cells, None, "keep", model.n_features_in_, getattr(model, "feature_names_in_", None))
        cells = list(islice((row for block in table for row in zip(*block.columns)), max(first) + 1))
        wholes = list(map(self.rows.label, first))
        self.wholes = dict(zip(short_names(wholes, 20), wholes))
        self.first_cells = {label: cells[i] for label, i in zip(self.wholes, first)}
        self.first_analysed = dict(zip(self.wholes, first.values()))

    def _covariances(self) -> tuple[int, Rows, Rows]:
        of_columns: Rows = []
        of_scores: Rows = []
        count, total, rows = 0, 0.0, self.analysed()
        divisor = (self.model.n_samples_ or math.nan) - self.model.ddof
        unseen = self.model.filler_.unseen if hasattr(self.model, "filler_") else []
        unseen = [[x / s / math.sqrt(divisor) for x, s in zip(row, self.handy.scale_)] for row in unseen]
        while block := list(islice(rows, 1000)):
            count, total = count + len(block), total + sum(self.weights[i] for i, _ in block)
            roots = [math.sqrt(self.weights[i] / divisor) for i, _ in block]
            points, unseen = [[x * root for x in z] for (_, z), root in zip(block, roots)] + unseen, []
            columns = list(zip(*points))
            of_columns = _plus_products(of_columns, [columns[j] for j in self.watched])
            of_scores = _plus_products(of_scores, [times(points, v) for v in self.model.components_[:MOST_SHOWN]])
        has_its_weight = math.isclose(total - self.model.ddof, divisor, rel_tol=_AGREEMENT)
        if not has_its_weight or self._differ(of_columns, of_scores):
            raise ValueError(_OTHER_ROWS)
        return count, of_columns, of_scores

    def _differ(self, of_columns: Matrix, of_scores: Matrix) -> bool:
        """By more than rounding the cells to floats explains: the fit takes them as written."""
        fit, deviations = self.handy, self.handy.standard_deviations_
        blurs = [4 * EPSILON * abs(mean / scale) + math.sqrt(TINY) for mean, scale in zip(fit.mean_, fit.scale_)]
        largest, blur = max(deviations[0], *fit.column_deviations_), hypot(*blurs)
        return not all(
            math.isclose(math.sqrt(of_columns[i][i]), fit.column_deviations_[j], rel_tol=_AGREEMENT, abs_tol=blurs[j])
            for i, j in enumerate(self.watched)
        ) or not all(
            abs(entry - (i == j) * deviations[i] ** 2) <= largest * (_AGREEMENT * largest + 2 * blur)
            for i, row in enumerate(of_scores[: self.rank])
            for j, entry in enumerate(row[: self.rank])
        )

    def run_of(self, solver: str, k: Optional[int] = None) -> WatchedRun:
        trace = steps(self.covariance, solver, k)
        return WatchedRun(trace, self.names, self.numbers, letter="C", result="PC" if self.is_whole else "λ")

    @cached_property
    def run(self) -> WatchedRun:
        solver = "jacobi" if self.model.solver == "auto" else self.model.solver
        return self.run_of(solver, None if solver == "jacobi" else min(self.rank, len(self.watched)))

    @cached_property
    def shown(self) -> list[int]:
        """The few watched columns that tables have room for, by their place in `watched`; constant ones last."""
        places = sorted(range(len(self.watched)), key=lambda i: not self.covariance[i][i])
        return sorted(places[:MOST_SHOWN])
