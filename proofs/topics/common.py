"""Hypotheses and witnesses that several topics share."""

from fractions import Fraction
from typing import NamedTuple

from .. import Fact, Proof, Term, equal, identity, index, let, matrix, scalars, size, table, total, vectors

SPECTRAL_THEOREM = "the spectral theorem: a real symmetric matrix has a full set of orthonormal eigenvectors"

# A symmetric matrix whose eigenvalues and unit eigenvectors are all rational.
SYMMETRIC = [[2, -2, 10], [-2, 11, 8], [10, 8, 5]]
EIGENVALUES = [18, 9, -9]
Q1, Q2, Q3 = ORTHOGONAL = [[Fraction(x, 3) for x in row] for row in ([1, 2, 2], [2, -2, 1], [-2, -1, 2])]

n, d, k, m = size("n"), size("d"), size("k"), size("m")


def outer(v: Term) -> Term:
    return v * v.T


def symmetric_matrix(p: Proof, name: str) -> tuple[Term, Fact]:
    A = matrix(name, d, d)
    return A, p.assume(equal(A.T, A), f"{name} is symmetric")


def written_out(name: str, rows: int) -> Term:
    """Any symmetric matrix of a fixed size, entry by entry, for the shipped code to work on."""
    span = range(1, rows + 1)
    return let(name, table([[scalars(f"{name.lower()}_{min(r, c)}{max(r, c)}")[0] for c in span] for r in span]))


class Spectrum(NamedTuple):
    value: Term
    vector: Term
    eigen: Fact
    complete: Fact


def spectrum(p: Proof, A: Term) -> Spectrum:
    """What the spectral theorem says of a symmetric d × d matrix."""
    i = index("i", d)
    (λ,), (q,) = scalars("λ", over=i), vectors("q", d, over=i)
    eigen = p.assume(equal(A * q, λ * q), f"the d eigenpairs of {A}")
    complete = p.assume(equal(total(outer(q), i), identity(d)), "the eigenvectors are an orthonormal basis")
    return Spectrum(λ, q, eigen, complete)
