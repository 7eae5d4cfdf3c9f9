"""What a lesson is taught from: the rows z as the fit analysed them, their covariance, and that of their scores."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from operator import truediv
from typing import Any, Optional

from ..linalg import steps
from ..linalg.primitives import EPSILON, TINY, hypot
from ..linalg.shapes import Matrix, Rows, Vector
from ..linalg.vectors import descending, diagonal_of, gram, scaled, times
from ..model.pca import PCA
from ..moments.rows import Table
from ..numerics.projection import analysed_rows
from .labelled_rows import LabelledRows
from .solver_run import MOST_WATCHED, SolverRun

MOST_SHOWN = 5  # columns or components in a table
_AGREEMENT = 1e-6
_OTHER_ROWS = (
    "these rows do not give the model's covariance, so a lesson on them would be wrong. Give the rows that the model "
    "was fitted on and, if the fit was weighted, the same weights as sample_weight"
)


def _total(matrices: list[Matrix]) -> Rows:
    return [list(map(math.fsum, zip(*rows))) for rows in zip(*matrices)]


class AnalysedTable:
    """A fit and the very rows that gave it, in the fit's `unit`.

    The solver is watched on the columns `watched`: all, or of too many those that load most. `covariance`, `names` and
    `numbers` are theirs, and `shown` has the places among them of the few that a table has room for.
    """

    def __init__(self, model: PCA, rows: Any, sample_weight: Any = None, groups: Any = None, names: Any = None) -> None:
        self.rows = LabelledRows(model, rows, groups, names)
        self.fit = fit = self.rows.fit
        self.is_weighted = sample_weight is not None
        self._weights = list(map(float, sample_weight)) if self.is_weighted else [1.0] * self.rows.count
        if len(self._weights) != self.rows.count or not all(weight >= 0 for weight in self._weights):
            raise ValueError(_OTHER_ROWS)
        loads = [hypot(*entries) for entries in zip(*fit.model.loadings_[:MOST_SHOWN])]
        self.watched = sorted(descending(loads)[:MOST_WATCHED])
        self.is_whole = len(self.watched) == len(fit.names)
        self.names = [fit.names[j] for j in self.watched]
        first = hasattr(model, "feature_names_in_")  # columns with no names are x0, x1, ..., so they count from 0
        self.numbers = [str(j + first) for j in self.watched]
        self.used: list[int] = []
        self.covariance, self.score_covariance = self._covariances()
        self._check_against_fit()
        constants_last = sorted(range(len(self.watched)), key=lambda i: not self.covariance[i][i])
        self.shown = sorted(constants_last[:MOST_SHOWN])

    def analysed(self) -> Iterator[tuple[int, Vector]]:
        """Each row that the fit used, with its place: centred, scaled, and filled in as the fit did."""
        fit = self.fit
        units = [fit.unit if size else math.inf for size in fit.model.column_deviations_]  # a constant is all zeros
        for i, z in enumerate(analysed_rows(fit.model, self.rows.cells)):
            if self._weights[i] and not math.isnan(sum(z)):
                yield i, list(map(truediv, z, units))

    @cached_property
    def first_rows(self) -> list[tuple[str, Vector, Vector]]:
        """Each one's label, its cells and its z."""
        first, model = list(islice(self.analysed(), 3)), self.fit.model
        table = Table(self.rows.cells, None, "keep", model.n_features_in_, getattr(model, "feature_names_in_", None))
        cells = list(islice((row for block in table for row in zip(*block.columns)), first[-1][0] + 1))
        return [(self.rows.label(i), cells[i], z) for i, z in first]

    def _terms(self) -> Iterator[Vector]:
        """The rows y for which C = Σ y yᵀ. Those after the table's own are the spread that filled cells lack."""
        model = self.fit.model
        divisor = (model.n_samples_ or math.nan) - self.fit.options["ddof"]
        for i, z in self.analysed():
            self.used.append(i)
            yield from scaled([z], math.sqrt(self._weights[i] / divisor))
        for row in model.filler_.unseen if hasattr(model, "filler_") else ():
            yield [x / scale / self.fit.unit / math.sqrt(divisor) for x, scale in zip(row, model.scale_)]

    def _covariances(self) -> tuple[Rows, Rows]:
        """Of the watched columns and of the first scores, a block of rows at a time."""
        of_columns: list[Matrix] = []
        of_scores: list[Matrix] = []
        terms = self._terms()
        while block := list(islice(terms, 1000)):
            columns = list(zip(*block))
            of_columns.append(gram([columns[j] for j in self.watched]))
            of_scores.append(gram([times(block, axis) for axis in self.fit.model.components_[:MOST_SHOWN]]))
        return _total(of_columns), _total(of_scores)

    def _check_against_fit(self) -> None:
        """The total weight and each variance must be the fit's, but for the blur of rounding the cells to floats."""
        fit, model = self.fit, self.fit.model
        if not math.isclose(sum(self._weights[i] for i in self.used), model.n_samples_ or math.nan, rel_tol=_AGREEMENT):
            raise ValueError(_OTHER_ROWS)
        blurs = [4 * EPSILON * abs(x / s) / fit.unit + math.sqrt(TINY) for x, s in zip(model.mean_, model.scale_)]
        expected = [(fit.column_deviations[j], blurs[j]) for j in self.watched]
        score_blur = hypot(*blurs) + _AGREEMENT * max(fit.deviations[0], *fit.column_deviations)
        expected += [(deviation, score_blur) for deviation in fit.deviations[: fit.rank]]
        for variance, (deviation, blur) in zip(
            diagonal_of(self.covariance) + diagonal_of(self.score_covariance), expected
        ):
            if not math.isclose(math.sqrt(variance), deviation, rel_tol=_AGREEMENT, abs_tol=blur):
                raise ValueError(_OTHER_ROWS)

    def run_of(self, solver: str, k: Optional[int] = None) -> SolverRun:
        return SolverRun(steps(self.covariance, solver, k), self.numbers, self.names, "PC" if self.is_whole else "λ")

    @cached_property
    def run(self) -> SolverRun:
        """That of the model's own solver."""
        if self.fit.options["solver"] in ("auto", "jacobi"):
            return self.run_of("jacobi")
        return self.run_of(self.fit.options["solver"], min(self.fit.rank, len(self.watched)))
