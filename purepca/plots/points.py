"""Where a fit's rows lie, and which of them are drawn. Of a long table that is a sample, and all that stand out."""

import heapq
import math
import random
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Optional

from .. import analysis
from ..analysis.limits import judged
from ..explain.labels import LabelledRows
from ..explain.study import MOST_SHOWN
from ..explain.units import in_handy_units
from ..linalg.primitives import hypot
from ..linalg.shapes import Vector
from ..linalg.vectors import times
from ..model.estimator import plain
from ..model.pca import PCA
from ..numerics.projection import analysed_rows

SAMPLE, MOST_OUTLIERS, MOST_GROUPS = 3000, 20_000, 11
MAX_WORK = 10**10
_EDGE = 100  # rows at the edge of the plane that is drawn, which may be well within the limits of all k components


class Point(NamedTuple):
    row: int  # from 0
    scores: Vector  # whitened, one for each axis
    t2: float
    q: float
    is_beyond: bool


class Axis(NamedTuple):
    """A component, principal or rotated."""

    name: str
    share: float
    deviation: float  # of its scores, as they are reported
    loadings: Vector


def top(sizes: Vector, count: int) -> list[int]:
    return heapq.nlargest(count, range(len(sizes)), key=sizes.__getitem__)


def sample_with(places: Sequence[int], count: int, special: Iterable[int]) -> list[int]:
    """The special places and a repeatable sample. Every n-th row instead could fall in step with the data."""
    return sorted({*special, *random.Random(0).sample(places, min(count, len(places)))})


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


class Points:
    """A fit's rows, measured and thinned. `model` and all distances are in units of `unit`.

    `pair` holds the places in `axes` that are drawn. With no `level`, no row is judged and few axes are measured.
    """

    def __init__(
        self,
        model: PCA,
        rows: LabelledRows,
        components: Any = (1, 2),
        level: Optional[float] = 0.99,
        varimax: bool = False,
    ) -> None:
        self.model, self.unit = in_handy_units(model)
        self.rows, self.rank = rows, min(model.n_components_, model.rank_, model.rank_ if level else MOST_SHOWN)
        self.pair = _pair(components, self.rank)
        if rows.count * model.n_features_in_ * self.rank > MAX_WORK:
            raise ValueError(
                f"{self.rank} components of {rows.count:,} rows and {model.n_features_in_:,} columns are too many to "
                f"draw: the limit on their product is {MAX_WORK:.0e}. Keep fewer components, or fit a sample"
            )
        if level is not None and not 0 < level < 1:
            raise ValueError(f"the level must be strictly between 0 and 1, such as 0.99, not {level!r}")
        self.rotated = analysis.varimax(self.model) if varimax else None
        self.axes = self._axes()
        try:
            self.limits = analysis.control_limits(self.model, level, fitted_rows=True) if level else None
        except ValueError as error:
            self.limits, self.why_no_limits = None, str(error)
        self.all = list(self._measured(plain(model), bool(level)))
        if not self.all:
            raise ValueError("there are no complete rows to draw; give the rows that the model was fitted on")
        self.outliers = sorted((point for point in self.all if point.is_beyond), key=self._excess, reverse=True)
        self.has_q = any(point.q for point in self.all)
        self.common = Counter(rows.groups[point.row] for point in self.all) if rows.groups else Counter()
        self.drawn = self._thinned()

    def _axes(self) -> list[Axis]:
        """Rotated components, if there are any, come first."""
        model = self.model
        each = zip(model.explained_variance_ratio_[: self.rank], model.standard_deviations_, model.loadings_)
        axes = [Axis(f"PC{i + 1}", share, 1.0 if model.whiten else s, row) for i, (share, s, row) in enumerate(each)]
        total = model.standard_deviations_[0] ** 2 / axes[0].share
        rotated = zip(self.rotated.variances[: self.rank], self.rotated.loadings) if self.rotated else ()
        return [Axis(f"RC{i + 1}", variance / total, 1.0, row) for i, (variance, row) in enumerate(rotated)] + axes

    def _measured(self, model: PCA, is_judged: bool) -> Iterator[Point]:
        """Every row but those that a fit drops."""
        axes, deviations = model.components_[: self.rank], self.model.standard_deviations_
        glanced = ((times(axes, z), 0.0, 0.0, False) for z in analysed_rows(model, self.rows.cells))
        most_t2, most_q = self.limits or (math.inf, math.inf)
        for i, (t, inside, outside, has_left) in enumerate(judged(model, self.rows.cells) if is_judged else glanced):
            if not math.isnan(t[0]):
                scores = [x / self.unit / s if s else 0.0 for x, s in zip(t, deviations)]
                turned = times(self.rotated.rotation[: self.rank], scores) if self.rotated else []
                t2, q = inside * inside, outside / self.unit * (outside / self.unit)
                yield Point(i, array("d", turned + scores[: self.rank]), t2, q, t2 > most_t2 or q > most_q or has_left)

    def _excess(self, point: Point) -> float:
        """How many times a limit the row reaches."""
        t2, q = self.limits or (math.inf, math.inf)
        return max(point.t2 / t2, point.q and (point.q / q if q else math.inf))

    def _thinned(self) -> list[Point]:
        points, groups = self.all, self.rows.groups
        special = top([hypot(*[point.scores[i] for i in self.pair]) for point in points], _EDGE)
        if groups and len(self.common) <= MOST_GROUPS:  # so that no colour goes missing
            special += {groups[point.row]: i for i, point in enumerate(points)}.values()
        sample = [points[i] for i in sample_with(range(len(points)), SAMPLE, special)]
        return sorted({point.row: point for point in sample + self.outliers[:MOST_OUTLIERS]}.values())

    @property
    def note(self) -> str:
        if len(self.drawn) == len(self.all):
            return ""
        kept = "all outliers" if len(self.outliers) <= MOST_OUTLIERS else f"the {MOST_OUTLIERS:,} worst"
        return f"{len(self.drawn):,} of {len(self.all):,} rows: a sample, and {kept if self.limits else 'the farthest'}"
