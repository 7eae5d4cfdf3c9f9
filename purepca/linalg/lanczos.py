"""Lanczos' method: power iteration that keeps every vector it meets, and takes the best of their combinations.

    β q_next = A q - α q - β_previous q_previous

In the orthonormal basis q₁, q₂, ... the matrix A is tridiagonal, and that is cheap to solve: its eigenpairs are the
Ritz pairs. All d steps cost 2d³ multiplications, every one inside a dot product. The largest pairs settle long before,
so a search for a few of them can stop early. Two things can go wrong, and each has its safeguard:

- Rounding undoes the orthogonality as soon as a pair settles, and that pair is then found again, as a ghost. So each
  vector is orthogonalised against the whole `Basis`, which also gives a new start when β is zero.
- One sequence of vectors sees only one copy of a repeated eigenvalue. `are_largest` shows that none was missed.

Source: Lanczos, J. Res. Nat. Bur. Standards 45 (1950); Parlett, The Symmetric Eigenvalue Problem (1980), chapter 13.
Proofs: lanczos_tridiagonal, ritz_residual, eigenvalue_count, lanczos_step_code.

>>> values, vectors = lanczos_pairs([[2.0, 1.0], [1.0, 2.0]], 1)
>>> round(values[0], 12)
3.0
"""

from collections.abc import Iterator
from typing import Optional

from .arithmetic import FLOAT, Arithmetic
from .basis import Basis
from .deflation import hotelling
from .elimination import all_below
from .primitives import dot
from .shapes import Matrix, Pairs, Vector
from .tridiagonal import tridiagonal_pairs
from .vectors import frobenius, generic_start, times


def lanczos_step(matrix: Matrix, q: Vector, previous: Vector, beta: float) -> tuple[float, list[float]]:
    """α, and what is left of A q: the next β times the next q."""
    image = times(matrix, q)
    alpha = dot(q, image)
    return alpha, [y - alpha * a - beta * b for y, a, b in zip(image, q, previous)]


def lanczos_steps(
    matrix: Matrix, basis: Basis, start: Optional[list[float]] = None, plain: bool = False
) -> Iterator[tuple[float, float]]:
    """Fill the basis, yielding α and β for each new vector. A plain run ends only if β is zero."""
    q = previous = start or generic_start(matrix, basis.arithmetic)
    beta = 0 * q[0]
    while True:
        basis.append(q)
        alpha, rest = lanczos_step(matrix, q, previous, beta)
        previous = q
        if plain:
            beta = basis.arithmetic.hypot(*rest)
            q = [entry / beta for entry in rest] if beta else []
        elif len(basis.rows) < len(matrix):
            beta, q = basis.outside(rest)
        else:
            beta, q = 0 * beta, []
        yield alpha, beta
        if not q:
            return


def has_settled(beta: float, values: Vector, inner: Matrix, arithmetic: Arithmetic = FLOAT) -> bool:
    """Whether these Ritz pairs are right up to rounding. A pair's residual is β times the last entry of its vector."""
    return all(abs(beta * z[-1]) <= arithmetic.epsilon * abs(value) for value, z in zip(values, inner))


def are_largest(matrix: Matrix, values: list[float], vectors: Matrix, arithmetic: Arithmetic = FLOAT) -> bool:
    """Whether the rest of A is no larger than these eigenpairs."""
    norm = frobenius(matrix, arithmetic)
    sunk = 0 if values[-1] > 0 else -norm
    rest = hotelling(matrix, [value - sunk for value in values], vectors)
    bound = values[-1] + len(matrix) * arithmetic.epsilon * norm
    return frobenius(rest, arithmetic) < bound or all_below(rest, bound)


def lanczos_pairs(matrix: Matrix, k: int, unchecked: bool = False) -> Pairs:
    """The k largest eigenpairs. `unchecked` leaves it to the caller to show that none was missed."""
    size = len(matrix)
    basis = Basis(size)
    alphas: list[float] = []
    betas: list[float] = []
    next_look = 2 * k + 12
    for alpha, beta in lanczos_steps(matrix, basis):
        alphas.append(alpha)
        done = len(alphas) == size
        if done or len(alphas) == next_look < 0.7 * size:
            values, inner = tridiagonal_pairs(alphas, betas, k)
            if done or has_settled(beta, values, inner):
                vectors = [times(basis.columns, z) for z in inner]
                if done or unchecked or are_largest(matrix, values, vectors):
                    break
                next_look *= 2
            next_look += next_look // 4
        betas.append(beta)
    return values, vectors
