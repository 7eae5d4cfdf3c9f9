"""PCA as diagonalisation.

The first view of PCA: find new axes in which the features are uncorrelated. On this page the centred data X has one
feature a row and one sample a column, and the rows of P are the new axes.
"""

from .. import Proof, equal, identity, let, matrix, norm2, trace, vectors
from ..claims import claim
from .common import ORTHOGONAL, SPECTRAL_THEOREM, d, k, n

X = matrix("X", d, n)
C_X = let("C_X", X * X.T / n)

# Six samples whose covariance is Q diag(9, 4) Qᵀ / 3.
DATA = {"d": 2, "n": 6, "X": [["9/5", "-9/5", "-8/5", "8/5", 0, 0], ["12/5", "-12/5", "6/5", "-6/5", 0, 0]]}
AXES = [["3/5", "-4/5"], ["4/5", "3/5"]]


@claim()
def change_of_basis(p: Proof) -> None:
    """The new features Y = P X have the covariance P C Pᵀ, where C is that of X."""
    P = matrix("P", k, d)
    Y = let("Y", P * X)

    p.start(Y * Y.T / n)
    p.equals(P * X * X.T * P.T / n, "transposing a product reverses it")
    p.equals(P * C_X * P.T, "the middle is the covariance of X")
    p.twin(P * P.T)
    p.qed(k=2, d=3, n=4)


@claim(SPECTRAL_THEOREM)
def diagonalisation(p: Proof) -> None:
    """If the covariance is Q Λ Qᵀ, then the axes P = Qᵀ give new features whose covariance is Λ.

    The spectral theorem supplies a diagonal Λ. So the new features are uncorrelated, and the eigenvalues are their
    variances. The columns of Q are the principal components.
    """
    Q, Λ = matrix("Q", d, d), matrix("Λ", d, d)
    orthonormal = p.assume(equal(Q.T * Q, identity(d)), "the eigenvectors are orthonormal")
    spectral = p.assume(equal(C_X, Q * Λ * Q.T), "the spectral theorem")
    Y = let("Y", Q.T * X)

    p.start(Y * Y.T / n)
    p.equals(Q.T * C_X * Q, "`change_of_basis`")
    p.equals(Q.T * Q * Λ * Q.T * Q, "put in the eigendecomposition", spectral)
    p.equals(Λ, "QᵀQ cancels on both sides", orthonormal)
    p.twin(Q * Λ * Q.T)
    p.qed(**DATA, Q=AXES, Λ=[[3, 0], [0, "4/3"]])


@claim()
def orthonormal_basis(p: Proof) -> None:
    """A full set of orthonormal axes P keeps every length and the total variance, and X = PᵀY brings the data back."""
    P = matrix("P", d, d)
    (x,) = vectors("x", d)
    orthonormal = p.assume(equal(P.T * P, identity(d)), "P is orthonormal")
    Y = let("Y", P * X)

    p.start(norm2(P * x), "Lengths")
    p.equals(x.T * P.T * P * x, "write out the dot product")
    p.equals(norm2(x), "PᵀP cancels", orthonormal)

    p.start(trace(Y * Y.T / n), "Total variance")
    p.equals(trace(P * C_X * P.T), "`change_of_basis`")
    p.equals(trace(C_X * P.T * P), "tr(A B) = tr(B A)")
    p.equals(trace(C_X), "PᵀP cancels", orthonormal)

    p.start(P.T * Y, "The way back")
    p.equals(X, "PᵀP cancels", orthonormal)
    p.twin(P * Y)
    p.qed(d=3, n=4, P=ORTHOGONAL)


@claim(SPECTRAL_THEOREM)
def whitening(p: Proof) -> None:
    """Scores divided by their standard deviations have the identity as their covariance.

    The columns of W are k components whose variances are not zero. The diagonal matrix S holds their standard
    deviations, and R the reciprocals.
    """
    W, S, R = matrix("W", d, k), matrix("S", k, k), matrix("R", k, k)
    orthonormal = p.assume(equal(W.T * W, identity(k)), "the components are orthonormal")
    eigen = p.assume(equal(C_X * W, W * S * S.T), "they are eigenvectors, and the eigenvalues are the variances")
    inverse = p.assume(equal(R * S, identity(k)), "R divides by the standard deviations")
    Z = let("Z", R * W.T * X)

    p.start(Z * Z.T / n)
    p.equals(R * W.T * (C_X * W) * R.T, "`change_of_basis`")
    p.equals(R * W.T * W * S * S.T * R.T, "the columns of W are eigenvectors", eigen)
    p.equals(R * S * (R * S).T, "WᵀW cancels", orthonormal)
    p.equals(identity(k), "R undoes S", inverse)
    p.twin(S * S.T)
    samples = [[4, 4, -4, -4], [3, -3, 3, -3], [1, -1, -1, 1]]
    p.qed(d=3, n=4, k=2, X=samples, W=[[1, 0], [0, 1], [0, 0]], S=[[4, 0], [0, 3]], R=[["1/4", 0], [0, "1/3"]])
