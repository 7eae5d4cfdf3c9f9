"""On random formulas, the algebra and the signs must agree with plain arithmetic on numbers."""

from fractions import Fraction

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import Proof, equal, identity, index, matrix, norm2, scalars, size, table, total, trace, vectors
from proofs.checker.algebra import Algebra
from proofs.checker.examples import Example
from proofs.checker.terms import term

n, d, k = size("n"), size("d"), size("k")
i, j = index("i", n), index("j", k)
a, b = scalars("a b")
(w,), (x,), (q,), (u,) = scalars("w", i), vectors("x", d, i), vectors("q", d, j), vectors("u", d)
A, S, W = matrix("A", d, d), matrix("S", d, d), matrix("W", d, k)
VALUES = {
    **{n: 4, d: 3, k: 2, a: 18, b: -3, w: [1, 2, 3, 5], u: ["1/3", "2/3", "2/3"]},
    x: [[1, 2, 0], [-1, 3, 2], [4, -2, 1], [-4, -3, -3]],
    q: [["3/5", "4/5", 0], [0, 0, 1]],
    A: [[1, 2, 0], [-3, 1, 5], [2, 2, -1]],
    S: [[2, -2, 10], [-2, 11, 8], [10, 8, 5]],
    W: [["3/5", 0], ["4/5", 0], [0, 1]],
}
EQUATIONS = [
    equal(S.T, S),
    equal(S * u, a * u),
    equal(u.T * u, 1),
    equal(q.T * q, 1),
    equal(W.T * W, identity(k)),
    equal(total(x, i), 0),
    equal(total(q * q.T, j), W * W.T),
    equal(a, 2 * b**2),
    equal(total(w, i), 11),
]
INEQUALITIES = [a > 0, b < 0, w > 0, a + b > 14, b >= -3, u.T * S * u >= 0]
LEAVES = [a, b, w, n, term(2), term(Fraction(-1, 3)), u, x, q, A, S, W, identity(d), identity(k)]
EXAMPLE = Example()
for variable, value in VALUES.items():
    EXAMPLE.set(variable, value)


@st.composite
def formulas(draw, rows, columns, depth=4):
    shape, sizes = (rows, columns), st.sampled_from([1, 1, d, d, k])
    leaves = [leaf for leaf in LEAVES + [leaf.T for leaf in LEAVES[6:12]] if leaf.shape == shape]
    if depth == 0:
        return draw(st.sampled_from(leaves or [W.T * u if rows == k else u.T * W]))

    def part(*shape):
        return draw(formulas(*shape, depth - draw(st.integers(1, min(depth, 2)))))

    middle = draw(sizes)
    ways = [
        lambda: part(rows, middle) * part(middle, columns),
        lambda: part(*shape) + part(*shape),
        lambda: part(*shape) - part(*shape),
        lambda: part(1, 1) * part(*shape),
        lambda: part(columns, rows).T,
        lambda: part(*shape) / draw(st.sampled_from([w, n, a + w, b])),
        lambda: total(part(*shape), draw(st.sampled_from([i, j]))),
    ]
    if shape == (1, 1):
        ways += [
            lambda: trace(part(middle, middle)),
            lambda: norm2(part(middle, 1)),
            lambda: abs(part(1, 1)),
            lambda: -(part(1, 1) ** 3),
            lambda: trace(table([[part(1, 1), a], [w, part(1, 1)]]) * table([[b, w], [part(1, 1), 1]])),
        ]
    return draw(st.sampled_from(ways))()


def test_the_facts_are_true_of_the_example():
    assert all(map(EXAMPLE.satisfies, EQUATIONS + INEQUALITIES))


@settings(max_examples=250)
@given(st.data(), st.sampled_from([(1, 1), (d, 1), (d, d), (k, d)]), st.lists(st.sampled_from(EQUATIONS), unique=True))
def test_simplifying_changes_no_value(data, shape, equations):
    formula = data.draw(formulas(*shape))
    assert EXAMPLE.satisfies(equal(formula, Algebra(equations).left_over(formula) or 0))


@settings(max_examples=150)
@given(formulas(1, 1), st.integers(0, 3), st.integers(0, 1))
def test_the_true_sign_is_never_ruled_out(formula, at_i, at_j):
    p = Proof()
    for fact in INEQUALITIES:
        p.assume(fact)
    assert int(sympy.sign(EXAMPLE.evaluate(formula, {i: at_i, j: at_j}, {})[0])) in p.signs.of(formula)
