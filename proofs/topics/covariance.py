"""Covariance.

The samples x₁, …, xₙ are vectors of d features. Their covariance is the mean of (xᵢ − x̄)(xᵢ − x̄)ᵀ. With the centred
samples as the rows of a matrix A, that is AᵀA / n. Dividing by n − 1 instead multiplies every variance by one factor
and moves no axis.
"""

from .. import Proof, index, let, matrix, norm2, total, vectors
from ..claims import claim
from .common import d, n, outer

i = index("i", n)
(x,) = vectors("x", d, over=i)
mean = let("x̄", total(x, i) / n)
C = let("C", total(outer(x - mean), i) / n)


@claim()
def covariance_matrix(p: Proof) -> None:
    """For centred data A, with samples in rows, C = AᵀA / n is symmetric and positive semidefinite."""
    A = matrix("A", n, d)
    (u,) = vectors("u", d)
    C = let("C", A.T * A / n)

    p.start(C.T, "Symmetric")
    p.equals(A.T * A.T.T / n, "transposing a product reverses it")
    p.equals(C, "transposing twice changes nothing")

    p.start(u.T * C * u, "Positive semidefinite")
    p.equals(norm2(A * u) / n, "uᵀAᵀ is (A u)ᵀ")
    p.twin(norm2(A * u))
    p.at_least(0, "a squared length is not negative")
    p.qed(n=3, d=2, A=[[1, 2], [0, -3], [-1, 1]])


@claim()
def covariance_shift(p: Proof) -> None:
    """Adding one vector c to every sample leaves the covariance unchanged."""
    (c,) = vectors("c", d)
    y = let("y_i", x + c)
    moved = let("ȳ", total(y, i) / n)

    p.start(moved, "The mean moves with the data")
    p.equals(mean + c, "the sum holds c once for each of the n samples")

    p.start(total(outer(y - moved), i) / n, "So the deviations do not")
    p.equals(total(outer((x + c) - (mean + c)), i) / n, "put in the new mean")
    p.equals(C, "c cancels")
    p.twin(C + outer(c))
    p.qed(n=3, d=2)


@claim()
def uncentred_moments(p: Proof) -> None:
    """Without centring, the second moments are the covariance plus x̄ x̄ᵀ.

    That extra term pulls the first axis towards the mean: see `mistake_uncentred`.
    """
    a = let("a_i", x - mean)

    p.start(total(a, i), "Deviations add up to nothing")
    p.equals(total(x, i) - n * mean, "a sum is linear")
    p.equals(0, "n x̄ is the sum of the samples")

    p.start(total(outer(x), i) / n)
    p.equals(total(outer(a + mean), i) / n, "a sample is its deviation plus the mean")
    p.equals(C + (total(a, i) * mean.T + mean * total(a, i).T) / n + outer(mean), "multiply out")
    p.equals(C + outer(mean), "deviations add up to nothing")
    p.twin(C)
    p.qed(n=3, d=2)


@claim()
def variance_along_axis(p: Proof) -> None:
    """The variance of the coordinates uᵀxᵢ is uᵀC u. So the covariance knows the variance in every direction."""
    (u,) = vectors("u", d)
    t = let("t_i", u.T * x)

    p.start(total((t - total(t, i) / n) ** 2, i) / n)
    p.equals(total((u.T * (x - mean)) ** 2, i) / n, "the mean coordinate is the coordinate of the mean")
    p.equals(total(u.T * outer(x - mean) * u, i) / n, "a number is its own transpose")
    p.equals(u.T * C * u, "take u out of the sum")
    p.twin(norm2(C * u))
    p.qed(n=3, d=2, u=["3/5", "4/5"])
