"""What `steps` was given: the way into a run's arithmetic, and back out of it."""

import math
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple, Optional

from ..arithmetic import FLOAT
from ..checks import as_row, finite_number, symmetric_matrix
from ..shapes import Vector
from ..vectors import frobenius
from .records import Numbers, Record


class Steering(NamedTuple):
    """The options of `steps`, checked, and in the run's arithmetic."""

    solver: str
    k: int
    plain: bool
    start: Optional[Vector]
    shift: Any
    pivot: str
    deflation: str
    tol: Any
    max_steps: Optional[int]


class Reading:
    """A checked matrix in numbers of one kind, divided by a `unit` that keeps its squares in range."""

    def __init__(self, A: Any, kind: Any) -> None:
        self.keeping_precision: Callable[[Iterator[Record]], Iterator[Record]] = iter
        self._converted: Callable[[Any, Any], Any]
        if kind is float:
            self.arithmetic, (self.matrix, self.unit) = FLOAT, symmetric_matrix(A)
            self._converted = lambda value, unit: finite_number(finite_number(value) / unit)
        else:
            from .number_types import converted, keeping_precision, read_as

            self.arithmetic, self.matrix, self.unit = read_as(kind, A)
            self._converted = lambda value, unit: converted(self.arithmetic.number, value, unit)
            self.keeping_precision = keeping_precision(kind)
        self.norm = frobenius(self.matrix, self.arithmetic)
        self.exact = not self.arithmetic.epsilon
        self.reported = float if isinstance(self.norm, float) else self.arithmetic.number

    def option(self, name: str, value: Any, unit: Any = 1) -> Any:
        """A number that the caller gave, or None."""
        try:
            return None if value is None else self._converted(value, unit)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name}: {error}") from None

    def start(self, given: Any) -> Optional[list[float]]:
        if given is None:
            return None
        start = [self.option("start", math.nan if entry is None else entry) for entry in as_row(given) or ()]
        if len(start) != len(self.matrix) or not any(start):
            raise ValueError(f"start must be a list of {len(self.matrix)} numbers that are not all zero")
        largest = max(map(abs, start))
        return [entry / largest for entry in start]  # so that its length is in range

    def value(self, x: Any) -> float:
        """A number in the matrix's units, as a record reports it."""
        return self.reported(x) * self.unit

    def values(self, numbers: Vector) -> Numbers:
        return self.vector(numbers) if self.unit == 1 else tuple(map(self.value, numbers))

    def vector(self, x: Vector) -> Numbers:
        """Numbers that have no units."""
        return tuple(x if self.arithmetic is FLOAT else map(self.reported, x))
