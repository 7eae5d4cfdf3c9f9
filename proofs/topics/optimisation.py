"""PCA as optimisation.

The second view of PCA: find the directions that keep the most variance, or, what is the same, that lose the least. The
answer is again the eigenvectors of the covariance C, largest eigenvalue first.
"""

from .. import Proof, equal, identity, index, let, matrix, norm2, scalars, total, trace, unequal, vectors
from ..claims import claim
from .common import (
    EIGENVALUES,
    ORTHOGONAL,
    Q1,
    Q2,
    Q3,
    SPECTRAL_THEOREM,
    SYMMETRIC,
    d,
    k,
    m,
    n,
    outer,
    spectrum,
    symmetric_matrix,
)

DERIVATIVE = "a derivative is the coefficient of t in an expansion whose remainder is of order t²"


@claim()
def variance_or_distance(p: Proof) -> None:
    """Maximising the variance along a unit vector u and minimising the squared distances to its line are one problem.

    For centred samples xᵢ the two add up to the total variance, in which u does not appear.
    """
    i = index("i", n)
    (x,), (u,) = vectors("x", d, over=i), vectors("u", d)
    unit = p.assume(equal(u.T * u, 1), "u is a unit vector")
    variance = total((u.T * x) ** 2, i) / n

    p.start(variance + total(norm2(x - (u.T * x) * u), i) / n)
    p.equals(variance + total(x.T * x - (u.T * x) ** 2, i) / n, "`distance_from_line`", unit)
    p.equals(total(x.T * x, i) / n, "the squared coordinates cancel")
    p.twin(2 * variance)
    p.qed(n=3, d=2, x_i=[[1, 2], [0, -3], [-1, 1]], u=["3/5", "4/5"])


@claim("Lagrange's theorem: at a constrained maximum, the Lagrangian is stationary for some multiplier", DERIVATIVE)
def lagrange_condition(p: Proof) -> None:
    """The Lagrange condition for the most variance along a unit vector is C u = λ u.

    Move u by t h in the Lagrangian uᵀC u − λ (uᵀu − 1). The slope is 2 hᵀ(C u − λ u). That is zero for every h only if
    C u = λ u, as the choice h = C u − λ u shows.
    """
    C, symmetric = symmetric_matrix(p, "C")
    u, h = vectors("u h", d)
    λ, t = scalars("λ t")
    v = let("v", u + t * h)

    p.start((v.T * C * v - λ * (v.T * v - 1)) - (u.T * C * u - λ * (u.T * u - 1)))
    second_order = t**2 * (h.T * (C * h - λ * h))
    p.equals(
        t * (h.T * C * u + u.T * C * h - 2 * λ * (h.T * u)) + second_order, "multiply out, and sort by powers of t"
    )
    p.equals(2 * t * (h.T * (C * u - λ * u)) + second_order, "uᵀC h = hᵀC u", symmetric)
    p.twin(t * (h.T * (C * u - λ * u)) + second_order)
    p.qed(d=3, C=SYMMETRIC)


@claim(DERIVATIVE)
def rayleigh_gradient(p: Proof) -> None:
    """The gradient of the Rayleigh quotient ρ = uᵀC u / uᵀu is g = 2 (C u − ρ u) / uᵀu.

    Moving u by t h changes the quotient by t hᵀg, plus t² times something that stays bounded as t goes to 0.
    """
    C, symmetric = symmetric_matrix(p, "C")
    u, h = vectors("u h", d)
    (t,) = scalars("t")
    v = let("v", u + t * h)
    p.assume(u.T * u > 0, "u is not zero")
    p.assume(v.T * v > 0, "nor is v, for small t")
    ρ = let("ρ", u.T * C * u / (u.T * u))
    g = let("g", 2 * (C * u - ρ * u) / (u.T * u))
    bend = h.T * (C * h - ρ * h)

    p.start(v.T * C * v / (v.T * v) - ρ)
    p.equals(v.T * (C * v - ρ * v) / (v.T * v), "a common denominator")
    p.equals((t * (h.T * g) * (u.T * u) + t**2 * bend) / (v.T * v), "multiply out; uᵀ(C u − ρ u) is zero", symmetric)
    remainder = t**2 * (bend - (h.T * g) * (2 * (h.T * u) + t * (h.T * h))) / (v.T * v)
    p.equals(t * (h.T * g) + remainder, "uᵀu = vᵀv − 2 t hᵀu − t² hᵀh")
    p.twin(t * (h.T * g))
    p.qed(d=3, C=SYMMETRIC)


@claim()
def rayleigh_stationary(p: Proof) -> None:
    """The gradient of the Rayleigh quotient vanishes exactly at the eigenvectors.

    Here v is any eigenvector, and u any vector at which the gradient of `rayleigh_gradient` is zero.
    """
    C = matrix("C", d, d)
    u, v = vectors("u v", d)
    (λ,) = scalars("λ")
    p.assume(v.T * v > 0, "v is not zero")
    eigen = p.assume(equal(C * v, λ * v), "v is an eigenvector")
    p.assume(u.T * u > 0, "u is not zero")
    ρ = let("ρ", u.T * C * u / (u.T * u))
    flat = p.assume(equal(C * u - ρ * u, 0), "the gradient at u, times the positive number uᵀu / 2, is zero")

    p.start(2 * (C * v - v.T * C * v / (v.T * v) * v) / (v.T * v), "At an eigenvector the gradient is zero")
    p.equals(2 * (λ * v - λ * v) / (v.T * v), "the quotient there is λ", eigen)
    p.equals(0, "subtract")
    p.twin(2 * λ * v)

    p.start(C * u, "Where the gradient is zero there is an eigenvector")
    p.equals(ρ * u + (C * u - ρ * u), "add and subtract ρ u")
    p.equals(ρ * u, "the bracket is zero", flat)
    p.qed(d=3, C=SYMMETRIC, v=[1, 2, 2], λ=18, u=[2, -2, 1])


@claim(SPECTRAL_THEOREM)
def rayleigh_bound(p: Proof) -> None:
    """The Rayleigh quotient is at most λ₁: no direction has more variance than the first eigenvector."""
    C, i = matrix("C", d, d), index("i", d)
    λ, q, eigen, complete = spectrum(p, C)
    (u,), (largest,) = vectors("u", d), scalars("λ_1")
    p.assume(λ <= largest, "λ₁ is the largest eigenvalue")
    p.assume(u.T * u > 0, "u is not zero")

    p.start(u.T * C * u / (u.T * u))
    p.equals(u.T * C * total(outer(q), i) * u / (u.T * u), "put in the identity", complete)
    p.equals(total(λ * (q.T * u) ** 2, i) / (u.T * u), "take u and C into the sum", eigen)
    gap = total((largest - λ) * (q.T * u) ** 2, i) / (u.T * u)
    p.at_most(largest * total((q.T * u) ** 2, i) / (u.T * u), "raise each eigenvalue to λ₁", gap=gap)
    p.equals(largest * (u.T * total(outer(q), i) * u) / (u.T * u), "take u out of the sum")
    p.equals(largest, "the sum is the identity", complete)
    p.twin(largest / d)
    p.qed(d=3, C=SYMMETRIC, λ_i=EIGENVALUES, q_i=ORTHOGONAL, λ_1=18, u=[1, 1, 1])


@claim()
def eigenvectors_orthogonal(p: Proof) -> None:
    """Eigenvectors of a symmetric matrix that belong to different eigenvalues are orthogonal."""
    C, symmetric = symmetric_matrix(p, "C")
    u, v = vectors("u v", d)
    λ, μ = scalars("λ μ")
    first = p.assume(equal(C * u, λ * u), "u is an eigenvector")
    second = p.assume(equal(C * v, μ * v), "so is v")
    p.assume(unequal(λ, μ), "their eigenvalues differ")

    p.start(u.T * v)
    p.equals(((λ * u).T * v - u.T * (μ * v)) / (λ - μ), "multiply and divide by λ − μ")
    p.equals(((C * u).T * v - u.T * C * v) / (λ - μ), "both are eigenvectors", first, second)
    p.equals(0, "(C u)ᵀ is uᵀC", symmetric)
    p.twin(1)
    p.qed(d=3, C=SYMMETRIC, u=Q1, λ=18, v=Q2, μ=9)


@claim(SPECTRAL_THEOREM)
def ky_fan(p: Proof) -> None:
    """The top k are the best k: no k orthonormal directions keep more variance than the k largest eigenvalues' sum.

    The directions are the columns of W. The top k eigenpairs are (λᵢ, qᵢ), the other m are (μⱼ, rⱼ), and τ is any
    number between the two groups. Each eigenvector gets a weight between 0 and 1, and the weights add up to k; so the
    best that W can do is to give the top k a weight of 1 each. `variance_share` shows that the eigenvectors do.
    """
    i, j = index("i", k), index("j", m)
    (λ,), (q,), (μ,), (r,) = scalars("λ", i), vectors("q", d, i), scalars("μ", j), vectors("r", d, j)
    W, (τ,) = matrix("W", d, k), scalars("τ")
    basis = total(outer(q), i) + total(outer(r), j)
    complete = p.assume(equal(basis, identity(d)), "the eigenvectors are an orthonormal basis")
    unit = p.assume(equal(q.T * q, 1), "so each has length 1")
    p.assume(λ >= τ, "the top k")
    p.assume(μ <= τ, "the rest")
    orthonormal = p.assume(equal(W.T * W, identity(k)), "the directions are orthonormal")
    C = let("C", total(λ * q * q.T, i) + total(μ * r * r.T, j))
    a, b = let("a_i", norm2(W.T * q)), let("b_j", norm2(W.T * r))

    p.start(a, "No weight exceeds 1")
    p.at_most(1, "add the part of qᵢ outside the span of W", unit, orthonormal, gap=norm2(q - W * W.T * q))

    p.start(total(a, i) + total(b, j), "The weights add up to k")
    p.equals(trace(W.T * basis * W), "take W out of the sums")
    p.equals(trace(W.T * W), "the bracket is the identity", complete)
    weights = p.equals(k, "the trace of the k × k identity", orthonormal)

    p.start(trace(W.T * C * W), "The variance that W keeps")
    p.equals(total(λ * a, i) + total(μ * b, j), "take W into the sums")
    gap = total((λ - τ) * (1 - a), i) + total((τ - μ) * b, j)
    p.at_most(total(λ, i), "move all weight to the top k", weights, gap=gap)
    p.twin(k * τ)
    axes = [[0, 0], [1, 0], [0, 1]]
    p.qed(d=3, k=2, m=1, λ_i=[9, 6], q_i=[Q1, Q2], μ_j=[1], r_j=[Q3], τ=2, W=axes)


@claim(SPECTRAL_THEOREM)
def variance_share(p: Proof) -> None:
    """The top k components keep the share of the variance that their eigenvalues have in the sum of all eigenvalues."""
    i, j = index("i", k), index("j", m)
    (λ,), (q,), (μ,), (r,) = scalars("λ", i), vectors("q", d, i), scalars("μ", j), vectors("r", d, j)
    C = matrix("C", d, d)
    top = p.assume(equal(C * q, λ * q), "the top k eigenpairs")
    rest = p.assume(equal(C * r, μ * r), "the other m")
    units = [p.assume(equal(v.T * v, 1), "of length 1") for v in (q, r)]
    basis = total(outer(q), i) + total(outer(r), j)
    complete = p.assume(equal(basis, identity(d)), "together they are an orthonormal basis")
    p.assume(trace(C) > 0, "the data varies")

    p.start(trace(C), "The total variance")
    p.equals(trace(C * basis), "put in the identity", complete)
    p.equals(total(q.T * C * q, i) + total(r.T * C * r, j), "tr(C q qᵀ) = qᵀC q")
    whole = p.equals(
        total(λ, i) + total(μ, j), "the variance along an eigenvector is its eigenvalue", top, rest, *units
    )
    p.start(total(λ, i) + total(μ, j))
    p.above(0, "the data varies", whole, gap=trace(C))

    p.start(total(q.T * C * q, i) / trace(C), "The share")
    p.equals(total(λ, i) / trace(C), "the same for the top k", top, units[0])
    p.equals(total(λ, i) / (total(λ, i) + total(μ, j)), "the total variance", whole)
    p.twin(k / d)
    covariance = [[11, -2, 10], [-2, 20, 8], [10, 8, 14]]
    p.qed(d=3, k=2, m=1, C=covariance, λ_i=[27, 18], q_i=[Q1, Q2], μ_j=[0], r_j=[Q3])


@claim(SPECTRAL_THEOREM)
def reconstruction_error(p: Proof) -> None:
    """The mean squared error of the data rebuilt from k components is the sum of the other eigenvalues.

    The centred samples are the rows of A, the kept components the columns of W, and (μⱼ, rⱼ) the other m eigenpairs.
    """
    j = index("j", m)
    A, W = matrix("A", n, d), matrix("W", d, k)
    (μ,), (r,) = scalars("μ", j), vectors("r", d, j)
    C = let("C", A.T * A / n)
    orthonormal = p.assume(equal(W.T * W, identity(k)), "the kept components are orthonormal")
    complete = p.assume(equal(total(outer(r), j), identity(d) - W * W.T), "the others complete the basis")
    rest = p.assume(equal(C * r, μ * r), "they are eigenvectors")
    unit = p.assume(equal(r.T * r, 1), "of length 1")

    p.start(norm2(A - A * W * W.T) / n)
    p.equals(trace(C * (identity(d) - W * W.T) ** 2), "‖M‖² = tr(MᵀM), and tr(A B) = tr(B A)")
    p.equals(trace(C * (identity(d) - W * W.T)), "projecting twice is projecting once", orthonormal)
    p.equals(trace(C * total(outer(r), j)), "what W leaves is spanned by the others", complete)
    p.equals(total(r.T * C * r, j), "tr(C r rᵀ) = rᵀC r")
    p.equals(total(μ, j), "the variance along an eigenvector is its eigenvalue", rest, unit)
    p.twin(total(μ**2, j))
    samples = [[4, 3, 2], [4, -3, -2], [-4, 3, -2], [-4, -3, 2]]
    p.qed(n=4, d=3, k=2, m=1, A=samples, W=[[1, 0], [0, 1], [0, 0]], μ_j=[4], r_j=[[0, 0, 1]])
