"""Common mistakes.

Each of these is often written about PCA, and each is false. One exact example is enough to show it.
"""

from fractions import Fraction
from functools import reduce
from operator import add
from typing import Callable

from .. import Proof, Term, column, identity, let, norm, norm2, table
from ..claims import counterexample
from .common import outer

e_x, e_y = let("e_x", column(1, 0)), let("e_y", column(0, 1))


def over_six_points(summand: Callable[[Term], Term]) -> Term:
    """The sum over (±3, 0) once and (0, ±2) twice."""
    a, b, c, d = (let(name, column(*xy)) for name, xy in zip("abcd", [(3, 0), (-3, 0), (0, 2), (0, -2)]))
    return reduce(add, [summand(a), summand(b), 2 * summand(c), 2 * summand(d)])


@counterexample
def mistake_uncentred(p: Proof) -> None:
    """X Xᵀ / n is the covariance only if X is centred.

    Take three samples, one a column. The first axis of X Xᵀ / n points at their mean, and along it they do not vary
    at all.
    """
    X, ones = let("X", table([[1, 2, 3], [3, 2, 1]])), column(1, 1, 1)
    mean = let("x̄", X * ones / 3)
    M, C = let("M", X * X.T / 3), let("C", outer(X - mean * ones.T) / 3)
    across = let("v", column(1, -1))

    p.start(M)
    p.equals(table([[14, 10], [10, 14]]) / 3, "multiply out")
    p.twin(C)
    p.start(C)
    p.equals(table([[2, -2], [-2, 2]]) / 3, "subtract the mean first")

    p.start(M * mean, "M puts the direction of the mean first, and v second")
    p.equals(8 * mean, "multiply out")
    p.start(M * across)
    p.equals(Fraction(4, 3) * across, "multiply out")

    p.start(mean.T * C * mean, "The true variance in the direction of the mean")
    p.equals(0, "multiply out")
    p.qed()


@counterexample
def mistake_missing_divisor(p: Proof) -> None:
    """The covariance of centred data A is AᵀA / n, not AᵀA. The axes agree, but the variances do not."""
    A = let("A", table([[3, 0], [-3, 0], [0, 1], [0, -1]]))

    p.start(norm2(A * e_x) / 4, "The variance of the first column")
    p.equals(Fraction(9, 2), "the mean of 9, 9, 0 and 0")
    p.twin(e_x.T * A.T * A * e_x)
    p.below(e_x.T * A.T * A * e_x, "the first entry of AᵀA is 18")

    p.start(A.T * A, "Both matrices are diagonal, so they have the same axes")
    p.equals(table([[18, 0], [0, 2]]), "multiply out")
    p.qed()


@counterexample
def mistake_plain_distances(p: Proof) -> None:
    """PCA minimises the sum of squared distances to a line, not the sum of distances.

    Take the points (±3, 0) once and (0, ±2) twice. PCA picks the x-axis, but the y-axis has the smaller sum of
    distances.
    """

    def distances(u: Term) -> Term:
        return over_six_points(lambda x: norm(x - (u.T * x) * u))

    p.start(over_six_points(outer) / 6, "The covariance is diagonal, and x has the larger variance")
    p.equals(table([[3, 0], [0, Fraction(8, 3)]]), "multiply out")

    to_x, to_y = let("D_x", distances(e_x)), let("D_y", distances(e_y))
    p.start(to_y, "The sums of distances to the two axes")
    p.equals(6, "two points are 3 from the y-axis")
    p.below(to_x, "four points are 2 from the x-axis, which makes 8")
    p.twin(to_x - 2)
    p.qed()


@counterexample
def mistake_misplaced_square(p: Proof) -> None:
    """The quantity to minimise is Σ (xᵀx − (uᵀx)²), not Σ (xᵀx − uᵀx)².

    On the six points of `mistake_plain_distances`, the right sum R prefers the x-axis and the wrong sum W the y-axis.
    """

    def right(name: str, u: Term) -> Term:
        return let(name, over_six_points(lambda x: x.T * x - (u.T * x) ** 2))

    def wrong(name: str, u: Term) -> Term:
        return let(name, over_six_points(lambda x: (x.T * x - u.T * x) ** 2))

    p.start(right("R_x", e_x))
    p.equals(16, "four points are 2 from the x-axis")
    p.twin(wrong("W_x", e_x))
    p.below(right("R_y", e_y), "two points are 3 from the y-axis, which makes 18")

    p.start(wrong("W_x", e_x))
    p.equals(244, "36 + 144 + 32 + 32")
    p.above(wrong("W_y", e_y), "81 + 81 + 8 + 72 = 242")
    p.qed()


@counterexample
def mistake_always_rotation(p: Proof) -> None:
    """An orthonormal P need not be a rotation: it may reflect. A rotation's determinant is 1."""
    P = let("P", table([[3, 4], [4, -3]]) / 5)

    p.start(P.T * P, "P is orthonormal")
    p.equals(identity(2), "multiply out")

    p.start(P[0, 0] * P[1, 1] - P[0, 1] * P[1, 0], "Its determinant")
    p.equals(-1, "−9/25 − 16/25")
    p.twin(1)
    p.qed()


@counterexample
def mistake_must_standardise(p: Proof) -> None:
    """Data need not be standardised first. Centring suffices, and scaling changes the components.

    A holds three centred samples, one a row. Z holds them standardised, with the divisor n − 1.
    """
    A = let("A", table([[-3, -4], [0, 0], [3, 4]]))
    Z = let("Z", A * table([[Fraction(1, 3), 0], [0, Fraction(1, 4)]]))
    P = let("P", table([[3, 4], [-4, 3]]) / 5)

    p.start(P * (A.T * A / 2) * P.T, "Without scaling, the rows of P are the components")
    p.equals(table([[25, 0], [0, 0]]), "multiply out")

    p.start(Z.T * Z / 2, "After scaling, they are not")
    p.equals(table([[1, 1], [1, 1]]), "multiply out")
    p.start((P * (Z.T * Z / 2) * P.T)[0, 1])
    p.equals(Fraction(-7, 25), "the scores along P are now correlated")
    p.twin(0)
    p.qed()


@counterexample
def mistake_equal_spread(p: Proof) -> None:
    """Equal spread on both axes does not mean that neither dimension can go. On the line y = x, one is enough."""
    A, u = let("A", table([[-1, -1], [0, 0], [1, 1]])), let("u", column(1, 1))

    p.start(norm2(A * e_x), "The columns have equal spread")
    p.equals(norm2(A * e_y), "both are 2")

    p.start(norm2(A - A * u * u.T / (u.T * u)), "Yet keeping only the direction u loses nothing")
    p.equals(0, "every row is a multiple of u")
    p.twin(norm2(A * e_y))
    p.qed()


@counterexample
def mistake_component_count(p: Proof) -> None:
    """There are not always as many useful components as features: at most min(n − 1, d) have any variance.

    These three samples have three features, all of which vary, but nothing varies along v. The general reason is
    `centred_rows_reflection`.
    """
    X, ones = let("X", table([[1, 0, 0], [0, 2, 0], [0, 0, 3]])), column(1, 1, 1)
    A = let("A", X - ones * ones.T * X / 3)
    C, v = let("C", A.T * A / 3), let("v", column(6, 3, 2))

    p.start(C)
    p.equals(table([[2, -2, -3], [-2, 8, -6], [-3, -6, 18]]) / 9, "centre, and multiply out")

    p.start(C * v)
    p.equals(column(0, 0, 0), "multiply out")
    p.twin(v)
    p.qed()
