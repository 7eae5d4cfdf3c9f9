"""Claims about purepca's own functions, each run on symbols at a small fixed size, in exact arithmetic.

A claim calls the code and yields what must be true of the result. Its docstring says that in words.
"""

from __future__ import annotations

import operator
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, Callable

from ..certificates import verifier
from ..linalg import (
    deflation,
    elimination,
    iterates,
    jacobi,
    lanczos,
    power,
    rayleigh,
    solvers,
    tridiagonal,
)
from ..linalg.primitives import dot
from ..linalg.verified import acceptance
from ..linalg.verified.fixed_point import FixedMatrix
from ..linalg.verified.floating_point import FloatMatrix
from ..moments import sums
from ..moments.exact import Column
from ..moments.filter import facing, with_tail
from .kernel.build import column, diagonal, identity, norm, scalars, table
from .kernel.terms import Term, equal, norm2, unequal
from .symbolic import Claim, Facts, Run, formula

CLAIMS: dict[str, Claim] = {}


def claim(*code: Callable[..., Any]) -> Callable[[Callable[[Run], Facts]], Claim]:
    return lambda derive: CLAIMS.setdefault(derive.__name__, Claim(derive, code))


def _any(name: str, rows: int, columns: int = 1, symmetric: bool = False) -> Term:
    places = [
        [sorted((i, j)) if symmetric else (i, j)[: 1 + (columns > 1)] for j in range(columns)] for i in range(rows)
    ]
    return table([[scalars(f"{name}_{''.join(str(k + 1) for k in at)}")[0] for at in row] for row in places])


def _mirrored(lower: Any) -> Term:
    return formula([[lower[max(i, j)][min(i, j)] for j in range(len(lower))] for i in range(len(lower))])


def _lower(run: Run, x: Term) -> Any:
    return [row[: i + 1] for i, row in enumerate(run.symbols(x))]


def _within_a_unit(rounded: Term, exact: Term) -> Facts:
    for i, j in (0, 0), (0, 1), (1, 0), (1, 1):
        yield rounded[i, j] <= exact[i, j]
        yield exact[i, j] < rounded[i, j] + 1


@claim(sums._block_sums, sums.centred)
def exact_sums_code(run: Run) -> Facts:
    """A block's sums are Σ w, Σ w x and Σ w x xᵀ, and centring them gives Σ w times the weighted scatter."""
    x, y, w, ones = _any("x", 3), _any("y", 3), _any("w", 3), column(1, 1, 1)
    xs, ys, ws = (Column(run.symbols(z), 1, 0, 1, False) for z in (x, y, w))
    lower = run.call(sums._block_sums, [xs, ys], ws).lower
    rows = table([[z[i, 0] for z in (ones, x, y)] for i in range(3)])
    yield equal(_mirrored(lower), rows.T * diagonal(w) * rows)
    run.assume(w.T * ones > 0)
    a, b = (z - (w.T * z) / (w.T * ones) * ones for z in (x, y))
    scatter = sums.centred(lower[0][0], lower[2][1], lower[1][0], lower[2][0])
    yield equal(formula(scatter), (w.T * ones) * (a.T * diagonal(w) * b))


@claim(sums.add_sums, sums._over)
def merge_code(run: Run) -> Facts:
    """Merged sums stand for the total of what their parts stand for, over denominators that differ."""

    def value(each: sums.Sums) -> Term:
        scale = diagonal(column(*(Fraction(1, n) for n in each.denominators)))
        return scale * _mirrored(each.lower) * scale / each.weight_denominator

    a = sums.Sums(_lower(run, _any("s", 3, 3, True)), [1, 10, 4], 6, [], [], 0, 0)
    b = sums.Sums(_lower(run, _any("t", 3, 3, True)), [1, 4, 100], 4, [], [], 0, 0)
    yield equal(value(sums.add_sums(a, b)), value(a) + value(b))


@claim(with_tail, facing)
def filter_code(run: Run) -> Facts:
    """One dot product of two columns with their tails is their scatter about the guesses, however wrong the totals."""
    x, y, ones = _any("x", 3), _any("y", 3), column(1, 1, 1)
    a, b = (run.call(with_tail, run.symbols(z), run.symbols(t), [1] * 4) for z, t in zip((x, y), scalars("s t")))
    product = dot(run.call(facing, a), b.entries)
    yield equal(formula(product), (x - formula(a.guess) * ones).T * (y - formula(b.guess) * ones))
    yield equal(formula(a.offset), (x - formula(a.guess) * ones).T * ones)


@claim(FloatMatrix.congruence, FloatMatrix._scaled, FixedMatrix.congruence)
def congruence_code(run: Run) -> Facts:
    """The test's two matrices are V A Vᵀ and V Vᵀ, from a matrix in floats and from one in integers."""
    high, low, v, factors = _any("a", 2, 2, True), _any("b", 2, 2, True), _any("v", 2, 2), _any("f", 2)
    floats = FloatMatrix(run.symbols(high), run.symbols(low), run.symbols(factors))
    b, g, _ = run.call(FloatMatrix.congruence, floats, v)
    yield equal(_mirrored(b), v * diagonal(factors) * (high + low) * diagonal(factors) * v.T)
    yield equal(_mirrored(g), v * v.T)
    b, g, _ = run.call(FixedMatrix.congruence, SimpleNamespace(entries=run.symbols(high), dropped=0, bits=4), v)
    yield equal(_mirrored(b), v * high * v.T)
    yield from _within_a_unit(_mirrored(g), v * v.T / 2**4)


@claim(acceptance._coupling, acceptance.error_bound)
def acceptance_code(run: Run) -> Facts:
    """Where it is below 1/200, the test's bound is at least the (γ + g) / (1 − γ) of `acceptance_bound`."""
    norms, arguments = [], []
    for name, roots in ("b", column(2, 3, 5)), ("g", column(7, 11, 13)):
        off = _any(name, 3, 3, True)
        arguments.append((_lower(run, diagonal(roots) * off * diagonal(roots)), run.symbols(roots)))
        norms.append(formula(run.call(acceptance._coupling, *arguments[-1], operator.truediv)))
        yield equal(norms[-1] ** 2, norm2(off - diagonal(off)))
        yield norms[-1] >= 0
    (b, b_roots), (g, g_roots) = arguments
    bound = formula(run.call(acceptance.error_bound, b, g, b_roots, g_roots, operator.truediv))
    yield equal(bound, Fraction(acceptance.SLACK) * (norms[0] + norms[1]))
    gamma, skew = scalars("γ g")
    run.assume(gamma >= 0, skew >= 0, Fraction(acceptance.SLACK) * (gamma + skew) <= Fraction(1, 200))
    yield (gamma + skew) / (1 - gamma) <= Fraction(acceptance.SLACK) * (gamma + skew)


@claim(jacobi.tangent)
def jacobi_angle_code(run: Run) -> Facts:
    """The tangent solves the equation of `rotation_zeroes_entry`, and turns by at most 45°."""
    a, b, c = scalars("a b c")
    run.assume(unequal(c, 0))
    t = formula(run.call(jacobi.tangent, a, b, c, run.arithmetic))
    yield equal(c * t**2 + (b - a) * t - c, 0)
    yield t**2 <= 1


@claim(jacobi.jacobi_rotations, jacobi.rotate)
def jacobi_rotation_code(run: Run) -> Facts:
    """A step of the iteration turns the vectors V by an orthogonal J, and A into J A Jᵀ, with a zero at the pivot."""
    start = _any("a", 3, 3, True)
    run.assume(unequal(start[0, 2], 0))
    a, vectors = run.symbols(start), run.symbols(identity(3))
    next(jacobi.jacobi_rotations(a, vectors, run.arithmetic, lambda matrix, arithmetic: [(0, 2)]))
    turn = formula(vectors)
    yield equal(formula(a)[0, 2], 0)
    yield equal(turn * turn.T, identity(3))
    yield equal(formula(a), turn * start * turn.T)


@claim(lanczos.lanczos_step)
def lanczos_step_code(run: Run) -> Facts:
    """A Lanczos step splits A q into α q, β times the vector before, and a rest that is orthogonal to both."""
    a, q, before = _any("a", 2, 2, True), _any("q", 2), _any("p", 2)
    run.assume(equal(q.T * q, 1), equal(before.T * before, 1), equal(before.T * q, 0))
    alpha, rest = map(formula, run.call(lanczos.lanczos_step, a, q, before, before.T * a * q))
    yield equal(alpha * q + (before.T * a * q) * before + rest, a * q)
    yield equal(column(q.T * rest, before.T * rest), 0)


@claim(tridiagonal._ql_sweep)
def ql_sweep_code(run: Run) -> Facts:
    """A QL sweep turns the vectors by an orthogonal J, and T into J T Jᵀ. At size 2 its shift leaves that diagonal."""
    a, b, c = scalars("a b c")
    run.assume(unequal(c, 0))
    for start in table([[a, c], [c, b]]), table([[0, 12, 0], [12, 7, 4], [0, 4, b]]):
        n = len(run.symbols(start))
        alpha, rows = [run.symbols(start[i, i]) for i in range(n)], run.symbols(identity(n))
        beta = [run.symbols(start[i, i + 1] if i + 1 < n else 0) for i in range(n)]
        tridiagonal._ql_sweep(alpha, beta, 0, n - 1, rows, run.hypot)
        turn, result = formula(rows), [[(alpha[i], beta[min(i, j)], 0)[abs(i - j)] for j in range(n)] for i in range(n)]
        yield equal(formula(beta[n % 2 * 2 :]), 0)
        yield equal(turn * turn.T, identity(n))
        yield equal(formula(result), turn * start * turn.T)


@claim(power.power_step)
def power_step_code(run: Run) -> Facts:
    """The power step returns A x / ‖A x‖."""
    a, x = _any("a", 3, 3), _any("x", 3)
    run.assume(unequal(a * x, 0))
    yield equal(formula(run.call(power.power_step, a, x, run.arithmetic)), a * x / norm(a * x))


@claim(iterates.measure)
def residual_code(run: Run) -> Facts:
    """The test for convergence measures the Rayleigh quotient, and the residual of `residual_bound`."""
    a, x = _any("a", 2, 2, True), _any("x", 2)
    run.assume(unequal(x, 0))
    here, rho = run.call(iterates.measure, a, x, run.arithmetic), x.T * a * x / (x.T * x)
    yield equal(formula(here.value), rho)
    yield equal(formula(here.gradient), a * x - rho * x)
    yield equal(formula(here.residual), norm(a * x - rho * x) / norm(x))


@claim(rayleigh.rayleigh_step)
def rayleigh_step_code(run: Run) -> Facts:
    """In the plane of two axes, the ascent returns the unit vector of `rayleigh_ascent`, where the quotient is h."""
    a, b, c = scalars("a b c")
    run.assume(unequal(c, 0))
    matrix, highest = table([[a, c], [c, b]]), (a + b + norm(column(a - b, 2 * c))) / 2
    y = formula(run.call(rayleigh.rayleigh_step, matrix, column(1, 0), a, column(0, 1), run.arithmetic))
    yield equal(y.T * y, 1)
    yield equal(matrix * y, highest * y)


@claim(elimination.solve)
def inverse_step_code(run: Run) -> Facts:
    """The elimination of Rayleigh quotient iteration solves A x = b, whichever row is the pivot."""
    a, b = _any("a", 2, 2), _any("b", 2)
    run.assume(unequal(a[0, 0] * a[1, 1] - a[0, 1] * a[1, 0], 0), unequal(a[0, 0], 0), unequal(a[1, 0], 0))
    yield equal(a * formula(run.call(elimination.solve, a, b, 0)), b)


@claim(elimination.ldl, elimination._forward, elimination.solve_ldl)
def elimination_code(run: Run) -> Facts:
    """The test for definiteness finds the pivots D of A = L D Lᵀ, and its factors solve A x = b."""
    below, pivots, b = _any("l", 3), _any("d", 3), _any("b", 3)
    run.assume(*(pivots[i, 0] > 0 for i in range(3)))
    factor = table([[1, 0, 0], [below[0, 0], 1, 0], [below[1, 0], below[2, 0], 1]])
    a = factor * diagonal(pivots) * factor.T
    lower, found = run.call(elimination.ldl, a)
    yield equal(formula(found), pivots)
    yield equal(a * formula(run.call(elimination.solve_ldl, lower, found, b)), b)


@claim(deflation.hotelling)
def hotelling_code(run: Run) -> Facts:
    """Hotelling's deflation subtracts λ v vᵀ for each pair that it is given."""
    a, values, v = _any("a", 3, 3, True), _any("λ", 2), _any("v", 2, 3)
    yield equal(formula(run.call(deflation.hotelling, a, values, v)), a - v.T * diagonal(values) * v)


@claim(deflation.householder_vector)
def reflection_code(run: Run) -> Facts:
    """I − w wᵀ is a reflection that takes a unit vector onto a coordinate axis."""
    v = _any("v", 2)
    run.assume(equal(v.T * v, 1))
    entries, p = run.call(deflation.householder_vector, v, run.arithmetic)
    w = formula(entries)
    yield equal(w.T * w, 2)
    yield equal((v - w * w.T * v)[1 - p, 0], 0)


@claim(deflation.deflate)
def deflation_code(run: Run) -> Facts:
    """Householder's deflation returns H A H without one row and column, though it multiplies no matrices."""
    a, w, keep = _any("a", 3, 3, True), _any("w", 3), table([[1, 0, 0], [0, 0, 1]])
    h = identity(3) - w * w.T
    yield equal(formula(run.call(deflation.deflate, a, w, 1)), keep * h * a * h * keep.T)


@claim(verifier.products, verifier.congruent, verifier.length, verifier.distance, verifier.enclose)
def verifier_code(run: Run) -> Facts:
    """The verifier rounds V A Vᵀ and V Vᵀ by less than a unit an entry, and takes the diagonal as the eigenvalues. Its
    error is at least the sum of the terms that `weyl_bound`, `congruence_error` and `gram_rounding` ask for.
    """
    a, v, bits, d = _any("a", 2, 2, True), _any("v", 2, 2), 8, 2
    turned, gram = formula(run.call(verifier.congruent, a, v, bits)), formula(run.call(verifier.products, v, v, bits))
    yield from _within_a_unit(turned, v * a * v.T / 4**bits)
    yield from _within_a_unit(gram, v * v.T / 2**bits)
    skew = norm(gram - 2**bits * identity(d)) + d
    run.assume(skew + 1 <= 2**bits, turned[0, 0] > turned[1, 1], turned[1, 1] > 0)
    enclosure = run.call(verifier.enclose, a, None, v, bits, False)
    yield equal(diagonal(formula(enclosure.values)), diagonal(turned))
    yield formula(enclosure.error) >= norm(turned - diagonal(turned)) + d + 6 * d * d + 3 * d * skew


@claim()
def solvers_example(run: Run) -> Facts:
    """On one 4 × 4 matrix, in floats, each solver's pairs are orthonormal and have residuals below 10⁻¹²."""
    rows = [[4.0, 1.0, -2.0, 2.0], [1.0, 2.0, 0.0, 1.0], [-2.0, 0.0, 3.0, -2.0], [2.0, 1.0, -2.0, -1.0]]
    for solver in solvers.SOLVERS:
        values, vectors = map(formula, solvers.largest_pairs([row[:] for row in rows], 4, solver))
        residuals, skew = vectors * formula(rows) - diagonal(values) * vectors, vectors * vectors.T - identity(4)
        yield norm2(residuals) + norm2(skew) < Fraction(1, 10**24)
