"""Driving each solver as `steps` was told to, and describing each step. A run that gives up raises."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Optional

from ..arithmetic import Arithmetic
from ..basis import Basis
from ..deflation import Hotelling, Householder, Remainder, deflating
from ..errors import ConvergenceError
from ..iterates import Iterate
from ..jacobi import cyclic_pivots, jacobi_rotations, largest_pivots, matters, off_diagonal_norm, sorted_pivots
from ..lanczos import are_largest, has_settled, lanczos_steps
from ..primitives import EPSILON, bit_length
from ..rqi import rqi_iterates
from ..shapes import Matrix, Vector
from ..solvers import METHODS
from ..tridiagonal import tridiagonal_pairs
from ..vectors import generic_start, identity, times, unit
from .reading import Reading
from .records import Estimate, RitzEstimate, Rotation

PIVOT_RULES = {"sorted": sorted_pivots, "cyclic": cyclic_pivots, "largest": largest_pivots}
PLAIN_STEPS = 1000
MAX_FRACTION_BITS = 14_000  # about 4,200 digits, as many as Python will print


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


def rotation_records(read: Reading, given: Steering) -> Iterator[Rotation]:
    arithmetic, tol = read.arithmetic, given.tol
    if given.plain:  # no entry is negligible, and only their total decides when to stop
        number_type, sqrt, hypot, length, epsilon, _, bits = arithmetic
        arithmetic, tol = Arithmetic(number_type, sqrt, hypot, length, 0, 0, bits), epsilon if tol is None else tol
    a, v = [list(row) for row in read.matrix], identity(len(read.matrix), arithmetic)
    pairs, tolerance = cyclic_pivots(a, arithmetic), (tol or 0) * read.norm
    if off_diagonal_norm(a, arithmetic) <= tolerance:
        return
    matrix, vectors = tuple(map(read.values, a)), list(map(read.vector, v))
    for number, (sweep, p, q, t) in enumerate(jacobi_rotations(a, v, arithmetic, PIVOT_RULES[given.pivot]), 1):
        entry, matrix = matrix[p][q], tuple(map(read.values, a))
        vectors[p], vectors[q] = read.vector(v[p]), read.vector(v[q])
        off_norm = off_diagonal_norm(a, arithmetic)
        converged = off_norm <= tolerance or not any(matters(a, i, j, arithmetic) for i, j in pairs)
        after = read.value(off_norm), matrix, tuple(vectors)
        yield Rotation(number, sweep, p, q, math.atan(t), *after, entry, converged, read.value(0), given.pivot)
        if converged:
            return
        if number == given.max_steps:
            raise ConvergenceError("Jacobi iteration", number, off_norm)


def _remainder(read: Reading, given: Steering) -> Remainder:
    if given.deflation == "householder":
        return Householder(read.matrix, read.arithmetic)
    sunk = 0 if given.plain else -2 * read.norm  # the safeguard is to move each value found below all the others
    return Hotelling(read.matrix, read.arithmetic, sunk if given.shift is None else given.shift, given.plain)


def _start_in(rest: Remainder, matrix: Matrix, start: Optional[Vector]) -> Vector:
    """The start's part in what is left of A. If deflation has taken all but rounding, some other vector's."""
    arithmetic = rest.arithmetic
    others = [generic_start(matrix, arithmetic)] + identity(len(matrix), arithmetic)
    for x in [list(start)] + others if start else others:
        part = rest.restricted(x)
        if arithmetic.hypot(*part) > arithmetic.sqrt(arithmetic.epsilon) * arithmetic.hypot(*x):
            break
    return part


def estimate_records(read: Reading, given: Steering) -> Iterator[Estimate]:
    rest, plain, tol = _remainder(read, given), given.plain, given.tol
    iterates, name = (rqi_iterates, "Rayleigh quotient iteration") if given.solver == "rqi" else METHODS[given.solver]
    options = (plain,) if given.shift is None else (plain, given.shift)
    if read.exact and tol is None and not plain:  # with no rounding to stop at, stop where floats would
        tol = read.option("tol", EPSILON)

    def method(matrix: Matrix, start: Vector, arithmetic: Arithmetic) -> Iterator[Iterate]:
        if given.start or given.deflation == "hotelling":
            start = unit(_start_in(rest, read.matrix, given.start), arithmetic)
        run = iterates(matrix, start, arithmetic, *options)
        return map(rest.cleared, run) if isinstance(rest, Hotelling) and rest.found and given.shift is not None else run

    number = component = 0
    limit = given.max_steps or (PLAIN_STEPS if plain else None)
    for here, converged in deflating(rest, method, name, given.k, plain, tol, limit):
        if bit_length(getattr(here.value, "denominator", 1)) > MAX_FRACTION_BITS:
            cure = "its fractions have over 4,000 digits, so use a larger tol, or arithmetic=Decimal"
            raise ConvergenceError(name, number, here.residual, cure)
        pair = read.value(here.value), read.vector(rest.lifted(here.vector)), read.value(here.residual)
        stride = here.stride if number else 0
        yield Estimate(number, component, *pair, stride, converged, read.value(here.shift), here.phase)
        number, component = (0, component + 1) if converged else (number + 1, component)


def ritz_records(read: Reading, given: Steering) -> Iterator[RitzEstimate]:
    arithmetic, size, plain, tol = read.arithmetic, len(read.matrix), given.plain, given.tol
    basis, start = Basis(size, (), arithmetic), unit(given.start, arithmetic) if given.start else None
    if plain and tol is None:
        tol = 10 * size * arithmetic.epsilon
    alphas: list[float] = []
    betas: list[float] = []
    for number, (alpha, beta) in enumerate(lanczos_steps(read.matrix, basis, start, plain), 1):
        alphas.append(alpha)
        values, inner = tridiagonal_pairs(alphas, betas, given.k, arithmetic)
        vectors, residuals = [times(basis.columns, z) for z in inner], [abs(beta * z[-1]) for z in inner]
        if plain:  # the basis is no longer orthonormal
            vectors = [unit(x, arithmetic) if any(x) else x for x in vectors]
        settled = has_settled(beta, values, inner, arithmetic) if tol is None else max(residuals) <= tol * read.norm
        converged = settled and number >= given.k
        if converged and not plain and number < size:
            converged = are_largest(read.matrix, values, vectors, arithmetic)
        yield RitzEstimate(
            number=number,
            value=read.value(values[0]),
            vector=read.vector(vectors[0]),
            residual=read.value(residuals[0]),
            values=read.values(values),
            vectors=tuple(map(read.vector, vectors)),
            residuals=read.values(residuals),
            alpha=read.value(alpha),
            beta=read.value(beta),
            overlap=read.reported(max(map(abs, times(basis.rows[:-1], basis.rows[-1])), default=0)),
            converged=converged,
            shift=read.value(0),
            phase="restart" if betas and not betas[-1] else "lanczos",
        )
        if converged:
            return
        if number == (given.max_steps or size):
            raise ConvergenceError("Lanczos' method", number, max(residuals))
        betas.append(beta)
