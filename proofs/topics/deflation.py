"""Deflation.

Power iteration and Rayleigh ascent find only the first eigenpair (λ, v). To find the next, take that one out of the
matrix, and leave the others as they are. Hotelling's way subtracts it. Householder's way, which the solvers use,
reflects v onto a coordinate axis and drops that row and column.
"""

from purepca.linalg import deflation

from .. import Fact, Proof, Term, column, equal, identity, let, matrix, scalars, sqrt, table, vectors
from ..claims import claim
from ..shipped import computed, running
from .common import Q1, Q2, SYMMETRIC, d, outer, symmetric_matrix, written_out

u, v, e = vectors("u v e", d)
λ, μ = scalars("λ μ")
PAIRS = {"d": 3, "A": SYMMETRIC, "v": Q1, "λ": 18, "u": Q2, "μ": 9}


def two_pairs(p: Proof, A: Term) -> tuple[Fact, Fact, Fact]:
    return (
        p.assume(equal(A * v, λ * v), "the pair that was found"),
        p.assume(equal(A * u, μ * u), "any other pair"),
        p.assume(equal(v.T * u, 0), "orthogonal to it"),
    )


@claim()
def hotelling_deflation(p: Proof) -> None:
    """A − λ v vᵀ has the eigenvalue 0 where A had λ, and keeps every other eigenpair."""
    A = matrix("A", d, d)
    found, other, orthogonal = two_pairs(p, A)
    unit = p.assume(equal(v.T * v, 1), "v has length 1")
    B = let("B", A - λ * v * v.T)

    p.start(B * v)
    p.equals(λ * v - λ * (v.T * v) * v, "multiply out", found)
    p.equals(0, "v has length 1", unit)

    p.start(B * u)
    p.equals(μ * u - λ * (v.T * u) * v, "multiply out", other)
    p.equals(μ * u, "u is orthogonal to v", orthogonal)
    p.twin((μ - λ) * u)
    p.qed(**PAIRS)


@claim()
def householder_reflection(p: Proof) -> None:
    """For unit vectors v and e, the reflection H = I − w wᵀ below is its own inverse and takes v to −e.

    H is symmetric, so it is orthogonal too. Of an axis and its opposite, e is the one nearer to v, so that nothing
    cancels in v + e.
    """
    units = [p.assume(equal(x.T * x, 1), f"{x} has length 1") for x in (v, e)]
    p.assume(v.T * e >= 0, "e is on the side of v")
    w = let("w", (v + e) / sqrt(1 + v.T * e))
    H = let("H", identity(d) - outer(w))

    p.start(w.T * w)
    p.equals((v.T * v + 2 * (v.T * e) + e.T * e) / (1 + v.T * e), "multiply out")
    length = p.equals(2, "both have length 1", *units)

    p.start(H * H)
    p.equals(identity(d) + (w.T * w - 2) * outer(w), "multiply out")
    p.equals(identity(d), "the bracket is zero", length)

    p.start(H * v)
    p.equals(v - (v.T * v + v.T * e) / (1 + v.T * e) * (v + e), "multiply out")
    p.equals(-e, "the fraction is 1", units[0])
    p.twin(e)
    p.qed(d=3, v=Q1, e=[0, 0, 1])


@claim("the claim `householder_reflection`")
def householder_deflation(p: Proof) -> None:
    """In H A H the row and column of the axis e hold λ alone. Every other eigenpair lives on in what is left."""
    A, a_symmetric = symmetric_matrix(p, "A")
    H, h_symmetric = symmetric_matrix(p, "H")
    twice = p.assume(equal(H * H, identity(d)), "H is a reflection")
    onto = p.assume(equal(H * v, -e), "it takes v to the axis")
    found, other, orthogonal = two_pairs(p, A)
    B = let("B", H * A * H)

    p.start(B * e, "The column")
    p.equals(-(H * A * H * H * v), "e = −H v", onto)
    p.equals(-(λ * H * v), "H H cancels, and v is an eigenvector", twice, found)
    splits = p.equals(λ * e, "−H v = e", onto)

    p.start(e.T * B, "The row")
    p.equals(λ * e.T, "B is symmetric", a_symmetric, h_symmetric, splits)

    p.start(B * H * u, "Another pair keeps its eigenvalue")
    p.equals(μ * H * u, "H H cancels, and u is an eigenvector", twice, other)
    p.twin(μ * u)

    p.start(e.T * H * u, "Its new vector has a zero in the place that is dropped")
    p.equals(-(v.T * H.T * H * u), "e = −H v", onto)
    p.equals(0, "HᵀH cancels, and u is orthogonal to v", h_symmetric, twice, orthogonal)
    reflection = [["14/15", "-2/15", "-1/3"], ["-2/15", "11/15", "-2/3"], ["-1/3", "-2/3", "-2/3"]]
    p.qed(**PAIRS, H=reflection, e=[0, 0, 1])


@claim()
def hotelling_code(p: Proof) -> None:
    """The shipped form of Hotelling's deflation subtracts λ v vᵀ for each pair that it is given."""
    A, (u, v) = written_out("A", 3), vectors("u v", 3)
    with running(p, deflation.hotelling) as symbolic:
        result = deflation.hotelling(*symbolic([A, [λ, μ], [v, u]]))

    p.start(computed("B", result, "what `hotelling(A, [λ, μ], [v, u])` returns"))
    p.equals(A - λ * outer(v) - μ * outer(u), "run the code")
    p.twin(A - λ * outer(v))
    p.qed()


@claim()
def reflection_code(p: Proof) -> None:
    """The shipped reflection takes a unit vector to the axis of its largest entry, whichever sign that entry has."""
    for mark, sign in ("", 1), ("'", -1):
        x, y, z = scalars(f"x{mark} y{mark} z{mark}")
        v, size = let(f"v{mark}", column(x, y, z)), y if sign > 0 else -y
        unit = p.assume(equal(v.T * v, 1), f"{v} has length 1")
        p.assume(size > 0)
        p.assume(size > abs(x), "the middle entry is the largest")
        p.assume(size > abs(z), "likewise")
        with running(p, deflation.mirror_for) as symbolic:
            result, axis = deflation.mirror_for(symbolic(v))
        w = computed(f"w{mark}", result, f"the vector that `mirror_for({v})` returns")

        p.start(w.T * w, f"When it is {'positive' if sign > 0 else 'negative'}")
        p.equals(2, "run the code; so I − w wᵀ is a reflection", unit)
        p.start((identity(3) - outer(w)) * v)
        p.equals(column(*(-sign * (at == axis) for at in range(3))), "the code names this axis", unit)
        p.twin(v)
    p.qed(x="2/7", y="6/7", z="3/7", **{"x'": "2/7", "y'": "-6/7", "z'": "3/7"})


@claim()
def deflation_code(p: Proof) -> None:
    """The shipped deflation returns H A H without one row and column, though it multiplies no matrices."""
    A, (w,) = written_out("A", 3), vectors("w", 3)
    H, K = let("H", identity(3) - outer(w)), let("K", table([[1, 0, 0], [0, 0, 1]]))
    with running(p, deflation.deflate) as symbolic:
        result = deflation.deflate(symbolic(A), symbolic(w), 1)

    p.start(computed("B", result, "what `deflate(A, w, 1)` returns"))
    p.equals(K * H * A * H * K.T, "run the code; K keeps the first and last rows")
    p.twin(K * H * A * K.T)
    p.qed(w=[1, 1, 0])
