"""Driving the methods that find all pairs at once, Jacobi's and Lanczos'. A run that gives up raises."""

import math
from collections.abc import Iterator

from ..arithmetic import Arithmetic
from ..basis import Basis
from ..errors import ConvergenceError
from ..jacobi import cyclic_pivots, jacobi_rotations, largest_pivots, matters, off_diagonal_norm, sorted_pivots
from ..lanczos import are_largest, has_settled, lanczos_steps
from ..tridiagonal import tridiagonal_pairs
from ..vectors import identity, times, unit
from .reading import Reading, Steering
from .records import RitzEstimate, Rotation

PIVOT_RULES = {"sorted": sorted_pivots, "cyclic": cyclic_pivots, "largest": largest_pivots}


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
