"""Lemmas under the fast paths.

The default solver takes short cuts: distances for dot products, a factor for the covariance, rows for columns when the
table is wide, and a small tridiagonal matrix for a few components. Each is exact, for the reason given here.
"""

from purepca.linalg import cholesky
from purepca.numerics import float_route

from .. import Fact, Proof, column, equal, identity, index, let, matrix, norm2, scalars, sqrt, total, unequal, vectors
from ..claims import claim
from ..shipped import computed, running
from .common import Q1, Q2, Q3, SPECTRAL_THEOREM, SYMMETRIC, d, k, m, n, outer, symmetric_matrix, written_out


@claim()
def distance_identity(p: Proof) -> None:
    """The dot product of two unit vectors is 1 − ‖u − v‖² / 2."""
    u, v = vectors("u v", n)
    units = [p.assume(equal(x.T * x, 1), f"{x} has length 1") for x in (u, v)]

    p.start(1 - norm2(u - v) / 2)
    p.equals(1 - (u.T * u - 2 * (u.T * v) + v.T * v) / 2, "multiply out")
    p.equals(u.T * v, "both have length 1", *units)
    p.twin(2 * (u.T * v))
    p.qed(n=3, u=Q1, v=["2/7", "3/7", "6/7"])


@claim()
def gram_eigenpairs(p: Proof) -> None:
    """F Fᵀ and FᵀF share their non-zero eigenvalues: an eigenvector w of the first gives Fᵀw for the second.

    For the other direction, put Fᵀ for F. So a table with few rows and many columns needs only the smaller matrix.
    """
    F, (w,), (λ,) = matrix("F", n, d), vectors("w", n), scalars("λ")
    eigen = p.assume(equal(F * F.T * w, λ * w), "an eigenpair of F Fᵀ")
    p.assume(w.T * w > 0, "w is not zero")
    p.assume(unequal(λ, 0), "nor is λ")
    v = let("v", F.T * w)

    p.start(F.T * F * v)
    p.equals(F.T * F * F.T * w, "put in v")
    p.equals(λ * v, "w is an eigenvector", eigen)
    p.twin(λ**2 * v)

    p.start(norm2(v) ** 2, "And v is not zero")
    p.equals((λ * (w.T * w)) ** 2, "vᵀv = wᵀF Fᵀw", eigen)
    p.above(0, "neither factor is zero")
    p.qed(n=2, d=3, F=[[2, 1, 0], [1, 2, 0]], w=[1, 1], λ=9)


@claim()
def cholesky_step(p: Proof) -> None:
    """A Cholesky step empties the pivot's row and column, and what it leaves is positive semidefinite if A is.

    The pivot's axis is e. Every value of the quadratic form of S, the Schur complement, is a value of that of A.
    """
    A, symmetric = symmetric_matrix(p, "A")
    e, x = vectors("e x", d)
    α = let("α", e.T * A * e)
    p.assume(α > 0, "the pivot is positive")
    f = let("f", A * e / sqrt(α))
    S, y = let("S", A - outer(f)), let("y", x - (e.T * A * x) / α * e)

    p.start(S * e)
    p.equals(A * e - (e.T * A * e) / α * A * e, "multiply out", symmetric)
    p.equals(0, "the fraction is 1")

    p.start(x.T * S * x)
    p.equals(x.T * A * x - (e.T * A * x) ** 2 / α, "multiply out", symmetric)
    p.equals(y.T * A * y, "complete the square", symmetric)
    p.twin(x.T * A * x)
    p.qed(d=3, A=[[4, 2, 2], [2, 10, 4], [2, 4, 6]], e=[1, 0, 0])


@claim()
def cholesky_code(p: Proof) -> None:
    """The shipped factorisation gives FᵀF = A, and the shipped substitution then solves A x = b.

    The hypotheses make A positive definite, and have the pivots taken in the order 2, 3, 1.
    """
    A, (b,) = written_out("A", 3), vectors("b", 3)
    a_11, a_12, a_13, a_22, a_23, a_33 = scalars("a_11 a_12 a_13 a_22 a_23 a_33")
    for fact in a_11 > 0, a_33 > 0, a_22 > 0, a_22 > a_11, a_22 > a_33:
        p.assume(fact)
    s_11, s_33 = let("s_11", a_11 - a_12**2 / a_22), let("s_33", a_33 - a_23**2 / a_22)
    for fact in s_11 > 0, s_33 > 0, s_33 > s_11:
        p.assume(fact, "after one step")
    p.assume(s_11 > (a_13 - a_12 * a_23 / a_22) ** 2 / s_33, "after two")
    with running(p, cholesky.cholesky, cholesky.solve_factored) as symbolic:
        pivots, factor = cholesky.factorize(symbolic(A))
        solution = cholesky.solve_factored(pivots, factor, symbolic(b))
    F = computed("F", factor, "the factor that `factorize(A)` returns")

    p.start(F.T * F)
    p.equals(A, "run the code")
    p.twin(F * F.T)

    p.start(A * computed("x", solution, "what `solve_factored` returns for F and b"))
    p.equals(b, "run the code")
    p.qed(a_11=3, a_12=4, a_13=3, a_22=16, a_23=4, a_33=5)


@claim("the claim `householder_reflection`")
def centred_rows_reflection(p: Proof) -> None:
    """A reflection turns n centred rows into n − 1 rows with the same scatter. So at most n − 1 components vary.

    The entries of the unit vector u are all equal, so uᵀA is a multiple of the column sums. H reflects u onto an axis.
    """
    A, H, (u, e) = matrix("A", n, d), matrix("H", n, n), vectors("u e", n)
    centred = p.assume(equal(u.T * A, 0), "the rows are centred")
    orthogonal = p.assume(equal(H.T * H, identity(n)), "H is orthogonal")
    onto = p.assume(equal(H * u, -e), "it takes u to the axis")
    B = let("B", H * A)

    p.start(B.T * B, "The scatter is the same")
    p.equals(A.T * A, "HᵀH cancels", orthogonal)
    p.twin(A.T * H * A)

    p.start(e.T * B, "One row is zero, and can be dropped")
    p.equals(-(u.T * H.T * H * A), "e = −H u", onto)
    p.equals(0, "HᵀH cancels, and the rows are centred", orthogonal, centred)
    reflection = [
        [f"{x}/6" for x in row] for row in ([-3, -3, -3, -3], [-3, 5, -1, -1], [-3, -1, 5, -1], [-3, -1, -1, 5])
    ]
    p.qed(n=4, d=2, A=[[3, 1], [0, 2], [-1, -4], [-2, 1]], u=["1/2"] * 4, e=[1, 0, 0, 0], H=reflection)


@claim()
def one_row_fewer_code(p: Proof) -> None:
    """The shipped reflection shortens columns by one entry, and keeps the dot products of the centred columns."""
    x, y = vectors("x y", 4)
    ones = let("u", column(1, 1, 1, 1))
    with running(p, float_route.one_row_fewer) as symbolic:
        a, b = (float_route.one_row_fewer(symbolic(v)) for v in (x, y))
    shorter = computed("a", a, "the three entries that `one_row_fewer(x)` returns"), computed("b", b, "likewise for y")

    p.start(shorter[0].T * shorter[1])
    p.equals((x - (ones.T * x) / 4 * ones).T * (y - (ones.T * y) / 4 * ones), "run the code")
    p.twin(x.T * y)
    p.qed()


A, V, T = matrix("A", d, d), matrix("V", d, k), matrix("T", k, k)
(q,), (e,), (β,) = vectors("q", d), vectors("e", k), scalars("β")
LANCZOS = {"d": 3, "k": 2, "A": [[2, 1, 0], [1, 2, 3], [0, 3, 5]], "T": [[2, 1], [1, 2]], "β": 3, "e": [0, 1]}
LANCZOS |= {"V": [[1, 0], [0, 1], [0, 0]], "q": [0, 0, 1]}


def after_k_steps(p: Proof) -> tuple[Fact, Fact]:
    return (
        p.assume(equal(A * V, V * T + β * q * e.T), "the recurrence so far"),
        p.assume(equal(q.T * q, 1), "the next vector has length 1"),
    )


@claim("induction on k, of which this is the step")
def lanczos_tridiagonal(p: Proof) -> None:
    """In the basis of Lanczos vectors A is tridiagonal, and three terms are enough to get the next vector.

    The first k vectors are the columns of V, T is their tridiagonal matrix, and e is the last of k axes. The next
    vector q adds a column to T that holds only β, just above the diagonal, and α on it. The vector after q is r / ‖r‖,
    and the definition of r extends the recurrence.
    """
    symmetric = p.assume(equal(A.T, A), "A is symmetric")
    recurrence, unit = after_k_steps(p)
    orthonormal = p.assume(equal(V.T * V, identity(k)), "the vectors so far are orthonormal")
    new = p.assume(equal(V.T * q, 0), "q is orthogonal to them")
    α = let("α", q.T * A * q)
    r = let("r", A * q - α * q - β * V * e)

    p.start(V.T * A * V, "The matrix so far")
    p.equals(T, "the recurrence", recurrence, orthonormal, new)

    p.start(V.T * A * q, "Its next column")
    p.equals((V * T + β * q * e.T).T * q, "VᵀA is (A V)ᵀ", symmetric, recurrence)
    beside = p.equals(β * e, "q is a unit vector, orthogonal to V", unit, new)
    p.twin(0)

    p.start(V.T * r, "The remainder is orthogonal to every vector so far")
    p.equals(0, "multiply out", beside, orthonormal, new)
    p.start(q.T * r)
    p.equals(0, "multiply out", unit, new)
    p.qed(**LANCZOS)


@claim("the claim `lanczos_tridiagonal`")
def ritz_residual(p: Proof) -> None:
    """An eigenpair (θ, z) of the small matrix T gives the pair (θ, V z) of A, with residual β times z's last entry."""
    recurrence, unit = after_k_steps(p)
    (z,), (θ,) = vectors("z", k), scalars("θ")
    eigen = p.assume(equal(T * z, θ * z), "an eigenpair of T")

    p.start(norm2(A * V * z - θ * V * z))
    p.equals(norm2(V * (T * z - θ * z) + β * (e.T * z) * q), "the recurrence", recurrence)
    p.equals(norm2(β * (e.T * z) * q), "the bracket is zero", eigen)
    p.equals((β * (e.T * z)) ** 2, "q has length 1", unit)
    p.twin(β**2)
    p.qed(**LANCZOS, z=[2, 2], θ=3)


@claim(SPECTRAL_THEOREM, "k linear equations have a non-zero solution in any space of more than k dimensions")
def eigenvalue_count(p: Proof) -> None:
    """If τI − A + W Wᵀ is positive definite, where W has k columns, then at most k eigenvalues of A reach τ.

    Let x be any non-zero vector with Wᵀx = 0, and y any in the span of the m eigenvectors whose eigenvalues reach τ.
    The quotient of x is below τ, and that of y is not, so no vector is of both kinds. If m were more than k, one would
    be.
    """
    j = index("j", m)
    W, (x, y), (τ,) = matrix("W", d, k), vectors("x y", d), scalars("τ")
    (λ,), (q,) = scalars("λ", over=j), vectors("q", d, over=j)
    form = x.T * (τ * identity(d) - A + W * W.T) * x
    p.assume(form > 0, "the matrix is positive definite")
    across = p.assume(equal(W.T * x, 0), "x is orthogonal to the columns of W")
    eigen = p.assume(equal(A * q, λ * q), "orthonormal eigenvectors")
    p.assume(λ >= τ, "whose eigenvalues reach τ")
    spanned = p.assume(equal(total(outer(q), j) * y, y), "y is in their span")

    p.start(x.T * A * x)
    p.below(τ * (x.T * x), "W Wᵀ adds nothing at x", across, gap=form)

    p.start(y.T * A * y)
    p.equals(y.T * A * total(outer(q), j) * y, "y is its own projection", spanned)
    p.equals(total(λ * (q.T * y) ** 2, j), "take A and y into the sum", eigen)
    gap = total((λ - τ) * (q.T * y) ** 2, j)
    p.at_least(τ * (y.T * total(outer(q), j) * y), "lower each eigenvalue to τ", gap=gap)
    p.equals(τ * (y.T * y), "y is its own projection", spanned)
    p.twin(4 * τ * (y.T * y))
    p.qed(d=3, k=2, m=2, A=SYMMETRIC, τ=5, W=[[2, 2], [4, -2], [4, 1]], x=Q3, q_j=[Q1, Q2], λ_j=[18, 9], y=[3, 0, 3])


@claim()
def graded_error(p: Proof) -> None:
    """An error D E D in a covariance C = D H D moves the variance along v by at most ‖E‖ ‖D v‖².

    D is diagonal and holds the columns' standard deviations, and E holds rounding errors of a few ε. So units alone do
    no harm: a variance is at risk only if it is far below ‖D v‖².
    """
    D, symmetric = symmetric_matrix(p, "D")
    H, E, (v,) = matrix("H", d, d), matrix("E", d, d), vectors("v", d)
    y = let("y", D * v)
    p.assume(norm2(y) > 0, "if D v is zero, so is the error")

    p.start((v.T * D * (H + E) * D * v - v.T * D * H * D * v) ** 2)
    p.equals((y.T * E * y) ** 2, "vᵀD is yᵀ", symmetric)
    gap = norm2(norm2(y) * E - (y.T * E * y) / norm2(y) * outer(y))
    p.at_most(norm2(E) * norm2(y) ** 2, "Cauchy and Schwarz, for the matrices E and y yᵀ", gap=gap)
    p.twin(norm2(E) * norm2(v) ** 2)
    p.qed(d=2, D=[[10, 0], [0, 1]], H=[[1, "1/2"], ["1/2", 1]], E=[["1/50", 0], [0, "1/100"]], v=["3/5", "4/5"])
