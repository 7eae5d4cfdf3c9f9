"""Lemmas under the certificates.

A certificate holds nearly orthonormal vectors, the rows of V, that nearly diagonalise the exact covariance K. These
lemmas turn the two "nearly"s into bounds on each eigenvalue and each axis. They are the verifier's steps one by one;
how it combines them, and the constants that cover its integer rounding, are argued in
[Certificates](../certificates.md), and are not machine-checked.
"""

from .. import Proof, equal, identity, index, let, matrix, norm, norm2, scalars, total, trace, unequal, vectors
from ..claims import claim
from .common import ORTHOGONAL, Q1, Q2, Q3, SPECTRAL_THEOREM, d, k, m, n, outer, symmetric_matrix

TRIANGLE = "the claim `triangle_inequality`"
PRODUCT = "the claim `product_norm`"
i, j = index("i", k), index("j", m)


@claim()
def triangle_inequality(p: Proof) -> None:
    """The norm of a sum is at most the sum of the norms, for vectors and for matrices."""
    X, Y = matrix("X", n, d), matrix("Y", n, d)
    p.assume(norm2(X) > 0, "if X is zero, the sides are equal")
    p.assume(norm2(Y) > 0, "likewise")
    a, b, c = let("a", norm(X)), let("b", norm(Y)), let("c", norm(X + Y))

    p.start(c)
    p.equals(a + b - 2 * (a * b - trace(X.T * Y)) / (a + b + c), "c² = a² + 2 tr(XᵀY) + b²")
    p.at_most(a + b, "the numerator is a sum of squares", gap=norm2(b * X - a * Y) / (a * b * (a + b + c)))
    p.twin(a)
    p.qed(n=3, d=2, X=[[1, 2], [2, 0], [0, 0]], Y=[[0, 0], [0, 0], [4, 0]])


@claim()
def product_norm(p: Proof) -> None:
    """The norm of a product is at most the product of the norms.

    The aᵢ are the rows of the first factor, and the bⱼ the columns of the second.
    """
    (a,), (b,) = vectors("a", d, over=i), vectors("b", d, over=j)

    p.start(total(total((a.T * b) ** 2, j), i), "The squares of all entries of the product")
    gap = total(total(norm2(a * b.T - b * a.T), j), i) / 2
    p.at_most(total(total(norm2(a) * norm2(b), j), i), "`cauchy_schwarz`, for each entry", gap=gap)
    p.equals(total(norm2(a), i) * total(norm2(b), j), "the double sum is a product")
    p.twin(total(norm2(a), i) + total(norm2(b), j))
    p.qed(d=3, k=2, m=4)


@claim("the polar decomposition: a square matrix is a positive semidefinite matrix times an orthogonal one")
def nearest_orthogonal(p: Proof) -> None:
    """Nearly orthonormal rows are near exactly orthonormal ones: some orthogonal Q has ‖V − Q‖ ≤ ‖V Vᵀ − I‖."""
    G, Q = matrix("G", d, d), matrix("Q", d, d)
    orthogonal = p.assume(equal(Q * Q.T, identity(d)), "Q is orthogonal")
    P = let("P", G.T * G)
    V, E = let("V", P * Q), let("E", P - identity(d))

    p.start(norm2(V - Q))
    p.equals(norm2(E), "V − Q = E Q, and Q keeps norms", orthogonal)
    p.at_most(norm2(E + P * E), "P is positive semidefinite", gap=2 * norm2(G * E) + norm2(P * E))
    p.equals(norm2(V * V.T - identity(d)), "V Vᵀ = P²", orthogonal)
    p.twin(norm2(V * V.T - identity(d)) / 9)
    p.qed(d=2, G=[[1, "1/10"], [0, 1]], Q=[["3/5", "-4/5"], ["4/5", "3/5"]])


@claim(TRIANGLE, PRODUCT)
def congruence_error(p: Proof) -> None:
    """If V is within η ≤ 1 of an orthogonal Q, then V K Vᵀ is within 3 η ‖K‖ of Q K Qᵀ, which has K's eigenvalues."""
    V, Q, K, (η,) = matrix("V", d, d), matrix("Q", d, d), matrix("K", d, d), scalars("η")
    orthogonal = p.assume(equal(Q.T * Q, identity(d)), "Q is orthogonal")
    D = let("D", V - Q)
    p.assume(norm(D) <= η)
    p.assume(η <= 1)
    parts = D * K * Q.T, Q * K * D.T, D * K * D.T
    bound = norm(parts[0]) + norm(parts[1]) + norm(parts[2])
    p.assume(norm(parts[0] + parts[1] + parts[2]) <= bound, "the triangle inequality")
    products = (D * K, norm(D) * norm(K)), (K * D.T, norm(D) * norm(K)), (parts[2], norm(D) ** 2 * norm(K))
    for product, most in products:
        p.assume(norm(product) <= most, "the norm of a product")
    slack = [most - norm(product) for product, most in products]

    p.start(norm(V * K * V.T - Q * K * Q.T))
    p.equals(norm(parts[0] + parts[1] + parts[2]), "V = Q + D")
    p.at_most(bound, "the triangle inequality")
    p.equals(norm(D * K) + norm(K * D.T) + norm(parts[2]), "Q keeps norms", orthogonal)
    p.at_most((2 + norm(D)) * norm(D) * norm(K), "the norms of products", gap=slack[0] + slack[1] + slack[2])
    gap = (3 * (η - norm(D)) + norm(D) * ((1 - η) + (η - norm(D)))) * norm(K)
    p.at_most(3 * η * norm(K), "‖D‖ ≤ η ≤ 1", gap=gap)
    p.twin(η * norm(K))
    p.qed(d=2, V=[["11/10", 0], [0, 1]], Q=[[1, 0], [0, 1]], K=[[4, 0], [0, 3]], η="1/10")


@claim(TRIANGLE, PRODUCT)
def gram_rounding(p: Proof) -> None:
    """Rounding a factor Φ to F moves Φ Φᵀ by at most ‖F − Φ‖ (‖F‖ + ‖Φ‖)."""
    F, Φ = matrix("F", n, d), matrix("Φ", n, d)
    D = let("D", F - Φ)
    p.assume(norm(D * F.T + Φ * D.T) <= norm(D * F.T) + norm(Φ * D.T), "the triangle inequality")
    p.assume(norm(D * F.T) <= norm(D) * norm(F), "the norm of a product")
    p.assume(norm(Φ * D.T) <= norm(D) * norm(Φ), "likewise")

    p.start(norm(F * F.T - Φ * Φ.T))
    p.equals(norm(D * F.T + Φ * D.T), "subtract and add Φ Fᵀ")
    p.at_most(norm(D * F.T) + norm(Φ * D.T), "the triangle inequality")
    gap = (norm(D) * norm(F) - norm(D * F.T)) + (norm(D) * norm(Φ) - norm(Φ * D.T))
    p.at_most(norm(D) * (norm(F) + norm(Φ)), "the norms of products", gap=gap)
    p.twin(norm(D) ** 2)
    p.qed(n=2, d=3, F=[[3, 0, 0], [0, 4, 0]], Φ=[["29/10", 0, 0], [0, 4, 0]])


@claim(SPECTRAL_THEOREM, "the claim `rayleigh_bound`", "two subspaces whose dimensions add up to more than d meet")
def weyl_bound(p: Proof) -> None:
    """Adding a symmetric E with ‖E‖ ≤ ε to a symmetric M moves no eigenvalue by more than ε (Weyl).

    Let λ and μ be the i-th largest eigenvalues of M + E and of M. The top i eigenvectors of M + E and the bottom
    d − i + 1 of M span spaces that share a unit vector x. For the bound from below, put M + E for M and −E for E.
    """
    M, E, (x,), (λ, μ, ε) = matrix("M", d, d), matrix("E", d, d), vectors("x", d), scalars("λ μ ε")
    p.assume(ε > 0)
    p.assume(norm2(E) <= ε**2)
    unit = p.assume(equal(x.T * x, 1), "x has length 1")
    p.assume(λ <= x.T * (M + E) * x, "x is in the first space")
    p.assume(x.T * M * x <= μ, "and in the second")

    p.start(λ)
    p.at_most(x.T * (M + E) * x, "x is in the first space")
    p.at_most(μ + x.T * E * x, "x is in the second")
    p.at_most(μ + ε, "xᵀE x is at most ‖E‖", unit, gap=(norm2(E - ε * outer(x)) + (ε**2 - norm2(E))) / (2 * ε))
    p.twin(μ)
    p.qed(d=2, M=[[5, 0], [0, 2]], E=[["3/10", 0], [0, "-2/5"]], ε="1/2", x=[1, 0], λ="53/10", μ=5)


@claim()
def davis_kahan(p: Proof) -> None:
    """Eigenvectors of M + E lean towards those of M whose eigenvalues are δ away by at most ‖E‖ / δ (Davis and Kahan).

    The sum is over k orthonormal eigenvectors qᵢ of M + E, and m orthonormal eigenvectors eⱼ of M.
    """
    M, symmetric = symmetric_matrix(p, "M")
    E, (δ,) = matrix("E", d, d), scalars("δ")
    (λ,), (q,), (μ,), (e,) = scalars("λ", i), vectors("q", d, i), scalars("μ", j), vectors("e", d, j)
    P, R = let("P", total(outer(q), i)), let("R", total(outer(e), j))
    moved = p.assume(equal((M + E) * q, λ * q), "eigenpairs of M + E")
    fixed = p.assume(equal(M * e, μ * e), "eigenpairs of M")
    projections = [p.assume(equal(X * X, X), f"they are orthonormal, so {X} projects") for X in (P, R)]
    p.assume(δ > 0)
    p.assume((λ - μ) ** 2 >= δ**2, "the gap")

    p.start(e.T * E * q, "One pair")
    p.equals(e.T * (λ * q - M * q), "qᵢ is an eigenvector", moved)
    pair = p.equals((λ - μ) * (e.T * q), "so is eⱼ", symmetric, fixed)

    p.start(total(total((e.T * q) ** 2, j), i), "All pairs")
    gap = total(total(((λ - μ) ** 2 - δ**2) * (e.T * q) ** 2, j), i) / δ**2
    p.at_most(total(total((e.T * E * q) ** 2, j), i) / δ**2, "each difference is at least δ", pair, gap=gap)
    p.equals(trace(P * E.T * R * E) / δ**2, "take E out of the sums")
    p.at_most(norm2(E) / δ**2, "projecting E can only shorten it", *projections, gap=norm2(E - R * E * P) / δ**2)
    p.twin(norm2(E) / δ**4)
    witness = {"M": [[16, 0, 0], [0, 9, 0], [0, 0, 0]], "E": [[0, 12, 0], [12, 0, 0], [0, 0, 0]], "δ": 16}
    p.qed(d=3, k=1, m=2, λ_i=[25], q_i=[["4/5", "3/5", 0]], μ_j=[9, 0], e_j=[[0, 1, 0], [0, 0, 1]], **witness)


@claim(TRIANGLE, PRODUCT)
def projection_drift(p: Proof) -> None:
    """A projection P sees no more of g than another, R, does, plus ‖P (I − R)‖ ‖g‖ for the angle between the two."""
    P, symmetric = symmetric_matrix(p, "P")
    R, (g,) = matrix("R", d, d), vectors("g", d)
    projects = p.assume(equal(P * P, P), "P projects")
    p.assume(norm2(R * g) > 0, "if R g is zero, so is P R g")
    D = let("D", P * (identity(d) - R))
    p.assume(norm(P * R * g + D * g) <= norm(P * R * g) + norm(D * g), "the triangle inequality")
    p.assume(norm(D * g) <= norm(D) * norm(g), "the norm of a product")

    p.start(norm(P * g))
    p.equals(norm(P * R * g + D * g), "split g into R g and the rest")
    p.at_most(norm(P * R * g) + norm(D * g), "the triangle inequality")
    gap = norm2(R * g - P * R * g) / (norm(R * g) + norm(P * R * g))
    p.at_most(norm(R * g) + norm(D * g), "projecting shortens", symmetric, projects, gap=gap)
    p.at_most(norm(R * g) + norm(D) * norm(g), "the norm of a product")
    p.twin(norm(R * g))
    p.qed(d=2, P=[["9/25", "12/25"], ["12/25", "16/25"]], R=[[1, 0], [0, 0]], g=[3, 4])


@claim("the claim `gram_eigenpairs`")
def wide_share(p: Proof) -> None:
    """For a wide table Φ, the share of c along a group of true axes can be bounded from the small matrix Φ Φᵀ alone.

    The axes uᵢ have eigenvalues σᵢ² between a and b, and wᵢ are the matching unit eigenvectors of Φ Φᵀ.
    """
    Φ, (c,), (a, b) = matrix("Φ", n, d), vectors("c", d), scalars("a b")
    (σ,), (u,) = scalars("σ", i), vectors("u", d, i)
    eigen = p.assume(equal(Φ.T * Φ * u, σ**2 * u), "the group's eigenpairs")
    unit = p.assume(equal(u.T * u, 1), "of length 1")
    for fact in σ > 0, a > 0, b > 0, a <= σ**2, σ**2 <= b:
        p.assume(fact)
    w = let("w_i", Φ * u / σ)
    S = let("S", total((w.T * Φ * c) ** 2, i))

    p.start(w.T * w)
    p.equals(1, "uᵢ is a unit eigenvector", eigen, unit)
    p.start(S)
    share = p.equals(total(σ**2 * (u.T * c) ** 2, i), "wᵢᵀΦ = σᵢ uᵢᵀ", eigen)

    p.start(total((u.T * c) ** 2, i))
    p.at_least(S / b, "no eigenvalue is above b", share, gap=total((b - σ**2) * (u.T * c) ** 2, i) / b)
    p.twin(S / a)
    p.start(total((u.T * c) ** 2, i))
    p.at_most(S / a, "none is below a", share, gap=total((σ**2 - a) * (u.T * c) ** 2, i) / a)
    table = [[1, 2, 2, 0], [4, -4, 2, 0], [0, 0, 0, 1]]
    p.qed(n=3, d=4, k=2, Φ=table, σ_i=[3, 6], u_i=[[*Q1, 0], [*Q2, 0]], a=9, b=36, c=[1, 0, 0, 0])


@claim()
def sine_from_shares(p: Proof) -> None:
    """The squared sine of the angle from a unit vector c to a subspace is the share of c outside it.

    The sine is the distance from c to the subspace. That is spanned by the uᵢ, and the vⱼ complete the basis.
    """
    (u,), (v,), (c,) = vectors("u", d, i), vectors("v", d, j), vectors("c", d)
    P = let("P", total(outer(u), i))
    unit = p.assume(equal(c.T * c, 1), "c has length 1")
    projects = p.assume(equal(P * P, P), "the uᵢ are orthonormal, so P projects")
    complete = p.assume(equal(total(outer(v), j), identity(d) - P), "the vⱼ complete the basis")

    p.start(norm2(c - P * c))
    p.equals(c.T * c - c.T * P * c, "projecting twice is projecting once", projects)
    p.equals(1 - total((u.T * c) ** 2, i), "take c into the sum", unit)
    p.twin(total((u.T * c) ** 2, i))

    p.start(norm2(c - P * c))
    p.equals(c.T * total(outer(v), j) * c, "I − P is the sum over the rest", projects, complete)
    p.equals(total((v.T * c) ** 2, j), "take c into the sum")
    p.qed(d=3, k=2, m=1, u_i=ORTHOGONAL[:2], v_j=[Q3], c=[1, 0, 0])


@claim("induction on k, of which this is the step", "k independent null vectors lower the rank by k")
def null_vectors(p: Proof) -> None:
    """Null vectors whose last non-zero entries stand in different places are independent, and survive scaling.

    So each accounts for one eigenvalue that is exactly 0. In the order of those places, v has a non-zero entry on an
    axis e where the k vectors before it, the columns of W, have none. D and L are the diagonal scalings.
    """
    W, (v, e, y), (a,), (c,) = matrix("W", d, k), vectors("v e y", d), vectors("a", k), scalars("c")
    N, L, D = matrix("N", n, d), matrix("L", n, n), matrix("D", d, d)
    earlier = p.assume(equal(e.T * W, 0), "the earlier vectors are zero there")
    p.assume(unequal(e.T * v, 0), "v is not")
    null = p.assume(equal(N * v, 0), "v is a null vector")
    scaled = p.assume(equal(D * y, v), "y is v with the scaling undone")

    p.start(e.T * (W * a + c * v) / (e.T * v), "If a combination is zero, then so is its coefficient c")
    p.equals(c, "only v has an entry there", earlier)
    p.twin(0)

    p.start(L * N * D * y, "The scaled matrix has the null vector y")
    p.equals(0, "D y = v", scaled, null)
    witness = {"W": [[1], [0], [0]], "v": [0, 2, -2], "e": [0, 0, 1], "y": [0, 1, -2]}
    p.qed(d=3, n=2, k=1, N=[[0, 1, 1], [0, 3, 3]], L=[[2, 0], [0, 3]], D=[[1, 0, 0], [0, 2, 0], [0, 0, 1]], **witness)


@claim()
def digits_throughout(p: Proof) -> None:
    """A value v within the relative error t of both ends of an interval [a, b] is within t of every λ in it."""
    v, t, a, b, λ = scalars("v t a b λ")
    for fact in t >= 0, t <= 1, a <= λ, λ <= b:
        p.assume(fact)
    p.assume(v - a <= t * a, "v is not too far above the lower end")
    p.assume(b - v <= t * b, "nor too far below the upper end")

    p.start(v - λ)
    p.at_most(t * λ, "the lower end is the worst case", gap=(t * a - (v - a)) + (1 + t) * (λ - a))
    p.twin(t**2 * λ)
    p.start(λ - v)
    p.at_most(t * λ, "the upper end is the worst case", gap=(t * b - (b - v)) + (1 - t) * (b - λ))
    p.qed(v=105, t="1/10", a=100, b=102, λ=101)
