"""A solver's run as `steps` reports it, reduced to what a lesson shows."""

from collections.abc import Sequence
from typing import NamedTuple, Optional, TypeVar

from ..linalg import Estimate, Rotation, steps
from ..linalg.jacobi import off_diagonal_norm
from ..linalg.shapes import Matrix, Vector

Item = TypeVar("Item")
TIE = 4e-10
_CLEAR = 1e-11  # a residual above this share of the value is well clear of rounding errors


class JacobiRun(NamedTuple):
    start: Matrix  # what the first rotation was applied to
    is_factored: bool  # if so, that is F Fᵀ and not C = FᵀF
    rotations: list[Rotation]  # all of them; in a long run, most have an empty `matrix`
    pivots: list[float]  # the entry that each one zeroed

    @property
    def norms(self) -> list[float]:
        """The off-diagonal norm at the start, and after each rotation."""
        return [off_diagonal_norm(self.start)] + [rotation.off_norm for rotation in self.rotations]


def jacobi_run(matrix: Matrix) -> JacobiRun:
    """Early rotations change most, so the matrices that are kept lie further and further apart."""
    start = before = matrix
    rotations, pivots = [], []
    spacing, due = max(8, 30_000 // len(matrix) ** 2), 1
    for step in steps(matrix, "jacobi"):
        assert isinstance(step, Rotation)
        pivots.append(before[step.p][step.q])
        before = step.matrix
        rotations.append(step if step.number == due else step._replace(matrix=()))
        due += (step.number == due) * (1 + due // spacing)
    if rotations:
        rotations[-1] = rotations[-1]._replace(matrix=tuple(map(tuple, before)))
        return JacobiRun(start, False, rotations, pivots)
    return JacobiRun(matrix, False, [], [])


def climbs(matrix: Matrix, solver: str, k: int) -> list[list[Estimate]]:
    """The estimates of power iteration or Rayleigh ascent, in one list for each pair that was found."""
    found: list[list[Estimate]] = []
    for step in steps(matrix, solver, k):
        assert isinstance(step, Estimate)
        if not step.number:
            found.append([])
        found[-1].append(step)
    return found


def predicted_rate(value: float, eigenvalues: Vector) -> float:
    """λ₂ / λ₁ for the pair with this value. One that ties with it is as good an answer, so it is passed over."""
    first = min(eigenvalues, key=lambda other: abs(other - value))
    return max([other / first for other in eigenvalues if 0 < other < first * (1 - TIE)], default=0.0)


def measured_rate(climb: Sequence[Estimate]) -> Optional[float]:
    """By how much one multiplication shrank the residual, as late in the run as rounding lets that be seen."""
    clear = [step for step in climb[1:] if step.residual > _CLEAR * abs(step.value)]
    if not clear:
        return None
    last = clear[-1]
    return float((last.residual / climb[last.number - 1].residual) ** (1 / last.stride))


def thinned(items: Sequence[Item], most: int, head: int = 1) -> list[Item]:
    """The first `head` items, and others evenly spaced up to the last; or all, if that is only a few more.

    >>> thinned(range(100), 6, head=3)
    [0, 1, 2, 34, 66, 99]
    """
    if len(items) <= most + 3:
        return list(items)
    gaps = most - head
    return list(items[:head]) + [items[head - 1 + (len(items) - head) * (i + 1) // gaps] for i in range(gaps)]
