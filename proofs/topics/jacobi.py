"""Jacobi's iteration.

Rotate a symmetric matrix A in the plane of two coordinate axes p and q, by the angle that makes the entry in row p and
column q zero, and repeat. Each rotation moves weight onto the diagonal and changes no eigenvalue. Below, c, s and t are
the angle's cosine, sine and tangent.
"""

from typing import NamedTuple

from purepca.linalg import jacobi, one_sided

from .. import (
    Fact,
    Proof,
    Term,
    column,
    equal,
    identity,
    index,
    let,
    matrix,
    norm2,
    scalars,
    size,
    sqrt,
    table,
    total,
    trace,
    unequal,
    vectors,
)
from ..claims import claim
from ..shipped import computed, running
from .common import ORTHOGONAL, SYMMETRIC, d, k, m, outer, symmetric_matrix, written_out

e_p, e_q = vectors("e_p e_q", d)
c, s, t = scalars("c s t")
J = let("J", identity(d) + (c - 1) * (outer(e_p) + outer(e_q)) + s * (e_q * e_p.T - e_p * e_q.T))

PLANE = {"d": 3, "e_p": [1, 0, 0], "e_q": [0, 0, 1], "c": "4/5", "s": "3/5"}
ZEROED = {**PLANE, "t": "3/4", "A": [[1, 2, 12], [2, 5, 3], [12, 3, 8]]}


def two_axes(p: Proof) -> list[Fact]:
    return [
        p.assume(equal(e_p.T * e_p, 1), "an axis has length 1"),
        p.assume(equal(e_q.T * e_q, 1), "likewise"),
        p.assume(equal(e_p.T * e_q, 0), "the two axes differ"),
    ]


class Pivot(NamedTuple):
    A: Term
    a_pp: Term
    a_qq: Term
    a_pq: Term
    symmetric: Fact
    angle: list[Fact]


def pivot(p: Proof) -> Pivot:
    """A symmetric matrix, three of its entries, and Jacobi's angle for them."""
    A, symmetric = symmetric_matrix(p, "A")
    a_pp, a_qq, a_pq = let("a_pp", e_p.T * A * e_p), let("a_qq", e_q.T * A * e_q), let("a_pq", e_p.T * A * e_q)
    angle = [
        p.assume(equal(c**2 + s**2, 1), "a cosine and a sine"),
        p.assume(equal(s, t * c), "t is the tangent"),
        p.assume(equal(a_pq * t**2 + (a_qq - a_pp) * t - a_pq, 0), "the choice of angle"),
    ]
    return Pivot(A, a_pp, a_qq, a_pq, symmetric, angle)


@claim()
def rotation_orthogonal(p: Proof) -> None:
    """A plane rotation J is orthogonal."""
    axes = two_axes(p)
    circle = p.assume(equal(c**2 + s**2, 1), "a cosine and a sine")

    p.start(J.T * J)
    p.equals(identity(d) + (c**2 + s**2 - 1) * (outer(e_p) + outer(e_q)), "multiply out", *axes)
    p.equals(identity(d), "c² + s² = 1", circle)
    p.twin(J * J)
    p.qed(**PLANE)


@claim()
def rotation_zeroes_entry(p: Proof) -> None:
    """With the right tangent, the rotated matrix J A Jᵀ has a zero in row p and column q."""
    axes = two_axes(p)
    A, a_pp, a_qq, a_pq, symmetric, (_, tangent, choice) = pivot(p)

    p.start(e_p.T * J * A * J.T * e_q)
    p.equals((c * e_p - s * e_q).T * A * (s * e_p + c * e_q), "rows p and q of J", *axes)
    p.equals((c**2 - s**2) * a_pq - c * s * (a_qq - a_pp), "multiply out", symmetric)
    p.equals(-(c**2 * (a_pq * t**2 + (a_qq - a_pp) * t - a_pq)), "s = t c", tangent)
    p.equals(0, "t is a root of the bracket", choice)
    p.twin(a_pq)
    p.qed(**ZEROED)


@claim()
def rotation_invariants(p: Proof) -> None:
    """An orthogonal J, such as a rotation, keeps the trace, the sum of all squared entries, and every eigenvalue."""
    A, J = matrix("A", d, d), matrix("J", d, d)
    (v,), (λ,) = vectors("v", d), scalars("λ")
    orthogonal = p.assume(equal(J.T * J, identity(d)), "J is orthogonal")
    eigen = p.assume(equal(A * v, λ * v), "any eigenpair of A")
    B = let("B", J * A * J.T)

    p.start(trace(B))
    p.equals(trace(A * J.T * J), "tr(X Y) = tr(Y X)")
    p.equals(trace(A), "JᵀJ cancels", orthogonal)

    p.start(norm2(B))
    p.equals(trace(A.T * J.T * J * A * J.T * J), "‖B‖² = tr(BᵀB), and tr(X Y) = tr(Y X)")
    p.equals(norm2(A), "JᵀJ cancels twice", orthogonal)

    p.start(B * J * v)
    p.equals(J * A * v, "JᵀJ cancels", orthogonal)
    p.equals(λ * J * v, "v is an eigenvector", eigen)
    p.twin(λ * v)
    p.qed(d=3, A=SYMMETRIC, J=ORTHOGONAL, v=[1, 2, 2], λ=18)


@claim()
def rotation_progress(p: Proof) -> None:
    """A Jacobi rotation lowers the sum of the squares off the diagonal by twice the square of the entry that it zeroes.

    The sum of all squares stays the same, so it is enough to see what the diagonal gains. The subscript j runs over
    the m other axes.
    """
    axes = two_axes(p)
    A, a_pp, a_qq, a_pq, symmetric, angle = pivot(p)
    j = index("j", m)
    (e_j,) = vectors("e", d, over=j)
    others = [p.assume(equal(e_j.T * e, 0), "the other axes are orthogonal to the plane") for e in (e_p, e_q)]
    B = let("B", J * A * J.T)

    def diagonal(M: Term) -> Term:
        return (e_p.T * M * e_p) ** 2 + (e_q.T * M * e_q) ** 2 + total((e_j.T * M * e_j) ** 2, j)

    p.start(e_p.T * B * e_p, "Two diagonal entries move apart")
    p.equals(c**2 * a_pp - 2 * c * s * a_pq + s**2 * a_qq, "multiply out", *axes, symmetric)
    first = p.equals(a_pp - t * a_pq, "the choice of angle", *angle)
    p.start(e_q.T * B * e_q)
    second = p.equals(a_qq + t * a_pq, "in the same way", *axes, symmetric, *angle)

    D_A, D_B = let("D_A", diagonal(A)), let("D_B", diagonal(B))
    p.start(norm2(B) - D_B, "All squares, less those on the diagonal")
    p.equals(norm2(A) - D_B, "`rotation_invariants`", *axes, angle[0])
    rest = total((e_j.T * A * e_j) ** 2, j)
    p.equals(
        norm2(A) - (e_p.T * B * e_p) ** 2 - (e_q.T * B * e_q) ** 2 - rest,
        "J leaves the other axes alone",
        *others,
        *axes,
    )
    p.equals(
        norm2(A) - (a_pp - t * a_pq) ** 2 - (a_qq + t * a_pq) ** 2 - rest,
        "the two entries",
        *axes,
        symmetric,
        first,
        second,
    )
    p.equals(norm2(A) - D_A - 2 * a_pq * (a_pq * t**2 + (a_qq - a_pp) * t), "multiply out")
    p.equals(norm2(A) - D_A - 2 * a_pq**2, "the choice of angle", angle[2])
    p.twin(norm2(A) - D_A - a_pq**2)
    p.qed(**ZEROED, m=1, e_j=[[0, 1, 0]])


@claim("the claim `rotation_progress`")
def jacobi_contraction(p: Proof) -> None:
    """Zeroing the largest entry leaves at most the share 1 − 1/N of the squares off the diagonal.

    There are N = d (d − 1) / 2 entries aᵢ above the diagonal, and each stands below it too. So the iteration converges.
    purepca saves the search: it sorts the entries once a sweep, and starts each sweep with the largest.
    """
    N = size("N")
    i = index("i", N)
    (a,), (largest,) = scalars("a", over=i), scalars("a_pq")
    p.assume(largest**2 >= a**2, "the pivot is the largest entry")
    before = 2 * total(a**2, i)

    p.start(before - 2 * largest**2, "What the rotation leaves")
    p.at_most((1 - 1 / N) * before, "the largest square is at least the mean", gap=2 * total(largest**2 - a**2, i) / N)
    p.twin(before / N)
    p.qed(N=3, a_i=[4, -5, 3], a_pq=-5)


@claim()
def one_sided_rotation(p: Proof) -> None:
    """Rotating the rows of a factor F leaves FᵀF alone, and applies Jacobi's rotation to F Fᵀ.

    So Jacobi's iteration can run on F Fᵀ without forming it. When that is diagonal, `gram_eigenpairs` says that the
    rows of F are eigenvectors of FᵀF.
    """
    F, J = matrix("F", k, d), matrix("J", k, k)
    orthogonal = p.assume(equal(J.T * J, identity(k)), "J is orthogonal")
    G = let("G", J * F)

    p.start(G.T * G)
    p.equals(F.T * J.T * J * F, "transposing a product reverses it")
    p.equals(F.T * F, "JᵀJ cancels", orthogonal)

    p.start(G * G.T)
    p.equals(J * F * F.T * J.T, "transposing a product reverses it")
    p.twin(F * F.T)
    p.qed(k=2, d=3, J=[["4/5", "-3/5"], ["3/5", "4/5"]])


@claim()
def jacobi_angle_code(p: Proof) -> None:
    """The shipped tangent solves the equation of `rotation_zeroes_entry`, and turns by at most 45°.

    The code takes the sign of the difference between the two diagonal entries, so it is run once for each sign.
    """
    for mark, order in ("", "rises"), ("'", "falls"):
        x, y, z = scalars(f"x{mark} y{mark} z{mark}")
        rise = y - x if order == "rises" else x - y
        p.assume(rise >= 0, f"the diagonal {order}")
        p.assume(unequal(z, 0), "there is an entry to zero")
        with running(p, jacobi.tangent) as symbolic:
            result = jacobi.tangent(*symbolic([x, y, z]))
        t = computed(f"t{mark}", result, f"what `tangent({x}, {y}, {z})` returns")
        h = let(f"h{mark}", sqrt(rise**2 + 4 * z**2))

        p.start(t, f"When the diagonal {order}")
        p.equals((2 * z if order == "rises" else -(2 * z)) / (rise + h), "run the code")
        p.start(z * t**2 + (y - x) * t - z)
        p.equals(0, "put in t, and multiply out")
        p.twin(z)
        p.start(t**2)
        p.at_most(1, "it is the smaller root", gap=2 * rise / (rise + h))
    p.qed(x=1, y=8, z=12, **{"x'": 8, "y'": 1, "z'": 12})


@claim()
def jacobi_rotation_code(p: Proof) -> None:
    """The shipped rotation turns A into J A Jᵀ and the vectors V into J V, although it updates only two rows."""
    A, V = written_out("A", 3), matrix("V", 3, 3)
    a_11, a_33, a_13 = scalars("a_11 a_33 a_13")
    choice = p.assume(equal(a_13 * t**2 + (a_33 - a_11) * t - a_13, 0), "t is what `jacobi_angle_code` supplies")
    c = let("c", 1 / sqrt(1 + t**2))
    J = let("J", table([[c, 0, -(t * c)], [0, 1, 0], [t * c, 0, c]]))
    with running(p, jacobi.rotate, jacobi.rotate_rows) as symbolic:
        a, v = symbolic([A, V])
        jacobi.rotate(a, 0, 2, symbolic(t))
        v[0], v[2] = jacobi.rotate_rows(v[0], v[2], symbolic(t))

    p.start(computed("B", a, "what `rotate(A, 0, 2, t)` leaves in A"))
    p.equals(J * A * J.T, "run the code, and compare all nine entries", choice)
    p.twin(J.T * A * J)

    p.start(computed("W", v, "V, once `rotate_rows` has turned its first and last rows"))
    p.equals(J * V, "run the code")
    p.qed(t="3/4", a_11=1, a_33=8, a_13=12)


@claim()
def one_sided_code(p: Proof) -> None:
    """The shipped one-sided step turns two rows of a factor by a plane rotation that makes them orthogonal.

    The code holds each row as a weight times a vector, here a x and b y, and is told the vectors' lengths and their
    dot product.
    """
    x, y = vectors("x y", 3)
    a, b, r_x, r_y, z = scalars("a b r_x r_y z")
    told = [p.assume(equal(x.T * x, r_x**2)), p.assume(equal(y.T * y, r_y**2)), p.assume(equal(x.T * y, z))]
    p.assume(a > 0)
    p.assume(b > 0)
    p.assume(unequal(z, 0), "the rows are not yet orthogonal")
    p.assume(a * r_x**2 / b >= b * r_y**2 / a, "the first row is the longer; `jacobi_angle_code` covers both orders")
    with running(p, one_sided._rotate_pair) as symbolic:
        weights, rows, lengths = symbolic([[a, b], [x, y], [r_x, r_y]])
        result = one_sided._rotate_pair(weights, rows, lengths, 0, 1, symbolic(z))
        first, second = ([weight * entry for entry in row] for weight, row in zip(weights, rows))
    t = computed("t", result, "what `_rotate_pair` returns")
    f, g = computed("f", first, "the first row afterwards"), computed("g", second, "the second")
    c = let("c", 1 / sqrt(1 + t**2))

    p.start(f, "It is a rotation")
    p.equals(c * (a * x - t * b * y), "run the code")
    p.twin(a * x - t * b * y)
    p.start(g)
    p.equals(c * (t * a * x + b * y), "run the code")

    p.start((a * x - t * b * y).T * (t * a * x + b * y), "The new rows are orthogonal")
    p.equals(t * ((a * r_x) ** 2 - (b * r_y) ** 2) + (1 - t**2) * a * b * z, "multiply out", *told)
    p.equals(0, "put in t")

    new = [computed(name, row, f"what becomes of {name[0]}") for name, row in zip(("x'", "y'"), rows)]
    p.start(computed("r", [length**2 for length in lengths], "the squares of the lengths that the code keeps"))
    p.equals(column(norm2(new[0]), norm2(new[1])), "they are brought up to date")
    p.qed(a=2, b=1, x=[2, 0, 0], y=[3, 0, 0], r_x=2, r_y=3, z=6)
