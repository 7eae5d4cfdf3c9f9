"""Rayleigh ascent.

The variance along a unit vector x is its Rayleigh quotient ρ = xᵀA x, and by `rayleigh_bound` the summit of ρ on the
unit sphere is the first eigenvector. These claims say that the solver only climbs, and how to tell when it has arrived.
"""

from purepca.linalg import deflation, rayleigh

from .. import Proof, atan2, cos, equal, identity, index, let, matrix, norm2, scalars, sin, total, vectors
from ..claims import claim
from ..shipped import computed, running
from .common import (
    EIGENVALUES,
    ORTHOGONAL,
    Q1,
    SPECTRAL_THEOREM,
    SYMMETRIC,
    d,
    outer,
    spectrum,
    symmetric_matrix,
    written_out,
)

POLAR = "every point of the plane has polar coordinates"


@claim(POLAR)
def rayleigh_ascent(p: Proof) -> None:
    """The exact search on a great circle finds its highest point, and so never lowers the quotient.

    The circle runs through orthonormal x and u, and (c, s) and (c', s') are points on it. Write (a − b, 2 g) in polar
    form, with length h and angle 2θ. The step goes to c = cos θ and s = sin θ.
    """
    A, symmetric = symmetric_matrix(p, "A")
    x, u = vectors("x u", d)
    c, s, h, c2, s2 = scalars("c s h c' s'")
    a, b, g = let("a", x.T * A * x), let("b", u.T * A * u), let("g", x.T * A * u)
    frame = [p.assume(equal(v.T * w, int(v == w)), "x and u are orthonormal") for v, w in [(x, x), (u, u), (x, u)]]
    circle = p.assume(equal(c**2 + s**2, 1), "a cosine and a sine")
    p.assume(h >= 0, "a length")
    polar = p.assume(equal(a - b, h * (c**2 - s**2)), "h cos 2θ"), p.assume(equal(2 * g, 2 * h * c * s), "h sin 2θ")
    other = p.assume(equal(c2**2 + s2**2, 1), "any other angle")
    y, z = let("y", c * x + s * u), let("z", c2 * x + s2 * u)

    p.start(y.T * y, "The step stays on the sphere")
    p.equals(1, "multiply out", *frame, circle)

    p.start(y.T * A * y, "It climbs")
    p.equals(c**2 * a + 2 * c * s * g + s**2 * b, "multiply out", symmetric)
    p.equals(a + h * s**2, "put in the polar form", circle, *polar)
    p.twin(a + h * s)
    p.at_least(x.T * A * x, "drop the gain", gap=h * s**2)

    p.start(z.T * A * z, "No point of the circle is higher")
    gap = h * (c * s2 - s * c2) ** 2
    p.at_most(y.T * A * y, "h sin² of the angle between them", symmetric, circle, *polar, other, gap=gap)
    witness = {"x": [1, 0, 0], "u": [0, 0, 1], "c": "4/5", "s": "3/5", "h": 25, "c'": "5/13", "s'": "12/13"}
    p.qed(d=3, A=[[8, 2, 12], [2, 5, 3], [12, 3, 1]], **witness)


@claim()
def inverse_step_ascent(p: Proof) -> None:
    """The finishing step y = (μI − A)⁻¹x never lowers the quotient, if μ is above every eigenvalue.

    That is so exactly when μI − A has a Cholesky factorisation FᵀF, which is how the solver finds out.
    """
    F, (y,), (μ,) = matrix("F", d, d), vectors("y", d), scalars("μ")
    A, x = let("A", μ * identity(d) - F.T * F), let("x", F.T * F * y)
    p.assume(x.T * x > 0, "x is not zero")
    p.assume(y.T * y > 0, "so y is not")
    α = let("α", norm2(F * y) / (y.T * y))
    r = let("r", x - α * y)

    p.start(x.T * A * x / (x.T * x))
    p.equals(μ - norm2(F * x) / (x.T * x), "put in A")
    p.at_most(μ - α, "x = r + α y, with r orthogonal to y", gap=(norm2(F * r) + α * norm2(r)) / (x.T * x))
    p.equals(y.T * A * y / (y.T * y), "put in A")
    p.twin(y.T * A * y / (y.T * y) - μ)
    p.qed(d=2, F=[[2, 1], [0, 1]], y=[1, 1], μ=7)


@claim()
def rayleigh_error_quadratic(p: Proof) -> None:
    """The quotient's error is quadratic in the vector's: an error t h in an eigenvector costs t² in the eigenvalue."""
    A, symmetric = symmetric_matrix(p, "A")
    (q, h), (λ, t) = vectors("q h", d), scalars("λ t")
    eigen = p.assume(equal(A * q, λ * q), "an eigenpair")
    x = let("x", q + t * h)
    p.assume(x.T * x > 0, "x is not zero")
    shifted = A - λ * identity(d)

    p.start(x.T * A * x / (x.T * x) - λ)
    p.equals(x.T * shifted * x / (x.T * x), "a common denominator")
    p.equals(t**2 * (h.T * shifted * h) / (x.T * x), "A − λ I sends q to zero, on either side", symmetric, eigen)
    p.twin(t * (h.T * shifted * h) / (x.T * x))
    p.qed(d=3, A=SYMMETRIC, q=Q1, λ=18, t="1/10", h=[1, 0, 0])


@claim(SPECTRAL_THEOREM)
def residual_bound(p: Proof) -> None:
    """For a unit vector u and any number ρ, some eigenvalue lies within ‖A u − ρ u‖ of ρ.

    Here δ is the distance from ρ to the nearest eigenvalue. This is why a small residual may stop an iteration.
    """
    A, symmetric = symmetric_matrix(p, "A")
    λ, q, eigen, complete = spectrum(p, A)
    i, (u,), (ρ, δ) = index("i", d), vectors("u", d), scalars("ρ δ")
    unit = p.assume(equal(u.T * u, 1), "u is a unit vector")
    p.assume((λ - ρ) ** 2 >= δ**2, "no eigenvalue is nearer than δ")
    r = let("r", A * u - ρ * u)

    p.start(norm2(r))
    p.equals(r.T * total(outer(q), i) * r, "put in the identity", complete)
    p.equals(total((λ - ρ) ** 2 * (q.T * u) ** 2, i), "qᵢᵀr = (λᵢ − ρ) qᵢᵀu", symmetric, eigen)
    gap = total(((λ - ρ) ** 2 - δ**2) * (q.T * u) ** 2, i)
    p.at_least(δ**2 * (u.T * total(outer(q), i) * u), "lower each distance to δ", gap=gap)
    p.equals(δ**2, "the sum is the identity, and u has length 1", complete, unit)
    p.twin(ρ**2)
    p.qed(d=3, A=SYMMETRIC, λ_i=EIGENVALUES, q_i=ORTHOGONAL, u=[0, "3/5", "4/5"], ρ=15, δ=3)


@claim("atan2(y, x) is the angle of the point (x, y), and the double-angle formulas")
def rayleigh_step_code(p: Proof) -> None:
    """The shipped step turns x towards u by the angle of `rayleigh_ascent`, and so does not lower xᵀA x."""
    A, (x, u), (h,) = written_out("A", 3), vectors("x u", 3), scalars("h")
    a, b, g = let("a", x.T * A * x), let("b", u.T * A * u), let("g", x.T * A * u)
    θ = let("θ", atan2(2 * g, a - b) / 2)
    c, s = cos(θ), sin(θ)
    circle = p.assume(equal(c**2 + s**2, 1), "a cosine and a sine")
    p.assume(h >= 0, "the length of (a − b, 2 g)")
    polar = p.assume(equal(a - b, h * (c**2 - s**2)), "h cos 2θ"), p.assume(equal(2 * g, 2 * h * c * s), "h sin 2θ")
    with running(p, rayleigh.rayleigh_step) as symbolic:
        result = rayleigh.rayleigh_step(*symbolic([A, x, a, u]))
    y = computed("y", result, "what `rayleigh_step(A, x, a, u)` returns")

    p.start(y)
    p.equals(c * x + s * u, "run the code")
    p.twin(c * x - s * u)

    p.start(y.T * A * y)
    p.equals(c**2 * a + 2 * c * s * g + s**2 * b, "multiply out")
    p.at_least(a, "put in the polar form", circle, *polar, gap=h * s**2)
    p.qed(x=[1, 0, 0], u=[0, 0, 1], a_11=2, a_33=2, a_13=1, h=2)


@claim()
def residual_code(p: Proof) -> None:
    """The shipped test for convergence measures the quotient and the residual of `residual_bound`."""
    A, (x,) = written_out("A", 3), vectors("x", 3)
    with running(p, deflation.measure) as symbolic:
        result = deflation.measure(symbolic(A), symbolic(x), 1)
    ρ = computed("ρ", result.value, "the value that `measure(A, x)` reports")

    p.start(ρ)
    p.equals(x.T * A * x, "run the code")
    p.start(computed("r", result.residual, "the residual that it reports") ** 2)
    p.equals(norm2(A * x - ρ * x), "run the code")
    p.twin(norm2(A * x))
    p.qed(x=Q1)
