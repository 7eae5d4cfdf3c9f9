"""Running a solver to be watched: steered as a textbook would, in any arithmetic, with a record of every step."""

from collections.abc import Iterator
from typing import Any, Optional

from ..checks import check_choice, check_count, in_range, is_whole
from ..errors import ConvergenceError
from ..shapes import Pairs
from ..vectors import diagonal_of, identity, largest_first
from .all_at_once import PIVOT_RULES, ritz_records, rotation_records
from .pair_by_pair import estimate_records
from .reading import Reading, Steering
from .records import Estimate, Record, Rotation

STEERED_BY = {
    "jacobi": ("pivot",),
    "power": ("start", "shift", "deflation"),
    "rayleigh": ("start", "deflation"),
    "rqi": ("start", "deflation"),
    "lanczos": ("start",),
}
DEFLATIONS = ("householder", "hotelling")
_RUNS: dict[str, Any] = {"jacobi": rotation_records, "lanczos": ritz_records}


def steps(
    A: Any,
    solver: str = "jacobi",
    k: Optional[int] = None,
    *,
    plain: bool = False,
    start: Any = None,
    shift: Any = None,
    pivot: Optional[str] = None,
    deflation: Optional[str] = None,
    tol: Any = None,
    max_steps: Optional[int] = None,
    arithmetic: Any = float,
) -> "Trace":
    """The iteration that `eigenpairs(A, k, solver)` runs, one immutable record a step. docs/solvers.md has the options.

    `plain` turns every safeguard off: the run does what the textbook does, and just ends if it does not converge.

    >>> [(step.p, step.q, step.off_norm) for step in steps([[2, 1], [1, 2]])]
    [(0, 1, 0.0)]
    >>> [step.vector for step in steps([[0, 1], [1, 0]], "power", plain=True, start=[1, 0], max_steps=2)]
    [(1.0, 0.0), (0.0, 1.0), (1.0, 0.0)]
    """
    check_choice("solver", solver, ["auto"] + list(STEERED_BY))
    solver = "lanczos" if solver == "auto" else solver
    for name, value in ("start", start), ("shift", shift), ("pivot", pivot), ("deflation", deflation):
        if value is not None and name not in STEERED_BY[solver]:
            takers = " or ".join(f"solver={other!r}" for other in STEERED_BY if name in STEERED_BY[other])
            raise ValueError(f"{name} does not apply to solver={solver!r}; leave it out, or use {takers}")
    check_choice("plain", plain, (False, True))
    if max_steps is not None and not (is_whole(max_steps) and max_steps >= 1):
        raise ValueError(f"max_steps must be a whole number from 1 up, not {max_steps!r}")

    read = Reading(A, arithmetic)
    if pivot is None:
        pivot = "cyclic" if plain else "sorted"
    if deflation is None:  # Rayleigh quotient iteration would find the zeros that Hotelling's way leaves
        deflation = "hotelling" if read.exact or (plain and solver != "rqi") else "householder"
    check_choice("pivot", pivot, list(PIVOT_RULES))
    check_choice("deflation", deflation, DEFLATIONS)
    if read.exact and (solver not in ("power", "rqi") or deflation == "householder"):
        choice = "deflation='householder'" if solver in ("power", "rqi") else f"solver={solver!r}"
        raise ValueError(
            f"{choice} takes square roots, which a Fraction lacks; use arithmetic=Decimal, or solver='power' or "
            "solver='rqi' with deflation='hotelling'"
        )
    tol = read.option("tol", tol)
    if tol is not None and tol < 0:
        raise ValueError("tol must not be negative: it is the residual to stop at, as a share of the matrix's norm")

    k, shift = check_count("k", k, len(read.matrix)), read.option("shift", shift, read.unit)
    return Trace(read, Steering(solver, k, bool(plain), read.start(start), shift, pivot, deflation, tol, max_steps))


class Trace:
    """An iterator over a run's records. Printed, or shown in a notebook, it is a table of the whole run."""

    def __init__(self, read: Reading, given: Steering) -> None:
        self.solver, self.k, self.plain = given.solver, given.k, given.plain
        self.deflation = given.deflation if "deflation" in STEERED_BY[given.solver] else None
        self.matrix = tuple(map(read.values, read.matrix))
        self._read, self._given = read, given
        self._rest = self.records()

    def records(self) -> Iterator[Record]:
        """The whole run again, from its start."""
        read, given = self._read, self._given
        try:
            yield from read.keeping_precision(_RUNS.get(self.solver, estimate_records)(read, given))
        except ConvergenceError as error:
            if not self.plain:
                name, count, residual, cure = error.args
                if count == given.max_steps:
                    cure = "allow more with max_steps, or pass plain=True"
                elif given.shift is not None and not read.exact:
                    cure = "two eigenvalues are about equally far from the shift, so move it or leave it out"
                raise ConvergenceError(name, count, float(min(read.value(residual), 1e308)), cure) from None

    def pairs(self) -> Pairs:
        """The k largest values that the run ends with, right or wrong, and their vectors."""
        values, vectors = [], []
        if self.solver == "jacobi":
            axes = identity(len(self.matrix), self._read.arithmetic)
            values, vectors = diagonal_of(self.matrix), list(map(self._read.vector, axes))
        for step in self.records():
            if isinstance(step, Estimate):
                values[step.component :], vectors[step.component :] = [step.value], [step.vector]
            else:
                values = diagonal_of(step.matrix) if isinstance(step, Rotation) else list(step.values)
                vectors = list(step.vectors)
        values, rows = largest_first(in_range(values), [list(vector) for vector in vectors])
        return values[: self.k], rows[: self.k]

    def __iter__(self) -> "Trace":
        return self

    def __next__(self) -> Record:
        return next(self._rest)

    def __str__(self) -> str:
        from .display import as_text, step_table

        return as_text(step_table(self))

    def latex(self) -> str:
        """The table as a LaTeX `tabular`, which needs no package."""
        from .display import as_latex, step_table

        return as_latex(step_table(self))

    def _repr_html_(self) -> str:
        from .display import as_html, step_table

        return as_html(step_table(self))
