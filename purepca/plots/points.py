"""Which rows a figure draws. Of a long table that is a sample, and every row that stands out."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Optional

from ..analysis import Limits, control_limits
from ..explain.units import checked_rows, in_handy_units
from ..linalg.primitives import dot, hypot
from ..linalg.shapes import Vector
from ..linalg.vectors import times
from ..model.pca import PCA
from ..numerics.projection import analysed_blocks

LEVEL = 0.99
SAMPLE, MOST_OUTLIERS, MOST_GROUPS = 3000, 20_000, 11
MAX_WORK = 10**10
_EDGE = 100  # rows at the edge of the first two components, which may be well within the limits of all k


class Point(NamedTuple):
    row: int  # from 0
    x: float  # the first two scores, not whitened
    y: float
    t2: float
    q: float


def top(sizes: Vector, count: int) -> list[int]:
    return heapq.nlargest(count, range(len(sizes)), key=sizes.__getitem__)


def sample_with(places: Sequence[int], count: int, special: Iterable[int]) -> list[int]:
    """The special places and a repeatable sample. Every n-th row instead could fall in step with the data."""
    return sorted({*special, *random.Random(0).sample(places, min(count, len(places)))})


def _squared_residual(z: Vector, t: Vector, by_column: Sequence[Vector]) -> float:
    """By Pythagoras, unless that would cancel."""
    whole, inside = hypot(*z), hypot(*t)
    if inside < 0.99999 * whole:
        return (whole - inside) * (whole + inside)
    return hypot(*[x - dot(entries, t) for x, entries in zip(z, by_column)]) ** 2


def _measured(model: Any, rows: Any, count: int) -> list[Point]:
    """Every row but those that a fit drops, against the first `count` components."""
    axes, has_residual = model.components_[:count], model.residual_deviation_ and count == model.n_components_
    by_column, deviations = list(zip(*axes)), model.standard_deviations_
    points = []
    for i, z in enumerate(z for block in analysed_blocks(model, rows) for z in block):
        t = times(axes, z)
        if not math.isnan(t[0]):
            distance = hypot(*[score / deviation for score, deviation in zip(t, deviations) if deviation])
            q = _squared_residual(z, t, by_column) if has_residual else 0.0
            points.append(Point(i, t[0], t[1] if len(t) > 1 else 0.0, distance * distance, q))
    return points


def _labels(what: str, labels: Any, count: int) -> Optional[list[str]]:
    if labels is None:
        return None
    if isinstance(labels, (str, bytes)) or not isinstance(labels, Iterable):
        raise TypeError(f"{what} must be a list with one label for each row, not a {type(labels).__name__}")
    texts = list(map(str, labels))
    if len(texts) != count:
        raise ValueError(f"{what} has {len(texts):,} labels, but there are {count:,} rows; give one for each row")
    return texts


class Points:
    """A fit's rows, measured and thinned. `model` and all distances are in units of `unit`.

    Without `judged` only the first two scores are computed, and the farthest rows in their plane are kept.
    """

    def __init__(self, model: PCA, rows: Any, groups: Any = None, names: Any = None, judged: bool = True) -> None:
        self.model, self.unit = in_handy_units(model)
        rows, count = checked_rows(model, rows)
        self.rank = min(model.n_components_, model.rank_)
        if judged and count * model.n_features_in_ * self.rank > MAX_WORK:
            raise ValueError(
                f"{self.rank} components of {count:,} rows and {model.n_features_in_:,} columns are too many to draw: "
                f"the limit on their product is {MAX_WORK:.0e}. Keep fewer components, or fit a sample of the rows"
            )
        self.groups, self.names = _labels("groups", groups, count), _labels("names", names, count)
        self.all = _measured(self.model, rows, self.rank if judged else min(self.rank, 2))
        if not self.all:
            raise ValueError("there are no complete rows to draw; give the rows that the model was fitted on")
        self.limits: Optional[Limits] = None
        try:
            self.limits = control_limits(self.model, LEVEL, fitted_rows=True) if judged else None
        except ValueError as error:
            self.why_no_limits = str(error)
        self.outliers = sorted((point for point in self.all if self.excess(point) > 1), key=self.excess, reverse=True)
        self.common = Counter(self.groups[point.row] for point in self.all) if self.groups else Counter()
        self.drawn = self._thinned()

    def excess(self, point: Point) -> float:
        """How many times a limit the row reaches."""
        return max(point.t2 / self.limits.t2, point.q and point.q / self.limits.q) if self.limits else 0.0

    def name(self, point: Point) -> str:
        return self.names[point.row] if self.names else f"row {point.row + 1}"

    def _thinned(self) -> list[Point]:
        points, deviations = self.all, self.model.standard_deviations_
        first, second = deviations[0], deviations[min(1, self.rank - 1)] or 1.0
        special = top([hypot(point.x / first, point.y / second) for point in points], _EDGE)
        if self.groups and len(self.common) <= MOST_GROUPS:  # so that no colour goes missing
            special += {self.groups[point.row]: i for i, point in enumerate(points)}.values()
        sample = [points[i] for i in sample_with(range(len(points)), SAMPLE, special)]
        return sorted({*sample, *self.outliers[:MOST_OUTLIERS]})

    @property
    def note(self) -> str:
        if len(self.drawn) == len(self.all):
            return ""
        kept = "all outliers" if len(self.outliers) <= MOST_OUTLIERS else f"the {MOST_OUTLIERS:,} worst"
        return f"{len(self.drawn):,} of {len(self.all):,} rows: a sample, and {kept if self.limits else 'the farthest'}"
