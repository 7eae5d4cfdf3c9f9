"""A solver's run as `steps` reports it, reduced to what a lesson shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional, TypeVar

from ..linalg import eigenpairs
from ..linalg.jacobi import off_diagonal_norm
from ..linalg.tracing.rates import with_rates
from ..linalg.vectors import diagonal_of

Item = TypeVar("Item")
MOST_WATCHED = 64  # each of Jacobi's records holds the matrix, so watching costs d⁴


class Step(NamedTuple):
    record: Any  # with floats, whatever the run's arithmetic
    measured: Optional[float]  # the factor by which this step shrank the error
    predicted: Optional[float]


def _in_floats(record: Any, *fields: str) -> Any:
    return record._replace(**{field: float(getattr(record, field)) for field in fields})


class WatchedRun:
    """A trace, gone through once. Jacobi's gives `rotations`, and any other gives `climbs`: the steps to each pair.

    `letter` names the matrix, and `result` what ends on its diagonal. `values` and `vectors` are its true eigenpairs.
    """

    def __init__(self, trace: Any, names: Sequence[str], numbers: Sequence[str], letter: str, result: str) -> None:
        self.solver, self.names, self.numbers, self.letter, self.result = trace.solver, names, numbers, letter, result
        self.deflation = trace.deflation
        self.matrix = [list(map(float, row)) for row in trace.matrix]
        self.values, self.vectors = eigenpairs(self.matrix)
        self.rotations: list[Any] = []
        self.climbs: list[list[Step]] = []
        if self.solver == "jacobi":
            self._keep_rotations(trace)
            ends = self.rotations[-1:]
            found = diagonal_of(ends[0].matrix if ends else self.matrix)
        else:
            for record, *rates in with_rates(trace):
                if getattr(record, "component", 0) == len(self.climbs):
                    self.climbs.append([])
                self.climbs[-1].append(Step(_in_floats(record, "value", "residual", "shift"), *rates))
            ends = [climb[-1].record for climb in self.climbs]
            found = ends[0].values if self.solver == "lanczos" else [end.value for end in ends]
        self.found = sorted(map(float, found), reverse=True)
        self.converged = all(end.converged for end in ends)

    def _keep_rotations(self, trace: Any) -> None:
        """Early rotations change most, so those that keep their matrix lie further and further apart."""
        spacing, due = max(8, min(100, 30_000 // len(self.matrix) ** 2)), 1
        for record in trace.records():
            record = _in_floats(record, "off_norm", "entry")
            self.rotations.append(record._replace(vectors=(), matrix=record.matrix * (record.number == due)))
            due += (record.number == due) * (1 + due // spacing)
        if self.rotations:
            self.rotations[-1] = record

    @property
    def errors(self) -> list[float]:
        """From the start: Jacobi's off-diagonal norm, or else the residual on the way to the first pair."""
        if self.climbs:
            return [step.record.residual for step in self.climbs[0]]
        return [off_diagonal_norm(self.matrix)] + [rotation.off_norm for rotation in self.rotations]


def thinned(items: Sequence[Item], most: int, head: int = 1) -> list[Item]:
    """The first `head` items, and others evenly spaced up to the last; or all, if that is only a few more.

    >>> thinned(range(100), 6, head=3)
    [0, 1, 2, 34, 66, 99]
    """
    if len(items) <= most + 3:
        return list(items)
    gaps = most - head
    return list(items[:head]) + [items[head - 1 + (len(items) - head) * (i + 1) // gaps] for i in range(gaps)]
