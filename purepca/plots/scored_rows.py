"""Where a fit's rows lie, and which of them are drawn. Of a long table that is a sample, and all that stand out."""

import copy
import heapq
import math
import random
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Optional

from .. import analysis
from ..analysis.limits import judged
from ..explain.analysed_table import MOST_SHOWN
from ..explain.labelled_rows import LabelledRows
from ..explain.shown_fit import ShownFit
from ..linalg.primitives import hypot
from ..linalg.shapes import Matrix, Vector
from ..linalg.vectors import times
from ..model.pca import PCA
from ..numerics.projection import analysed_rows

SAMPLE, MOST_OUTLIERS, MOST_GROUPS = 3000, 20_000, 11
MAX_WORK = 10**10
MOST_NUMBERS = 600_000  # of scores and correlations, for the components that can be chosen on a page
_EDGE = 100  # rows at the edge of the plane that is drawn, which may be well within the limits of all k components


class Component(NamedTuple):
    name: str
    share: float
    loadings: Vector
    correlations: Vector
    deviation: Optional[float]  # of its scores, in the fit's unit; None if they are whitened


def _components(fit: ShownFit, prefix: str, loadings: Matrix, are_whitened: bool) -> list[Component]:
    total, components = hypot(*fit.model.column_deviations_), []
    for i, row in enumerate(loadings[: fit.rank]):
        correlations = [x / size if size else 0.0 for x, size in zip(row, fit.model.column_deviations_)]
        deviation = None if are_whitened else fit.deviations[i]
        components.append(Component(f"{prefix}{i + 1}", (hypot(*row) / total) ** 2, row, correlations, deviation))
    return components


def principal_components(fit: ShownFit) -> list[Component]:
    """From the axes themselves, whose signs a caller may have flipped."""
    loadings = [[x * s for x in axis] for axis, s in zip(fit.model.components_, fit.model.standard_deviations_)]
    return _components(fit, "PC", loadings, fit.options["whiten"])


def top(sizes: Mapping[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, sizes, key=sizes.__getitem__)


def sample_of(places: Mapping[int, Vector], count: int, farthest: int) -> tuple[set[int], set[int]]:
    """A repeatable sample of the rows, and the farthest. Every n-th row instead could fall in step with the data."""
    sample = random.Random(0).sample(list(places), min(count, len(places)))
    return set(sample), set(top({i: hypot(*place) for i, place in places.items()}, farthest))


def _pair(components: Any, rank: int) -> list[int]:
    pair = list(components) if isinstance(components, Iterable) else []
    if rank == 1 and pair == [1, 2]:
        return [0]
    if len(pair) != 2 or pair[0] == pair[1] or not all(number in range(1, rank + 1) for number in pair):
        raise ValueError(
            f"components must be two different numbers from 1 to {rank}, the last that is kept and not null; "
            f"not {components!r}"
        )
    return [int(number) - 1 for number in pair]


class ScoredRows:
    """The whitened `scores` of the `drawn` rows, and the `distances` T² and Q of all but those that a fit drops.

    Rows go by their places in the table. Scores are on `components`: the `rotated` ones, if any, and then the principal
    ones. `pair` has the places there of the two that are drawn. With no `level`, as in a lesson, no row is judged,
    which spares the work on all but the first few components.
    """

    def __init__(
        self, rows: LabelledRows, components: Any = (1, 2), level: Optional[float] = 0.99, varimax: bool = False
    ) -> None:
        self.rows = rows
        self.fit = fit = rows.fit
        self.rank = fit.rank if level else min(fit.rank, MOST_SHOWN)
        self.pair = _pair(components, self.rank)
        if rows.count * len(fit.names) * self.rank > MAX_WORK:
            raise ValueError(
                f"{self.rank} components of {rows.count:,} rows and {len(fit.names):,} columns are too many to "
                f"draw: the limit on their product is {MAX_WORK:.0e}. Keep fewer components, or fit a sample"
            )
        principal = principal_components(fit)[: self.rank]
        shown = copy.copy(fit.model)  # with Q in the fit's unit, and no null component to rotate
        shown.residual_deviation_, shown.loadings_ = fit.residual_deviation, [pc.loadings for pc in principal]
        self.limits = self._limits(shown, level)
        loadings, rotation, _ = analysis.varimax(shown) if varimax else ([], [], [])
        self.rotated = _components(fit, "RC", loadings, are_whitened=True)
        self.components = self.rotated + principal
        self.scores: dict[int, Vector] = {}
        self.distances: dict[int, tuple[float, float]] = {}
        self.off_span: set[int] = set()  # the rows that break a constant or an exact relation
        self._measure(rotation)
        self.outliers = self._beyond(*self.limits) if self.limits else []
        self._thin()
        self._keep_offered()

    def _limits(self, model: PCA, level: Optional[float]) -> Optional[analysis.Limits]:
        if level is not None and not 0 < level < 1:
            raise ValueError(f"the level must be strictly between 0 and 1, such as 0.99, not {level!r}")
        self.why_no_limits = "no level was given"
        try:
            return analysis.control_limits(model, float(level), fitted_rows=True) if level else None
        except ValueError as error:
            self.why_no_limits = str(error)
            return None

    def _measure(self, rotation: Matrix) -> None:
        model, unit, cells = self.fit.model, self.fit.unit, self.rows.cells
        axes, deviations = model.components_[: self.rank], model.standard_deviations_[: self.rank]
        unjudged = ((times(axes, z), 0.0, 0.0, False) for z in analysed_rows(model, cells))
        for i, (t, inside, outside, has_left) in enumerate(judged(model, cells) if self.limits else unjudged):
            if not math.isnan(t[0]):
                whitened = [x / s if s else 0.0 for x, s in zip(t, deviations)]
                self.scores[i] = array("d", times(rotation, whitened) + whitened)
                self.distances[i] = inside * inside, outside / unit * (outside / unit)
                if not math.isfinite(sum(self.distances[i]) + sum(whitened)):
                    raise ValueError(f"{self.rows.label(i)} is too far from the fitted rows to be drawn; leave it out")
                if has_left:
                    self.off_span.add(i)
        if not self.scores:
            raise ValueError("there are no complete rows to draw; give the rows that the model was fitted on")

    def _beyond(self, most_t2: float, most_q: float) -> list[int]:
        """The worst first: those off the span, and then by how many times a limit they reach."""
        excess = {i: max(t2 / most_t2, q / (most_q or math.ulp(0))) for i, (t2, q) in self.distances.items()}
        beyond = [i for i in excess if excess[i] > 1 or i in self.off_span]
        return sorted(beyond, key=lambda i: (i not in self.off_span, -excess[i]))

    def _thin(self) -> None:
        sample, special = sample_of({i: [t[j] for j in self.pair] for i, t in self.scores.items()}, SAMPLE, _EDGE)
        if 0 < len(self.rows.group_sizes) <= MOST_GROUPS:  # so that no colour goes missing
            special.update({self.rows.groups[i]: i for i in self.scores}.values())
        self.added = special.union(self.outliers[:MOST_OUTLIERS]) - sample
        self.drawn = sorted(sample | self.added)

    def _keep_offered(self) -> None:
        """Only the components whose numbers a page has room for: as many principal ones as rotated."""
        starts = range(0, len(self.components), self.rank)
        room = max(4, MOST_NUMBERS // (len(self.drawn) + len(self.fit.names))) // len(starts)
        offered = sorted({start + j for start in starts for j in range(min(room, self.rank))}.union(self.pair))
        self.components, self.pair = [self.components[j] for j in offered], [offered.index(j) for j in self.pair]
        self.scores = {i: [self.scores[i][j] for j in offered] for i in self.drawn}

    @property
    def note(self) -> str:
        if len(self.drawn) == len(self.distances):
            return ""
        worst = "all outliers" if len(self.outliers) <= MOST_OUTLIERS else f"the {MOST_OUTLIERS:,} worst"
        kept = worst if self.limits else "the farthest"
        return f"{len(self.drawn):,} of {len(self.distances):,} rows: a sample, and {kept}"
