"""Where a fit's rows lie, and which of them are drawn. Of a long table that is a sample, and all that stand out."""

import heapq
import math
import random
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, Optional

from ..analysis.limits import Thresholds, judged, thresholds_of
from ..explain.analysed_table import MOST_SHOWN
from ..explain.labelled_rows import LabelledRows
from ..explain.shown_fit import ShownFit
from ..linalg.primitives import hypot
from ..linalg.shapes import Matrix, Vector
from ..linalg.vectors import times
from ..numerics.projection import analysed_rows
from .components import principal_components, rotated_components

SAMPLE, MOST_OUTLIERS, MOST_GROUPS = 3000, 20_000, 11
MAX_WORK = 10**10
MOST_NUMBERS = 600_000  # of scores and correlations, for the components that can be chosen on a page
_EDGE = 100  # rows at the edge of the plane that is drawn, which may be well within the limits of all k components


def top(sizes: Mapping[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, sizes, key=sizes.__getitem__)


def sample_of(distances: Mapping[int, float], count: int, farthest: int) -> tuple[set[int], set[int]]:
    """A repeatable sample of the rows, and the farthest. Every n-th row instead could fall in step with the data."""
    sample = random.Random(0).sample(list(distances), min(count, len(distances)))
    return set(sample), set(top(distances, farthest))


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


def _thresholds(fit: ShownFit, level: Optional[float]) -> tuple[Optional[Thresholds], str]:
    """The control limits; or None, and why there are none."""
    if level is None:
        return None, "no level was given"
    if not 0 < level < 1:
        raise ValueError(f"the level must be strictly between 0 and 1, such as 0.99, not {level!r}")
    try:
        return thresholds_of(fit.model, float(level), fitted_rows=True), ""
    except ValueError as error:
        return None, str(error)


class ScoredRows:
    """The whitened `scores` of the `drawn` rows, and the `distances` T² and Q of all but those that a fit drops.

    Rows go by their places in the table. Scores are on `components`: the `rotated` ones, if any, and then the principal
    ones. `pair` has the places there of the two that are drawn. With no `level`, as in a lesson, no row is judged,
    which spares the work on all but the first few components.
    """

    def __init__(
        self, rows: LabelledRows, components: Any = (1, 2), level: Optional[float] = 0.99, varimax: bool = False
    ) -> None:
        self.rows, self.percent = rows, f"{100 * (level or 0):.10g}%"
        self.fit = fit = rows.fit
        self.rank = fit.rank if level else min(fit.rank, MOST_SHOWN)
        self.pair = _pair(components, self.rank)
        if rows.count * len(fit.names) * self.rank > MAX_WORK:
            raise ValueError(
                f"{self.rank} components of {rows.count:,} rows and {len(fit.names):,} columns are too many to "
                f"draw: the limit on their product is {MAX_WORK:.0e}. Keep fewer components, or fit a sample"
            )
        thresholds, self.why_no_limits = _thresholds(fit, level)
        self.limits = thresholds.limits(fit.unit) if thresholds else None
        self.rotated, rotation = rotated_components(fit) if varimax else ([], [])
        self.components = self.rotated + principal_components(fit)[: self.rank]
        self.scores: dict[int, Vector] = {}
        self.distances: dict[int, tuple[float, float]] = {}
        self.off_span: set[int] = set()  # the rows that break a constant or an exact relation
        excess = self._measure(rotation, thresholds)
        self.outliers = sorted(excess, key=lambda i: (excess[i], self.distances[i][1]), reverse=True)
        self._thin()
        self._keep_offered()

    def _measure(self, rotation: Matrix, thresholds: Optional[Thresholds]) -> dict[int, float]:
        """Gives each outlier's excess."""
        beyond = {}
        model, unit, cells = self.fit.model, self.fit.unit, self.rows.cells
        axes, deviations = model.components_[: self.rank], model.standard_deviations_[: self.rank]
        unjudged = ((times(axes, z), 0.0, 0.0, False) for z in analysed_rows(model, cells))
        for i, (t, inside, outside, has_left) in enumerate(judged(model, cells) if thresholds else unjudged):
            if not math.isnan(t[0]):
                whitened = [x / s if s else 0.0 for x, s in zip(t, deviations)]
                self.scores[i] = array("d", times(rotation, whitened) + whitened)
                self.distances[i] = inside * inside, outside / unit * (outside / unit)
                if not math.isfinite(sum(self.distances[i]) + sum(whitened)):
                    raise ValueError(f"{self.rows.label(i)} is too far from the fitted rows to be drawn; leave it out")
                if has_left:
                    self.off_span.add(i)
                if thresholds and (excess := thresholds.excess(inside, outside, has_left)) > 1:
                    beyond[i] = excess
        if not self.scores:
            raise ValueError("there are no complete rows to draw; give the rows that the model was fitted on")
        return beyond

    def _thin(self) -> None:
        in_plane = {i: hypot(*[t[j] for j in self.pair]) for i, t in self.scores.items()}
        sample, special = sample_of(in_plane, SAMPLE, _EDGE)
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
