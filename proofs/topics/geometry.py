"""Vectors, angles and projection.

PCA looks for good directions. These claims say what it means to measure a point along a direction, and what is lost.
"""

from sympy import pi

from .. import Proof, column, cos, equal, let, norm2, scalars, sin, vectors
from ..claims import claim
from .common import d


@claim("a point at angle θ on the unit circle is (cos θ, sin θ)", "turning the circle changes no chord's length")
def cosine_rule(p: Proof) -> None:
    """cos(A − B) = cos A cos B + sin A sin B.

    Measure one chord of the unit circle twice: between the angles A and B, and again after turning it back by B.
    """
    A, B = scalars("A B")
    circle = [p.assume(equal(cos(θ) ** 2 + sin(θ) ** 2, 1), "a point on the unit circle") for θ in (A, B, A - B)]
    chord = (cos(A) - cos(B)) ** 2 + (sin(A) - sin(B)) ** 2
    turned = (cos(A - B) - 1) ** 2 + sin(A - B) ** 2
    same = p.assume(equal(turned, chord), "the chord keeps its length")

    p.start(cos(A - B))
    p.equals(1 - turned / 2, "the turned chord, by Pythagoras", circle[2])
    p.equals(1 - chord / 2, "turn it back", same)
    p.equals(cos(A) * cos(B) + sin(A) * sin(B), "multiply out", *circle[:2])
    p.twin(cos(A) * cos(B) - sin(A) * sin(B))
    p.qed(A=pi / 3, B=pi / 6)


@claim("the claim `cosine_rule`")
def dot_product_cosine(p: Proof) -> None:
    """In the plane, the dot product of two vectors is their lengths times the cosine of the angle between them.

    In more dimensions this formula defines the angle, which `cauchy_schwarz` allows.
    """
    r, s, A, B = scalars("r s A B")
    a, b = let("a", column(r * cos(A), r * sin(A))), let("b", column(s * cos(B), s * sin(B)))
    rule = p.assume(equal(cos(A - B), cos(A) * cos(B) + sin(A) * sin(B)), "the cosine rule")

    p.start(a.T * b, "For lengths r and s, at angles A and B")
    p.equals(r * s * (cos(A) * cos(B) + sin(A) * sin(B)), "multiply entry by entry, and add")
    p.equals(r * s * cos(A - B), "the cosine rule", rule)
    p.twin(cos(A - B))
    p.qed(r=2, s=3, A=pi / 3, B=pi / 6)


@claim()
def cauchy_schwarz(p: Proof) -> None:
    """A dot product is never larger than the product of the lengths."""
    a, b = vectors("a b", d)

    p.start((a.T * b) ** 2)
    p.at_most(norm2(a) * norm2(b), "Lagrange's identity", gap=norm2(a * b.T - b * a.T) / 2)
    p.twin(norm2(a) + norm2(b))
    p.qed(d=3, a=[1, 2, 2], b=[2, 3, 6])


@claim()
def coordinate_along_axis(p: Proof) -> None:
    """The coordinate of x along a unit vector u is uᵀx: no point t u of that line is nearer to x than (uᵀx) u."""
    x, u = vectors("x u", d)
    (t,) = scalars("t")
    unit = p.assume(equal(u.T * u, 1), "u is a unit vector")

    p.start(u.T * (x - (u.T * x) * u), "What is left of x is at right angles to the line")
    p.equals(u.T * x - (u.T * x) * (u.T * u), "multiply out")
    p.equals(0, "u has length 1", unit)

    p.start(norm2(x - t * u), "So any other point is farther")
    p.equals(norm2(x - (u.T * x) * u) + (t - u.T * x) ** 2, "Pythagoras", unit)
    p.at_least(norm2(x - (u.T * x) * u), "drop a square", gap=(t - u.T * x) ** 2)
    p.twin(norm2(x))
    p.qed(d=3, x=[3, 0, 3], u=["1/3", "2/3", "2/3"], t=1)


@claim()
def distance_from_line(p: Proof) -> None:
    """The squared distance of x from the line along a unit vector u is xᵀx − (uᵀx)²."""
    x, u = vectors("x u", d)
    unit = p.assume(equal(u.T * u, 1), "u is a unit vector")

    p.start(norm2(x - (u.T * x) * u))
    p.equals(x.T * x - 2 * (u.T * x) ** 2 + (u.T * x) ** 2 * (u.T * u), "multiply out")
    p.equals(x.T * x - (u.T * x) ** 2, "u has length 1", unit)
    p.twin(x.T * x - u.T * x)
    p.qed(d=3, x=[3, 0, 3], u=["1/3", "2/3", "2/3"])
