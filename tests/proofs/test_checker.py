"""Attempts to make the checker accept what is false."""

import math
from fractions import Fraction

import pytest
import sympy

from purepca.proofs import (
    Proof,
    ProofError,
    column,
    cos,
    equal,
    identity,
    index,
    let,
    matrix,
    norm,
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

n, d, k = size("n"), size("d"), size("k")
i, j = index("i", n), index("j", n)
a, b, c = scalars("a b c")
u, v = vectors("u v", d)
x, y = scalars("x y", over=i)
(z,) = scalars("z", over=j)
A, B, C, W = matrix("A", d, d), matrix("B", d, d), matrix("C", d, d), matrix("W", d, k)


def one_step(left, relation, right, *hypotheses, **gap):
    p = Proof()
    cited = [p.assume(fact) for fact in hypotheses]
    p.start(left)
    getattr(p, relation)(right, "because", *cited, **gap)
    return p


FALSE = {
    "a square does not distribute": ((a + b) ** 2, "equals", a**2 + b**2),
    "matrices do not commute": (A * B, "equals", B * A),
    "nor do symmetric ones": ((A * B).T, "equals", A * B, equal(A.T, A), equal(B.T, B)),
    "a transpose reverses": ((A * B).T, "equals", A.T * B.T),
    "a trace is only cyclic": (trace(A * B * C), "equals", trace(A * C * B)),
    "a form is symmetric only if its matrix is": (u.T * A * v, "equals", v.T * A * u),
    "a tall W has no right inverse": (W * W.T * u, "equals", u, equal(W.T * W, identity(k))),
    "a projection's trace is its rank": (trace(W * W.T), "equals", d, equal(W.T * W, identity(k))),
    "orthogonal is not positive": (u.T * A * u, "at_least", 0, equal(A.T * A, identity(d))),
    "an outer product is not an inner one": (u * v.T, "equals", (u.T * v) * identity(d)),
    "the root of a square": (sqrt(a**2), "equals", a),
    "a root has one sign": (sqrt(a**2), "equals", a, a < 0),
    "a bound below is no sign": (a, "at_least", 0, a > -1),
    "nor is one above": (a, "above", 0, a < 1),
    "a size may be 1": (n, "above", 1),
    "a root of a sum": (sqrt(a**2 + b**2), "equals", abs(a) + abs(b)),
    "equal squares": (a, "equals", b, equal(a**2, b**2)),
    "a zero product": (a, "equals", 0, equal(a * b, 0)),
    "a matrix has zero divisors": (u, "equals", v, equal(A * u, A * v)),
    "so has a number times a matrix": (A, "equals", 0, equal(a * A, 0)),
    "a sum of products": (total(x * y, i), "equals", total(x, i) * total(y, i)),
    "a sum of reciprocals": (total(1 / x, i), "equals", n / total(x, i), x > 0),
    "a sum of roots": (total(sqrt(x), i), "equals", sqrt(x) * n, x > 0),
    "a sum of a constant": (total(a, i), "equals", a),
    "two subscripts are two": (total(x * z, i), "equals", total(x * z, j)),
    "a zero sum has terms": (x, "equals", 0, equal(total(x, i), 0)),
    "a positive sum has negative terms": (x, "above", 0, total(x, i) > 0),
    "a function is not linear": (cos(2 * a), "equals", 2 * cos(a)),
    "a square may be zero": (a**2, "above", 0),
    "so may a norm": (norm(u), "above", 0),
    "a cube may be negative": (a**3, "at_least", 0),
    "multiplying may turn an inequality": (a * c, "at_most", b * c, a <= b),
    "squaring may too": (a**2, "at_most", b**2, a <= b),
    "at most is not below": (a, "below", b, a <= b),
    "unequal is no order": (a, "below", b, unequal(a, b)),
    "a tiny difference": (a + Fraction(1, 10**400), "equals", a),
    "one entry": (table([[a, b], [c, a]]).T, "equals", table([[a, b], [c, a]])),
}


@pytest.mark.parametrize("case", FALSE)
def test_a_false_step_is_refused_with_a_counterexample(case):
    left, relation, right, *hypotheses = FALSE[case]
    with pytest.raises(ProofError, match="(?s)step 1 is not proved.*it is false for") as caught:
        one_step(left, relation, right, *hypotheses)
    assert all(map(caught.value.counterexample.satisfies, hypotheses))


@pytest.mark.parametrize(
    "step",
    [
        (a / a, "equals", 1),
        ((a**2 - b**2) / (a - b), "equals", a + b),
        ((a**2 - b**2) / (a - b), "equals", a + b, equal(a, b)),
        (0 * (1 / (a - a)), "equals", 0),
        (n / (n - 1), "at_least", 1),
        (total(x / x, i), "equals", n, total(x, i) > 0),
        (u / norm(u) * norm(u), "equals", u),
        (let("q", a / b) * b, "equals", a, b >= 0),
    ],
    ids=str,
)
def test_no_division_by_what_may_be_zero(step):
    with pytest.raises(ProofError, match="divides by"):
        one_step(*step)


@pytest.mark.parametrize(
    "step",
    [
        (sqrt(a**2), "equals", a, a > 0),
        (sqrt(a * b), "equals", sqrt(a) * sqrt(b), a >= 0, b >= 0),
        (1 / a, "above", 0, a > 1),
        (1 / (n - 1), "above", 0, n >= 2),
        (n, "at_least", 1),
        (u.T * A * u, "equals", norm2(A * u), equal(A.T, A), equal(A * A, A)),
    ],
    ids=str,
)
def test_everyday_steps_pass(step):
    (proved,) = one_step(*step).qed()
    assert proved.left == step[0]


def test_gaps_hypotheses_and_roots_must_have_a_meaning():
    with pytest.raises(ProofError, match="divides by"):
        one_step(a**2, "at_least", 0, gap=a**2 * b**2 / b**2)
    with pytest.raises(ProofError, match="H1 has no meaning"):
        Proof().assume(1 / a > 0)
    with pytest.raises(ProofError, match="square root of a"):
        one_step(sqrt(a) ** 2, "at_least", 0)
    assert str(one_step(a / a, "equals", 1, unequal(a, 0)).qed()) == "[a / a = 1, given a ≠ 0]"


@pytest.mark.parametrize("inexact", [0.5, 1.0, sympy.Float(1), math.nan, 1j, True, "1", sympy.Symbol("a")], ids=repr)
def test_only_exact_numbers_get_in(inexact):
    for attempt in (lambda: a * inexact, lambda: a < inexact, lambda: column(inexact), lambda: Proof().start(inexact)):
        with pytest.raises(TypeError, match="exact"):
            attempt()
    with pytest.raises(ValueError, match="exponent"):
        a**inexact


@pytest.mark.parametrize("value", [0.5, sympy.Float(1), sympy.I, sympy.oo, sympy.Symbol("t", real=True)], ids=repr)
def test_a_witness_is_exact_and_real(value):
    with pytest.raises(TypeError, match="exact"):
        one_step(a, "equals", a).qed(a=value)


def test_a_gap_must_be_the_difference_and_have_the_sign():
    with pytest.raises(ProofError, match="is false for"):
        one_step(a**2 + b**2, "at_least", 2 * a * b, gap=(a + b) ** 2)
    with pytest.raises(ProofError, match="is false for"):
        one_step(a, "at_least", b, gap=a - b)
    assert one_step(a**2 + b**2, "at_least", 2 * a * b, gap=(a - b) ** 2).qed()


@pytest.mark.parametrize(
    "step",
    [
        (a, "equals", 1, equal(a, 1), equal(a, 2)),
        (a, "above", 0, a > 0, a < 0),
        (u.T * u, "below", 0, equal(u.T * u, -1)),
        (n, "equals", Fraction(1, 2), equal(2 * n, 1)),
    ],
    ids=str,
)
def test_contradictory_hypotheses_prove_nothing(step):
    with pytest.raises(ProofError, match="contradict each other"):
        one_step(*step).qed()


def test_a_divisor_that_the_equations_make_zero():
    with pytest.raises(ProofError, match="contradict"):
        one_step(1 / a, "equals", 5, a > 0, equal(a, 0))


def test_a_witness_must_meet_the_hypotheses_at_every_subscript():
    p = one_step(total(x, i), "above", 0, x > 0)
    with pytest.raises(ProofError, match="no witness"):
        p.qed(n=3, x_i=[1, 2, -1])
    with pytest.raises(ValueError, match="needs 3 numbers"):
        p.qed(n=3, x_i=[1, 2])
    with pytest.raises(ValueError, match="positive int"):
        p.qed(n=0, x_i=[])
    with pytest.raises(ProofError, match="no variable"):
        p.qed(w=[1, 2])
    assert str(p.qed(n=3, x_i=[1, 2, 3])) == "[Σᵢ xᵢ > 0, given xᵢ > 0]"


def test_only_this_proofs_own_facts_can_be_cited():
    p = Proof()
    p.assume(equal(a, b))
    p.start(a)
    for stranger in equal(a, 1), Proof().assume(equal(a, 1)), "H1":
        with pytest.raises(ProofError, match="neither a hypothesis nor an earlier step"):
            p.equals(1, "because", stranger)


def test_a_refused_step_leaves_no_trace():
    p = Proof()
    p.start(a)
    with pytest.raises(ProofError):
        p.above(0, "wishful")
    with pytest.raises(ProofError, match="nothing is proved"):
        p.qed()
    with pytest.raises(ProofError, match="divides by"):
        p.equals(a * a / a, "as if it had passed")


def test_a_chain_proves_its_weakest_relation_and_cannot_turn_back():
    p = one_step(a**2, "at_least", 0)
    assert str(p.above(-1, "one less")) == "a² > −1"
    assert str(p.equals(1 - 2, "the same")) == "a² > −1"
    with pytest.raises(ProofError, match="step 4 turns back"):
        p.at_most(0, "true, but of no use")


def test_a_negative_control_must_be_false_at_the_witness():
    p = one_step(a + a, "equals", 2 * a)
    p.twin(a * a)
    assert p.qed()
    with pytest.raises(ProofError, match="negative control"):
        p.qed(a=2)


def test_what_is_printed_is_what_was_checked():
    with pytest.raises(ProofError, match="two meanings: a"):
        one_step(let("a", a + 1), "above", a).qed()


def test_slips_of_python_are_caught():
    with pytest.raises(TypeError, match="two facts"):
        Proof().assume(0 < a < 1)
    with pytest.raises(TypeError, match="equal"):
        Proof().assume(a == b)
    with pytest.raises(TypeError, match="reason"):
        one_step(a, "equals", a).equals(a, equal(a, a))
    for attempt in (lambda: W * W, lambda: u + 1, lambda: u > 0, lambda: a / u, lambda: trace(W), lambda: A[0, 0]):
        with pytest.raises(ValueError, match="shape"):
            attempt()


def test_a_wrong_step_is_reported_by_number_with_what_is_left_over():
    p = Proof()
    unit = p.assume(equal(u.T * u, 1))
    p.start(norm2(v - u))
    p.equals(v.T * v - 2 * (u.T * v) + u.T * u, "multiply out")
    with pytest.raises(ProofError) as caught:
        p.equals(v.T * v + 1, "forget the middle", unit)
    assert (caught.value.step, str(caught.value.left_over)) == (2, "−2 (uᵀv)")
    found = {str(name): sympy.Matrix(values[()]) for name, values in caught.value.counterexample.values.items()}
    assert found["u"].norm() == 1
    assert found["u"].dot(found["v"]) != 0


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (a - (b - c), "a − (b − c)"),
        (a / (b * c), "a / (b c)"),
        ((-a) ** 2, "(−a)²"),
        (a * 2, "a · 2"),
        ((A * B).T, "(A B)ᵀ"),
        (total(x, i) * a, "(Σᵢ xᵢ) a"),
        (total(x + a, i), "Σᵢ (xᵢ + a)"),
        (let("λ̄_1", a) * (u.T * v), "λ̄₁ (uᵀv)"),
    ],
    ids=str,
)
def test_brackets_keep_the_meaning(term, text):
    assert str(term) == text


def test_the_name_of_a_bound_subscript_does_not_matter():
    assert one_step(total(x, i), "equals", total(scalars("x", over=j)[0], j)).qed()


def test_a_hypothesis_that_forces_a_size_earns_no_any_size():
    assert not one_step(A * B, "equals", B * A, equal(d, 1)).any_size
    assert one_step(A * B, "equals", B * A, equal(B, A * A)).any_size
