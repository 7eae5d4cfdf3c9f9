"""Power iteration.

Multiply a vector by A again and again. Its weight on each eigenvector q is qᵀx, and each step multiplies that by the
eigenvalue, so the largest eigenvalue's vector outgrows the rest.
"""

from purepca.linalg import power

from .. import Proof, equal, identity, index, let, matrix, norm, norm2, scalars, total, vectors
from ..claims import claim
from ..shipped import computed, running
from .common import Q1, Q2, Q3, SYMMETRIC, d, m, symmetric_matrix


@claim()
def power_step(p: Proof) -> None:
    """A power step multiplies the weight of eigenvector i, against that of the first, by λᵢ / λ₁.

    So the tangent of the angle to the first eigenvector shrinks by at least the factor λ₂ / λ₁, where λ₂ is the
    largest size of any other eigenvalue. The subscript i runs over the m other eigenpairs.
    """
    A, symmetric = symmetric_matrix(p, "A")
    i = index("i", m)
    (λ,), (q,) = scalars("λ", over=i), vectors("q", d, over=i)
    (λ1, λ2), (q1, x) = scalars("λ_1 λ_2"), vectors("q_1 x", d)
    first = p.assume(equal(A * q1, λ1 * q1), "the first eigenpair")
    others = p.assume(equal(A * q, λ * q), "the others")
    p.assume(λ1 > 0)
    p.assume(λ**2 <= λ2**2, "λ₂ bounds the others")
    p.assume(q1.T * x > 0, "x has some weight on q₁, whose sign is ours to choose")
    p.assume(norm2(A * x) > 0, "so A x is not zero")
    y = let("y", A * x / norm(A * x))

    p.start(q1.T * y, "The weight on the first eigenvector never dies")
    p.equals(λ1 * (q1.T * x) / norm(A * x), "q₁ᵀA is λ₁ q₁ᵀ", symmetric, first)
    p.above(0, "every factor is positive")

    p.start(q.T * y / (q1.T * y), "One weight against the first")
    p.equals((λ / λ1) * (q.T * x / (q1.T * x)), "the same for qᵢ; the length of A x cancels", symmetric, first, others)
    p.twin((λ / λ1) ** 2 * (q.T * x / (q1.T * x)))

    p.start(total((q.T * y) ** 2, i) / (q1.T * y) ** 2, "All of them: the squared tangent")
    below = (λ1 * (q1.T * x)) ** 2
    p.equals(total(λ**2 * (q.T * x) ** 2, i) / below, "as above", symmetric, first, others)
    gap = total((λ2**2 - λ**2) * (q.T * x) ** 2, i) / below
    p.at_most((λ2 / λ1) ** 2 * (total((q.T * x) ** 2, i) / (q1.T * x) ** 2), "raise each eigenvalue to λ₂", gap=gap)
    p.qed(d=3, m=2, A=SYMMETRIC, q_1=Q1, λ_1=18, q_i=[Q2, Q3], λ_i=[9, -9], λ_2=9, x=[1, 1, 1])


@claim()
def power_squaring(p: Proof) -> None:
    """Squaring the matrix keeps its eigenvectors and squares its eigenvalues, so one step then does the work of two."""
    A, symmetric = symmetric_matrix(p, "A")
    (q,), (λ,) = vectors("q", d), scalars("λ")
    eigen = p.assume(equal(A * q, λ * q), "any eigenpair")

    p.start(A * A.T * q)
    p.equals(λ * A * q, "Aᵀ is A", symmetric, eigen)
    p.equals(λ**2 * q, "once more", eigen)
    p.twin(2 * λ * q)
    p.qed(d=3, A=SYMMETRIC, q=[1, 2, 2], λ=18)


@claim()
def power_shift(p: Proof) -> None:
    """Adding ‖A‖ to the diagonal keeps the eigenvectors and their order, and leaves no eigenvalue negative.

    Power iteration finds the eigenvalue that is largest in size. After the shift, that is also the largest.
    """
    A = matrix("A", d, d)
    (q,), (λ,) = vectors("q", d), scalars("λ")
    eigen = p.assume(equal(A * q, λ * q), "any eigenpair")
    unit = p.assume(equal(q.T * q, 1), "of length 1")
    p.assume(norm2(A) > 0, "A is not zero")
    s = let("s", norm(A))

    p.start((A + s * identity(d)) * q, "Every eigenvalue moves by s")
    p.equals((λ + s) * q, "multiply out", eigen)
    p.twin(λ * s * q)

    p.start(λ**2, "No eigenvalue is larger in size than s")
    p.at_most(s**2, "add the rest of A", eigen, unit, gap=norm2(A - λ * q * q.T))

    p.start(λ + s)
    p.equals(((λ + s) ** 2 + (s**2 - λ**2)) / (2 * s), "multiply out")
    p.at_least(0, "neither part is negative")
    p.qed(d=3, A=SYMMETRIC, q=Q3, λ=-9)


@claim()
def power_step_code(p: Proof) -> None:
    """The shipped power step returns A x / ‖A x‖."""
    A, (x,) = matrix("A", 3, 3), vectors("x", 3)
    p.assume(norm2(A * x) > 0, "A x is not zero")
    with running(p, power.power_step) as symbolic:
        result = power.power_step(*symbolic([A, x]))

    p.start(computed("y", result, "what `power_step(A, x)` returns"))
    p.equals(A * x / norm(A * x), "run the code")
    p.twin(A.T * x / norm(A * x))
    p.qed(A=[[1, 0, 0], [0, 1, 1], [1, 1, 0]], x=[1, 1, 1])
