"""`Monitor`: learns what is normal from a stream of readings, and raises an alarm for one that is not.

Source: Li, Yue, Valle-Cervantes and Qin, Recursive PCA for adaptive process monitoring, J. Process Control 10 (2000).
"""

import math
from typing import Any, Callable, NamedTuple, Optional

from ..linalg.checks import MAX_SIZE, as_number, as_row, check_choice, is_whole
from ..linalg.compact import BOARD_HEAP, Function, tidily
from ..linalg.shapes import Vector
from ..linalg.verified.integers import to_float, to_integer
from ..moments.cells import is_plain_row
from ..moments.running import Running, no_rows, with_row
from ..numerics.limits import q_growth, q_tail, quantile, t2_tail
from ..numerics.running_fit import RunningFit
from .checkpoint import from_checkpoint, to_checkpoint

_SCALES = (None, "standard", "minmax")
_SAVED_PLACES = 64  # the binary places of `forget` and `level`


class Check(NamedTuple):
    t2: float
    q: float
    alarm: bool


def _keeping_room(function: Function, running: Running) -> Function:
    """Tidiness takes time, so it is spared while the sums' text would fill less than 1/64 of a board's heap."""
    slot = running.slot if running.rows else 128  # about what the first reading will need
    return tidily(function, 8) if 0 < BOARD_HEAP < 8 * slot * len(running.packed) ** 2 else function


class _Limit:
    """The value that a share `level` of normal readings stay below. Finding it takes thirty tails, and a test one."""

    def __init__(
        self, level: float, mean: float, freedom: float, tail: Callable[..., float], *parameters: float
    ) -> None:
        """The statistic's tail is at least that of a χ² with this mean and freedom. The mean is 0 if it is always 0."""
        self.level, self.mean, self.tail, self.parameters = level, mean, tail, parameters
        # Over 2% of any χ² lies more than two standard deviations above its mean.
        self.known_within = mean * (1 + math.sqrt(8 / freedom)) if mean and level >= 0.98 else 0

    def admits(self, x: float) -> bool:
        if not x <= self.known_within:
            if not (self.mean and x < math.inf and self.tail(x, *self.parameters) >= 1 - self.level):
                return False
            self.known_within = x
        return True

    def value(self) -> float:
        return quantile(lambda x: self.tail(x, *self.parameters), self.level) if self.mean else 0.0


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
            raise ValueError(f"forget must be above {least:.3g} and at most 1, such as 0.999, not {forget!r}")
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
        alarm = has_moved or not (t2_limit.admits(inside * inside) and q_limit.admits(outside * outside))
        outside *= fit.unit
        return Check(inside * inside, outside * outside, alarm)

    def limits(self) -> tuple[float, float]:
        """The T² and the Q above which `check` raises the alarm."""
        fit, t2_limit, q_limit = self._refreshed()
        return t2_limit.value(), q_limit.value() * fit.unit * fit.unit

    @tidily
    def to_json(self) -> str:
        """The state is saved as integers, which every interpreter reads back exactly."""
        running, width = self._running, len(self._running.places)
        if not (self._solved and self._solved[0].rows == running.rows):
            self._start = self._last_axes()
        self._solved = None  # so that this monitor and the saved one go on alike, to the last bit
        state = [to_integer(x, _SAVED_PLACES) for x in (self.forget, self.level)] + [self.n_components, self.refresh]
        state += list(running[:5]) + running.packed + running.places + sum(running.ends or [], []) + self._start
        return to_checkpoint([_SCALES.index(self.scale), width] + state)

    @classmethod
    @tidily
    def from_json(cls, text: str) -> "Monitor":
        state = from_checkpoint(text)
        scale, width = _SCALES[state.pop(0)], state.pop(0)
        forget, level = (to_float(x, 1, -_SAVED_PLACES) for x in state[:2])
        monitor = cls(state[2], scale=scale, forget=forget, level=level, refresh=state[3])
        packed, places, *lists = [state[10 + i * width : 10 + (i + 1) * width] for i in range(5)]
        ends, monitor._start = (lists[:2], lists[2]) if scale == "minmax" else (None, lists[0])
        monitor._running = Running(state[4], state[5], state[6], state[7], state[8], [state[9]] + packed, places, ends)
        return monitor

    def _numbers(self, row: Any) -> Vector:
        width = len(self._running.places)
        if width and is_plain_row(row, width):
            return row  # type: ignore[no-any-return]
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
            level = math.sqrt(self.level) if fit.left_out else self.level  # a reading must pass two independent tests
            t2_limit = _Limit(level, fit.rank_, fit.rank_, t2_tail, fit.n, fit.rank_)
            mean = fit.left_out and fit.left_out * q_growth(fit, fit.freedom, fit.n, fit.n - 1)
            self._solved = fit, t2_limit, _Limit(level, mean, fit.freedom, q_tail, mean, fit.freedom)
        return self._solved
