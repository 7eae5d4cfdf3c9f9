"""Which of the book's lemmas a formula calls for: det(A B) calls for the product rule, and ‖X + Y‖ for the triangle.

A trigger is a lemma's name with one or more patterns, whose variables are named as the lemma's are. Where each pattern
matches a formula, the lemma is tried at those values (Detlefs, Nelson and Saxe, Simplify, 2005). To teach the checker a
fact, prove it in the book and give it a line here.
"""

from __future__ import annotations

from functools import partial

from ..kernel.build import (
    cos,
    det,
    function,
    identity,
    inverse,
    let,
    matrix,
    norm,
    scalars,
    sin,
    size,
    sqrt,
    trace,
    vectors,
)
from ..kernel.terms import Term, norm2

d, k, m, n = map(size, "dkmn")
a, b, i, j = scalars("a b i j")
x, y = vectors("x y", d)
A, B, G = matrix("A", d, d), matrix("B", d, d), matrix("G", k, k)
U, V, X, Y = matrix("U", d, k), matrix("V", k, d), matrix("X", d, k), matrix("Y", d, k)
LEFT, RIGHT = matrix("A", n, d), matrix("B", d, k)
GRAM = X.T * X
log, exp = partial(function, "log"), partial(function, "exp")

# Tried in every step. One success is enough for a formula.
IDENTITIES: list[tuple[str, list[Term]]] = [
    ("det_multiple", [det(a * A)]),
    ("det_multiple", [det(a * let("A", identity(d)))]),
    ("det_product", [det(A * B)]),
    ("det_product", [det(A) * det(B)]),
    ("det_inverse", [det(inverse(A))]),
    ("det_swap", [det(identity(d) + U * V)]),
    ("det_update", [det(A + U * V)]),
    ("log_det_diagonal", [det(A)]),
    ("log_product", [log(a * b)]),
    ("log_reciprocal", [log(1 / a)]),
    ("log_root", [log(sqrt(a))]),
    ("log_power", [log(a**m)]),
    ("exp_log", [exp(a)]),
    ("exp_sum", [exp(a + b)]),
    ("exp_negative", [exp(a)]),
    ("exp_of_log", [exp(log(a))]),
    ("angle_addition", [cos(a + b)]),
    ("angle_addition", [sin(a + b)]),
    ("unit_circle", [cos(a)]),
    ("unit_circle", [sin(a)]),
    ("norm_multiple", [norm(a * X)]),
    ("powers_commute", [A**m]),
    ("powers_commute", [A ** (m + 1)]),
]

# Tried where an inequality is to be shown, at every match.
BOUNDS: list[tuple[str, list[Term]]] = [
    ("det_positive", [det(A)]),
    ("log_bounds", [log(a)]),
    ("log_tangent", [log(a), log(b)]),
    ("exp_bound", [exp(a)]),
    ("exp_tangent", [exp(a), exp(b)]),
    ("power_order", [a**m, b**m]),
    ("power_below_one", [a**m]),
    ("power_above_one", [a**m]),
    ("cauchy_schwarz", [norm2(X), norm2(Y)]),
    ("cauchy_schwarz", [matrix("X", d, 1).T * matrix("Y", d, 1)]),
    ("triangle_inequality", [norm(X + Y)]),
    ("projection_shorter", [norm2(X), norm2(Y)]),
    ("product_norm", [norm2(LEFT * RIGHT)]),
    ("product_norm", [norm2(LEFT), norm2(RIGHT)]),
    ("bessel", [norm2(matrix("W", d, k).T * x)]),
    ("one_norm", [norm2(x), abs(Term("entry", x, i, j))]),
    ("projection_form", [let("P", U * inverse(G) * V)]),
    ("definite_trace", [trace(A * B)]),
    ("definite_entries", [Term("entry", A, i, j) ** 2]),
    ("definite_entries", [abs(Term("entry", A, i, j))]),
    ("definite_cauchy_schwarz", [x.T * A * x, y.T * A * y]),
    ("definite_dual", [y.T * inverse(A) * y, x.T * A * x]),
]
