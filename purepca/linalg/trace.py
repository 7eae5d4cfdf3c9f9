"""Running a solver to be watched: steered as a textbook would, in any arithmetic, with a record of every step."""

import math
from collections.abc import Iterator
from typing import Any, Callable, Optional

from .arithmetic import FLOAT, Arithmetic
from .basis import Basis
from .checks import as_row, check_choice, check_count, finite_number, is_whole, symmetric_matrix
from .deflation import Hotelling, Householder, Remainder, deflating
from .errors import ConvergenceError
from .jacobi import cyclic_pivots, jacobi_rotations, largest_pivots, matters, off_diagonal_norm, sorted_pivots
from .lanczos import are_largest, lanczos_steps
from .primitives import EPSILON, bit_length
from .records import Estimate, Numbers, Record, RitzEstimate, Rotation
from .rqi import rqi_iterates
from .shapes import Pairs, Vector
from .solvers import METHODS
from .tridiagonal import tridiagonal_pairs
from .vectors import diagonal_of, frobenius, generic_start, identity, times, unit

STEERING = {
    "jacobi": ("pivot",),
    "power": ("start", "shift", "deflation"),
    "rayleigh": ("start", "deflation"),
    "rqi": ("start", "deflation"),
    "lanczos": ("start",),
}
PIVOT_RULES = {"sorted": sorted_pivots, "cyclic": cyclic_pivots, "largest": largest_pivots}
DEFLATIONS = ("householder", "hotelling")
PLAIN_STEPS = 1000
MAX_FRACTION_BITS = 14_000  # about 4,200 digits, as many as Python will print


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
    check_choice("solver", solver, ["auto"] + list(STEERING))
    solver = "lanczos" if solver == "auto" else solver
    for name, value in ("start", start), ("shift", shift), ("pivot", pivot), ("deflation", deflation):
        if value is not None and name not in STEERING[solver]:
            takers = " or ".join(f"solver={other!r}" for other in STEERING if name in STEERING[other])
            raise ValueError(f"{name} does not apply to solver={solver!r}; leave it out, or use {takers}")
    check_choice("plain", plain, (False, True))
    if max_steps is not None and not (is_whole(max_steps) and max_steps >= 1):
        raise ValueError(f"max_steps must be a whole number from 1 up, not {max_steps!r}")

    reading = _Reading(A, arithmetic)
    if pivot is None:
        pivot = "cyclic" if plain else "sorted"
    if deflation is None:  # Rayleigh quotient iteration would find the zeros that Hotelling's way leaves
        deflation = "hotelling" if reading.exact or (plain and solver != "rqi") else "householder"
    check_choice("pivot", pivot, list(PIVOT_RULES))
    check_choice("deflation", deflation, DEFLATIONS)
    if reading.exact and (solver not in ("power", "rqi") or deflation == "householder"):
        choice = "deflation='householder'" if solver in ("power", "rqi") else f"solver={solver!r}"
        raise ValueError(
            f"{choice} takes square roots, which a Fraction lacks; use arithmetic=Decimal, or solver='power' or "
            "solver='rqi' with deflation='hotelling'"
        )
    tol = reading.option("tol", tol)
    if tol is not None and tol < 0:
        raise ValueError("tol must not be negative: it is the residual to stop at, as a share of the matrix's norm")

    run = _Run(reading, check_count("k", k, len(reading.matrix)), plain, reading.start(start), tol, max_steps)
    shift = reading.option("shift", shift, reading.unit)
    if solver == "jacobi":
        return Trace(run, solver, None, lambda: run.rotations(pivot))
    if solver == "lanczos":
        return Trace(run, solver, None, run.ritz_estimates)
    return Trace(run, solver, deflation, lambda: run.estimates(solver, shift, deflation))


class _Reading:
    """A matrix in the run's arithmetic, divided by a unit that keeps its squares in range; and the ways in and out."""

    def __init__(self, A: Any, kind: Any) -> None:
        self.keeping_precision: Callable[[Iterator[Record]], Iterator[Record]] = iter
        self.converted: Callable[[Any, Any], Any]
        if kind is float:
            self.arithmetic, (self.matrix, self.unit) = FLOAT, symmetric_matrix(A)
            self.converted = lambda value, unit: finite_number(finite_number(value) / unit)
        else:
            from .number_types import converted, keeping_precision, read_as

            self.arithmetic, self.matrix, self.unit = read_as(kind, A)
            self.converted = lambda value, unit: converted(self.arithmetic.number, value, unit)
            self.keeping_precision = keeping_precision(kind)
        self.exact = not self.arithmetic.epsilon
        self.reported = float if isinstance(self.matrix[0][0], float) else self.arithmetic.number

    def option(self, name: str, value: Any, unit: Any = 1) -> Any:
        try:
            return None if value is None else self.converted(value, unit)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name}: {error}") from None

    def start(self, given: Any) -> Optional[list[float]]:
        if given is None:
            return None
        start = [self.option("start", math.nan if entry is None else entry) for entry in as_row(given) or ()]
        if len(start) != len(self.matrix) or not any(start):
            raise ValueError(f"start must be a list of {len(self.matrix)} numbers that are not all zero")
        return start

    def value(self, x: Any) -> float:
        return self.reported(x) * self.unit

    def values(self, numbers: Vector) -> Numbers:
        return self.vector(numbers) if self.unit == 1 else tuple(map(self.value, numbers))

    def vector(self, x: Any) -> Numbers:
        return tuple(x if self.arithmetic is FLOAT else map(self.reported, x))


class _Run:
    """Drives one solver, and describes each step. Its generators can be run any number of times."""

    def __init__(
        self, reading: _Reading, k: int, plain: bool, start: Optional[Vector], tol: Any, max_steps: Optional[int]
    ) -> None:
        self.out, self.matrix, self.arithmetic = reading, reading.matrix, reading.arithmetic
        self.k, self.plain, self.start, self.tol, self.max_steps = k, plain, start, tol, max_steps
        self.norm = frobenius(self.matrix, self.arithmetic)

    def rotations(self, pivot: str) -> Iterator[Rotation]:
        out, arithmetic, tol = self.out, self.arithmetic, self.tol
        if self.plain:  # no entry is passed over, and only their total decides when to stop
            number_type, sqrt, hypot, length, epsilon, _, bits = arithmetic
            arithmetic, tol = Arithmetic(number_type, sqrt, hypot, length, 0, 0, bits), epsilon if tol is None else tol
        a, v = [list(row) for row in self.matrix], identity(len(self.matrix), arithmetic)
        pairs = list(cyclic_pivots(a, arithmetic))
        tolerance = 0 if tol is None else tol * self.norm
        if off_diagonal_norm(a, arithmetic) <= tolerance:
            return
        matrix, vectors = tuple(map(out.values, a)), list(map(out.vector, v))
        for number, (sweep, p, q, t) in enumerate(jacobi_rotations(a, v, arithmetic, PIVOT_RULES[pivot]), 1):
            entry, matrix = matrix[p][q], tuple(map(out.values, a))
            vectors[p], vectors[q] = out.vector(v[p]), out.vector(v[q])
            off_norm = off_diagonal_norm(a, arithmetic)
            converged = off_norm <= tolerance or not any(matters(a, i, j, arithmetic) for i, j in pairs)
            state = out.value(off_norm), matrix, tuple(vectors), entry, converged, out.value(0), pivot
            yield Rotation(number, sweep, p, q, math.atan(t), *state)
            if converged:
                return
            if number == self.max_steps:
                raise ConvergenceError("Jacobi iteration", number, off_norm)

    def estimates(self, solver: str, shift: Optional[float], deflation: str) -> Iterator[Estimate]:
        out, plain, tol, limit = self.out, self.plain, self.tol, self.max_steps
        iterates, name = (rqi_iterates, "Rayleigh quotient iteration") if solver == "rqi" else METHODS[solver]
        options = (plain,) if shift is None else (plain, shift)
        rest: Remainder = Householder(self.matrix, self.arithmetic)
        if deflation == "hotelling":  # the safeguard is to move each value found below all the others
            sunk = shift if shift is not None else 0 if plain else -2 * self.norm
            rest = Hotelling(self.matrix, self.arithmetic, sunk, plain)
        if out.exact and tol is None and not plain:  # with no rounding to stop at, stop where floats would
            tol = out.option("tol", EPSILON)
        start_in = self._start_in if self.start or deflation == "hotelling" else None
        limit = limit or (PLAIN_STEPS if plain else None)
        number = component = 0
        for here, converged in deflating(
            rest, lambda *given: iterates(*(given + options)), name, self.k, plain, start_in, tol, limit
        ):
            if out.exact and bit_length(getattr(here.value, "denominator", 1)) > MAX_FRACTION_BITS:
                cure = "its fractions have over 4,000 digits, so use a larger tol, or arithmetic=Decimal"
                raise ConvergenceError(name, number, here.residual, cure)
            pair = out.value(here.value), out.vector(rest.lifted(here.vector)), out.value(here.residual)
            stride = here.stride if number else 0
            yield Estimate(number, component, *pair, stride, converged, out.value(here.shift), here.phase)
            number, component = (0, component + 1) if converged else (number + 1, component)

    def _start_in(self, rest: Remainder) -> Vector:
        """The start's part in what is left of A. If deflation has taken all but rounding, some other vector's."""
        arithmetic = self.arithmetic
        for x in [self.start, generic_start(self.matrix, arithmetic)] + list(identity(len(self.matrix), arithmetic)):
            part = rest.restricted(x) if x else []
            if x and arithmetic.hypot(*part) > arithmetic.sqrt(arithmetic.epsilon) * arithmetic.hypot(*x):
                break
        return part

    def ritz_estimates(self) -> Iterator[RitzEstimate]:
        out, arithmetic, size = self.out, self.arithmetic, len(self.matrix)
        basis, start = Basis(size, (), arithmetic), unit(self.start, arithmetic) if self.start else None
        tolerance = (100 * size * arithmetic.epsilon * self.plain if self.tol is None else self.tol) * self.norm
        alphas: list[float] = []
        betas: list[float] = []
        for number, (alpha, beta) in enumerate(lanczos_steps(self.matrix, basis, start, self.plain), 1):
            alphas.append(alpha)
            values, inner = tridiagonal_pairs(alphas, betas, self.k, arithmetic)
            vectors, residuals = [times(basis.columns, z) for z in inner], [abs(beta * z[-1]) for z in inner]
            if self.plain:  # the basis is no longer orthonormal
                vectors = [unit(x, arithmetic) if any(x) else x for x in vectors]
            converged = (
                number >= self.k
                and all(r <= (tolerance or arithmetic.epsilon * abs(x)) for r, x in zip(residuals, values))
                and (self.plain or number == size or are_largest(self.matrix, values, vectors, arithmetic))
            )
            pairs = out.values(values), tuple(map(out.vector, vectors)), out.values(residuals)
            overlap = out.reported(max(map(abs, times(basis.rows[:-1], basis.rows[-1])), default=0))
            phase = "restart" if betas and not betas[-1] else "lanczos"
            state = out.value(alpha), out.value(beta), overlap, converged, out.value(0), phase
            yield RitzEstimate(number, pairs[0][0], pairs[1][0], pairs[2][0], *(pairs + state))
            if converged:
                return
            if number == (self.max_steps or size):
                raise ConvergenceError("Lanczos' method", number, max(residuals))
            betas.append(beta)


class Trace:
    """An iterator over a run's records. Printed, or shown in a notebook, it is a table of the whole run."""

    def __init__(
        self, run: _Run, solver: str, deflation: Optional[str], records: Callable[[], Iterator[Record]]
    ) -> None:
        self.solver, self.deflation, self.plain, self.k = solver, deflation, run.plain, run.k
        self.matrix = tuple(map(run.out.values, run.matrix))
        self._run, self._records = run, records
        self._rest = self.records()

    def records(self) -> Iterator[Record]:
        """The whole run again, from its start."""
        try:
            yield from self._run.out.keeping_precision(self._records())
        except ConvergenceError as error:
            if not self.plain:
                name, count, residual, cure = error.args
                cure = "allow more with max_steps, or pass plain=True" if count == self._run.max_steps else cure
                raise ConvergenceError(name, count, float(min(self._run.out.value(residual), 1e308)), cure) from None

    def pairs(self) -> Pairs:
        """The k largest values that the run ends with, right or wrong, and their vectors."""
        axes = map(self._run.out.vector, identity(len(self.matrix), self._run.arithmetic))
        found = dict(enumerate(zip(diagonal_of(self.matrix), axes))) if self.solver == "jacobi" else {}
        for step in self.records():
            if isinstance(step, Estimate):
                found[step.component] = step.value, step.vector
            else:
                values = diagonal_of(step.matrix) if isinstance(step, Rotation) else step.values
                found = dict(enumerate(zip(values, step.vectors)))
        kept = sorted(found.values(), key=lambda pair: pair[0], reverse=True)[: self.k]
        return [value for value, _ in kept], [list(vector) for _, vector in kept]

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
