"""A solver's run as `steps` reports it, reduced to what a lesson shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

from ..linalg import eigenpairs
from ..linalg.jacobi import off_diagonal_norm
from ..linalg.shapes import Matrix, Rows
from ..linalg.tracing.rates import with_rates
from ..linalg.vectors import diagonal_of

MOST_WATCHED = 64  # each of Jacobi's records holds the matrix, so watching costs d⁴


class RatedStep(NamedTuple):
    record: Any
    measured: Optional[float]  # the factor by which this step shrank the residual
    predicted: Optional[float]


def _in_floats(record: Any, *fields: str) -> Any:
    return record._replace(**{field: float(getattr(record, field)) for field in fields})


def _floats(matrix: Matrix) -> Rows:
    return [list(map(float, row)) for row in matrix]


class SolverRun:
    """A trace, gone through once and in floats, whatever its arithmetic. The matrix's rows have `numbers` and `names`.

    Jacobi's gives `rotations`, and `snapshots` of the matrix after some of them. Any other gives `climbs`: the steps to
    each pair. `errors` are the off-diagonal norms, or the residuals in the first climb. `found` has the eigenvalues
    that the run ends on, and `values` and `vectors` are the true pairs.
    """

    def __init__(self, trace: Any, numbers: Sequence[str], names: Sequence[str], result: str = "λ") -> None:
        self.solver, self.deflation, self.numbers, self.names = trace.solver, trace.deflation, numbers, names
        self.result = result  # what an eigenvalue is called, before its number
        self.matrix = _floats(trace.matrix)
        self.values, self.vectors = eigenpairs(self.matrix)
        self.rotations: list[Any] = []
        self.snapshots = {0: self.matrix}
        self.climbs: list[list[RatedStep]] = []
        if self.solver == "jacobi":
            self._follow_rotations(trace)
        else:
            self._follow_climbs(trace)

    def _follow_rotations(self, trace: Any) -> None:
        """Early rotations change most, so the snapshots lie further and further apart."""
        spacing, due = max(8, min(100, 30_000 // len(self.matrix) ** 2)), 1
        for record in trace.records():
            self.rotations.append(_in_floats(record, "off_norm", "entry")._replace(matrix=(), vectors=()))
            if record.number == due:
                self.snapshots[record.number] = _floats(record.matrix)
                due += 1 + due // spacing
        if self.rotations:
            self.snapshots[record.number] = _floats(record.matrix)
        self.errors = [off_diagonal_norm(self.matrix)] + [rotation.off_norm for rotation in self.rotations]
        self.found = diagonal_of(self.snapshots[len(self.rotations)])
        self.converged = not self.rotations or self.rotations[-1].converged

    def _follow_climbs(self, trace: Any) -> None:
        for record, *rates in with_rates(trace):
            if getattr(record, "component", 0) == len(self.climbs):  # Lanczos' method has one climb for all pairs
                self.climbs.append([])
            self.climbs[-1].append(RatedStep(_in_floats(record, "value", "residual", "shift"), *rates))
        self.errors = [step.record.residual for step in self.climbs[0]]
        self.found = [climb[-1].record.value for climb in self.climbs]
        self.converged = all(climb[-1].record.converged for climb in self.climbs)
