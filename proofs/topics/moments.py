"""Moments in pieces.

The scatter S is the sum of (x − x̄)(x − x̄)ᵀ over the samples: the covariance before its division. These formulas build
it a row or a block at a time, without keeping the rows, and with no approximation.
"""

from purepca.moments import scaling, scatter, sums
from purepca.numerics import float_route

from .. import Proof, Term, column, index, let, matrix, norm2, scalars, table, total, vectors
from ..claims import claim
from ..shipped import computed, running
from .common import d, m, n, outer, written_out

i, j = index("i", n), index("j", m)
(x,) = vectors("x", d, over=i)
mean = let("x̄", total(x, i) / n)
S_x = let("S_x", total(outer(x - mean), i))


def lower_triangle(S: Term) -> list[list[Term]]:
    return [[S[r, c] for c in range(r + 1)] for r in range(S.fixed[0])]


def both_triangles(lower: list[list[float]]) -> list[list[float]]:
    return [[lower[max(r, c)][min(r, c)] for c in range(len(lower))] for r in range(len(lower))]


@claim()
def moments_update(p: Proof) -> None:
    """One more sample y, at δ from the mean, moves the mean by δ / (n + 1) and adds n δ δᵀ / (n + 1) to the scatter."""
    (y,) = vectors("y", d)
    δ, μ = let("δ", y - mean), let("μ", (total(x, i) + y) / (n + 1))

    p.start(μ, "The new mean")
    p.equals(mean + δ / (n + 1), "the old sum is n x̄")

    p.start(total(outer(x - μ), i) + outer(y - μ), "The new scatter")
    p.equals(S_x + n * outer(mean - μ) + outer(y - μ), "`uncentred_moments`, about μ")
    p.equals(S_x + n * outer(δ) / (n + 1) ** 2 + n**2 * outer(δ) / (n + 1) ** 2, "both differences are multiples of δ")
    p.equals(S_x + n * outer(δ) / (n + 1), "add the fractions")
    p.twin(S_x + outer(δ))
    p.qed(n=3, d=2)


@claim()
def moments_merge(p: Proof) -> None:
    """Two blocks merge exactly: their scatters add, with one more term for the gap δ between their means."""
    (y,) = vectors("y", d, over=j)
    other = let("ȳ", total(y, j) / m)
    S_y = let("S_y", total(outer(y - other), j))
    δ, μ = let("δ", other - mean), let("μ", (total(x, i) + total(y, j)) / (n + m))

    p.start(μ, "The mean of all")
    p.equals(mean + m * δ / (n + m), "the sums are n x̄ and m ȳ")

    p.start(total(outer(x - μ), i) + total(outer(y - μ), j), "The scatter of all")
    p.equals(S_x + n * outer(mean - μ) + S_y + m * outer(other - μ), "`uncentred_moments`, for each block about μ")
    p.equals(S_x + S_y + (n * m**2 + m * n**2) * outer(δ) / (n + m) ** 2, "both differences are multiples of δ")
    p.equals(S_x + S_y + n * m * outer(δ) / (n + m), "cancel n + m")
    p.twin(S_x + S_y)
    p.qed(n=3, m=4, d=2)


@claim()
def scatter_about_origin(p: Proof) -> None:
    """The weighted sums about the origin give the moments about any other point a."""
    (w,), (a,) = scalars("w", over=i), vectors("a", d)
    W, s, T = let("W", total(w, i)), let("s", total(w * x, i)), let("T", total(w * outer(x), i))

    p.start(total(w * outer(x - a), i))
    p.equals(total(w * (outer(x) - x * a.T - a * x.T + outer(a)), i), "multiply out")
    p.equals(T - s * a.T - a * s.T + W * outer(a), "a sum is linear")
    p.twin(T - W * outer(a))
    p.qed(n=3, d=2)


@claim()
def centring_integer_sums(p: Proof) -> None:
    """W times the weighted scatter is W T − s sᵀ, which needs no division, and so is exact in integers."""
    (w,) = scalars("w", over=i)
    W, s, T = let("W", total(w, i)), let("s", total(w * x, i)), let("T", total(w * outer(x), i))
    p.assume(W > 0, "the total weight")
    μ = let("μ", s / W)

    p.start(W * total(w * outer(x - μ), i))
    p.equals(W * (T - s * μ.T - μ * s.T + W * outer(μ)), "`scatter_about_origin`")
    p.equals(W * T - outer(s), "W μ = s")
    p.twin(W * T - W * outer(s))
    p.qed(n=3, d=2, w_i=[1, 2, 4])


@claim()
def scatter_code(p: Proof) -> None:
    """The shipped float scatter of a block gives its means and its scatter, although it measures only distances.

    The code centres each column on a guess, its rounded mean. Under a large offset it corrects for the guess, so for
    the columns x and y the guesses g and h may be anything. The offset of z is small, and its guess is its mean.
    """
    a, b, z = vectors("a b z", 3)
    g, h = scalars("g h")
    ones = let("u", column(1, 1, 1))
    x, y, mean = let("x", g * ones + a), let("y", h * ones + b), let("z̄", ones.T * z / 3)
    for name, deviations in ("x", a), ("y", b), ("z", z - mean * ones):
        p.assume(norm2(deviations) > 0, f"{name} differs from its guess")
    p.assume(3 * g**2 > 4 * norm2(a), "x has a large offset")
    p.assume(3 * h**2 > 4 * norm2(b), "so has y")
    p.assume(3 * mean**2 <= 4 * norm2(z - mean * ones), "z has a small one")
    X = let("X", table([[v[r, 0] for v in (x, y, z)] for r in range(3)]))
    with running(p, scatter.block_scatter, scatter.unit_column) as symbolic:
        result = scatter.block_scatter(symbolic([x, y, z]), symbolic([3 * g, 3 * h, 3 * mean]))
        means = [rounded + lost for rounded, lost in zip(result.mean, result.remainder)]
    A = let("A", X - ones * ones.T * X / 3)

    p.start(computed("μ", means, "the means that `block_scatter` returns"))
    p.equals(X.T * ones / 3, "run the code")
    p.twin(column(g, h, mean))

    p.start(computed("S", both_triangles(result.lower), "the scatter that it returns"))
    p.equals(A.T * A, "run the code")
    p.qed(a=[1, 2, 2], g=10, b=[2, -3, 6], h=20, z=[-1, 0, 4])


@claim()
def merge_code(p: Proof) -> None:
    """The shipped merge applies the formulas of `moments_merge`. Each mean is held as two floats, a + e or b + f."""
    a, e, b, f = vectors("a e b f", 2)
    S, T = written_out("S", 2), written_out("T", 2)
    with running(p, scatter.merge) as symbolic:
        first = scatter.Scatter(*symbolic([n, a, e, lower_triangle(S)]))
        result = scatter.merge(first, scatter.Scatter(*symbolic([m, b, f, lower_triangle(T)])))
        means = [rounded + lost for rounded, lost in zip(result.mean, result.remainder)]
    δ = let("δ", (b + f) - (a + e))

    p.start(computed("N", result.n, "the count that `merge` returns"))
    p.equals(n + m, "run the code")
    p.start(computed("μ", means, "the mean that it returns"))
    p.equals(a + e + m * δ / (n + m), "run the code")
    p.start(computed("U", both_triangles(result.lower), "the scatter that it returns"))
    p.equals(S + T + n * m * outer(δ) / (n + m), "run the code")
    p.twin(S + T)
    p.qed(n=3, m=4)


@claim()
def exact_sums_code(p: Proof) -> None:
    """The shipped centring of integer sums gives W times the weighted scatter of two columns x and y."""
    w, x, y = scalars("w x y", over=i)
    W, s, t = let("W", total(w, i)), let("s", total(w * x, i)), let("t", total(w * y, i))
    p.assume(W > 0, "the total weight")
    with running(p, sums.centred) as symbolic:
        result = sums.centred(*symbolic([W, total(w * x * y, i), s, t]))

    p.start(computed("c", result, "what `centred` returns for these sums and the sum of w x y"))
    p.equals(W * total(w * (x - s / W) * (y - t / W), i), "run the code")
    p.twin(W * total(w * x * y, i))
    p.qed(n=3, w_i=[1, 2, 4])


@claim()
def covariance_code(p: Proof) -> None:
    """From the scatter, the shipped code gets the covariance of the analysed data Z, for any origin, scale and divisor.

    X holds three samples, one a row. The origin is o, the scales are s and t, and the divisor is m.
    """
    X, (o,), (s, t) = matrix("X", 3, 2), vectors("o", 2), scalars("s t")
    p.assume(s > 0)
    p.assume(t > 0)
    ones, D = let("u", column(1, 1, 1)), let("D", table([[1 / s, 0], [0, 1 / t]]))
    μ = let("μ", X.T * ones / 3)
    A, Z = let("A", X - ones * μ.T), let("Z", (X - ones * o.T) * D)
    with running(p, float_route.covariance_of) as symbolic:
        moments = scatter.Scatter(*symbolic([3, μ, [0, 0], lower_triangle(A.T * A)]))
        units = scaling.Scaling(*symbolic([o, [0, 0], [s, t], D * (μ - o), [], []]))
        result = float_route.covariance_of(moments, units, symbolic(m))

    p.start(computed("C", result, "what `covariance_of` returns for the scatter AᵀA"))
    p.equals(Z.T * Z / m, "run the code")
    p.twin(D * A.T * A * D / m)
    p.qed(m=2, s=2, t=3)
