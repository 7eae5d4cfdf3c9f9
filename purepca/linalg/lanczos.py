"""Lanczos' method: power iteration that keeps every vector it meets, and takes the best of their combinations.

    β q_next = A q - α q - β_previous q_previous

In the orthonormal basis q₁, q₂, ... the matrix A is tridiagonal, and that is cheap to solve. All d steps cost 2d³
multiplications, every one inside a dot product. The largest pairs settle long before, so a search for a few of them
can stop early.

Proofs: lanczos_tridiagonal, ritz_residual, eigenvalue_count.

>>> values, vectors = lanczos_pairs([[2.0, 1.0], [1.0, 2.0]], 1)
>>> round(values[0], 12)
3.0
"""

from collections.abc import Iterator

from .basis import Basis
from .cholesky import all_below
from .deflation import hotelling
from .primitives import EPSILON, dot
from .shapes import Matrix, Pairs
from .tridiagonal import tridiagonal_pairs
from .vectors import frobenius, generic_start, times


def lanczos_steps(matrix: Matrix, basis: Basis) -> Iterator[tuple[float, float]]:
    """Fill the basis, yielding α and β for each new vector."""
    q = previous = generic_start(matrix)
    beta = 0.0
    for remaining in range(len(matrix) - 1, -1, -1):
        basis.append(q)
        image = times(matrix, q)
        alpha = dot(q, image)
        if not remaining:
            yield alpha, 0.0
            return
        rest = [y - alpha * a - beta * b for y, a, b in zip(image, q, previous)]
        previous = q
        beta, q = basis.outside(rest)  # in exact arithmetic it would be orthogonal to the basis already
        yield alpha, beta


def _are_largest(matrix: Matrix, values: list[float], vectors: Matrix) -> bool:
    """Whether the rest of A is no larger. One sequence of vectors sees only one copy of a repeated eigenvalue."""
    norm = frobenius(matrix)
    sunk = 0.0 if values[-1] > 0 else -norm
    rest = hotelling(matrix, [value - sunk for value in values], vectors)
    return all_below(rest, values[-1] + len(matrix) * EPSILON * norm)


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
            # A pair's residual is β times the last entry of its vector.
            if done or all(abs(beta * z[-1]) <= EPSILON * abs(value) for value, z in zip(values, inner)):
                vectors = [times(basis.columns, z) for z in inner]
                if done or unchecked or _are_largest(matrix, values, vectors):
                    break
                next_look *= 2
            next_look += next_look // 4
        betas.append(beta)
    return values, vectors
