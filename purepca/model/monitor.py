"""`Monitor`: learns what is normal from a stream of readings, and raises an alarm for one that is not.

Source: Li, Yue, Valle-Cervantes and Qin, Recursive PCA for adaptive process monitoring, J. Process Control 10 (2000).
"""

import math
from typing import Any, Callable, NamedTuple, Optional

from ..linalg.checks import MAX_SIZE, as_number, as_row, check_choice, is_whole
from ..linalg.compact import SPARE_HEAP, Function, tidily
from ..linalg.shapes import Vector
from ..linalg.verified.integers import to_integer
from ..moments.running import Running, as_integers, from_integers, no_rows, with_row
from ..numerics.limits import q_growth, q_tail, quantile, t2_tail
from ..numerics.running_fit import RunningFit
from .checkpoint import from_checkpoint, to_checkpoint

_SCALES = (None, "standard", "minmax")
_SAVED_PLACES = 120  # of `forget` and `level`, after the point: all that can matter


class Check(NamedTuple):
    t2: float
    q: float
    alarm: bool


def _keeping_room(function: Function, running: Running) -> Function:
    """Collect in time to keep room clear for solving and saving. That takes time, so it is spared in an ample heap."""
    needed = 8192 + 80 * len(running.packed) ** 2  # bytes, which is more than they were seen to take
    return tidily(function, max(SPARE_HEAP // 5, SPARE_HEAP - needed)) if 0 < SPARE_HEAP < 5 * needed else function


def _are_finite(cells: Vector) -> bool:
    """Whether they are Python's own numbers, and finite. One pass in C tells."""
    try:
        total = sum(cells, 0.0)
    except (ArithmeticError, TypeError, ValueError):
        return False
    return type(total) is float and math.isfinite(total)


class _Limit:
    """What a share `level` of normal readings keep within. Finding it takes thirty tails, and testing a reading one."""

    def __init__(
        self, level: float, unit: float, mean: float, freedom: float, tail: Callable[..., float], *given: float
    ) -> None:
        """The tail is that of (length / unit)², and is at least that of a χ² with this mean and freedom.

        With a unit of 0, only a length of 0 is normal.
        """
        self.level, self.unit, self.tail, self.given = level, unit, tail, given
        # Over 2% of any χ² lies more than two standard deviations above its mean.
        self.known_within = unit * math.sqrt(mean + mean * math.sqrt(8 / freedom)) if unit and level >= 0.98 else 0

    def admits(self, length: float) -> bool:
        if not length <= self.known_within:
            ratio = length / self.unit if self.unit else math.inf
            if not (ratio * ratio < math.inf and self.tail(ratio * ratio, *self.given) >= 1 - self.level):
                return False
            self.known_within = length
        return True

    def squared(self) -> float:
        return self.unit and quantile(lambda x: self.tail(x, *self.given), self.level) * self.unit * self.unit


def _limits_of(fit: RunningFit, level: float) -> tuple[_Limit, _Limit]:
    """For √T² and √Q."""
    n, k, spread, h = fit.n, fit.rank_, fit.residual_deviation_, fit.freedom
    growth = spread and q_growth(fit, h, n, n - 1)
    if spread:  # a reading must pass two independent tests
        level = math.sqrt(level)
    return _Limit(level, float(k > 0), k, k, t2_tail, n, k), _Limit(level, spread, growth, h, q_tail, growth, h)


class Monitor:
    """T², Q and an alarm for each reading, in memory that does not grow. docs/monitor.md describes the options.

    >>> monitor = Monitor(1)
    >>> for i in range(100):
    ...     monitor.update([i % 10, i % 10 + i % 3 / 10])
    >>> monitor.check([7, 7.1]).alarm, monitor.check([7, 5]).alarm
    (False, True)
    """

    def __init__(
        self,
        n_components: int,
        *,
        scale: Optional[str] = None,
        forget: float = 1.0,
        level: float = 0.99,
        refresh: int = 1,
    ) -> None:
        for name, count in ("n_components", n_components), ("refresh", refresh):
            if not (is_whole(count) and count >= 1):
                raise ValueError(f"{name} must be a whole number from 1, not {count!r}")
        check_choice("scale", scale, _SCALES)
        if not (isinstance(level, float) and 0 < level < 1):
            raise ValueError(f"level must be strictly between 0 and 1, such as 0.99, not {level!r}")
        least = (n_components + 1) / (n_components + 3)  # it remembers (1 + forget) / (1 - forget) readings
        if not (isinstance(forget, (int, float)) and least < forget <= 1):
            raise ValueError(f"forget must be a float above {least:.3g} and up to 1, such as 0.999, not {forget!r}")
        self.n_components, self.scale, self.refresh = int(n_components), scale, int(refresh)
        self.forget, self.level = float(forget), level
        self._running = no_rows(0, 1, False)
        self._solved: Optional[tuple[RunningFit, _Limit, _Limit]] = None
        self._start: list[int] = []  # from which that fit was tracked, or the next will be

    @property
    def n_samples_(self) -> int:
        return self._running.rows

    def update(self, row: Any) -> None:
        """Learn from one reading."""
        numbers, running = self._numbers(row), self._running
        if not running.rows:
            running = no_rows(len(numbers), self.forget, self.scale == "minmax")
        self._running = _keeping_room(with_row, running)(running, numbers, self.forget)

    def check(self, row: Any) -> Check:
        """How unusual a reading is, by those learnt so far. Nothing is learnt from it."""
        numbers, (fit, t2_limit, q_limit) = self._numbers(row), self._refreshed()
        inside, outside, has_moved = fit.distances(numbers)
        alarm = has_moved or not (t2_limit.admits(inside) and q_limit.admits(outside))
        # Only overflow can give NaN, which `min` passes over.
        return Check(min(math.inf, inside * inside), min(math.inf, outside * outside), alarm)

    def limits(self) -> tuple[float, float]:
        """The T² and the Q above which `check` raises the alarm."""
        _, t2_limit, q_limit = self._refreshed()
        return t2_limit.squared(), q_limit.squared()

    @tidily
    def to_json(self) -> str:
        """The state is saved as integers, which every interpreter reads back exactly."""
        if not (self._solved and self._solved[0].rows == self.n_samples_):
            self._start = self._last_axes()
        self._solved = None  # so that this monitor and the saved one go on alike, to the last bit
        shares = [to_integer(x, _SAVED_PLACES) or 1 for x in (self.forget, self.level)]
        options = shares + [self.n_components, _SCALES.index(self.scale), self.refresh, len(self._start)]
        return to_checkpoint(options + self._start + as_integers(self._running))

    @classmethod
    @tidily
    def from_json(cls, text: str) -> "Monitor":
        numbers = from_checkpoint(text)
        forget, level = [math.ldexp(x, -_SAVED_PLACES) for x in numbers[:2]]
        k, scale, refresh, count = numbers[2:6]
        monitor = cls(k, scale=_SCALES[scale], forget=forget, level=level, refresh=refresh)
        monitor._start, monitor._running = numbers[6 : 6 + count], from_integers(numbers[6 + count :])
        return monitor

    def _numbers(self, row: Any) -> Vector:
        width = len(self._running.places)
        if width and isinstance(row, (list, tuple)) and len(row) == width and _are_finite(row):
            return row
        cells = as_row(row)
        if cells is None:
            raise TypeError(f"a reading is a list of numbers, not a {type(row).__name__}")
        if len(cells) != width if width else not self.n_components <= len(cells) <= MAX_SIZE:
            wanted = width or f"n_components={self.n_components} or more, up to {MAX_SIZE}"
            raise ValueError(f"the reading has {len(cells)} values; this monitor needs {wanted}")
        numbers = []
        for j, cell in enumerate(cells):
            try:
                number = as_number(cell)
                if number != number:
                    raise ValueError("the value is missing (None or NaN); skip this reading")
            except (TypeError, ValueError) as error:
                raise type(error)(f"column {j}: {error}") from None
            numbers.append(int(cell) if is_whole(cell) else number)
        return numbers

    def _last_axes(self) -> list[int]:
        """Their sum, from which the next are tracked. It is in integers, to be saved exactly."""
        return [int(sum(x) * 1e8) for x in zip(*self._solved[0].components_)] if self._solved else self._start

    def _refreshed(self) -> tuple[RunningFit, _Limit, _Limit]:
        running, k = self._running, self.n_components
        if not self._solved or running.rows - self._solved[0].rows >= self.refresh:
            if running.packed[0] ** 2 <= (k + 1) * running.squared_weights or running.rows < k + 2:
                raise ValueError(f"{running.rows} readings are too few for n_components={k}; update with more first")
            self._start, self._solved = self._last_axes(), None
            fit = _keeping_room(RunningFit, running)(running, k, self.scale, self._start)
            self._solved = (fit,) + _limits_of(fit, self.level)
        return self._solved
